"""A course's folders and settings, read as nbgrader reads them but without its slow import."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import JSONFileConfigLoader, LazyConfigValue, PyFileConfigLoader

from autograder.course.settings import Autograder, Group, read_settings
from autograder.errors import UserError
from autograder.model import Limits

CONFIG_FILE = "nbgrader_config.py"
_LOADERS = {CONFIG_FILE: PyFileConfigLoader, "nbgrader_config.json": JSONFileConfigLoader}
_SQLITE = re.compile(r"(?P<scheme>sqlite[^:]*:///)(?P<path>[^?]+)(?P<options>.*)")
_STEPS = "source", "release", "submitted", "autograded", "feedback"
IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]


class Busy(UserError):
    """Another command has locked the course."""


class Course:
    def __init__(self, config: Config, here: Path) -> None:
        self.config, self.here = config, here
        self.root = (here / self.setting("CourseDirectory.root", "")).resolve()

    @classmethod
    def load(cls, here: Path | None = None) -> Self:
        """Open the course in `here`, by default the working directory."""
        here = here or Path.cwd()
        config = Config()
        for folder in [*map(Path, reversed(jupyter_config_path())), here]:
            config.merge(_read_config(folder))
        if (root := cls(config, here).root) != here.resolve():
            config.merge(_read_config(root))
        course = cls(config, here)
        if not course.assignments and not any((course.root / name).exists() for name in _LOADERS):
            raise UserError(
                f"{course.root} is not a course: it has no {CONFIG_FILE} and no source notebooks."
            )
        return course.checked()

    def checked(self) -> Self:
        """Refuse a wrong setting now, whether or not this command would have met it."""
        if both := sorted(self.settings.groups.keys() & set(self.assignments)):
            raise UserError(f"In c.Autograder.groups, {both[0]!r} is also an assignment's name.")
        return self

    def setting(self, name: str, default: Any) -> Any:
        """One of nbgrader's settings, by a name such as "Execute.timeout"."""
        section, key = name.split(".")
        value = self.config[section].get(key, default)
        return value.get_value(default) if isinstance(value, LazyConfigValue) else value

    @cached_property
    def described(self) -> str:
        """All that is configured, less the empty sections that looking a setting up leaves."""
        return repr(sorted((name, each) for name, each in self.config.items() if each))

    @property
    def id(self) -> str:
        return str(self.setting("CourseDirectory.course_id", "")).strip()

    @property
    def db_url(self) -> str:
        url = self.setting("CourseDirectory.db_url", "") or "sqlite:///gradebook.db"
        found = _SQLITE.fullmatch(url)
        return f"{found['scheme']}{self.database_file}{found['options']}" if found else url

    @cached_property
    def database_file(self) -> Path | None:
        """With a relative path, nbgrader grades into the root, but lists from where it is run."""
        if not (url := self.setting("CourseDirectory.db_url", "")):
            return self.root / "gradebook.db"
        if not (found := _SQLITE.fullmatch(url)):
            return None
        places = dict.fromkeys((each / found["path"]).resolve() for each in (self.root, self.here))
        if len(existing := [path for path in places if path.exists()]) > 1:
            raise UserError(
                f"CourseDirectory.db_url could mean {existing[0]} or {existing[1]}. "
                "Give it the whole path of the one that holds your marks."
            )
        return next(iter(existing or places))

    @cached_property
    def ignored(self) -> list[str]:
        return self.setting("CourseDirectory.ignore", IGNORED)

    @cached_property
    def settings(self) -> Autograder:
        return read_settings(self.config)

    @property
    def confined(self) -> bool:
        return not self.settings.unconfined

    @cached_property
    def zone(self) -> str:
        """The zone of the times that an instructor or an LMS writes without one."""
        return self.settings.timezone or self.setting("Exchange.timezone", "UTC")

    @cached_property
    def excluded(self) -> list[str]:
        return self.setting("CourseDirectory.student_id_exclude", "").split(",")

    def editable(self, assignment: str) -> list[str]:
        """The instructor's files where the student's copy wins."""
        return self.setting("Autograde.exclude_overwriting", {}).get(assignment, [])

    @property
    def kernel(self) -> str:
        """The one that is to run every notebook, if any is."""
        inherited = self.setting("ExecutePreprocessor.kernel_name", "")
        return str(self.setting("Execute.kernel_name", inherited))

    @property
    def limits(self) -> Limits:
        timeout = self.setting("Execute.timeout", self.setting("ExecutePreprocessor.timeout", 30))
        if not isinstance(timeout, int | float | None):
            raise UserError(f"c.Execute.timeout must be a number of seconds, not {timeout!r}.")
        seconds = timeout if timeout and timeout > 0 else float("inf")
        ours = self.settings
        room = ours.memory_mb, ours.disk_mb, ours.processes, ours.output_kb
        return Limits(seconds, *room, ours.total_seconds)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """Where `step` (source, release, submitted, autograded or feedback) keeps an assignment."""
        layout, step = self._layout, self._step_names[step]
        return self.root / layout.format(
            nbgrader_step=step, student_id=student, assignment_id=assignment
        )

    @cached_property
    def _layout(self) -> str:
        default = "{nbgrader_step}/{student_id}/{assignment_id}"
        return str(self.setting("CourseDirectory.directory_structure", default))

    @cached_property
    def _step_names(self) -> dict[str, str]:
        return {step: self.setting(f"CourseDirectory.{step}_directory", step) for step in _STEPS}

    @cached_property
    def assignments(self) -> list[str]:
        names = _fillers(self.folder("source", _BLANK))
        return [name for name in names if any(self.folder("source", name).glob("*.ipynb"))]

    def students(
        self, assignment: str, step: str = "submitted", only: str | None = None
    ) -> list[str]:
        """Those with a folder for `assignment`, less the ones that the course excludes."""
        if only is None:
            found = _fillers(self.folder(step, assignment, _BLANK))
        else:
            found = [only] if self.folder(step, assignment, only).is_dir() else []
        return [student for student in found if student not in self.excluded]

    @property
    def groups(self) -> dict[str, Group]:
        return self.settings.groups

    def group_of(self, assignment: str) -> Group | None:
        return next((group for group in self.groups.values() if assignment in group.members), None)

    def select(self, name: str | None) -> list[str]:
        """The assignments that `name` stands for: itself, a group's members, or all for None."""
        if name is None:
            return self.assignments
        if (name := name.rstrip("/")) in self.assignments:
            return [name]
        if name in self.groups:
            return [found for member in self.groups[name].members for found in self.select(member)]
        near = get_close_matches(name, [*self.assignments, *self.groups], n=1)
        known = f"The course has: {', '.join(self.assignments) or 'none yet'}."
        advice = f"Did you mean {near[0]!r}?" if near else known
        raise UserError(f"There is no assignment {name!r}. {advice}")

    @contextmanager
    def locked(self, patience: float = 3) -> Iterator[None]:
        """Keep other commands from changing submissions and marks meanwhile.

        The `patience`, in seconds, outlasts a server that is filing an attempt.
        """
        from filelock import FileLock, Timeout

        try:
            held = FileLock(self.root / ".autograder.lock").acquire(patience, poll_interval=0.005)
        except Timeout as error:
            raise Busy(
                "Another autograder command is at work in this course. Try again when it ends."
            ) from error
        with held:
            yield


def is_chosen(student: str, patterns: tuple[str, ...]) -> bool:
    """Whether one of these ids or patterns picks the student. No pattern at all picks everyone."""
    return not patterns or any(student == p or fnmatchcase(student, p) for p in patterns)


_BLANK = "\0"


def _fillers(pattern: Path) -> list[str]:
    """The names that make `pattern` an existing folder when put in its blank."""
    pieces = str(pattern).split(_BLANK)
    parent, before = os.path.split(pieces[0])
    after = pieces[1].partition(os.sep)[0]
    shape = re.compile(f"{re.escape(before) or '(?![.])'}(.+){re.escape(after)}")
    try:
        names = [found[1] for found in map(shape.fullmatch, os.listdir(parent)) if found]  # noqa: PTH208
    except OSError:
        return []
    return sorted(name for name in names if os.path.isdir(name.join(pieces)))  # noqa: PTH112


def _read_config(folder: Path) -> Config:
    config = Config()
    for name, loader in _LOADERS.items():
        if (folder / name).is_file():
            sys.path.append(str(folder))  # As in nbgrader, a course may keep its plugins there.
            try:
                config.merge(loader(name, path=str(folder)).load_config())
            except Exception as error:
                raise UserError(f"{folder / name} failed to load: {error!r}") from error
    return config
