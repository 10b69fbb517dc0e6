"""Where a student stands, in an assignment or in a group."""

from dataclasses import dataclass, field
from datetime import datetime
from math import fsum, inf
from typing import Literal

from autograder.course.settings import Group
from autograder.gradebook.appeals import Appeal
from autograder.gradebook.concerns import Concern
from autograder.gradebook.rubrics import Breakdown
from autograder.model import Result

Stage = Literal[
    "missing",
    "not chosen",  # The student did another of the group's projects.
    "ungraded",  # Handed in, and not graded since it or the tests last changed.
    "held",  # Graded, with an open reason for a look that could change the total.
    "unmarked",  # Graded, and waiting for a marker.
    "marked",
]


@dataclass(frozen=True, slots=True)
class Question:
    """One graded cell. `score` includes manual marks and extra credit; None means unmarked."""

    notebook: str
    cell: str
    points: float
    score: float | None = None
    needs_manual_grade: bool = False
    extra: float = 0

    @property
    def settled(self) -> bool:
        """False too for a score that a marker must confirm, as after a changed answer."""
        return self.score is not None and not self.needs_manual_grade


@dataclass(frozen=True)
class Standing:
    """One student's marks in one assignment. Times are naive UTC."""

    student: str
    name: str
    status: Stage
    questions: tuple[Question, ...]
    comments: dict[str, dict[str, str]] = field(default_factory=dict)  # By notebook, then cell.
    breakdowns: dict[str, Breakdown] = field(default_factory=dict)  # By `key_of`.
    appeals: dict[str, Appeal] = field(default_factory=dict)  # Likewise.
    penalty: float = 0
    submitted: datetime | None = None
    due: datetime | None = None  # With the student's extension.
    concerns: tuple[Concern, ...] = ()
    result: Result | None = None  # What our grading found, while that is current.
    saved: str = ""  # As `Record.saved`.

    @property
    def handed_in(self) -> bool:
        return self.status not in ("missing", "not chosen")

    @property
    def is_graded(self) -> bool:
        return self.handed_in and self.status != "ungraded"

    @property
    def attention(self) -> list[str]:
        return list(dict.fromkeys(concern.reason.text for concern in self.concerns))

    @property
    def remarks(self) -> list[str]:
        """Why there is no total, and whatever else an export should carry."""
        waiting = [q.cell for q in self.questions if q.score is None] if self.is_graded else []
        return self.attention + [f"Waiting for a marker: {', '.join(waiting)}."] * bool(waiting)

    @property
    def points(self) -> float:
        return fsum(question.points for question in self.questions)

    @property
    def total(self) -> float:
        """The marks so far, less the late penalty. It is final only once the status is "marked"."""
        return max(0.0, fsum(question.score or 0 for question in self.questions) - self.penalty)

    @property
    def ceiling(self) -> float:
        """The total if all that is still open earns full marks."""
        if self.status in ("ungraded", "held"):
            return fsum(max(q.score or 0, q.points + q.extra) for q in self.questions) or inf
        best = (q.score or 0 if q.settled else q.points + q.extra for q in self.questions)
        # A penalty may shrink as the score grows, so it is left out while that is open.
        return fsum(best) if self.status == "unmarked" else self.total


@dataclass(frozen=True)
class GroupStanding:
    """One student's marks in a group: every required assignment, and the best of the others."""

    student: str
    name: str
    group: Group
    parts: dict[str, Standing]

    @property
    def best(self) -> str | None:
        """The project that counts so far, if any was handed in."""
        done = {name: part for name in self.group.best_of if (part := self.parts[name]).handed_in}
        return max(done, key=lambda n: (done[n].total, done[n].status == "marked"), default=None)

    @property
    def counted(self) -> tuple[str, ...]:
        return self.group.all_of + ((best,) if (best := self.best) else ())

    @property
    def points(self) -> float:
        project = max((self.parts[name].points for name in self.group.best_of), default=0)
        return fsum(self.parts[name].points for name in self.group.all_of) + project

    @property
    def total(self) -> float:
        return fsum(self.parts[name].total for name in self.counted)

    @property
    def penalty(self) -> float:
        return fsum(self.parts[name].penalty for name in self.counted)

    @property
    def status(self) -> Stage:
        """That of the least finished part which can still change the total."""
        found = {self.parts[name].status for name in self._deciding}
        by_progress: tuple[Stage, ...] = ("ungraded", "held", "unmarked", "marked")
        return next((status for status in by_progress if status in found), "missing")

    @property
    def attention(self) -> list[str]:
        return [f"{name}: {text}" for name in self._deciding for text in self.parts[name].attention]

    @property
    def remarks(self) -> list[str]:
        return [f"{name}: {text}" for name in self._deciding for text in self.parts[name].remarks]

    @property
    def _deciding(self) -> list[str]:
        to_beat = self.parts[best].total if (best := self.best) else 0
        rivals = [name for name in self.group.best_of if self.parts[name].ceiling > to_beat]
        return list(dict.fromkeys([*self.counted, *rivals]))
