"""Written answers for sample students, which differ as a real class's do."""

import random
import re
import tomllib

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook.schemes import read_scheme
from autograder.notebooks import Slot

_FILE = "solutions/others/written.toml"
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")
_GIVING_UP = 0.85  # Students weaker than this all write the same.

Parts = list[list[str]]  # Each part of an answer in several wordings, the best first.


def read_parts(course: Course, assignment: str, slot: Slot) -> Parts:
    """A course that has no wordings gets the sentences of its model answer."""
    path = course.root / _FILE
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from error
    sentences = _SENTENCE_END.split(read_scheme(slot).model)
    return written.get(assignment, {}).get(slot.grade_id) or [[each] for each in sentences]


def essay(parts: Parts, weakness: float, chance: random.Random) -> str:
    """`weakness` is from 0 to 1. The weaker choose worse wordings, and leave parts out."""
    if weakness > _GIVING_UP:
        return "I ran out of time."
    kept = [part for part in parts if chance.random() >= weakness / 3] or parts[:1]
    chosen = [part[int(len(part) * chance.triangular(0, 0.999, weakness))] for part in kept]
    return chance.choice([" ", "\n\n"]).join(chosen)
