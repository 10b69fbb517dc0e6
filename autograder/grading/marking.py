"""From a notebook that has run to what the gradebook records about it."""

from dataclasses import replace

from autograder.grading.plain_tests import undecided
from autograder.intake.digests import own_cells_near
from autograder.intake.work import Cell, Work
from autograder.model import Mark, NotebookResult
from autograder.notebooks import Master, Slot
from autograder.reasons import Reason
from autograder.text import printable

NO_RESPONSE = "No response."  # nbgrader's own words.


def result_of(
    master: Master, work: Work, tests: dict[Slot, Mark], reasons: list[Reason]
) -> NotebookResult:
    nearby = own_cells_near(work)
    cells = {cell.slot: cell for cell in work.cells if cell.slot}
    blank = {slot for slot in master.answers if _is_blank(cells[slot], nearby[slot])}
    if work.documents and (unsure := {slot for slot in blank if slot.points}):
        listed = ", ".join(map(printable, work.documents[:3]))
        text = f"An answer is blank, but may be in {listed}."
        blank, reasons = blank - unsure, [*reasons, Reason("answer_elsewhere", text)]
    marks = {slot: _mark(slot, tests, slot in blank) for slot in master.graded}
    for slot, mark in marks.items():
        if master.judged and mark.status == "manual" and not mark.points:
            marks[slot] = replace(mark, score=0)  # An optional answer holds no total back.
    comments = {slot.grade_id: NO_RESPONSE for slot in blank}
    for slot, mark in marks.items():
        if mark.score is None and mark.findings and (question := master.question_of.get(slot)):
            comments[question.grade_id] = mark.findings[0].message
    return NotebookResult(
        name=master.name,
        marks=tuple(marks.values()),
        comments=comments,
        repairs=tuple(dict.fromkeys(work.repairs)),
        reasons=tuple(dict.fromkeys(reasons)),
    )


def unreadable(master: Master, reasons: list[Reason]) -> NotebookResult:
    """No marks at all, which no one can take for an honest zero."""
    details = (reason.detail for reason in reasons if reason.code == "unreadable")
    message = Reason("unreadable", "", " ".join(details)).told
    marks = (replace(undecided(s, message), is_test=s.role == "test") for s in master.graded)
    comments = {slot.grade_id: message for slot in master.answers}
    return NotebookResult(master.name, tuple(marks), comments, reasons=tuple(reasons))


def not_handed_in(master: Master, reasons: list[Reason]) -> NotebookResult:
    marks = (
        Mark(slot.grade_id, slot.points or 0, 0, "blank", is_test=slot.role == "test")
        for slot in master.graded
    )
    comments = {slot.grade_id: NO_RESPONSE for slot in master.answers}
    return NotebookResult(master.name, tuple(marks), comments, reasons=tuple(reasons))


def _mark(slot: Slot, tests: dict[Slot, Mark], is_blank: bool) -> Mark:
    if slot.role == "test":
        return tests.get(slot) or undecided(slot, "This test was not reached.")
    if is_blank:
        return Mark(slot.grade_id, slot.points or 0, 0, "blank", is_test=False)
    return Mark(slot.grade_id, slot.points or 0, None, "manual", is_test=False)


def _is_blank(cell: Cell, nearby: list[Cell]) -> bool:
    """Only a stub that is there and untouched, with nothing of the student's around it."""
    return cell.found and not nearby
