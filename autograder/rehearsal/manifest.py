"""What a student's computer may know about an assignment. `release` puts it by the notebooks."""

import json
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self

from msgspec import Struct, ValidationError, convert, field, to_builtins

from autograder.errors import UserError
from autograder.model import Json, Limits
from autograder.notebooks import Master, grading_of, read_notebook


class _CellShape(Struct):
    cell_type: str
    source: str
    metadata: Json


class _NotebookShape(Struct):
    cells: list[_CellShape]
    metadata: Json


class ManifestEntry(Struct, frozen=True):
    """What is needed to rebuild a `Master`. Of the model answers, it holds only their names."""

    name: str
    notebook: Json
    asked: dict[str, list[str]] = field(default_factory=dict)  # By the id of an answer cell.
    titles: dict[str, str] = field(default_factory=dict)  # By the id of a graded cell.
    judged: bool = False  # If so, grading does not run the visible checks.

    def master(self) -> Master:
        source = self.notebook | {"cells": list(map(self._stand_in, self.notebook["cells"]))}
        master = Master(self.name, source, self.notebook)
        # Some of the names are mentioned only by hidden tests, so they cannot be worked out here.
        master.asked = {slot: slot.defines for slot in master.answers}
        master.judged = self.judged
        return master

    def _stand_in(self, cell: Json) -> Json:
        names = self.asked.get(grading_of(cell).get("grade_id", ""))
        return cell | {"source": " = ".join([*names, "..."])} if names else cell


class Manifest(Struct, frozen=True):
    """The contents of `MANIFEST_FILE`. msgspec's own JSON has no `Infinity`, for no time limit."""

    notebooks: list[ManifestEntry]
    cpu_seconds: float = Limits.cpu_seconds
    provided: dict[str, str] = field(default_factory=dict)  # Checksums of the instructor's files.
    data: list[str] = field(default_factory=list)  # Patterns for the data that grading supplies.
    cut_down: list[str] = field(default_factory=list)  # Those of which it takes only a part.
    neighbours: list[str] = field(default_factory=list)  # As in `Assignment`.
    versions: dict[str, str] = field(default_factory=dict)  # Of the libraries that grading has.

    def dumps(self) -> bytes:
        return json.dumps(to_builtins(self), sort_keys=True).encode()

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            manifest = convert(json.loads(path.read_bytes()), cls)
            convert([entry.notebook for entry in manifest.notebooks], list[_NotebookShape])
        except (ValueError, ValidationError) as error:
            raise UserError(f"{path} is damaged. Get it again with the assignment.") from error
        return manifest

    @classmethod
    def guess(cls, path: Path) -> Self:
        """For a notebook away from its folder: take all but its answers for the instructor's."""
        notebook = read_notebook(path)
        for cell in notebook["cells"]:
            cell.setdefault("metadata", {})
            cell["source"] = "" if grading_of(cell).get("solution") else cell["source"]
        return cls([ManifestEntry(path.stem, {"metadata": {}} | notebook)])

    def supplies(self, name: str) -> bool:
        return name in self.provided or any(fnmatchcase(name, pattern) for pattern in self.data)
