"""Reading `solutions/mistakes/<assignment>.py`."""

import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from autograder.checks.mistakes import Mistake
from autograder.course import Course
from autograder.errors import UserError


@dataclass(frozen=True)
class Catalogue:
    mistakes: list[Mistake] = field(default_factory=list)
    harmless: dict[str, str] = field(default_factory=dict)


def read_catalogue(course: Course, assignment: str) -> Catalogue:
    path = course.root / "solutions" / "mistakes" / f"{assignment}.py"
    if not path.is_file():
        return Catalogue()
    try:
        with _solutions_of(course):
            names = runpy.run_path(str(path))
    except Exception as error:
        raise UserError(f"{path} failed to load: {error!r}") from error
    groups = (value if isinstance(value, list | tuple) else [value] for value in names.values())
    mistakes = (item for group in groups for item in group if isinstance(item, Mistake))
    return Catalogue(list(dict.fromkeys(mistakes)), names.get("HARMLESS", {}))


@contextmanager
def _solutions_of(course: Course) -> Iterator[None]:
    sys.path.insert(0, str(course.root))
    try:
        yield
    finally:
        sys.path.remove(str(course.root))
