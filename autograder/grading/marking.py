"""From a notebook that has run to what the gradebook records about it."""

import hashlib
from dataclasses import replace

from autograder.grading.plain_tests import undecided
from autograder.intake.work import Cell, Work
from autograder.model import Mark, NotebookResult
from autograder.notebooks import Master, Slot
from autograder.text import squeezed

NO_RESPONSE = "No response."  # nbgrader's own words.


def result_of(
    master: Master, work: Work, tests: dict[Slot, Mark], flags: list[str]
) -> NotebookResult:
    nearby = _own_text_near(work)
    cells = {cell.slot: cell for cell in work.cells if cell.slot}
    blank = {slot for slot in master.answers if _is_blank(cells[slot], nearby[slot])}
    marks = {slot: _mark(slot, tests, slot in blank) for slot in master.graded}
    for slot, mark in marks.items():
        if master.judged and mark.status == "manual" and not mark.points:
            marks[slot] = replace(mark, score=0)  # An optional answer holds no total back.
    comments = {slot.grade_id: NO_RESPONSE for slot in blank}
    doubts = []
    for slot, mark in marks.items():
        if mark.status == "unclear":
            doubts.append(f"{slot.grade_id} needs a marker. {mark.findings[0].message}")
            if question := master.question_of.get(slot):
                comments[question.grade_id] = mark.findings[0].message
    answers = {s.grade_id: nearby[master.question_of.get(s) or s] for s in master.graded}
    return NotebookResult(
        name=master.name,
        marks=tuple(marks.values()),
        comments=comments,
        answers={grade_id: _digest(texts) for grade_id, texts in answers.items()},
        repairs=tuple(dict.fromkeys(work.repairs)),
        flags=tuple(dict.fromkeys(flags + doubts[:3])),
    )


def unreadable(master: Master, causes: list[str], flags: list[str]) -> NotebookResult:
    """No marks at all, which no one can take for an honest zero. The student sees only `causes`."""
    message = " ".join(["This work could not be graded automatically.", *causes])
    return NotebookResult(
        name=master.name,
        marks=tuple(undecided(slot, message) for slot in master.graded),
        comments={slot.grade_id: message for slot in master.answers},
        flags=(*flags, *causes),
    )


def not_handed_in(master: Master, flags: list[str]) -> NotebookResult:
    marks = (Mark(slot.grade_id, slot.points or 0, 0, "blank") for slot in master.graded)
    comments = {slot.grade_id: NO_RESPONSE for slot in master.answers}
    return NotebookResult(master.name, tuple(marks), comments, flags=tuple(flags))


def _mark(slot: Slot, tests: dict[Slot, Mark], is_blank: bool) -> Mark:
    if slot.role == "test":
        return tests.get(slot) or undecided(slot, "This test was not reached.")
    if is_blank:
        return Mark(slot.grade_id, slot.points or 0, 0, "blank")
    return Mark(slot.grade_id, slot.points or 0, None, "manual")


def _is_blank(cell: Cell, nearby: list[str]) -> bool:
    """Only a stub that is there and untouched, with nothing of the student's around it."""
    return cell.found and not nearby


def _own_text_near(work: Work) -> dict[Slot, list[str]]:
    """What the student wrote in each graded or answer cell, and in the gaps on either side."""
    nearby: dict[Slot, list[str]] = {}
    gap: list[str] = []
    latest = None
    for cell in work.cells:
        own = [squeezed(cell.text)] if cell.own else []
        if cell.slot and cell.role in ("answer", "test", "task"):
            nearby[latest := cell.slot] = gap + own
            gap = []
        else:
            # The instructor's next cell ends the gap: what came before answers the last question.
            gap = gap + own if own else []
            if latest:
                nearby[latest] += own
    return nearby


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
