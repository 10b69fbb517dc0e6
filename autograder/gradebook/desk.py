"""Marking one question, for several people at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from math import isfinite

from sqlalchemy import Connection

from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook import plans
from autograder.gradebook.access import Person
from autograder.gradebook.answers import Answer, read_answer
from autograder.gradebook.cabinet import Cabinet
from autograder.gradebook.clerk import Clerk
from autograder.gradebook.dossier import UNKNOWN, Choice, utc_now
from autograder.gradebook.forms import key_of, read_layout
from autograder.gradebook.pile import Pile, Progress
from autograder.gradebook.plans import Part, Version
from autograder.gradebook.rubrics import Item, Rubric, Ticks, as_given
from autograder.gradebook.schemes import Scheme, read_scheme
from autograder.notebooks import Master, Slot
from autograder.text import number

SOURCE = "the source notebook"  # As the author of a rubric's first version.
_COMMENTS_AT_HAND = 50


class Stale(UserError):
    """What a person is changing is no longer as they saw it."""


@dataclass(frozen=True)
class Entry:
    """What a marker saves."""

    given: Ticks | float
    comment: str
    version: str  # Of the answer, as their page showed it.
    together: bool  # Whether its twins get the same.


@dataclass(frozen=True)
class Sheet:
    """One answer, with all that its marker needs around it."""

    answer: Answer
    twins: list[Answer]
    holder: str
    documents: list[str]
    progress: Progress
    comments: list[str] | None  # Earlier ones. None if nbgrader has no place for a comment here.


class Desk:
    def __init__(self, clerk: Clerk, name: str, master: Master, slot: Slot) -> None:
        self._clerk, self._present = clerk, clerk.present(name)
        self.assignment, self.master, self.slot = name, master, slot
        self.key, self.points = key_of(master.name, slot.grade_id), slot.points or 0
        self.id = digest(self.key)[:10]
        # nbgrader keeps the comment on a test with the answer above it.
        self._comment_key = key_of(master.name, (master.question_of.get(slot) or slot).grade_id)
        self.subjects = {self.key, self._comment_key}  # Of the decisions that are made here.

    @property
    def title(self) -> str:
        prefix = f"{self.master.name}: " if len(self._present.masters) > 1 else ""
        return prefix + self.master.title_of(self.slot.grade_id)

    @cached_property
    def scheme(self) -> Scheme:
        return read_scheme(self.slot)

    # These write nothing.

    def versions(self, part: Part) -> list[Version]:
        with self._clerk.database.reading() as db:
            return plans.read_versions(db, self.assignment, part).get(self.key, [])

    @cached_property
    def rubric(self) -> Rubric:
        """It follows the source notebook until someone uses or edits it."""
        stored = self.versions("rubric")
        return stored[-1].value if stored else self.scheme.rubric

    @property
    def source_has_changed(self) -> bool:
        """Whether its scheme is one that the stored rubric has never been."""
        stored = [each.value for each in self.versions("rubric")]
        return bool(stored) and self.scheme.rubric not in stored

    @cached_property
    def markers(self) -> tuple[str, ...]:
        """Those whom it was given to. With none, it is open to all."""
        stored = self.versions("markers")
        return stored[-1].value if stored else ()

    def is_open_to(self, person: Person) -> bool:
        return person.role == "instructor" or not self.markers or person.name in self.markers

    def progress(self) -> Progress:
        with self._clerk.database.reading() as db:
            return self._pile(db).progress(self.slot)

    def answers(self) -> list[Answer]:
        """All of them, in the order of the pile."""
        cabinet = self._clerk.noticed_cells(self._present, self.subjects)
        return sorted(self._answers(cabinet).values(), key=lambda answer: answer.handle)

    def sheet(self, handle: str) -> Sheet | None:
        with self._clerk.database.reading() as db:
            pile = self._pile(db)
            if (student := pile.student_of(handle)) is None:
                return None
            alike, holder, progress = (
                pile.alike(student),
                pile.holder(student),
                pile.progress(self.slot),
            )
            takes_comment = self._takes_comment(pile)
            said = pile.comments(self._comment_key, _COMMENTS_AT_HAND) if takes_comment else None
        answers = self._answers(self._clerk.noticed(self._present, alike))
        if (answer := answers.get(student)) is None:
            return None
        twins, documents = self._twins(answer, answers), self._present.documents(student)
        return Sheet(answer, twins, holder, documents, progress, said)

    def effect_of(self, rubric: Rubric) -> tuple[int, int]:
        """How many marked answers have an item that differs there, and how many scores would."""
        _check(rubric, self.points)
        changed = {item.id for item in set(self.rubric.items) ^ set(rubric.items)}
        marked = [(a.ticks, a.line.manual) for a in self.answers() if a.ticks is not None]
        return (
            sum(not changed.isdisjoint(ticks.items) for ticks, _ in marked),
            sum(rubric.score(ticks, self.points) != score for ticks, score in marked),
        )

    # These write.

    def take(self, who: str, after: str = "") -> str | None:
        with self._writing() as pile:
            return pile.take(who, after)

    def hold(self, handle: str, who: str) -> str:
        with self._writing() as pile:
            return pile.hold(student, who) if (student := pile.student_of(handle)) else ""

    def save(self, handle: str, entry: Entry, who: str) -> datetime:
        """Returns the time of the change, by which it can be found and undone."""
        with self._writing() as pile:
            student = pile.student_of(handle) or ""
            cabinet = self._clerk.open(pile.db, self._present, pile.alike(student))
            answers = self._answers(cabinet)
            if (answer := answers.get(student)) is None or answer.basis == UNKNOWN:
                raise Stale("This answer has to be graded again before it can be marked.")
            if pile.layout.points[self.key] != self.points:
                raise Stale(f"Its points have changed. Run: autograder grade {self.assignment}")
            given = self._checked(entry.given, cabinet)
            comment = entry.comment if self._takes_comment(pile) else ""
            if entry.version != answer.version:
                return _repeated(answer, given, comment, who)
            at = utc_now()
            for each in [answer, *(self._twins(answer, answers) if entry.together else ())]:
                dossier = cabinet[each.student]
                dossier.decide(
                    Choice("mark", self.key, [given, each.line.extra], each.basis), who, at
                )
                if comment != each.comment:
                    said = Choice("comment", self._comment_key, comment or None, each.basis)
                    dossier.decide(said, who, at)
            cabinet.save()
        return at

    def revise(self, rubric: Rubric, was: str, who: str) -> None:
        """Replace the rubric whose `version` is `was`, and score every answer by it."""
        _check(rubric, self.points)
        with self._clerk.changing(self._present, None, adopt=False) as cabinet:
            if self._stored_rubric(cabinet).version != was:
                raise Stale("Someone else has changed this rubric meanwhile.")
            self._store_rubric(cabinet, rubric, who)
        self.rubric = rubric

    def add_item(self, item: Item, who: str) -> None:
        """No score changes. A question's very first item shows whether scores count up or down."""
        _check(Rubric((item,)), self.points)
        with self._clerk.changing(self._present, []) as cabinet:
            is_first = self.key not in cabinet.context.rubrics and not self.scheme.rubric.items
            rubric = self._stored_rubric(cabinet)
            from_full = item.points < 0 if is_first else rubric.from_full
            self.rubric = Rubric((*rubric.items, item), from_full)
            self._store_rubric(cabinet, self.rubric, who)

    def give_to(self, markers: tuple[str, ...], who: str) -> None:
        with self._clerk.database.writing() as db:
            plans.add_version(db, self.assignment, self.key, "markers", markers, who)
        self.markers = markers

    def _checked(self, given: Ticks | float, cabinet: Cabinet) -> object:
        """In the form in which it is stored."""
        if not isinstance(given, Ticks):
            if not 0 <= given <= self.points:
                raise UserError(f"The score must be from 0 to {number(self.points)}.")
            return given
        rubric = self._stored_rubric(cabinet)
        if not {item.id for item in rubric.items}.issuperset(given.items):
            raise Stale("An item that you ticked is no longer in the rubric.")
        if not abs(given.adjustment) <= self.points:
            raise UserError(f"An adjustment can be at most {number(self.points)}, either way.")
        return as_given(given, rubric.score(given, self.points))

    def _stored_rubric(self, cabinet: Cabinet) -> Rubric:
        if self.key not in cabinet.context.rubrics:
            self._store_rubric(cabinet, self.scheme.rubric, SOURCE)
        return cabinet.context.rubrics[self.key]

    def _store_rubric(self, cabinet: Cabinet, rubric: Rubric, who: str) -> None:
        plans.add_version(cabinet.db, self.assignment, self.key, "rubric", rubric, who)
        cabinet.context.rubrics[self.key] = rubric

    def _answers(self, cabinet: Cabinet) -> dict[str, Answer]:
        found = (
            read_answer(dossier, cabinet.context, self.key, self._comment_key)
            for student, dossier in cabinet.dossiers.items()
            if student not in self._clerk.course.excluded
        )
        return {answer.student: answer for answer in found if answer}

    def _twins(self, answer: Answer, others: dict[str, Answer]) -> list[Answer]:
        """Not those with documents: "See the PDF" is the same only in its words."""
        same = [a for a in others.values() if a is not answer and a.is_like(answer)]
        if not same or self._present.documents(answer.student):
            return []
        return [twin for twin in same if not self._present.documents(twin.student)]

    def _takes_comment(self, pile: Pile) -> bool:
        return pile.layout.shape.get(self._comment_key, (None, False))[1]

    def _pile(self, db: Connection) -> Pile:
        layout = read_layout(db, self.assignment)
        return Pile(db, self.assignment, layout, self.key, self._clerk.course.excluded)

    @contextmanager
    def _writing(self) -> Iterator[Pile]:
        with self._clerk.database.writing() as db:
            yield self._pile(db)


def _repeated(answer: Answer, given: object, comment: str, who: str) -> datetime:
    """A save whose reply was lost may come again. Any other that is out of date is refused."""
    if answer.decision and (answer.marker, answer.given, answer.comment) == (who, given, comment):
        return answer.decision.at
    if answer.marker:
        score = number(answer.line.manual or 0)
        raise Stale(f"While this page was open, the answer was given {score} by {answer.marker}.")
    raise Stale("The answer, or its mark, changed while this page was open.")


def _check(rubric: Rubric, points: float) -> None:
    for item in rubric.items:
        if not item.text.strip():
            raise UserError("Each item needs its text.")
        if not (isfinite(item.points) and abs(item.points) <= points):
            raise UserError(f"An item can be worth at most {number(points)}, either way.")
