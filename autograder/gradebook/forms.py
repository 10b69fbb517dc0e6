"""A submission as nbgrader's tables hold it, and so as formgrader shows and changes it.

They are read and written in bulk, since nbgrader's objects cost several queries for every mark.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sql
from msgspec import Struct
from sqlalchemy import Connection

from autograder.gradebook.stock import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    PAGES,
    STUDENTS,
    SUBMISSIONS,
    TASKS,
    TESTS,
    new_id,
)

_CELLS_WITH_POINTS = sql.select(
    CELLS,
    NOTEBOOKS.c.name.label("notebook"),
    sql.func.coalesce(TESTS.c.max_score, TASKS.c.max_score).label("points"),
).select_from(NOTEBOOKS.join(CELLS).outerjoin(TESTS).outerjoin(TASKS))


def key_of(notebook: str, cell: str) -> str:
    return f"{notebook}/{cell}"


class FormLine(Struct, array_like=True, gc=False):
    """One cell. `points` is None for an answer that takes only a comment."""

    points: float | None = None
    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    pending: bool = False
    auto_comment: str | None = None
    comment: str | None = None

    @property
    def score(self) -> float | None:
        given = self.auto if self.manual is None else self.manual
        return None if given is None else given + (self.extra or 0)


class Form(Struct):
    id: str = ""  # Empty while nbgrader has no such submission.
    lines: dict[str, FormLine] = {}  # By `key_of`.
    flagged: set[str] = set()  # Notebooks.
    penalties: dict[str, float] = {}  # By notebook.
    timestamp: datetime | None = None
    extension: timedelta | None = None


@dataclass
class Layout:
    """An assignment as nbgrader's tables hold it, with the ids of its rows."""

    id: str = ""
    due: datetime | None = None
    notebooks: dict[str, str] = field(default_factory=dict)  # By name.
    points: dict[str, float | None] = field(default_factory=dict)  # This and the next by `key_of`.
    cells: dict[sql.Table, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def shape(self) -> dict[str, tuple[float | None, bool]]:
        """Each cell's points, and whether it takes a comment."""
        commented = self.cells.get(COMMENTS, {})
        return {key: (points, key in commented) for key, points in self.points.items()}

    def of_cells(self, keys: Collection[str]) -> "Layout":
        def kept(by_key: dict[str, Any]) -> dict[str, Any]:
            return {key: value for key, value in by_key.items() if key in keys}

        cells = {table: kept(ids) for table, ids in self.cells.items()}
        return replace(self, points=kept(self.points), cells=defaultdict(dict, cells))


def read_layout(db: Connection, assignment: str) -> Layout:
    row = db.execute(ASSIGNMENTS.select().filter_by(name=assignment)).first()
    if row is None:
        return Layout()
    notebooks = sql.select(NOTEBOOKS.c.name, NOTEBOOKS.c.id).filter_by(assignment_id=row.id)
    layout = Layout(row.id, row.duedate, {each.name: each.id for each in db.execute(notebooks)})
    cells = db.execute(_CELLS_WITH_POINTS.where(NOTEBOOKS.c.assignment_id == row.id)).all()
    for table, kind in ((COMMENTS, "SolutionCell"), (GRADES, "GradeCell")):
        for cell in (each for each in cells if each.type in (kind, "TaskCell")):
            layout.points[key := key_of(cell.notebook, cell.name)] = cell.points
            layout.cells[table][key] = cell.id
    return layout


class Forms:
    """The forms of some students, or of all. With `lock`, markers wait until the commit."""

    def __init__(
        self, db: Connection, layout: Layout, students: Collection[str] | None, lock: bool
    ) -> None:
        self.db, self.layout, self.lock = db, layout, lock
        self._chosen = [SUBMISSIONS.c.assignment_id == layout.id]
        self._chosen += [] if students is None else [SUBMISSIONS.c.student_id.in_(students)]
        self._pages = PAGES.c.notebook_id.in_(layout.notebooks.values())
        self._rows: dict[tuple[sql.Table, str, str], Any] = {}  # By table, student and name.
        self.read: dict[str, Form] = {}
        self._read_submissions()
        self._read_notebooks()
        self._read_cells()

    def _read_submissions(self) -> None:
        for row in self._select(SUBMISSIONS, SUBMISSIONS):
            self._rows[SUBMISSIONS, row.student, ""] = row
            self.read[row.student] = Form(row.id, timestamp=row.timestamp, extension=row.extension)

    def _read_notebooks(self) -> None:
        names = {row_id: name for name, row_id in self.layout.notebooks.items()}
        for row in self._select(PAGES, SUBMISSIONS.join(PAGES), self._pages):
            if (form := self.read.get(row.student)) and (name := names.get(row.notebook_id)):
                self._rows[PAGES, row.student, name] = row
                if row.flagged:
                    form.flagged.add(name)
                if row.late_submission_penalty is not None:
                    form.penalties[name] = row.late_submission_penalty

    def _read_cells(self) -> None:
        for table, cells in self.layout.cells.items():
            keys = {cell_id: key for key, cell_id in cells.items()}
            source = SUBMISSIONS.join(PAGES).join(table)
            for row in self._select(table, source, *self._by_index(table, keys)):
                _, _, cell, *values, student = row  # By position, as names are slow.
                if (form := self.read.get(student)) and (key := keys.get(cell)):
                    self._rows[table, student, key] = row
                    if (line := form.lines.get(key)) is None:
                        line = form.lines[key] = FormLine(self.layout.points[key])
                    if table is GRADES:
                        line.auto, line.manual, line.extra, line.pending = values
                    else:
                        line.auto_comment, line.comment = values

    def _by_index(self, table: sql.Table, cells: Iterable[str]) -> list[Any]:
        """nbgrader's only index on these rows starts with the cell. Without it, all are read."""
        theirs = sql.select(PAGES.c.id).join(SUBMISSIONS).where(*self._chosen, self._pages)
        return [table.c.cell_id.in_(cells), table.c.notebook_id.in_(theirs.correlate(None))]

    def _select(self, table: sql.Table, source: Any, *conditions: Any) -> Iterable[Any]:
        student = SUBMISSIONS.c.student_id.label("student")
        query = sql.select(table, student).select_from(source).where(*self._chosen, *conditions)
        # This lock lets nbgrader add rows that refer to these.
        locking = query.with_for_update(of=table, key_share=True)
        return self.db.execute(locking if self.lock else query).all()

    def write(self, forms: dict[str, Form]) -> None:
        """Change what differs from the rows as they were read, and give new forms their ids."""
        changes = _Changes()
        known = (
            set(self.db.scalars(sql.select(STUDENTS.c.id)))
            if forms.keys() - self.read.keys()
            else forms.keys()
        )
        changes.inserts[STUDENTS] = [{"id": student} for student in forms.keys() - known]
        for student, form in forms.items():
            self._write(changes, student, form)
        changes.apply(self.db)

    def _write(self, changes: "_Changes", student: str, form: Form) -> None:
        def put(table: sql.Table, name: str, **values: Any) -> str:
            return changes.put(table, self._rows.get((table, student, name)), values)

        layout, times = self.layout, {"timestamp": form.timestamp, "extension": form.extension}
        form.id = put(SUBMISSIONS, "", assignment_id=layout.id, student_id=student, **times)
        notebooks = {
            name: put(
                PAGES,
                name,
                assignment_id=form.id,
                notebook_id=source,
                flagged=name in form.flagged,
                late_submission_penalty=form.penalties.get(name),
            )
            for name, source in layout.notebooks.items()
        }
        for table, cells in layout.cells.items():
            for key, cell_id in cells.items():
                notebook_id = notebooks[key.partition("/")[0]]
                columns = _columns(table, form.lines[key])
                put(table, key, notebook_id=notebook_id, cell_id=cell_id, **columns)


def _columns(table: sql.Table, line: FormLine) -> dict[str, Any]:
    if table is COMMENTS:
        return {"auto_comment": line.auto_comment, "manual_comment": line.comment}
    scores = {"auto_score": line.auto, "manual_score": line.manual, "extra_credit": line.extra}
    return scores | {"needs_manual_grade": line.pending}


class _Changes:
    def __init__(self) -> None:
        self.inserts: dict[sql.Table, list[dict[str, Any]]] = defaultdict(list)
        self.updates: dict[sql.Table, list[dict[str, Any]]] = defaultdict(list)

    def put(self, table: sql.Table, row: Any, values: dict[str, Any]) -> str:
        """Returns the id of the row, which is new if `row` is None."""
        if row is None:
            self.inserts[table].append({"id": (row_id := new_id()), **values})
            return row_id
        if any(getattr(row, column) != value for column, value in values.items()):
            self.updates[table].append({"row": row.id, **values})
        return str(row.id)

    def apply(self, db: Connection) -> None:
        for table in (STUDENTS, SUBMISSIONS, PAGES, GRADES, COMMENTS):
            if rows := self.inserts[table]:
                db.execute(table.insert(), rows)
            if rows := self.updates[table]:
                db.execute(table.update().where(table.c.id == sql.bindparam("row")), rows)
