"""Making the gradebook's cells those of the source notebooks, even after work has been graded."""

import csv
import json
from typing import Any

from autograder.course import Course
from autograder.course.assignments import read_masters, with_autotests
from autograder.course.stages import as_recorded
from autograder.gradebook.connection import api, open_gradebook
from autograder.lms.cells import as_text
from autograder.model import Json
from autograder.notebooks import grading_of

REMOVED_MARKS = "removed_marks.csv"


def reconcile_sources(course: Course, assignments: list[str]) -> list[str]:
    notes = []
    with course.locked(), open_gradebook(course) as gradebook:
        for name in assignments:
            sources = {
                m.name: with_autotests(course, name, m).source for m in read_masters(course, name)
            }
            notes += reconcile(course, gradebook, name, sources)
    return notes


def reconcile(
    course: Course, gradebook: api.Gradebook, name: str, sources: dict[str, Json]
) -> list[str]:
    """Add, update and remove cells in one transaction. Returns what the instructor should know."""
    db = gradebook.db
    assignment = db.query(api.Assignment).filter_by(name=name).one_or_none()
    if assignment is None:
        db.add(assignment := api.Assignment(name, course_id=course.id))
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    dropped: list[list[Any]] = []
    for title in notebooks | sources:
        if title not in notebooks:
            db.add(notebook := api.Notebook(name=title, assignment=assignment))
            db.add_all(
                api.SubmittedNotebook(notebook=notebook, assignment=s)
                for s in assignment.submissions
            )
            notebooks[title] = notebook
        notebook, cells = notebooks[title], []
        if title in sources:
            notebook.kernelspec = json.dumps(sources[title]["metadata"].get("kernelspec", {}))
            path = course.folder("source", name) / f"{title}.ipynb"
            cells = as_recorded(course, name, path, sources[title]).cells
        _source_cells(db, notebook, cells)
        dropped += _marked_cells(db, notebook, cells)
        if title not in sources:
            for row in [*notebook.submissions, notebook]:
                db.delete(row)
    notes = _keep_a_record(course, name, dropped)
    db.commit()
    return notes


def _source_cells(db: Any, notebook: api.Notebook, cells: list[Json]) -> None:
    existing = {row.name: row for row in notebook.source_cells}
    for cell in cells:
        grading = grading_of(cell)
        if any(grading.get(flag) for flag in ("grade", "solution", "locked", "task")):
            row = existing.pop(grading["grade_id"], None)
            db.add(row := row or api.SourceCell(name=grading["grade_id"], notebook=notebook))
            row.cell_type, row.source = cell["cell_type"], cell["source"]
            row.checksum = grading.get("checksum")
            row.locked = not grading["solution"] and bool(grading["grade"] or grading["locked"])
    for row in existing.values():
        db.delete(row)


def _marked_cells(db: Any, notebook: api.Notebook, cells: list[Json]) -> list[list[Any]]:
    """Returns the markers' work that went with the removed cells."""
    kinds = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    existing = {(type(row), row.name): row for row in rows}
    for cell, grading in zip(cells, map(grading_of, cells), strict=True):
        for kind in (kind for flag, kind in kinds.items() if grading.get(flag)):
            row = existing.pop((kind, grading["grade_id"]), None)
            is_new = row is None
            row = row or kind(name=grading["grade_id"])
            if kind is not api.SolutionCell:
                row.max_score, row.cell_type = float(grading["points"]), cell["cell_type"]
            if is_new:
                _add_cell(db, notebook, row)
    return [work for row in existing.values() for work in _remove_cell(db, row)]


def _add_cell(db: Any, notebook: api.Notebook, cell: api.BaseCell) -> None:
    submissions = list(notebook.submissions)
    db.add(cell)
    cell.notebook = notebook
    needed = {api.GradeCell: [api.Grade], api.SolutionCell: [api.Comment]}
    for kind in needed.get(type(cell), [api.Grade, api.Comment]):
        db.add_all([kind(cell=cell, notebook=submission) for submission in submissions])


def _remove_cell(db: Any, cell: api.BaseCell) -> list[list[Any]]:
    grades = db.query(api.Grade).filter_by(cell_id=cell.id).all()
    comments = db.query(api.Comment).filter_by(cell_id=cell.id).all()
    by_hand = [(g, g.manual_score, g.extra_credit, None) for g in grades]
    by_hand += [(c, None, None, c.manual_comment) for c in comments]
    work = [
        [cell.notebook.name, cell.name, row.student.id, *entries]
        for row, *entries in by_hand
        if any(entry is not None for entry in entries)
    ]
    for row in [*grades, *comments, cell]:
        db.delete(row)
    return work


def _keep_a_record(course: Course, assignment: str, dropped: list[list[Any]]) -> list[str]:
    if not dropped:
        return []
    with (course.root / REMOVED_MARKS).open("a", newline="", encoding="utf-8") as file:
        header = ["assignment", "notebook", "cell", "student", "score", "extra credit", "comment"]
        rows = [
            [as_text(v) if isinstance(v, str) else v for v in [assignment, *row]] for row in dropped
        ]
        csv.writer(file).writerows(rows if file.tell() else [header, *rows])
    return [
        f"{len(dropped)} manual marks or comments on removed cells are kept in {REMOVED_MARKS}."
    ]
