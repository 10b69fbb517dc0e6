"""The course's students: nbgrader's table of them, and the other ids that they go by."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import msgspec
import sqlalchemy as sql
from sqlalchemy import Connection

from autograder.gradebook.connection import has_ours
from autograder.gradebook.dossier import Record
from autograder.gradebook.pile import index_records
from autograder.gradebook.stock import ASSIGNMENTS, PAGES, STUDENTS, SUBMISSIONS
from autograder.gradebook.tables import ALIASES, ANSWERS, DECISIONS, RECEIPTS, RESULTS

_DETAILS = ("lms_user_id", "email", "first_name", "last_name")


@dataclass(frozen=True)
class Enrolment:
    lms_user_id: str = ""
    email: str = ""
    first_name: str = ""
    last_name: str = ""
    ids: tuple[str, ...] = ()  # The logins and numbers that rosters have given them.

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def read_people(db: Connection, students: list[str] | None = None) -> dict[str, Enrolment]:
    def rows(id: sql.Column[str], *others: sql.Column[str]) -> Iterable[Any]:
        chosen = [] if students is None else [id.in_(students)]
        return db.execute(sql.select(id, *others).where(*chosen).order_by(id))

    stored = rows(ALIASES.c.student, ALIASES.c.content) if has_ours(db) else ()
    aliases = {student: tuple(json.loads(content)) for student, content in stored}
    return {
        student: Enrolment(
            lms or "", email or "", first or "", last or "", aliases.get(student, ())
        )
        for student, lms, email, first, last in rows(STUDENTS.c.id, *STUDENTS.c[_DETAILS])
    }


def write_people(db: Connection, people: dict[str, Enrolment]) -> None:
    known = read_people(db)
    changed = {
        student: person for student, person in people.items() if person != known.get(student)
    }
    rows = [
        {"who": student} | {column: getattr(person, column) or None for column in _DETAILS}
        for student, person in changed.items()
    ]
    who = sql.bindparam("who", type_=sql.String)
    _for_each(db, STUDENTS.update().filter_by(id=who), [r for r in rows if r["who"] in known])
    _for_each(db, STUDENTS.insert().values(id=who), [r for r in rows if r["who"] not in known])
    _for_each(db, ALIASES.delete().filter_by(student=who), [{"who": s} for s in changed])
    aliases = [{"student": s, "content": json.dumps(person.ids)} for s, person in changed.items()]
    _for_each(db, ALIASES.insert(), aliases)


def read_extensions(db: Connection, assignment: str) -> dict[str, timedelta]:
    query = sql.select(SUBMISSIONS).join(ASSIGNMENTS).filter_by(name=assignment)
    rows = db.execute(query.where(SUBMISSIONS.c.extension.is_not(None)))
    return {row.student_id: row.extension for row in rows if row.extension}


def hand_over(db: Connection, students: dict[str, str]) -> None:
    """Give each stand-in's work, marks and decisions to their student, and remove the stand-in.

    They take the place of a student's own submission, whose decisions and extension stay.
    """
    submissions = {(s.assignment_id, s.student_id): s for s in db.execute(SUBMISSIONS.select())}
    for (assignment, stand_in), submission in submissions.items():
        if own := submissions.get((assignment, students.get(stand_in))):
            _displace(db, own, submission)
    pairs = [{"old": stand_in, "new": student} for stand_in, student in students.items()]
    old, new = (sql.bindparam(name, type_=sql.String) for name in ("old", "new"))
    _for_each(db, SUBMISSIONS.update().filter_by(student_id=old).values(student_id=new), pairs)
    _for_each(db, DECISIONS.update().filter_by(student=old).values(student=new), pairs)
    _for_each(db, ANSWERS.delete().filter_by(student=old), pairs)
    for table in (RESULTS, RECEIPTS):
        _move_rows(db, table, students)
    _for_each(db, ALIASES.delete().filter_by(student=old), pairs)
    _for_each(db, STUDENTS.delete().filter_by(id=old), pairs)


def _displace(db: Connection, own: sql.Row[Any], by: sql.Row[Any]) -> None:
    extension = max(filter(None, (own.extension, by.extension)), default=None)
    db.execute(SUBMISSIONS.update().filter_by(id=by.id).values(extension=extension))
    db.execute(PAGES.update().filter_by(assignment_id=own.id).values(assignment_id=None))
    db.execute(SUBMISSIONS.delete().filter_by(id=own.id))


def _move_rows(db: Connection, table: sql.Table, students: dict[str, str]) -> None:
    leaving = [row._asdict() for row in db.execute(table.select()) if row.student in students]
    arriving = [row | {"student": students[row["student"]]} for row in leaving]
    records: dict[str, dict[str, Record]] = {}
    for row in arriving:
        if table is RESULTS and row["content"]:
            record = msgspec.json.decode(row["content"], type=Record)
            record.result = replace(record.result, student=row["student"])
            row["content"] = msgspec.json.encode(record).decode()
            records.setdefault(row["assignment"], {})[row["student"]] = record
    for assignment, moved in records.items():
        index_records(db, assignment, moved)
    by_key = table.delete().where(*(key == sql.bindparam(key.name) for key in table.primary_key))
    _for_each(db, by_key, leaving + arriving)
    _for_each(db, table.insert(), arriving)


def _for_each(db: Connection, statement: sql.Executable, rows: list[dict[str, Any]]) -> None:
    if rows:
        db.execute(statement, rows)
