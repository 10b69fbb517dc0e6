"""From how the tests went to marks. What is not the student's fault is never their zero."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from autograder.assignment import Assignment
from autograder.grading.execution import Reading, Transcript
from autograder.grading.plain_tests import undecided
from autograder.grading.replies import in_words
from autograder.intake.work import Cell
from autograder.model import Finding, Mark
from autograder.notebooks import Master, Slot
from autograder.reasons import Reason
from autograder.sandbox.host.replay import MAX_STOPS
from autograder.text import printable

_FOR_A_MARKER = "A marker will look at your answer."


class Weighing:
    """`marks` and `reasons` for one run of a notebook."""

    def __init__(self, assignment: Assignment, master: Master, transcript: Transcript) -> None:
        self.assignment, self.master, self.transcript = assignment, master, transcript
        self.doubts: dict[Slot, Reason] = {}
        self.has_pried = False
        self.marks = {slot: self._weigh(slot, each) for slot, each in transcript.readings.items()}
        if self.has_pried:  # Any message could carry what was seen.
            self.marks = {slot: replace(mark, findings=()) for slot, mark in self.marks.items()}

    @property
    def reasons(self) -> list[Reason]:
        return [*self.doubts.values(), *self._reasons_about_the_run()]

    def revise(self, test: Slot, mark: Mark) -> None:
        """Take the verdict of another run."""
        self.marks[test] = mark
        self.doubts.pop(test, None)

    def _weigh(self, slot: Slot, reading: Reading) -> Mark:
        vigilance = self.transcript.vigilance
        normal = self.assignment.baseline.normal(self.master.name, slot.grade_id)
        mark, tricks = (
            vigilance.censored_mark(reading.mark),
            vigilance.tricks(reading.report, normal),
        )
        self.has_pried |= reading.report.pried and bool(tricks)
        if tricks and (mark.score or reading.report.pried):
            text = f"The student's code {tricks[0]}."
            return self._withheld(slot, Reason("tampering", printable(text)), mark)
        if mark.status == "passed":
            return mark
        if doubt := self._doubt(slot, reading, normal.fault):
            return self._withheld(slot, doubt, None)
        if mark.status == "unclear" and slot.points:
            text = f"{self.master.quoted(slot.grade_id)} needs a marker. {mark.findings[0].message}"
            self.doubts[slot] = Reason("undecided_test", text)
        return self._explained(slot, mark, reading)

    def _withheld(self, slot: Slot, reason: Reason, earned: Mark | None) -> Mark:
        self.doubts[slot] = reason
        if earned and not earned.score:
            return earned
        if reason.code == "broken_test":
            return undecided(slot, f"This test could not be run. {_FOR_A_MARKER}", "marker.broken")
        return undecided(slot, _FOR_A_MARKER)

    def _doubt(self, slot: Slot, reading: Reading, fault: str) -> Reason | None:
        """Why a test that was not passed may be no failure of the student's."""
        if broken := fault or self.transcript.faults.get(slot):
            return Reason("broken_test", broken)
        if refused := next((each for each in reading.refused if not self._is_secret(each)), ""):
            return Reason("refused", refusal(refused))
        if error := next(iter(self._unusual(self.transcript.setup_errors)), ""):
            return Reason("broken_setup", f"The instructor's own setup failed with {error}.")
        return None

    def _unusual(self, errors: list[tuple[Cell, str]]) -> list[str]:
        """Those that the model run did not have too."""
        lessons = self.assignment.baseline.lessons.get(self.master.name, [])
        return [
            error for cell, error in errors if not (cell.slot and cell.slot.position in lessons)
        ]

    def _is_secret(self, refused: str) -> bool:
        is_private = any(PurePath(refused).is_relative_to(path) for path in self.assignment.private)
        return is_private and refused not in self.assignment.baseline.refused

    def _explained(self, slot: Slot, mark: Mark, reading: Reading) -> Mark:
        """A name that is missing because its cell stopped is no blank."""
        question = self.master.question_of[slot]
        errors = (
            e for cell, e in reading.errors if cell.own and question and cell.slot is question
        )
        error = next(errors, "")
        if mark.status == "blank" and error and not error.startswith("NotImplementedError"):
            message = self.transcript.vigilance.censored(_stopped_with(error))
            about = (error.partition(":")[0],)
            finding = Finding(message, mistake="error in the cell", code="raised", about=about)
            return replace(mark, status="failed", findings=(finding,))
        return mark

    def _reasons_about_the_run(self) -> Iterator[Reason]:
        transcript = self.transcript
        tests = {slot for slot in self.master.graded if slot.role == "test"}
        if transcript.gave_up and tests - self.marks.keys():
            text = f"Grading gave up after the code was stopped {MAX_STOPS} times."
            yield Reason("undecided_test", text)
        if transcript.killed:
            text = "Its process was killed each time, by its own code or by this machine."
            yield Reason("killed", text)
        if secret := next(filter(self._is_secret, transcript.refused), ""):
            text = f"The student's code reached for {secret}, and was refused."
            yield Reason("reached_for_secrets", printable(text))
        if any(mark.status in ("failed", "blank") for mark in self.marks.values()):
            yield from self._missing_modules()[:1]

    def _missing_modules(self) -> list[Reason]:
        """What the student had at home, but did not hand in or we lack."""
        errors = self._unusual(self.transcript.errors)
        errors += [in_words(each.report.error) for each in self.transcript.readings.values()]
        return [
            Reason("missing_module", f"Marks may have been lost to {error}.")
            for error in errors
            if error.startswith("ModuleNotFoundError") and "'solutions" not in error
        ]


def _stopped_with(error: str) -> str:
    kind, _, words = error.partition(": ")
    return (
        f"Your cell was stopped. {words}"
        if kind == "Stopped"
        else f"Your cell stopped with {error}"
    )


def refusal(refused: str) -> str:
    """What was refused, with the setting that would allow it."""
    if not refused.startswith("/"):
        return f"The sandbox refused {printable(refused)}. Only c.Autograder.unconfined allows it."
    remedy = "To allow reading it, list its folder in c.Autograder.readable."
    return f"The sandbox refused {printable(refused)}. {remedy}"
