"""How a course declares a data set.

`Autograder.datasets` names a package in the course. Each of its modules lists `DATASETS`, imports
nothing else from the course, and leaves slow imports to its functions.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autograder.model import Files


def whole(paths: list[Path]) -> Files:
    """The files as they are, for a data set that is small enough to grade on."""
    return {path.name: path.read_bytes() for path in paths}


@dataclass(frozen=True)
class Dataset:
    """Files that are published, and downloaded, together."""

    name: str
    files: tuple[str, ...]  # Their names, with * where the publisher's names vary.
    assignments: tuple[str, ...]
    credit: str
    download: Callable[[Path], object]  # Writes the real files into an empty folder.
    sample: Callable[[Path], object]  # Writes seeded stand-ins there, in the same layout.
    verify: Callable[[Path], object]  # Raises if this one file is damaged.
    cut: Callable[[list[Path]], Files] = whole  # Shrinks the files, given in order, for grading.
