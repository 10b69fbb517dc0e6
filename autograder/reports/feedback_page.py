"""One student's feedback on one notebook."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import fsum
from typing import TYPE_CHECKING, Literal

from markupsafe import Markup

from autograder.gradebook.forms import key_of
from autograder.gradebook.rubrics import Breakdown
from autograder.gradebook.standings import Question, Standing
from autograder.grading.marking import NO_RESPONSE
from autograder.model import Finding, Json, Mark
from autograder.notebooks import Master, grading_of, is_ours, text_of
from autograder.reports import markup, pages
from autograder.reports.cells import Cells
from autograder.reports.fitting import Shorten, fitted
from autograder.text import squeezed
from autograder.times import show_time

if TYPE_CHECKING:
    from autograder.reports.withheld import Withholding

BlockKind = Literal["prose", "given", "test", "code", "text"]  # The last two are the student's.
State = Literal["right", "partly", "wrong", "blank", "waiting", "optional"]


@dataclass(frozen=True)
class Verdict:
    """What a student is told about one question."""

    question: Question
    title: str
    state: State
    findings: tuple[Finding, ...]
    by_marker: bool  # A person replaced the automatic score.
    breakdown: Breakdown | None


@dataclass(frozen=True)
class Block:
    """One cell on the page."""

    kind: BlockKind
    body: Markup
    outputs: tuple[Markup, ...] = ()
    verdict: Verdict | None = None
    comment: str = ""

    def shortened(self, shorten: Shorten) -> "Block":
        together = Markup().join(self.outputs)
        outputs = self.outputs if (short := shorten(together)) is together else (short,)
        body = shorten(self.body) if self.kind in ("code", "text") else self.body
        return replace(self, body=body, outputs=outputs)


class FeedbackPage:
    def __init__(
        self,
        master: Master,
        pictures: dict[str, str],
        standing: Standing,
        marks: tuple[Mark, ...],
        withholding: "Withholding | None" = None,
    ) -> None:
        """`marks` is empty for work that stock nbgrader graded."""
        # Grading's own comments repeat what the verdicts say.
        self.said = {f.message for m in marks if m.status == "unclear" for f in m.findings}
        self.said |= {NO_RESPONSE} if marks else set()
        if withholding:
            standing, marks = withholding.standing(standing), withholding.marks(master.name, marks)
        self.master, self.cells, self.standing = master, Cells(master, pictures), standing
        self.is_withheld = bool(withholding)
        self.comments = standing.comments.get(master.name, {})
        self.notice = _common_cause(marks)
        by_id = {mark.grade_id: mark for mark in marks}
        self.verdicts = {
            question.cell: self._verdict(question, by_id.get(question.cell))
            for question in questions_of(master, standing)
        }

    def render(self, cells: list[Json], zone: str) -> bytes:
        blocks = list(self._blocks(cells))
        return fitted(lambda shorten: self._render([b.shortened(shorten) for b in blocks], zone))

    def _render(self, blocks: list[Block], zone: str) -> bytes:
        standing, questions = self.standing, [v.question for v in self.verdicts.values()]
        return pages.render(
            "feedback.html",
            title=self.master.title,
            standing=standing,
            submitted=standing.submitted and show_time(standing.submitted, zone),
            waiting=fsum(q.points for q in standing.questions if q.score is None),
            is_part=len(questions) < len(standing.questions),
            is_withheld=self.is_withheld,
            notices=self._notices(),
            verdicts=self.verdicts.values(),
            blocks=blocks,
        )

    def _notices(self) -> list[str]:
        """Why the total is not final yet, in the words that are meant for the student."""
        told = [
            each.reason.told
            for each in self.standing.concerns
            if each.holds
            or (each.reason.code, each.notebook) == ("notebook_missing", self.master.name)
        ]
        others = [text for text in told if not (self.notice and text in self.notice)]
        return list(dict.fromkeys(filter(None, [self.notice, *others])))

    def _verdict(self, question: Question, mark: Mark | None) -> Verdict:
        answered = mark and mark.status == "unclear" and question.settled
        findings = mark.findings if mark and not answered and not self.notice else ()
        by_marker = bool(mark and mark.score is not None and mark.score != question.score)
        title = self.master.title_of(question.cell)
        breakdown = self.standing.breakdowns.get(key_of(question.notebook, question.cell))
        return Verdict(question, title, state_of(question, mark), findings, by_marker, breakdown)

    def _blocks(self, cells: list[Json]) -> Iterator[Block]:
        unplaced = dict(self.verdicts)
        for cell in [each | {"outputs": []} for each in cells] if self.is_withheld else cells:
            grade_id = grading_of(cell).get("grade_id", "")
            comment = self.comments.get(grade_id, "")
            verdict = unplaced.pop(grade_id, None)
            yield Block(*self._content(cell), verdict, "" if comment in self.said else comment)
        for grade_id, verdict in unplaced.items():
            yield Block("test", Markup(), (), verdict, self.comments.get(grade_id, ""))

    def _content(self, cell: Json) -> tuple[BlockKind, Markup, tuple[Markup, ...]]:
        """The instructor's cells in `autograded/` may hold secrets, so their text is not used."""
        slot, grading = self.cells.slot_of(cell), self.cells.grading(cell)
        if grading.get("solution") and self.cells.is_untouched(cell) and self.notice:
            return "code", Markup(), ()  # A stub stands in for work that could not be read.
        if self.cells.is_students(cell):
            kind: BlockKind = "code" if cell["cell_type"] == "code" else "text"
            return kind, self.cells.body(cell), _outputs(cell)
        if grading_of(cell).get("grade_id"):
            shown = slot.released if slot and slot.is_released else cell | {"source": ""}
        else:
            shown = cell | {"source": _released_text(cell)}
        if shown["cell_type"] != "code":
            return "prose", self.cells.body(shown), ()
        if grading.get("grade"):
            return "test", self.cells.body(shown), ()
        as_released = squeezed(shown["source"]) == squeezed(cell["source"])
        return "given", self.cells.body(shown), _outputs(cell) if as_released else ()


def questions_of(master: Master, standing: Standing) -> list[Question]:
    """Those in this notebook, in the order of the page."""
    position = {slot.grade_id: slot.position for slot in master.graded}
    ours = (question for question in standing.questions if question.notebook == master.name)
    return sorted(ours, key=lambda question: position.get(question.cell, len(master.slots)))


def _released_text(cell: Json) -> str:
    note = cell["metadata"]["autograder"] if is_ours(cell) else {}
    return text_of(note.get("released", cell["source"]))


def _outputs(cell: Json) -> tuple[Markup, ...]:
    return tuple(map(markup.output, cell.get("outputs", ())))


def state_of(question: Question, mark: Mark | None) -> State:
    if not question.points:
        return "right" if mark and mark.status == "passed" else "optional"
    if question.score is None or not question.settled:
        return "waiting"
    if question.score > 0:
        return "right" if question.score >= question.points else "partly"
    return "blank" if mark and mark.status == "blank" else "wrong"


def _common_cause(marks: tuple[Mark, ...]) -> str:
    """Why nothing could be graded, to be said once and not under every question."""
    if not all(mark.status == "unclear" for mark in marks):
        return ""
    causes = {finding.message for mark in marks for finding in mark.findings}
    return causes.pop() if len(causes) == 1 else ""
