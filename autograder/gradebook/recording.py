"""Writing a batch of results into nbgrader's tables, with a few statements and one commit."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product

import sqlalchemy as sql

from autograder.gradebook import store
from autograder.gradebook.connection import api
from autograder.model import Json, NotebookResult
from autograder.runs.job import Graded

Rows = dict[tuple[str, ...], Json]  # By the values of the columns that they were asked for by.
Earlier = dict[str, NotebookResult]  # A submission's stored results, by notebook.

_GRADES, _COMMENTS = api.Grade.__table__, api.Comment.__table__
_NOTEBOOKS, _SUBMISSIONS = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__


@dataclass
class Changes:
    """What a run did to marks that were there before."""

    scores: dict[str, tuple[float, float]] = field(default_factory=dict)  # Before and after.
    to_review: dict[str, list[str]] = field(default_factory=dict)  # Marked by hand, then changed.


class Recorder:
    def __init__(self, gradebook: api.Gradebook, assignment: str) -> None:
        self.db, self.changes = gradebook.db, Changes()
        record = gradebook.find_assignment(assignment)
        self.assignment_id = record.id
        self.notebook_ids = {notebook.name: notebook.id for notebook in record.notebooks}
        # The ids of the cells that have a row in each table, by notebook and name.
        self.cell_ids = {
            _GRADES: {n.name: _ids(n.grade_cells + n.task_cells) for n in record.notebooks},
            _COMMENTS: {n.name: _ids(n.solution_cells + n.task_cells) for n in record.notebooks},
        }
        self.updates: dict[sql.Table, list[Json]] = defaultdict(list)

    def record(self, batch: list[Graded]) -> None:
        students = [graded.result.student for graded in batch]
        self._rows(api.Student.__table__, id=students)
        rows = self._rows(_SUBMISSIONS, assignment_id=[self.assignment_id], student_id=students)
        ids = [rows[self.assignment_id, student]["id"] for student in students]
        submissions = dict(zip(ids, batch, strict=True))
        earlier = self._replace_results(submissions)
        before = dict.fromkeys(submissions, 0.0)
        for name in self.notebook_ids:
            for submission, score in self._record_notebook(name, submissions, earlier).items():
                before[submission] += score
        for submission, graded in submissions.items():
            self._update(_SUBMISSIONS, submission, timestamp=graded.timestamp)
            self._note_change(graded, earlier[submission], before[submission])
        while self.updates:
            table, values = self.updates.popitem()
            self.db.execute(table.update().where(table.c.id == sql.bindparam("row")), values)
        self.db.commit()

    def _record_notebook(
        self, name: str, submissions: dict[str, Graded], earlier: dict[str, Earlier]
    ) -> dict[str, float]:
        """Returns each submission's automatic score in this notebook as it was before."""
        source = self.notebook_ids[name]
        notebooks = self._rows(_NOTEBOOKS, notebook_id=[source], assignment_id=submissions)
        ids = [row["id"] for row in notebooks.values()]
        graded_cells, answer_cells = self.cell_ids[_GRADES][name], self.cell_ids[_COMMENTS][name]
        grades = self._rows(_GRADES, cell_id=graded_cells.values(), notebook_id=ids)
        comments = self._rows(_COMMENTS, cell_id=answer_cells.values(), notebook_id=ids)
        before = {}
        for submission, graded in submissions.items():
            row, old = notebooks[source, submission], earlier[submission].get(name)
            [result] = [each for each in graded.result.notebooks if each.name == name]
            by_marker = row["flagged"] and not (old and old.flags)  # Theirs to clear.
            self._update(_NOTEBOOKS, row["id"], flagged=bool(result.flags or by_marker))
            own = {cell: grades[cell_id, row["id"]] for cell, cell_id in graded_cells.items()}
            self._record_marks(graded, result, old, own)
            for cell, cell_id in answer_cells.items():
                comment = comments[cell_id, row["id"]]["id"]
                self._update(_COMMENTS, comment, auto_comment=result.comments.get(cell))
            before[submission] = sum(grade["auto_score"] or 0 for grade in own.values())
        return before

    def _record_marks(
        self, graded: Graded, new: NotebookResult, old: NotebookResult | None, rows: dict[str, Json]
    ) -> None:
        for mark in new.marks:
            row, needs_marker = rows[cell := mark.grade_id], mark.score is None
            if row["manual_score"] is not None:
                edited = (new.name, cell) in graded.edited
                changed = old.answers.get(cell) != new.answers.get(cell) if old else edited
                needs_marker = changed or row["needs_manual_grade"]
                if changed:
                    self.changes.to_review.setdefault(graded.result.student, []).append(cell)
            self._update(_GRADES, row["id"], auto_score=mark.score, needs_manual_grade=needs_marker)

    def _note_change(self, graded: Graded, earlier: Earlier, in_gradebook: float) -> None:
        # A stored result still counts the tests that have been removed since.
        stored = sum(mark.score or 0 for notebook in earlier.values() for mark in notebook.marks)
        before, after = stored if earlier else in_gradebook, graded.result.score
        if (earlier or before) and abs(before - after) > 1e-9:
            self.changes.scores[graded.result.student] = (before, after)

    def _replace_results(self, submissions: dict[str, Graded]) -> dict[str, Earlier]:
        table = store.RESULTS
        ours = table.c.submission_id.in_(list(submissions))
        earlier: dict[str, Earlier] = defaultdict(dict)
        for row in self.db.execute(table.select().where(ours)):
            earlier[row.submission_id] = {each.name: each for each in store.parse(row.notebooks)}
        self.db.execute(table.delete().where(ours))
        rows = [store.row_for(key, g.result, g.fingerprint) for key, g in submissions.items()]
        self.db.execute(table.insert(), rows)
        return earlier

    def _update(self, table: sql.Table, row: str, **values: object) -> None:
        self.updates[table].append({"row": row, **values})

    def _rows(self, table: sql.Table, **keys: Iterable[str]) -> Rows:
        """A row for each combination of the keys' values, inserted if it is not there yet."""
        wanted = {column: list(values) for column, values in keys.items()}
        query = table.select().where(*(table.c[c].in_(values) for c, values in wanted.items()))
        rows = {tuple(r[c] for c in wanted): dict(r) for r in self.db.execute(query).mappings()}
        missing = [key for key in product(*wanted.values()) if key not in rows]
        new = [{"id": api.new_uuid(), **dict(zip(wanted, key, strict=True))} for key in missing]
        if new:
            self.db.execute(table.insert(), new)
        blank = dict.fromkeys(table.c.keys())
        return rows | {key: blank | row for key, row in zip(missing, new, strict=True)}


def _ids(cells: list[api.BaseCell]) -> dict[str, str]:
    return {cell.name: cell.id for cell in cells}
