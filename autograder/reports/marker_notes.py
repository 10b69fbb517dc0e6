"""Shows model answers and marking schemes in formgrader, and nowhere else.

They are read from the source notebook as the page is drawn, so no graded notebook holds them.
"""

from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from autograder.course import Course
from autograder.course.assignments import read_source
from autograder.model import Json
from autograder.notebooks import grading_of, without_markers


class MarkerNotes(Preprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, Any]:
        if "submission_id" not in resources:  # Only formgrader passes this.
            return nb, resources
        course = Course(self.config, Path.cwd())
        folder = course.folder("source", resources["assignment_id"])
        if (path := folder / f"{resources['notebook_id']}.ipynb").is_file():
            sources = {
                grading_of(cell).get("grade_id"): cell
                for cell in read_source(course, path)["cells"]
            }
            nb.cells = [shown for cell in nb.cells for shown in _with_note(cell, sources)]
        return nb, resources


def _with_note(cell: NotebookNode, sources: dict[Any, Json]) -> list[NotebookNode]:
    grading = grading_of(cell)
    by_hand = grading.get("task") or (grading.get("grade") and grading.get("solution"))
    source = sources.get(grading.get("grade_id")) if by_hand else None
    if source is None or (grading.get("task") and source["source"] == cell.source):
        return [cell]
    text = without_markers(source["source"])
    body = f"```python\n{text}\n```" if source["cell_type"] == "code" else text
    note = f'<div class="alert alert-info">\n\n*For markers only.*\n\n{body}\n\n</div>'
    return [cell, new_markdown_cell(note)]
