"""Rebuilding a student's notebook on the instructor's: their answers, our everything else."""

import ast
import re
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import pairwise

from autograder import syntax
from autograder.intake.matching import ALIKE, Matches, likeness
from autograder.intake.ordering import settle
from autograder.intake.pieces import Piece
from autograder.intake.work import Cell, Work
from autograder.notebooks import Master, Slot
from autograder.text import squeezed

_SELF_CHECK = re.compile(r"[%!][^\n#]*\bautograder check\b[^\n#]*")


def rebuild(master: Master, pieces: list[Piece], matches: Matches) -> Work:
    builder = _Builder(master, pieces)
    following: dict[Slot | None, list[Piece]] = defaultdict(list)
    slot = None
    for piece in pieces:
        slot = matches.get(piece, slot)
        following[slot].append(piece)
    for piece in following[None]:
        builder.add(piece)
    for slot in master.slots:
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
    if master.is_python:
        settle(master, builder.work, ranks)
    return builder.work


class _Builder:
    def __init__(self, master: Master, pieces: list[Piece]) -> None:
        self.master, self.pieces = master, pieces
        self.work = Work([], [])
        self.origins: dict[Cell, Piece] = {}

    def note(self, repair: str) -> None:
        self.work.repairs.append(repair)

    def fill(self, slot: Slot, run: list[Piece], copies: list[Piece]) -> None:
        """`run` is the student's copies of the slot, and the cells that they added after each."""
        place = self.master.place_of(slot)
        if slot.grade_id and not copies:
            self.note(f"A cell {place} was missing, and was put back.")
        elif slot.grade_id and len(copies) > 1:
            self.note(f"A cell {place} was copied or split, and was put together again.")
        elif slot.grade_id and copies[0].kind != slot.kind and slot.kind != "raw":
            self.note(f"A cell {place} had been given another type.")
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
        # Beside a code cell, a copy that was made raw or Markdown is a draft put aside.
        main = next((piece for piece in changed if piece.kind == slot.kind), None)
        for piece in [] if main else changed:
            piece.kind = slot.kind
        for piece in run:
            if piece is (main or changed[0]):
                cell = Cell(slot.kind, piece.text, slot, own=not piece.given, runs=not slot.skipped)
                self._append(cell, piece)
            elif piece in changed or piece not in copies:
                self.add(piece)

    def add(self, piece: Piece) -> None:
        if piece.text.strip() and not (piece.given and piece.kind != "code"):
            aside = piece.retired or bool(_SELF_CHECK.fullmatch(piece.text.strip()))
            cell = Cell(piece.kind, piece.text, own=not piece.given, aside=aside)
            self._append(cell, piece)

    def _rescue(self, slot: Slot, piece: Piece, is_only_copy: bool) -> None:
        """Keep the student's own work that sits in one of the instructor's cells."""
        if is_only_copy:
            place = self.master.place_of(slot)
            self.note(f"A locked cell {place} had been changed, and was restored.")
        if likeness(piece.text, slot) < ALIKE and (piece.kind != "code" or not is_only_copy):
            self.add(piece)
        elif piece.kind == slot.kind == "code":
            kept = self._own_statements(piece, slot) if self.master.is_python else []
            if kept:
                cell = Cell("code", "\n".join(map(ast.unparse, kept)), own=True)
                self.work.cells.insert(len(self.work.cells) - (slot.role == "test"), cell)
        elif slot.kind != "code":
            given = set(map(str.strip, slot.stub.splitlines()))
            lines = [line for line in piece.text.splitlines() if line.strip() not in given]
            piece.text = "\n".join(lines)
            self.add(piece)

    def _own_statements(self, piece: Piece, slot: Slot) -> list[ast.stmt]:
        """What the student added to a fixed cell. The instructor's names keep their values."""
        theirs = {name for s in self.master.slots if s.role == "locked" for name in s.defines}
        theirs |= syntax.names_in(slot.source).defines
        statements, given = syntax.statements(piece.text), syntax.statements(slot.stub)
        before, after = list(map(ast.dump, given)), list(map(ast.dump, statements))
        changes = SequenceMatcher(None, before, after, autojunk=False)
        inserted = {
            n
            for op, _, _, low, high in changes.get_opcodes()
            if op == "insert"
            for n in range(low, high)
        }
        others = (p.text for p in self.pieces if p is not piece and p.kind == "code")
        needed = self.master.all_asked.union(*(syntax.names_in(text).needs for text in others))
        kept = []
        for number, statement in reversed(list(enumerate(statements))):
            defined, used = syntax.defined_by(statement), syntax.used_by(statement)
            is_declaration = isinstance(statement, syntax.Definition | syntax.Import)
            # In a test cell, the rest are the student's own checks, which may well fail.
            extends_setup = number in inserted and slot.role != "test" and defined & theirs <= used
            is_wanted = (defined - theirs) & needed and not defined & theirs
            if extends_setup or is_wanted or (is_declaration and defined - theirs):
                kept.append(statement)
                needed |= used
        return kept[::-1]

    def _append(self, cell: Cell, piece: Piece | None) -> None:
        may_join = self.master.is_python and self.work.cells
        if may_join and _are_halves(first := self.work.cells[-1], cell):
            cell.text, cell.slot = f"{first.text}\n{cell.text}", first.slot or cell.slot
            cell.runs &= self.work.cells.pop().runs
            self.note("A cell that was split in the middle of a block was joined again.")
        self.work.cells.append(cell)
        if piece:
            cell.submitted_outputs, cell.attachments = piece.outputs, piece.attachments
            self.origins[cell] = piece


def _is_untouched(piece: Piece, slot: Slot) -> bool:
    if piece.given and (slot.role, slot.kind) != ("free", "code"):
        return True
    text = squeezed(piece.text)
    return text == squeezed(slot.stub) or (slot.role != "answer" and text == squeezed(slot.source))


def _are_halves(first: Cell, second: Cell) -> bool:
    """Whether two cells are one block that was split. Either half may have kept the tag."""
    if (first.slot and second.slot) or not all(c.own and c.kind == "code" for c in (first, second)):
        return False
    goes_on = second.text.lstrip("\n").startswith((" ", "\t", "else", "elif", "except", "finally"))
    if syntax.parse(first.text) and (not goes_on or syntax.parse_python(second.text)):
        return False
    return syntax.parse(f"{first.text}\n{second.text}") is not None
