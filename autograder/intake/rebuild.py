"""Rebuilding a student's notebook on the instructor's: their answers, our everything else."""

import ast
from collections import defaultdict
from itertools import pairwise

from autograder import syntax
from autograder.intake.matching import ALIKE, Matches, likeness
from autograder.intake.ordering import settle
from autograder.intake.pieces import Piece, squeezed
from autograder.intake.work import Cell, Work
from autograder.notebooks import Blueprint, Slot


def rebuild(blueprint: Blueprint, pieces: list[Piece], matches: Matches) -> Work:
    builder = _Builder(blueprint)
    following: dict[Slot | None, list[Piece]] = defaultdict(list)
    slot = None
    for piece in pieces:
        slot = matches.get(piece, slot)
        following[slot].append(piece)
    for piece in following[None]:
        builder.add(piece)
    for slot in blueprint.slots:
        builder.fill(slot, following[slot], [p for p in following[slot] if p in matches])
    order = [slot.position for piece in pieces if (slot := matches.get(piece))]
    if any(later < earlier for earlier, later in pairwise(order)):
        builder.note("Cells were put back in the instructor's order.")
    if any(s.grade_id and s.grade_id != piece.grade_id for piece, s in matches.items()):
        builder.note(
            "Cells had lost their tags, or had wrong ones, and were told by their content."
        )
    handed_in = {piece: number for number, piece in enumerate(pieces)}
    ranks = {cell: handed_in[piece] for cell, piece in builder.origins.items()}
    settle(blueprint, builder.work, ranks)
    return builder.work


class _Builder:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.work = Work([], [])
        self.origins: dict[Cell, Piece] = {}

    def note(self, repair: str) -> None:
        self.work.repairs.append(repair)

    def fill(self, slot: Slot, run: list[Piece], copies: list[Piece]) -> None:
        """`run` is the student's copies of the slot, and the cells that they added after each."""
        if slot.grade_id and not copies:
            self.note(f"The cell {slot.grade_id} was missing, and was put back.")
        elif slot.grade_id and len(copies) > 1:
            self.note(f"The cell {slot.grade_id} was copied or split, and was put together again.")
        elif slot.grade_id and copies[0].kind != slot.kind and slot.kind != "raw":
            self.note(f"The cell {slot.grade_id} had been given another type.")
        changed = [piece for piece in copies if not _is_untouched(piece, slot)]
        if slot.role in ("answer", "free") and changed:
            self._fill_with_own(slot, run, copies, changed)
            return
        self._append(Cell.of(slot, found=bool(copies)), copies[0] if copies else None)
        for piece in run:
            if piece not in copies:
                self.add(piece)
            elif piece in changed:
                self._rescue(slot, piece, is_only_copy=len(copies) == 1)

    def _fill_with_own(
        self, slot: Slot, run: list[Piece], copies: list[Piece], changed: list[Piece]
    ) -> None:
        if slot.kind != "code":  # A marker should see all the versions in one place.
            changed[0].text = "\n\n".join(dict.fromkeys(piece.text for piece in changed))
            changed[0].attachments = {k: v for p in changed for k, v in p.attachments.items()}
            changed = changed[:1]
        for piece in run:
            if piece in changed:
                piece.kind = slot.kind
            if piece is changed[0]:
                cell = Cell(slot.kind, piece.text, slot, own=True, runs=not slot.skipped)
                self._append(cell, piece)
            elif piece in changed or piece not in copies:
                self.add(piece)

    def add(self, piece: Piece) -> None:
        last = self.work.cells[-1] if self.work.cells else None
        if (
            last
            and last.own
            and last.kind == piece.kind == "code"
            and _continues(last.text, piece.text)
        ):
            last.text += "\n" + piece.text
            self.note("A cell that was split in the middle of a block was joined again.")
        elif piece.text.strip():
            self._append(Cell(piece.kind, piece.text, own=True), piece)

    def _rescue(self, slot: Slot, piece: Piece, is_only_copy: bool) -> None:
        """Keep the student's own work that sits in one of the instructor's cells."""
        if is_only_copy:
            self.note(f"The locked cell {slot.grade_id} had been changed, and was restored.")
        if likeness(piece.text, slot) < ALIKE and (piece.kind != "code" or not is_only_copy):
            self.add(piece)
        elif piece.kind == slot.kind == "code":
            kept = [s for s in syntax.statements(piece.text) if self._is_own(s, slot)]
            if kept:
                cell = Cell("code", "\n".join(map(ast.unparse, kept)), own=True)
                self.work.cells.insert(len(self.work.cells) - (slot.role == "test"), cell)

    def _is_own(self, statement: ast.stmt, slot: Slot) -> bool:
        new = syntax.defined_by(statement) - syntax.names_in(slot.source).defines
        declares = isinstance(statement, syntax.Definition | syntax.Import)
        return bool(new if declares else new & self.blueprint.all_asked)

    def _append(self, cell: Cell, piece: Piece | None) -> None:
        self.work.cells.append(cell)
        if piece:
            cell.submitted_outputs, cell.attachments = piece.outputs, piece.attachments
            self.origins[cell] = piece


def _is_untouched(piece: Piece, slot: Slot) -> bool:
    text = squeezed(piece.text)
    return text == squeezed(slot.stub) or (slot.role != "answer" and text == squeezed(slot.source))


def _continues(first: str, second: str) -> bool:
    """Whether two cells are the halves of one block."""
    if syntax.parse(first) and not second.lstrip("\n").startswith(
        (" ", "\t", "else", "elif", "except")
    ):
        return False
    return syntax.parse(f"{first}\n{second}") is not None and not (
        syntax.parse(first) and syntax.parse(second)
    )
