"""Making nbgrader's cells those of the source notebooks, even after work has been graded."""

import json

import sqlalchemy as sql
from sqlalchemy.orm import Session

from autograder.course import Course
from autograder.course.stages import as_recorded
from autograder.model import Json
from autograder.notebooks import Master, grading_of
from autograder.quick_import import nbgrader_ready

with nbgrader_ready():
    from nbgrader import api

_KINDS = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}


def recorded_cells(course: Course, name: str, master: Master) -> list[Json]:
    path = course.folder("source", name) / f"{master.name}.ipynb"
    return list(as_recorded(course, name, path, master.source).cells)


def replace_cells(db: sql.Connection, assignment_id: str, cells: dict[Master, list[Json]]) -> None:
    """Students' rows go with their cells. The caller writes those of the new cells."""
    with Session(db) as session:
        assignment = session.query(api.Assignment).filter_by(id=assignment_id).one()
        _notebooks(session, assignment, cells)
        session.flush()


def _notebooks(db: Session, assignment: api.Assignment, cells: dict[Master, list[Json]]) -> None:
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    for master, own in cells.items():
        if (notebook := notebooks.pop(master.name, None)) is None:
            db.add(notebook := api.Notebook(name=master.name))
            notebook.assignment = assignment
        notebook.kernelspec = json.dumps(master.metadata.get("kernelspec", {}))
        _source_cells(db, notebook, own)
        _marked_cells(db, notebook, own)
    for notebook in notebooks.values():
        _source_cells(db, notebook, [])
        _marked_cells(db, notebook, [])
        db.execute(sql.delete(api.SubmittedNotebook).filter_by(notebook_id=notebook.id))
        db.delete(notebook)


def _source_cells(db: Session, notebook: api.Notebook, cells: list[Json]) -> None:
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


def _marked_cells(db: Session, notebook: api.Notebook, cells: list[Json]) -> None:
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    existing = {(type(row), row.name): row for row in rows}
    for cell, grading in zip(cells, map(grading_of, cells), strict=True):
        for kind in (kind for flag, kind in _KINDS.items() if grading.get(flag)):
            row = existing.pop((kind, grading["grade_id"]), None) or kind(name=grading["grade_id"])
            if kind is not api.SolutionCell:
                row.max_score, row.cell_type = float(grading["points"]), cell["cell_type"]
            row.notebook = notebook
            db.add(row)
    for row in existing.values():
        for entries in (api.Grade, api.Comment):
            db.execute(sql.delete(entries).filter_by(cell_id=row.id))
        db.delete(row)
