"""The folder in which an assignment's notebooks run, one after the other, as under nbgrader."""

import json
from pathlib import PurePosixPath
from urllib.parse import unquote

from autograder.assignment import Assignment
from autograder.files import ENVELOPE, PICTURE_SUFFIXES, overlay, within_reach
from autograder.intake.work import Cell, Work
from autograder.model import Files, Json
from autograder.notebooks import Master, grading_of

_PICTURE_BYTES = 20 * 2**20  # Of all those that one notebook links to.


def lay_out(assignment: Assignment, own: Files, name: str, works: dict[Master, Work]) -> Files:
    """The student's files as the one called `name` sees them, under the instructor's."""
    home = PurePosixPath(name).parent
    moved = {
        str(
            path.relative_to(home) if (path := PurePosixPath(file)).is_relative_to(home) else path
        ): content
        for file, content in sorted(own.items(), key=lambda item: item[0].count("/"))
        if file not in ENVELOPE
    }
    # An instructor's copy of a file that students edit holds the answers.
    theirs = {n: content for n, content in assignment.files.items() if n not in assignment.editable}
    files = overlay(moved, theirs)
    cells = (cell.text for work in works.values() for cell in work.cells)
    if (reached := within_reach(files, cells)) is not files:
        return reached
    return overlay(files, {f"{m.name}.ipynb": _public_copy(m, work) for m, work in works.items()})


def linked_pictures(work: Work, files: Files) -> Files:
    """Those that the student's Markdown names, whether handed in or drawn by their code."""
    text = unquote("\n".join(cell.text for cell in work.cells if cell.own and cell.kind != "code"))
    pictures, room = {}, _PICTURE_BYTES
    for name, content in files.items():
        if name.lower().endswith(PICTURE_SUFFIXES) and name in text and len(content) <= room:
            pictures[name], room = content, room - len(content)
    return pictures


def may_link_pictures(work: Work) -> bool:
    prose = (cell.text.lower() for cell in work.cells if cell.own and cell.kind != "code")
    return any(suffix in text for text in prose for suffix in PICTURE_SUFFIXES)


def _public_copy(master: Master, work: Work) -> bytes:
    """The rebuilt notebook, with no hidden test."""
    cells = [_public_cell(cell) | {"id": f"cell-{n}"} for n, cell in enumerate(work.cells)]
    notebook = {"cells": cells, "metadata": master.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()


def _public_cell(cell: Cell) -> Json:
    slot = cell.slot
    metadata = {"nbgrader": grading_of(slot.released)} if slot and slot.grade_id else {}
    source = slot.stub if slot and not cell.own else cell.text
    ran: Json = {"outputs": [], "execution_count": None} if cell.kind == "code" else {}
    return {"cell_type": cell.kind, "source": source, "metadata": metadata, **ran}
