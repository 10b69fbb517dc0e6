"""nbgrader's own preprocessors, applied to a notebook in memory."""

import logging
from contextlib import chdir
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from traitlets.utils.importstring import import_item

from autograder.course.delimiters import standard_config
from autograder.course.folders import Course
from autograder.errors import UserError
from autograder.model import Json
from autograder.quick_import import nbgrader_ready

with nbgrader_ready():
    import nbformat
    from nbgrader import preprocessors
    from nbgrader.converters import GenerateAssignment
    from nbgrader.nbgraderformat import ValidationError

QUIET = logging.Logger("nbgrader", logging.CRITICAL)


def apply(course: Course, assignment: str, path: Path, notebook: Json, stages: list[Any]) -> Any:
    resources = {
        "metadata": {"name": path.stem, "path": str(path.parent)},
        "nbgrader": {"assignment": assignment, "notebook": path.stem, "db_url": course.db_url},
    }
    node, config = nbformat.from_dict(notebook), standard_config(course)
    try:
        with chdir(course.root):
            for stage in stages:
                node, resources = stage(config=config, log=QUIET)(node, resources)
    except (RuntimeError, ValueError, KeyError, ValidationError) as error:
        raise UserError(f"{path}: {' '.join(str(error).split())}") from error
    return node


def instantiated(course: Course, assignment: str, path: Path, notebook: Json) -> Json:
    return dict(apply(course, assignment, path, notebook, [preprocessors.InstantiateTests]).dict())


def as_recorded(course: Course, assignment: str, path: Path, notebook: Json) -> Any:
    """The notebook as nbgrader keeps it in the gradebook: no solutions, but all the tests."""
    stages = [
        preprocessors.ClearSolutions,
        preprocessors.CheckCellMetadata,
        preprocessors.ComputeChecksums,
    ]
    return apply(course, assignment, path, notebook, stages)


def as_released(
    course: Course, assignment: str, path: Path, notebook: Json, autotests: bool = True
) -> Any:
    """`notebook` has its header and footer already."""
    default = GenerateAssignment.preprocessors.default()
    configured = course.setting("GenerateAssignment.preprocessors", default)
    classes = [import_item(stage) if isinstance(stage, str) else stage for stage in configured]
    # Unlike SaveCells, the gradebook can add and remove cells after work has been graded.
    left_out = [preprocessors.SaveCells, preprocessors.IncludeHeaderFooter]
    left_out += [] if autotests else [preprocessors.InstantiateTests]
    released = apply(course, assignment, path, notebook, [c for c in classes if c not in left_out])
    for cell in released.cells:
        # nbgrader removes a model answer's text, but leaves its pictures.
        for name in [n for n in cell.get("attachments", ()) if not _is_linked(n, cell.source)]:
            del cell.attachments[name]
    return released


def _is_linked(attachment: str, text: str) -> bool:
    return any(f"attachment:{attachment}" in form for form in (text, unquote(text)))
