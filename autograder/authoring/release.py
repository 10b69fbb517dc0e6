"""Generating what students receive. nbgrader does it in scratch, so a failure costs nothing."""

import shutil
import tempfile
from pathlib import Path

from traitlets.utils.importstring import import_item

from autograder.authoring import review
from autograder.course import Course, datasets, stages
from autograder.course.assignments import source_files, source_notebooks
from autograder.errors import UserError
from autograder.files import write_files
from autograder.model import Files
from autograder.notebooks import Master, read_notebook
from autograder.quick_import import nbgrader_ready

with nbgrader_ready():
    import nbformat
    from nbgrader.converters import GenerateAssignment
    from nbgrader.preprocessors import SaveCells


def release(course: Course, assignment: str) -> Path:
    files = source_files(course, assignment) | _notebooks(course, assignment)
    folder = course.folder("release", assignment)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".new-") as scratch:
        (new := Path(scratch, "new")).mkdir()
        write_files(new, files)
        for path in datasets.release_files(course, assignment):
            shutil.copyfile(path, new / path.name)
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        new.rename(folder)
    return folder


def outdated(course: Course, assignment: str) -> list[Path]:
    """The released notebooks that differ from what their sources give now."""
    folder = course.folder("release", assignment)
    fresh = _notebooks(course, assignment)
    stored = {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}
    return [folder / name for name in sorted(fresh | stored) if fresh.get(name) != stored.get(name)]


def _notebooks(course: Course, assignment: str) -> Files:
    configured = course.setting(
        "GenerateAssignment.preprocessors", GenerateAssignment.preprocessors.default()
    )
    classes = [import_item(stage) if isinstance(stage, str) else stage for stage in configured]
    # Unlike SaveCells, `reconcile` can add and remove cells after work has been graded.
    steps = [stage for stage in classes if stage is not SaveCells]
    notebooks = {}
    for path in source_notebooks(course, assignment):
        source = read_notebook(path)
        if faults := list(review.faults(Master(path.stem, source))):
            raise UserError(f"{path}: {'; '.join(faults)}.")
        released = stages.apply(course, assignment, path, source, steps)
        notebooks[path.name] = (nbformat.writes(released) + "\n").encode()
    return notebooks
