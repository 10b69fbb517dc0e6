"""A student's folder in `autograded/`, replaced whole or not at all."""

import json
from contextlib import suppress
from pathlib import Path

from autograder.course import Course
from autograder.files import digest, overlay, remove_tree, write_files
from autograder.model import Files, Result


def save(course: Course, folder: Path, result: Result, beside: Files) -> str:
    """Returns the digest of the notebooks, for `Record.saved`."""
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
    return digest(notebooks)
