"""People's decisions as a list of changes: all that one person decided in one step."""

from dataclasses import dataclass, field
from datetime import datetime

import sqlalchemy as sql
from sqlalchemy import Connection

from autograder.gradebook.access import Person
from autograder.gradebook.dossier import UNKNOWN, Choice, Decision
from autograder.gradebook.tables import DECISIONS


@dataclass
class Change:
    assignment: str
    at: datetime  # Naive UTC. It tells the change from every other.
    who: str
    choices: dict[str, list[Choice]] = field(default_factory=dict)  # By student.
    reversals: list[Decision] = field(default_factory=list)  # Each undoing and redoing, in order.

    @property
    def is_undone(self) -> bool:
        return bool(self.reversals and self.reversals[-1].choice.value)

    def touches(self, subjects: set[str]) -> bool:
        return any(c.subject in subjects for made in self.choices.values() for c in made)

    def may_be_undone_by(self, person: Person) -> bool:
        return person.role == "instructor" or person.name == self.who

    def reversal(self, undone: bool) -> dict[str, list[Choice]]:
        choice = Choice("undo", self.at.isoformat(), undone, UNKNOWN)
        return {student: [choice] for student in self.choices}


def read_changes(db: Connection, assignment: str, most: int, **wanted: object) -> list[Change]:
    """Newest first. `wanted` holds columns' values, and may hold a time that they are `before`."""
    at, is_reversal = DECISIONS.c.at, DECISIONS.c.matter == "undo"
    earlier = [at < before] if (before := wanted.pop("before", None)) else []
    chosen = sql.select(at).filter_by(assignment=assignment, **wanted).where(~is_reversal, *earlier)
    times = db.scalars(chosen.distinct().order_by(at.desc()).limit(most)).all()
    rows = DECISIONS.select().filter_by(assignment=assignment).order_by(DECISIONS.c.id)
    changes: dict[str, Change] = {}
    for row in db.execute(rows.where(at.in_(times), ~is_reversal)):
        change = changes.setdefault(row.at.isoformat(), Change(assignment, row.at, row.who))
        change.choices.setdefault(row.student, []).append(decision_in(row).choice)
    students = {student for change in changes.values() for student in change.choices}
    about = DECISIONS.c.student.in_(students), DECISIONS.c.subject.in_(changes)
    for row in db.execute(rows.where(is_reversal, *about)):
        if (decision := decision_in(row)) not in changes[row.subject].reversals:
            changes[row.subject].reversals.append(decision)
    return sorted(changes.values(), key=lambda change: change.at, reverse=True)


def decision_in(row: sql.Row) -> Decision:
    return Decision(Choice(row.matter, row.subject, row.value, row.basis), row.who, row.at)
