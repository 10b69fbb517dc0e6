"""Making a rebuilt notebook run as it did for the student, who ran cells in any order."""

import ast

from autograder import syntax
from autograder.intake.work import Cell, Work
from autograder.notebooks import Master


def settle(master: Master, work: Work, ranks: dict[Cell, int]) -> None:
    """`ranks` gives the place of each cell in the notebook as it was handed in."""
    _silence_replaced_stubs(master, work)
    _borrow_from_skipped(work)
    code = [cell for cell in work.cells if cell.kind == "code" and cell.runs]
    if not any("import *" in cell.text for cell in code):  # Then nobody knows what is defined.
        _Hoisting(master, work, ranks, code).run()


def _silence_replaced_stubs(master: Master, work: Work) -> None:
    """A stub must not overwrite the answer that the student wrote in another cell."""
    own = {n for cell in work.cells if cell.own and cell.kind == "code" for n in _defines(cell)}
    replaced = {slot for slot, asked in master.asked.items() if (asked - master.reused) & own}
    for cell in list(work.cells):
        if cell.slot in replaced and not cell.own:
            cell.runs, cell.found = False, False
            place = master.place_of(cell.slot)
            work.repairs.append(f"The answer {place} was found in another cell.")
            if provided := _provided_by(cell.text, own):
                work.cells.insert(work.cells.index(cell), Cell("code", provided))


def _provided_by(stub: str, own: set[str]) -> str:
    """The imports, constants and helpers in a stub, which the answer may rely on."""
    names = {statement: syntax.defined_by(statement) for statement in syntax.statements(stub)}
    return "\n".join(
        ast.unparse(s) for s, defined in names.items() if defined and not defined & own
    )


def _borrow_from_skipped(work: Work) -> None:
    """Run as much of a skipped demonstration as the rest relies on, such as an import."""
    code = [cell for cell in work.cells if cell.kind == "code"]
    skipped = {
        cell: list(map(ast.unparse, syntax.statements(cell.text)))
        for cell in code
        if not cell.runs and cell.role in ("free", "locked")
    }
    running = [cell.text for cell in code if cell.runs]
    needed = syntax.relied_on([s for statements in skipped.values() for s in statements], running)
    for cell, statements in skipped.items():
        if borrowed := "\n".join(s for s in statements if s in needed):
            work.cells.insert(work.cells.index(cell), Cell("code", borrowed))


def _defines(cell: Cell) -> frozenset[str]:
    return syntax.names_in(cell.text).defines


class _Hoisting:
    """Moves a cell up when an earlier one needs a name that only it defines."""

    def __init__(
        self, master: Master, work: Work, ranks: dict[Cell, int], code: list[Cell]
    ) -> None:
        self.master, self.work, self.ranks = master, work, ranks
        self.waiting = dict.fromkeys(code)
        self.defined: set[str] = set()
        self.definers: dict[str, list[Cell]] = {}
        for cell in code:
            for name in _defines(cell) - master.reused:
                self.definers.setdefault(name, []).append(cell)

    def run(self) -> None:
        while self.waiting:
            cell = next(iter(self.waiting))
            for name in sorted(self._needs(cell)):
                for early in self._supply(name, cell, [cell]) or []:
                    self._move(early, before=cell)
            self._reach(cell)

    def _needs(self, cell: Cell) -> frozenset[str]:
        needs = syntax.names_in(cell.text).needs
        if cell.slot and (question := self.master.question_of.get(cell.slot)):
            needs |= self.master.asked[question]
        return needs

    def _supply(self, name: str, user: Cell, path: list[Cell]) -> list[Cell] | None:
        """The cells to run first so that `name` is defined, or None if there are none."""
        if name in self.defined or name not in self.definers:
            return []
        if any(name in _defines(cell) for cell in path[1:]):
            return []
        cell = next((c for c in self.definers[name] if self._may_move(c, user, path)), None)
        if cell is None or len(path) > 8:
            return None
        cells: list[Cell] = []
        for need in sorted(syntax.names_in(cell.text).needs - _defines(cell)):
            if (more := self._supply(need, user, [*path, cell])) is None:
                return None
            cells += more
        return list(dict.fromkeys([*cells, cell]))

    def _may_move(self, cell: Cell, user: Cell, path: list[Cell]) -> bool:
        if cell in path or cell.role == "test":
            return False
        was_earlier = self.ranks.get(cell, -1) < self.ranks.get(user, 0)
        return cell.role == "added" or (was_earlier and (cell.own or user.own))

    def _move(self, cell: Cell, before: Cell) -> None:
        self.work.cells.remove(cell)
        self.work.cells.insert(self.work.cells.index(before), cell)
        self._reach(cell)
        if cell.own:
            names = ", ".join(sorted(_defines(cell))[:3])
            self.work.repairs.append(
                f"The cell that defines {names} was moved before its first use."
            )

    def _reach(self, cell: Cell) -> None:
        self.waiting.pop(cell, None)
        self.defined |= _defines(cell)
