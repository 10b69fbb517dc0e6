"""Each time that a student has handed in by themselves, and which of those counts."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

import msgspec
import sqlalchemy as sql
from sqlalchemy import Connection

from autograder.errors import UserError
from autograder.gradebook.connection import Database, has_marking
from autograder.gradebook.dossier import utc_now
from autograder.gradebook.stock import ASSIGNMENTS, STUDENTS, ensure
from autograder.gradebook.tables import ATTEMPTS
from autograder.gradebook.windows import Window, read_window
from autograder.model import Result
from autograder.text import counted

CLOSED = "The feedback has been published, so handing in is over. Talk to your instructor."


@dataclass(frozen=True)
class Attempt:
    assignment: str
    student: str
    at: datetime  # When its last byte arrived, in naive UTC.
    title: str  # The names of its files.
    digest: str
    follows_other_work: bool = False  # An LMS or nbgrader's exchange had brought some before.
    number: int = 0
    chosen: datetime | None = None  # When the student last asked for it to count.
    is_filed: bool = False  # It is the one that last went to `submitted/`.
    is_void: bool | None = None  # No answer was found in it. None until it has a verdict.

    def is_late(self, due: datetime | None) -> bool:
        return bool(due and self.at > due)


def counting(attempts: list[Attempt], due: datetime | None) -> Attempt | None:
    """The last to be handed in or chosen. Late or void work replaces other work only by choice."""
    attempts = _in_the_running(attempts)
    if not attempts:
        return None
    only_late = all(each.is_late(due) for each in attempts) and not attempts[0].follows_other_work
    claims = {
        claim: each
        for each in attempts
        if (claim := each.chosen or ((only_late or not each.is_late(due)) and each.at))
    }
    return claims[max(claims)] if claims else None


def _in_the_running(attempts: list[Attempt]) -> list[Attempt]:
    """A wrong, damaged or untouched file is a slip, unless the student has nothing else."""
    if any(not each.is_void for each in attempts):
        return [each for each in attempts if each.chosen or not each.is_void]
    return [
        each for each in attempts if each.chosen or each.is_filed or not each.follows_other_work
    ]


def unfiled(attempts: list[Attempt], due: datetime | None) -> Attempt | None:
    """The one that counts, while it has yet to become the submission."""
    attempt = counting(attempts, due)
    return attempt if attempt and not attempt.is_filed else None


def read_attempts(
    db: Connection, assignment: str, students: Collection[str] | None
) -> dict[str, list[Attempt]]:
    """Oldest first, by student."""
    query = _SELECT.filter_by(assignment=assignment).order_by(ATTEMPTS.c.number)
    chosen = [] if students is None else [ATTEMPTS.c.student.in_(students)]
    found = defaultdict(list)
    for attempt in map(_attempt, db.execute(query.where(*chosen)) if has_marking(db) else ()):
        found[attempt.student].append(attempt)
    return dict(found)


class Register:
    def __init__(self, database: Database) -> None:
        self._database = database

    def window(self, assignment: str) -> Window:
        with self._database.reading() as db:
            return read_window(db, assignment, utc_now())

    def assignments(self) -> set[str]:
        """Those that were released or graded with this gradebook."""
        with self._database.reading() as db:
            return set(db.scalars(sql.select(ASSIGNMENTS.c.name)))

    def attempts(self, assignment: str, student: str) -> list[Attempt]:
        with self._database.reading() as db:
            return _own(db, assignment, student)

    def counts(self, assignment: str) -> tuple[int, int]:
        """Of attempts, and of the students who made them."""
        query = sql.select(sql.func.count(), sql.func.count(ATTEMPTS.c.student.distinct()))
        with self._database.reading() as db:
            own = query.where(ATTEMPTS.c.assignment == assignment)
            attempts, students = db.execute(own).one() if has_marking(db) else (0, 0)
        return attempts, students

    def unfiled(self, assignment: str, students: Collection[str] | None = None) -> list[Attempt]:
        with self._database.reading() as db:
            window = read_window(db, assignment, utc_now())
            made = read_attempts(db, assignment, students).items()
        return [found for s, own in made if (found := unfiled(own, window.due_for(s)))]

    def unanswered(self, **wanted: str) -> list[Attempt]:
        """Oldest first. `wanted` may narrow them by `assignment` and `student`."""
        query = _SELECT.filter_by(**wanted, verdict=None).order_by(ATTEMPTS.c.at)
        with self._database.reading() as db:
            return list(map(_attempt, db.execute(query))) if has_marking(db) else []

    def verdicts(self, assignment: str, student: str) -> dict[int, Result]:
        """By the number of each attempt that has one."""
        query = ATTEMPTS.select().filter_by(assignment=assignment, student=student)
        with self._database.reading() as db:
            rows = db.execute(query).all() if has_marking(db) else []
        return {r.number: msgspec.json.decode(r.verdict, type=Result) for r in rows if r.verdict}

    def add(self, new: Attempt, most: int) -> Attempt:
        """The same files again, as after a double click or a lost receipt, are the same attempt."""
        with self._database.writing() as db:
            made = _own(db, new.assignment, new.student)
            window = read_window(db, new.assignment, new.at)
            if _repeats(new, made, window.due_for(new.student)):
                return made[-1]
            if not window.is_open_to(new.student):
                raise UserError(CLOSED)
            if len(made) >= most:
                raise UserError(
                    f"You have used all your {counted(most, 'attempt')}. "
                    "You can still choose which counts."
                )
            ensure(db, STUDENTS, new.student)  # A hub's group is enrolment enough.
            new = replace(new, number=len(made) + 1)
            stored = {name: getattr(new, name) for name in _STORED}
            db.execute(ATTEMPTS.insert().values(stored))
        return new

    def choose(self, attempt: Attempt) -> None:
        with self._database.writing() as db:
            if not read_window(db, attempt.assignment, now := utc_now()).is_open_to(
                attempt.student
            ):
                raise UserError(CLOSED)
            db.execute(
                _own_rows(attempt)
                .filter_by(number=attempt.number)
                .values(chosen=now, is_filed=False)
            )

    def answer(self, attempt: Attempt, verdict: Result) -> None:
        """`verdict` must be the withheld form."""
        text = msgspec.json.encode(verdict).decode()
        with self._database.writing() as db:
            db.execute(_own_rows(attempt).filter_by(number=attempt.number).values(verdict=text))

    def note_filed(self, attempt: Attempt, is_done: bool = True) -> None:
        """Until it is done, none of the student's attempts is known to be the one in place."""
        is_it = (ATTEMPTS.c.number == attempt.number) if is_done else False
        with self._database.writing() as db:
            db.execute(_own_rows(attempt).values(is_filed=is_it))


_STORED = [each.name for each in fields(Attempt) if each.name in ATTEMPTS.c]
_SELECT = sql.select(*ATTEMPTS.c[(*_STORED, "verdict")])


class _Part(msgspec.Struct, gc=False):
    status: str = ""  # Of a mark.
    code: str = ""  # Of a reason.


class _Notebook(msgspec.Struct, gc=False):
    marks: list[_Part]
    reasons: list[_Part] = []


class _Outline(msgspec.Struct, gc=False):
    """Enough of a `Result` for `_is_void`. A class has thousands of them."""

    notebooks: list[_Notebook]


def _attempt(row: sql.Row[Any]) -> Attempt:
    values: list[Any] = list(row)  # In the order of the fields, as names are slow.
    values[-1] = _is_void(values[-1]) if values[-1] else None
    return Attempt(*values)


def _is_void(verdict: str) -> bool:
    return all(
        all(mark.status == "blank" for mark in each.marks)
        or any(reason.code == "unreadable" for reason in each.reasons)
        for each in msgspec.json.decode(verdict, type=_Outline).notebooks
    )


def _own(db: Connection, assignment: str, student: str) -> list[Attempt]:
    return read_attempts(db, assignment, [student]).get(student, [])


def _own_rows(attempt: Attempt) -> sql.Update:
    return ATTEMPTS.update().filter_by(assignment=attempt.assignment, student=attempt.student)


def _repeats(new: Attempt, made: list[Attempt], due: datetime | None) -> bool:
    is_same = bool(made) and made[-1].digest == new.digest
    return is_same and (
        made[-1].is_late(due) or made[-1].is_void or made[-1] == counting(made, due)
    )
