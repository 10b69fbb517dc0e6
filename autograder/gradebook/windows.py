"""When students may hand in, and when they may be told what the hidden tests did."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sql
from sqlalchemy import Connection

from autograder.gradebook.connection import has_marking
from autograder.gradebook.history import read_history
from autograder.gradebook.people import read_extensions
from autograder.gradebook.stock import ASSIGNMENTS
from autograder.gradebook.tables import ATTEMPTS


@dataclass(frozen=True)
class Window:
    """One assignment, seen at the moment `now`. Times are naive UTC."""

    now: datetime
    due: datetime | None
    extensions: dict[str, timedelta]
    published: datetime | None
    has_attempts: bool

    def due_for(self, student: str) -> datetime | None:
        return self.due and self.due + self.extensions.get(student, timedelta())

    @property
    def extended(self) -> list[str]:
        """Those whose extension is still running."""
        longer = (s for s, extension in self.extensions.items() if extension > timedelta())
        return sorted(student for student in longer if self._has_time(student))

    @property
    def open_until(self) -> datetime | None:
        """The last deadline that anyone has, if it is still to come."""
        last = self.due and self.due + max([timedelta(), *self.extensions.values()])
        return last if last and last >= self.now else None

    def is_open_to(self, student: str) -> bool:
        """Late work is taken until publishing, which cuts no extension short."""
        return not self.published or student in self.extended

    def withholds_from(self, student: str) -> bool:
        """For a page that the instructor returns, which may be passed on to the whole class."""
        if self.published:
            return self.is_open_to(student)
        return bool(self.open_until) or self.has_attempts  # The server still takes late ones.

    def _has_time(self, student: str) -> bool:
        return bool((due := self.due_for(student)) and due >= self.now)


def read_window(db: Connection, assignment: str, now: datetime) -> Window:
    attempts = sql.select(ATTEMPTS.c.number).filter_by(assignment=assignment).limit(1)
    return Window(
        now,
        db.scalar(sql.select(ASSIGNMENTS.c.duedate).filter_by(name=assignment)),
        read_extensions(db, assignment),
        read_history(db, assignment).published,
        has_marking(db) and bool(db.scalar(attempts)),
    )
