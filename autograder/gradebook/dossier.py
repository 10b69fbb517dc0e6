"""All that is stored about one student's work on one assignment."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from autograder.course.inputs import Inputs
from autograder.gradebook.bases import still_applies
from autograder.gradebook.forms import Form, key_of
from autograder.model import Mark, Result

Matter = Literal[
    "mark",  # [score or ticks, extra credit] for a cell. Either may be None.
    "comment",  # On a cell.
    "penalty",  # Its points, or None to follow the course's rule.
    "flag",  # Whether a notebook is flagged.
    "reason",  # True if the marks stand in spite of it, and False if they are discarded.
    "version",  # The files that are set aside, so that another counts for a notebook.
    "appeal",  # [reason, score then]: the student asks for another look at a cell.
    "reply",  # To that.
    "undo",  # Whether the decisions that were made at this time are void.
]
UNKNOWN = ""  # As a basis: nobody can tell what the person saw, so the decision never stands.


class Record(Struct):
    """What a grader found, and what it was looking at."""

    result: Result
    inputs: Inputs = {}
    saved: str = ""  # A digest of the notebooks that it left in `autograded/`.
    is_ours: bool = True  # False for the marks of stock nbgrader.
    outward_state: str = ""  # Of the files handed in, which need not be read again while it lasts.
    saved_state: str = ""  # Likewise, of the notebooks in `autograded/`.


@dataclass(frozen=True)
class Choice:
    matter: Matter
    subject: str
    value: Any
    basis: str  # A digest of what was judged.


@dataclass(frozen=True)
class Decision:
    """A person's choice. It is never changed or deleted, only followed by another."""

    choice: Choice
    who: str
    at: datetime  # Naive UTC.


@dataclass(frozen=True)
class Ruling:
    """The choice that applies to a subject, and whether it was made about what is there now."""

    value: Any = None
    stands: bool = True
    basis: str = UNKNOWN  # Of a choice that does not stand.


@dataclass
class Dossier:
    student: str
    form: Form = field(default_factory=Form)  # As nbgrader's tables are now.
    mirror: Form | None = None  # As we last left them. Any difference is somebody else's doing.
    record: Record | None = None
    decisions: list[Decision] = field(default_factory=list)  # Oldest first.
    unsaved: list[Decision] = field(default_factory=list)
    record_is_new: bool = False

    def replace_record(self, record: Record) -> None:
        self.record, self.record_is_new = record, True
        vars(self).pop("marks", None)

    def decide(self, choice: Choice, who: str, at: datetime | None = None) -> None:
        """Decisions with the same time are undone together."""
        self.add(Decision(choice, who, at or utc_now()))

    def add(self, decision: Decision) -> None:
        self.decisions.append(decision)
        self.unsaved.append(decision)

    def rebase_marks(self, bases: dict[str, str]) -> None:
        """Tie the marks that are not saved yet to what their marker really had in view."""
        for number, decision in enumerate(self.unsaved, start=-len(self.unsaved)):
            if (choice := decision.choice).matter == "mark" and choice.subject in bases:
                rebased = replace(decision, choice=replace(choice, basis=bases[choice.subject]))
                self.decisions[number] = self.unsaved[number] = rebased

    @property
    def in_force(self) -> list[Decision]:
        """Those that have not been undone, oldest first."""
        if not self.decisions:
            return []
        void = {
            d.choice.subject: d.choice.value for d in self.decisions if d.choice.matter == "undo"
        }
        return [d for d in self.decisions if not (void and void.get(d.at.isoformat()))]

    def choices(self, matter: Matter) -> list[Choice]:
        """Newest first."""
        return [d.choice for d in reversed(self.in_force) if d.choice.matter == matter]

    def latest(self, matter: Matter) -> dict[str, Any]:
        """By subject, for a matter that does not go out of date."""
        return {choice.subject: choice.value for choice in reversed(self.choices(matter))}

    def ruling(self, matter: Matter, subject: str, basis: str) -> Ruling:
        """The latest choice on this basis or, failing that, the latest on any."""
        made = [choice for choice in self.choices(matter) if choice.subject == subject]
        for choice in made:
            if choice.basis == UNKNOWN:
                break
            if still_applies(choice.basis, basis, choice is made[0]):
                return Ruling(choice.value)
        return Ruling(made[0].value, False, made[0].basis) if made else Ruling()

    @property
    def set_aside(self) -> dict[str, list[str]]:
        """The files that are not to be graded, by the digest of the work that they are part of."""
        latest = {(c.basis, c.subject): c.value for c in reversed(self.choices("version"))}
        files: dict[str, list[str]] = {}
        for (work, _), names in latest.items():
            files[work] = sorted({*files.get(work, ()), *names})
        return files

    @property
    def is_graded(self) -> bool:
        return self.record is not None and not self.record.result.absent

    @cached_property
    def marks(self) -> dict[str, Mark]:
        notebooks = self.record.result.notebooks if self.record else ()
        return {key_of(n.name, mark.grade_id): mark for n in notebooks for mark in n.marks}

    def basis_of(self, key: str, points: float | None) -> str:
        """What a marker of this cell judges: the words of a `Basis`."""
        name, _, cell = key.partition("/")
        for notebook in self.record.result.notebooks if self.record else ():
            for mark in notebook.marks if notebook.name == name else ():
                if mark.grade_id == cell and cell in notebook.work:
                    verdict = mark.score if mark.is_test else None
                    parts = [notebook.work[cell], *as_floats(verdict, points)]
                    return " ".join(map(str, [*parts, *notebook.runs.get(cell, ())]))
        return UNKNOWN


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def as_floats(*numbers: float | None) -> list[float | None]:
    """For a digest, in which 0 and 0.0 would differ."""
    return [None if number is None else float(number) for number in numbers]
