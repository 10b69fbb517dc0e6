"""A graded notebook for its marker: one answer with what it is about, or the whole."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from textwrap import shorten
from typing import Literal

from markupsafe import Markup

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook.desk import Desk
from autograder.gradebook.schemes import read_scheme
from autograder.inert.policy import GAP
from autograder.model import Json
from autograder.notebooks import Master, Slot, parse_notebook
from autograder.reports import markup
from autograder.reports.cells import Cells, linked_pictures

Kind = Literal["prose", "given", "test", "code", "text"]  # The last two are the student's.
# These have no place in one line.
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)?")
_ENVIRONMENT = re.compile(
    r"(?:\$\$\s*|\$)?\\begin\{(align|eq|gather).*?(\\end\{\1[^}]*\}(\s*\$\$|\$)?|\Z)", re.DOTALL
)


@dataclass(frozen=True)
class Block:
    kind: Kind
    body: Markup
    outputs: tuple[Markup, ...] = ()
    as_saved: tuple[Markup, ...] = ()  # The outputs that the student saw.
    is_added: bool = False
    is_current: bool = False


@dataclass(frozen=True)
class Excerpt:
    question: list[Markup]
    answer: list[Block]
    test: Block | None  # If that is what is being marked.
    context: list[Block]  # The nearest first.
    model: Markup
    advice: Markup


class GradedNotebook:
    def __init__(self, course: Course, assignment: str, master: Master, student: str) -> None:
        folder = course.folder("autograded", assignment, student)
        self._master, self._folder = master, folder
        self._source = course.folder("source", assignment)
        try:
            path = folder / f"{master.name}.ipynb"
            self._saved: list[Json] = parse_notebook(path.read_bytes(), path.name)["cells"]
        except FileNotFoundError as error:
            raise UserError(
                "The graded notebook is not there. Reload in a moment if it is being graded, "
                f"or run: autograder grade {assignment}"
            ) from error
        self._cells = Cells(master, {})

    def whole(self, current: Slot) -> list[Block]:
        self._load_pictures()
        here = self._place_of(current)
        return [self._block(cell, number == here) for number, cell in enumerate(self._saved)]

    def excerpt(self, slot: Slot) -> Excerpt:
        self._load_pictures()
        asked = self._master.question_of.get(slot) or slot
        answer, scheme, here = self.answer_to(slot), read_scheme(asked), self._place_of(slot)
        context = [cell for cell in self._context(asked) if not any(cell is c for c in answer)]
        is_test = slot.role == "test" and here is not None
        return Excerpt(
            question=[self._cells.body(each.released, True) for each in self._question(asked)],
            answer=list(map(self._block, answer)),
            test=self._block(self._saved[here or 0]) if is_test else None,
            context=list(map(self._block, context)),
            model=self._cells.body(asked.cell | {"source": scheme.model}, True),
            advice=self._cells.body(
                slot.cell | {"cell_type": "markdown", "source": read_scheme(slot).advice}, True
            ),
        )

    def answer_to(self, slot: Slot) -> list[Json]:
        """The cells that a mark is for, as `intake.digests` has it."""
        asked, is_students = self._master.question_of.get(slot) or slot, self._cells.is_students
        if (here := self._place_of(asked)) is None:
            return []
        before, after = self._saved[:here][::-1], self._saved[here + 1 :]
        if slot.role == "task":
            return list(filter(is_students, takewhile(lambda c: self._role(c) != "task", after)))
        above = takewhile(lambda cell: is_students(cell) and not self._role(cell), before)
        below = filter(is_students, takewhile(lambda cell: not self._role(cell), after))
        return [*reversed(list(above)), *filter(is_students, [self._saved[here]]), *below]

    def _question(self, slot: Slot) -> list[Slot]:
        """The prose that leads up to it, from its heading or from the last question."""
        if slot.role == "task":
            return [slot]
        found: list[Slot] = []
        for each in reversed(self._master.slots[: slot.position]):
            if found and each.role in ("answer", "test", "task"):
                break
            if each.kind == "markdown" and each.role != "answer" and each.stub.strip():
                found.insert(0, each)
                if each.stub.lstrip().startswith("#") or each.role == "task":
                    break
        return found

    def _context(self, slot: Slot) -> Iterable[Json]:
        """The code above it, back to the written answer before."""
        earlier = reversed(self._saved[: self._place_of(slot) or 0])
        from_code = dropwhile(lambda cell: cell["cell_type"] != "code", earlier)
        since = takewhile(lambda c: c["cell_type"] == "code" or not self._role(c), from_code)
        code = (cell for cell in since if cell["cell_type"] == "code")
        return (cell for cell in code if self._role(cell) != "test" and self._tells(cell))

    def _tells(self, cell: Json) -> bool:
        """A demonstration with no output tells that the student may not have run it."""
        slot = self._cells.slot_of(cell)
        return bool(self._cells.is_students(cell) or cell.get("outputs") or (slot and slot.skipped))

    def _role(self, cell: Json) -> str:
        """Empty unless it is answered or graded."""
        slot = self._cells.slot_of(cell)
        return slot.role if slot and slot.role in ("answer", "test", "task") else ""

    def _place_of(self, slot: Slot) -> int | None:
        places = (n for n, cell in enumerate(self._saved) if self._cells.slot_of(cell) is slot)
        return next(places, None)

    def _load_pictures(self) -> None:
        given = linked_pictures(self._source, self._master.source["cells"])
        self._cells.pictures = linked_pictures(self._folder, self._saved) | given

    def _block(self, cell: Json, is_current: bool = False) -> Block:
        is_code, role = cell["cell_type"] == "code", self._role(cell)
        kind: Kind = "test" if role == "test" else "given" if is_code else "prose"
        if is_students := self._cells.is_students(cell):
            kind = "code" if is_code else "text"
        outputs = cell.get("outputs", [])
        saved = [each for each in outputs if each.get("metadata", {}).get("submitted")]
        return Block(
            kind,
            self._cells.body(cell),
            tuple(markup.output(each) for each in outputs if each not in saved),
            tuple(map(markup.output, saved[1:])),  # The first is a caption for formgrader.
            is_added=is_students and role != "answer",
            is_current=is_current,
        )


def opening_words(course: Course, desk: Desk, student: str) -> Markup:
    """Enough to know an answer again in a list."""
    try:
        cells = GradedNotebook(course, desk.assignment, desk.master, student).answer_to(desk.slot)
    except UserError:
        return Markup()
    text = _PICTURE.sub("(picture)", " ".join(cell["source"][:1000] for cell in cells))
    text = _ENVIRONMENT.sub("(formula)", text.replace(GAP, "")).replace("$$", "$")
    text = shorten(text, 160, placeholder=" …")
    if text.count("$") % 2:  # Half a formula would show as TeX.
        text = text.rpartition("$")[0].rstrip("$") + " …"
    is_code = any(cell["cell_type"] == "code" for cell in cells[:1])
    return Markup("<code>{}</code>").format(text) if is_code else markup.phrase(text)
