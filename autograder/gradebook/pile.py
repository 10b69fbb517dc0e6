"""A question's answers in their shuffled order, and which of them markers have in hand.

`autograder_answer` only indexes the records, so that finding the next answer reads no dossier.
Whether one is still to be marked comes from nbgrader's tables, where formgrader's marks are too.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sql
from sqlalchemy import Connection

from autograder.files import digest
from autograder.gradebook.dossier import Record, utc_now
from autograder.gradebook.forms import Layout, key_of
from autograder.gradebook.stock import COMMENTS, GRADES, PAGES, SUBMISSIONS
from autograder.gradebook.tables import ANSWERS, HOLDS
from autograder.notebooks import Slot

HOLD = timedelta(minutes=3)  # An open page renews it, and an abandoned answer returns after it.


def handle_of(assignment: str, key: str, student: str) -> str:
    """Names an answer without naming its student. Sorting by it shuffles each question anew."""
    return digest([assignment, key, student])[:16]


def index_records(db: Connection, assignment: str, records: dict[str, Record]) -> None:
    if not records:
        return
    db.execute(
        ANSWERS.delete().filter_by(assignment=assignment).where(ANSWERS.c.student.in_(records))
    )
    rows = [
        {"assignment": assignment, "question": key, "student": student, "work": work}
        | {"handle": handle_of(assignment, key, student)}
        for student, record in records.items()
        for notebook in (() if record.result.absent else record.result.notebooks)
        for cell, work in notebook.work.items()
        for key in [key_of(notebook.name, cell)]
    ]
    if rows:
        db.execute(ANSWERS.insert(), rows)


def indexed_students(db: Connection, assignment: str) -> set[str]:
    query = sql.select(ANSWERS.c.student).filter_by(assignment=assignment).distinct()
    return set(db.scalars(query))


@dataclass(frozen=True)
class Progress:
    due: int  # The answers that need a person, or have had one. For a test that is not all.
    waiting: int
    at_work: list[str]  # The markers who hold an answer.

    @property
    def done(self) -> int:
        return self.due - self.waiting


class Pile:
    def __init__(
        self, db: Connection, assignment: str, layout: Layout, key: str, excluded: Collection[str]
    ) -> None:
        self.db, self.layout, self.key, self.excluded = db, layout, key, excluded
        self._question = {"assignment": assignment, "question": key}

    def progress(self, slot: Slot) -> Progress:
        waits = GRADES.c.needs_manual_grade
        query = self._select(sql.func.count(), sql.func.count(sql.case((waits, 1))))
        if slot.role == "test":
            query = query.where(waits | GRADES.c.manual_score.is_not(None))
        due, waiting = self.db.execute(query).one()
        return Progress(due, waiting, sorted(self.db.scalars(self._holds(HOLDS.c.marker))))

    def student_of(self, handle: str) -> str | None:
        query = sql.select(ANSWERS.c.student).filter_by(**self._question, handle=handle)
        return self.db.scalar(query)

    def alike(self, student: str) -> list[str]:
        """Those whose answer is the same as this student's, who is one of them."""
        query = self._select(ANSWERS.c.student).where(ANSWERS.c.work == self._work_of(student))
        return list(self.db.scalars(query))

    def comments(self, key: str, most: int) -> list[str]:
        """Those that markers have left on the cell `key`, the commonest first."""
        text, cell = COMMENTS.c.manual_comment, self.layout.cells[COMMENTS][key]
        query = sql.select(text).where(COMMENTS.c.cell_id == cell, text != "").group_by(text)
        return list(self.db.scalars(query.order_by(sql.func.count().desc(), text).limit(most)))

    def take(self, who: str, after: str = "") -> str | None:
        """The next answer that no one else holds, now held. With no `after`, `who` resumes."""
        held, handle = self._holds(HOLDS.c.work), ANSWERS.c.handle
        free = self._select(ANSWERS.c.student, handle).where(
            GRADES.c.needs_manual_grade, ANSWERS.c.work.not_in(held.where(HOLDS.c.marker != who))
        )
        is_own = ANSWERS.c.work.in_(held.where(HOLDS.c.marker == who))
        first = free.order_by(handle).limit(1)
        preferred = first.where(handle > after if after else is_own)
        row = self.db.execute(preferred).first() or self.db.execute(first).first()
        self._put_down(who)
        if row is None:
            return None
        self._pick_up(row.student, who)
        return str(row.handle)

    def hold(self, student: str, who: str) -> str:
        """Keep others from this answer, and return who has it: they may have come first."""
        holder = self.holder(student) or who
        self._put_down(who)
        if holder == who:
            self._pick_up(student, who)
        return holder

    def holder(self, student: str) -> str:
        query = self._holds(HOLDS.c.marker).where(HOLDS.c.work == self._work_of(student))
        return self.db.scalar(query) or ""

    def _pick_up(self, student: str, who: str) -> None:
        work, until = self._work_of(student), utc_now() + HOLD
        self.db.execute(HOLDS.insert().values(**self._question, marker=who, work=work, until=until))

    def _put_down(self, who: str) -> None:
        self.db.execute(HOLDS.delete().filter_by(**self._question, marker=who))

    def _holds(self, column: sql.Column) -> sql.Select:
        return sql.select(column).filter_by(**self._question).where(HOLDS.c.until > utc_now())

    def _work_of(self, student: str) -> str:
        query = sql.select(ANSWERS.c.work).filter_by(**self._question, student=student)
        return self.db.scalar(query) or ""

    def _select(self, *columns: sql.ColumnElement) -> sql.Select:
        """From the answers, each with its row of nbgrader's grades."""
        layout, notebook = self.layout, self.key.partition("/")[0]
        handed_in = SUBMISSIONS.c.student_id == ANSWERS.c.student
        rows = ANSWERS.join(SUBMISSIONS, handed_in).join(PAGES).join(GRADES)
        conditions = [
            *(ANSWERS.c[name] == value for name, value in self._question.items()),
            ANSWERS.c.student.not_in(self.excluded),
            SUBMISSIONS.c.assignment_id == layout.id,
            PAGES.c.notebook_id == layout.notebooks.get(notebook),
            GRADES.c.cell_id == layout.cells[GRADES].get(self.key),
        ]
        return sql.select(*columns).select_from(rows).where(*conditions)
