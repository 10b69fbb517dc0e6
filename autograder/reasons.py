"""Why a person should look at a submission. `docs/marks.md` lists the codes for users."""

from dataclasses import dataclass
from enum import Enum, auto


class Stake(Enum):
    """What a look could change."""

    NOTHING = auto()
    UNDECIDED_TESTS = auto()
    UNMARKED_ANSWERS = auto()
    LOST_TESTS = auto()
    LOST_MARKS = auto()
    EVERY_MARK = auto()
    PENALTY = auto()
    TOTAL = auto()


@dataclass(frozen=True)
class Cause:
    stake: Stake
    told: str = "A member of staff has yet to look at your work."
    may_pass: bool = False  # It may lie in the machine, so each run of `grade` tries again.


_TIME = "It has yet to be settled whether your work was on time."
_TESTS = "Some tests could not be run, so a marker will look at your answers."

CAUSES = {
    "unreadable": Cause(Stake.EVERY_MARK, "This work could not be graded automatically."),
    "several_versions": Cause(Stake.EVERY_MARK, "You handed in more than one version."),
    "file_not_read": Cause(Stake.LOST_MARKS, "Part of what you handed in could not be read."),
    "guessed_order": Cause(Stake.LOST_TESTS),
    "other_assignment": Cause(Stake.LOST_MARKS, "Your notebook seems to be another assignment's."),
    "answer_elsewhere": Cause(Stake.UNMARKED_ANSWERS, "A marker will look at your other files."),
    "refused": Cause(
        Stake.UNDECIDED_TESTS, "Your code needs something that grading does not allow."
    ),
    "tampering": Cause(Stake.UNDECIDED_TESTS),
    "reached_for_secrets": Cause(Stake.NOTHING),
    "notebook_missing": Cause(Stake.NOTHING, "This notebook was not handed in."),
    "missing_module": Cause(Stake.LOST_TESTS, "Your code imports a module that we lack.", True),
    "killed": Cause(Stake.LOST_TESTS, _TESTS, may_pass=True),
    "out_of_time": Cause(Stake.LOST_TESTS, "Your code took too long in all to be graded in full."),
    "broken_setup": Cause(Stake.UNDECIDED_TESTS, _TESTS, may_pass=True),
    "broken_test": Cause(Stake.UNDECIDED_TESTS, _TESTS, may_pass=True),
    "not_run": Cause(Stake.UNDECIDED_TESTS, _TESTS, may_pass=True),
    "undecided_test": Cause(Stake.UNDECIDED_TESTS, _TESTS),
    "grader_failed": Cause(Stake.EVERY_MARK, _TESTS, may_pass=True),
    "time_unknown": Cause(Stake.PENALTY, _TIME),
    "collect_interrupted": Cause(Stake.TOTAL),
    "appeal": Cause(Stake.TOTAL, "A marker has yet to reply to your request for another look."),
    "flagged": Cause(Stake.TOTAL),
    "work_gone": Cause(Stake.TOTAL),
    "mark_outdated": Cause(Stake.TOTAL, "A marker has yet to confirm one of your marks."),
    "penalty_outdated": Cause(Stake.TOTAL, _TIME),
    "ungraded": Cause(Stake.TOTAL),
    "draft": Cause(Stake.TOTAL, "Your work was saved as a draft, and not submitted."),
    "superseded": Cause(Stake.TOTAL, "Your group has handed in newer work."),
}


@dataclass(frozen=True)
class Reason:
    code: str
    text: str  # For staff only: it may hold advice, or quote a hidden test.
    detail: str = ""  # What the student is told beyond their code's usual sentence.

    @property
    def cause(self) -> Cause:
        return CAUSES[self.code]

    @property
    def told(self) -> str:
        """All that the student reads of it."""
        return f"{self.cause.told} {self.detail}".rstrip()
