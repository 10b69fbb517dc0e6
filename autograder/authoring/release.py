"""Generating what students receive. nbgrader does it in scratch, so a failure costs nothing."""

import shutil
import tempfile
from pathlib import Path

from autograder.authoring import review
from autograder.authoring.leftovers import model_outputs
from autograder.checks import hints
from autograder.course import Course, datasets, stages
from autograder.course.assignments import read_source, source_files, source_notebooks
from autograder.course.delimiters import standardised
from autograder.errors import UserError
from autograder.files import write_files
from autograder.model import Files
from autograder.notebooks import HIDDEN, SOLUTION, Master
from autograder.quick_import import nbgrader_ready

with nbgrader_ready():
    import nbformat


def release(course: Course, assignment: str) -> tuple[Path, list[str]]:
    """Returns the folder, and the files that were left out because the model answer makes them."""
    notebooks, beside = _notebooks(course, assignment), source_files(course, assignment)
    may_be_made = any(not name.endswith(hints.SUFFIX) for name in beside)
    made = sorted(model_outputs(course, assignment)) if may_be_made else []
    files = {name: content for name, content in beside.items() if name not in made} | notebooks
    _refuse_secrets_in_modules(course, assignment, files)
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
    return folder, made


def outdated(course: Course, assignment: str) -> list[Path]:
    """The released notebooks that differ from what their sources give now."""
    folder = course.folder("release", assignment)
    fresh = _notebooks(course, assignment)
    stored = {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}
    return [folder / name for name in sorted(fresh | stored) if fresh.get(name) != stored.get(name)]


def _notebooks(course: Course, assignment: str) -> Files:
    notebooks = {}
    for path in source_notebooks(course, assignment):
        source = read_source(course, path)
        if faults := list(review.faults(Master(path.stem, source))):
            raise UserError(f"{path}: {'; '.join(faults)}.")
        released = stages.as_released(course, assignment, path, source)
        notebooks[path.name] = (nbformat.writes(released) + "\n").encode()
    return notebooks


def _refuse_secrets_in_modules(course: Course, assignment: str, files: Files) -> None:
    for name in (name for name in files if name.endswith(".py")):
        text = standardised(course, files[name].decode(errors="replace"))
        if SOLUTION.search(text) or HIDDEN.search(text):
            raise UserError(
                f"{course.folder('source', assignment) / name} has a solution or hidden tests, "
                "which are taken out of notebooks only, so students would get them. "
                "Remove that part, or move the file."
            )
