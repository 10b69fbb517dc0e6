"""nbgrader's own preprocessors, applied to a notebook in memory."""

import logging
from contextlib import chdir
from pathlib import Path
from typing import Any

from autograder.course.folders import Course
from autograder.errors import UserError
from autograder.model import Json
from autograder.quick_import import nbgrader_ready

with nbgrader_ready():
    import nbformat
    from nbgrader import preprocessors
    from nbgrader.nbgraderformat import ValidationError

QUIET = logging.Logger("nbgrader", logging.CRITICAL)


def apply(course: Course, assignment: str, path: Path, notebook: Json, stages: list[Any]) -> Any:
    resources = {
        "metadata": {"name": path.stem, "path": str(path.parent)},
        "nbgrader": {"assignment": assignment, "notebook": path.stem, "db_url": course.db_url},
    }
    node = nbformat.from_dict(notebook)
    try:
        with chdir(course.root):
            for stage in stages:
                node, resources = stage(config=course.config, log=QUIET)(node, resources)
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
