"""Writing a batch of results into nbgrader's tables, with a few statements and one commit."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from typing import Any

import sqlalchemy as sql

from autograder.grading import store
from autograder.grading.gradebook import api
from autograder.model import Json, Mark, Result

Rows = dict[tuple[str, ...], Json]

_GRADES, _COMMENTS = api.Grade.__table__, api.Comment.__table__
_NOTEBOOKS, _SUBMISSIONS = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__


@dataclass(frozen=True)
class Graded:
    result: Result
    fingerprint: str
    timestamp: datetime | None
    # Answers that differ from those in a notebook that stock nbgrader graded, as (notebook, id).
    edited: frozenset[tuple[str, str]] = frozenset()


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
        self.grade_cells = {
            (n.name, cell.name): cell.id
            for n in record.notebooks
            for cell in n.grade_cells + n.task_cells
        }
        self.comment_cells = {
            (n.name, cell.name): cell.id
            for n in record.notebooks
            for cell in n.solution_cells + n.task_cells
        }

    def record(self, batch: list[Graded]) -> None:
        students = [graded.result.student for graded in batch]
        self._rows(api.Student.__table__, id=students)
        rows = self._rows(_SUBMISSIONS, assignment_id=[self.assignment_id], student_id=students)
        submissions = {student: row["id"] for (_, student), row in rows.items()}
        notebooks = self._rows(
            _NOTEBOOKS, notebook_id=self.notebook_ids.values(), assignment_id=submissions.values()
        )
        grades = self._cell_rows(_GRADES, self.grade_cells, notebooks)
        comments = self._cell_rows(_COMMENTS, self.comment_cells, notebooks)
        earlier = self._replace_results(batch, submissions)

        updates: dict[sql.Table, list[Json]] = defaultdict(list)
        for graded in batch:
            submission = submissions[graded.result.student]
            updates[_SUBMISSIONS].append({"row": submission, "timestamp": graded.timestamp})
            before: list[float | None] = []
            for result in graded.result.notebooks:
                row = notebooks[self.notebook_ids[result.name], submission]
                old = earlier.get(submission, {}).get(result.name)
                # A flag that a marker set is theirs to clear.
                flagged = bool(result.flags or (row["flagged"] and not (old and old.flags)))
                updates[_NOTEBOOKS].append({"row": row["id"], "flagged": flagged})
                for mark in result.marks:
                    key = (result.name, mark.grade_id)
                    grade = grades[self.grade_cells[key], row["id"]]
                    answer = result.answers.get(mark.grade_id)
                    changed = (
                        old.answers.get(mark.grade_id) != answer if old else key in graded.edited
                    )
                    updates[_GRADES].append(self._grade(graded, grade, mark, changed))
                    before.append(grade["auto_score"] if mark.status != "manual" else None)
                updates[_COMMENTS] += [
                    {
                        "row": comments[cell, row["id"]]["id"],
                        "auto_comment": result.comments.get(name),
                    }
                    for (notebook, name), cell in self.comment_cells.items()
                    if notebook == result.name
                ]
            self._note_change(graded.result, before, earlier.get(submission))
        for table, values in updates.items():
            if values:
                self.db.execute(table.update().where(table.c.id == sql.bindparam("row")), values)
        self.db.commit()

    def _grade(self, graded: Graded, row: Json, mark: Mark, changed: bool) -> Json:
        by_hand = row["manual_score"] is not None
        if by_hand and changed:
            self.changes.to_review.setdefault(graded.result.student, []).append(mark.grade_id)
        needs_marker = (changed or row["needs_manual_grade"]) if by_hand else mark.score is None
        return {"row": row["id"], "auto_score": mark.score, "needs_manual_grade": needs_marker}

    def _note_change(self, result: Result, scores: list[float | None], earlier: Any) -> None:
        if earlier:  # It still counts the tests that have been removed since.
            scores = [mark.score for notebook in earlier.values() for mark in notebook.marks]
        before = sum(filter(None, scores))
        if (earlier or any(s is not None for s in scores)) and abs(before - result.score) > 1e-9:
            self.changes.scores[result.student] = (before, result.score)

    def _replace_results(self, batch: list[Graded], submissions: dict[str, str]) -> dict[str, Any]:
        """Returns the earlier results, by submission and notebook."""
        table = store.RESULTS
        ours = table.c.submission_id.in_(submissions.values())
        earlier = {
            row.submission_id: {notebook.name: notebook for notebook in store.parse(row.notebooks)}
            for row in self.db.execute(table.select().where(ours))
        }
        self.db.execute(table.delete().where(ours))
        rows = [
            store.row_for(submissions[g.result.student], g.result, g.fingerprint) for g in batch
        ]
        self.db.execute(table.insert(), rows)
        return earlier

    def _cell_rows(
        self, table: sql.Table, cells: dict[tuple[str, str], str], notebooks: Rows
    ) -> Rows:
        """A row for each cell of each submitted notebook, by their two ids."""
        rows: Rows = {}
        for name, source in self.notebook_ids.items():
            rows |= self._rows(
                table,
                cell_id=(cell for (notebook, _), cell in cells.items() if notebook == name),
                notebook_id=(
                    row["id"] for row in notebooks.values() if row["notebook_id"] == source
                ),
            )
        return rows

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
