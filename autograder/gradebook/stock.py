"""nbgrader's tables. Its own module for them takes most of a second to import.

A test holds these to nbgrader's definitions, from which the tables are created.
"""

from datetime import datetime
from typing import Any
from uuid import uuid4

import sqlalchemy as sql

THEIRS = sql.MetaData()
_ID, _NAME = sql.String(32), sql.String(128)


def _table(title: str, **columns: Any) -> sql.Table:
    """Each column is given by its type, or by the table that it refers to."""

    def column(name: str, kind: Any) -> sql.Column[Any]:
        definition = sql.ForeignKey(kind.c.id) if isinstance(kind, sql.Table) else kind
        return sql.Column(name, definition, primary_key=name == "id")

    return sql.Table(title, THEIRS, *(column(*each) for each in columns.items()))


COURSES = _table("course", id=_NAME)
STUDENTS = _table(
    "student", id=_NAME, first_name=_NAME, last_name=_NAME, email=_NAME, lms_user_id=_NAME
)
ASSIGNMENTS = _table("assignment", id=_ID, name=_NAME, duedate=sql.DateTime, course_id=COURSES)
NOTEBOOKS = _table(
    "notebook", id=_ID, name=_NAME, assignment_id=ASSIGNMENTS, kernelspec=sql.String(1024)
)
CELLS = _table("base_cell", id=_ID, name=_NAME, notebook_id=NOTEBOOKS, type=sql.String(50))
TESTS = _table("grade_cells", id=CELLS, max_score=sql.Float, cell_type=sql.String(8))
TASKS = _table("task_cells", id=CELLS, max_score=sql.Float, cell_type=sql.String(8))
SOURCES = _table(
    "source_cell",
    id=_ID,
    name=_NAME,
    cell_type=sql.String(8),
    locked=sql.Boolean,
    source=sql.Text,
    checksum=_NAME,
    notebook_id=NOTEBOOKS,
)
SUBMISSIONS = _table(
    "submitted_assignment",
    id=_ID,
    assignment_id=ASSIGNMENTS,
    student_id=STUDENTS,
    timestamp=sql.DateTime,
    extension=sql.Interval,
)
PAGES = _table(  # In formgrader: one notebook of a submission.
    "submitted_notebook",
    id=_ID,
    assignment_id=SUBMISSIONS,
    notebook_id=NOTEBOOKS,
    flagged=sql.Boolean,
    late_submission_penalty=sql.Float,
)
GRADES = _table(
    "grade",
    id=_ID,
    notebook_id=PAGES,
    cell_id=CELLS,
    auto_score=sql.Float,
    manual_score=sql.Float,
    extra_credit=sql.Float,
    needs_manual_grade=sql.Boolean,
)
COMMENTS = _table(
    "comment",
    id=_ID,
    notebook_id=PAGES,
    cell_id=CELLS,
    auto_comment=sql.Text,
    manual_comment=sql.Text,
)


def new_id() -> str:
    return uuid4().hex


def ensure(db: sql.Connection, table: sql.Table, row_id: str) -> None:
    """Add a course or a student, unless they are there."""
    if db.execute(table.select().filter_by(id=row_id)).first() is None:
        db.execute(table.insert().values(id=row_id))


def assignment_id(db: sql.Connection, course_id: str, name: str) -> str:
    """Adds the assignment, unless it is there."""
    if found := db.scalar(sql.select(ASSIGNMENTS.c.id).filter_by(name=name)):
        return str(found)
    db.execute(ASSIGNMENTS.insert().values(id=(new := new_id()), name=name, course_id=course_id))
    return new


def set_deadline(db: sql.Connection, course_id: str, name: str, due: datetime) -> None:
    row = ASSIGNMENTS.update().filter_by(id=assignment_id(db, course_id, name))
    db.execute(row.values(duedate=due))


def owner_of(db: sql.Connection, page: str) -> tuple[str, str]:
    """The assignment and the student."""
    query = sql.select(ASSIGNMENTS.c.name, SUBMISSIONS.c.student_id).where(PAGES.c.id == page)
    name, student = db.execute(query.select_from(PAGES.join(SUBMISSIONS).join(ASSIGNMENTS))).one()
    return name, student
