"""Students' folders in `autograded/`, each replaced whole or not at all."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from autograder.course import Course
from autograder.course.submissions import COARSEST_CLOCK_SECONDS, saved_state
from autograder.files import digest, holds, link, overlay, remove_tree, write_files
from autograder.model import Files, Result


class Autograded:
    """The `given` files are in every folder, but on the disk once: they are hard links."""

    def __init__(self, course: Course, name: str, given: Files) -> None:
        self.course, self.name, self.given = course, name, given
        self._is_for_a_group = course.setting("CourseDirectory.groupshared", False)
        mode = course.setting("Autograde.permissions", 664 if self._is_for_a_group else 444)
        self._mode = int(str(mode), 8)
        self._originals: dict[str, Path] = {}
        for student in course.students(name, "autograded")[:1] if given else []:
            for file, content in given.items():
                with suppress(OSError):
                    path = course.folder("autograded", name, student) / file
                    self._originals |= {file: path} if holds(path, content) else {}

    def save(self, result: Result, own: Files) -> tuple[str, str]:
        """Returns the digest of the notebooks, and their outward state."""
        notebooks = {f"{n}.ipynb": json.dumps(nb).encode() for n, nb in result.executed.items()}
        # nbgrader takes every notebook in this folder for a graded one.
        beside = overlay(own, self.given).items()
        files = overlay({n: data for n, data in beside if not n.endswith(".ipynb")}, notebooks)
        folder = self.course.folder("autograded", self.name, result.student)
        remove_tree(new := folder.parent / f".{folder.name}.new")
        try:
            new.mkdir(parents=True)
            written = {n: data for n, data in files.items() if not self._link(n, new)}
            write_files(new, written)
            self._set_permissions(new, files)
            earlier = time.time() - COARSEST_CLOCK_SECONDS  # So that any later writing shows.
            for name in notebooks:
                os.utime(new / name, (earlier, earlier))
            state = saved_state(new)
        except BaseException:
            remove_tree(new)
            raise
        remove_tree(folder)
        new.rename(folder)
        self._originals |= {name: folder / name for name in files.keys() & self.given.keys()}
        return digest(notebooks), state

    def _link(self, name: str, folder: Path) -> bool:
        return name in self._originals and link(folder / name, self._originals[name])

    def _set_permissions(self, folder: Path, files: Files) -> None:
        with_files = {folder.parent, folder, *((folder / name).parent for name in files)}
        modes = dict.fromkeys((folder / name for name in files), self._mode)
        if self._is_for_a_group:
            modes |= {each: each.stat().st_mode | 0o2770 for each in with_files}
        for path, mode in modes.items():
            with suppress(PermissionError):  # Another member of the group made it.
                path.chmod(mode)
