"""An assignment as plain data, which travels to the processes that grade it."""

from dataclasses import dataclass

from autograder.model import Files, Limits
from autograder.notebooks import Master


@dataclass(frozen=True)
class Assignment:
    """Everything needed to grade, on a machine that cannot see the course."""

    name: str
    masters: tuple[Master, ...]
    files: Files  # Laid beside the notebooks, over the student's copies.
    editable: frozenset[str]  # Those of `files` where the student's copy wins.
    reference: Files  # The part of `solutions` that the hidden tests import.
    limits: Limits
    data_origin: str = ""  # "real" or "sample" where the assignment has a data set.
    confined: bool = True
    readable: tuple[str, ...] = ()  # Folders outside Python that student code may read.
    neighbours: frozenset[str] = frozenset()  # Names that only the rest of its group defines.
    draw: bool = True  # The audit saves the time of rendering figures,
    stop_early: bool = False  # and of the tests after one that fails.
    secrets: tuple[str, ...] = ()  # Paths that a sandbox must prove it cannot read.
