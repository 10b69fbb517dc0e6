"""A student's folder in `autograded/`, replaced whole or not at all."""

import json
from contextlib import suppress
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.files import overlay, remove_tree, write_files
from autograder.model import Files, Json, Result
from autograder.notebooks import grading_of, read_notebook


def save(course: Course, folder: Path, result: Result, beside: Files) -> None:
    notebooks = {f"{name}.ipynb": json.dumps(nb).encode() for name, nb in result.executed.items()}
    # nbgrader takes every notebook in this folder for a graded one.
    others = {name: data for name, data in beside.items() if not name.endswith(".ipynb")}
    files = overlay(others, notebooks)
    new = folder.parent / f".{folder.name}.new"
    remove_tree(new)
    shared = course.setting("CourseDirectory.groupshared", False)
    mode = course.setting("Autograde.permissions", 664 if shared else 444)
    try:
        new.mkdir(parents=True)
        write_files(new, files)
        for name in files:
            (new / name).chmod(int(str(mode), 8))
        if shared:
            for directory in {new.parent, new, *((new / name).parent for name in files)}:
                with suppress(PermissionError):  # Another member of the group made it.
                    directory.chmod(directory.stat().st_mode | 0o2770)
    except BaseException:
        remove_tree(new)
        raise
    remove_tree(folder)
    new.rename(folder)


def edited_answers(folder: Path, result: Result) -> frozenset[tuple[str, str]]:
    """The graded cells whose answer differs from that in the notebooks now in `folder`."""
    edited = set()
    for name, notebook in result.executed.items():
        with suppress(OSError, UserError):
            before = _answers(read_notebook(folder / f"{name}.ipynb"))
            edited |= {
                (name, cell)
                for cell, text in _answers(notebook).items()
                if before.get(cell) != text
            }
    return frozenset(edited)


def _answers(notebook: Json) -> dict[str, str]:
    """For each graded cell, the latest answer at or before it."""
    answers, latest = {}, ""
    for cell in notebook["cells"]:
        grading = grading_of(cell)
        latest = "".join(cell["source"].split()) if grading.get("solution") else latest
        if grading.get("grade"):
            answers[grading.get("grade_id", "")] = latest
    return answers
