"""What a student's computer may know about an assignment. `release` puts it by the notebooks."""

import json
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self

from autograder.errors import UserError
from autograder.model import Json, Limits
from autograder.notebooks import Master, grading_of, read_notebook


@dataclass(frozen=True)
class Released:
    """A notebook as it was handed out. Of the model answers it holds only the names they define."""

    name: str
    notebook: Json
    asked: dict[str, list[str]] = field(default_factory=dict)  # By the id of an answer cell.
    titles: dict[str, str] = field(default_factory=dict)  # By the id of a graded cell.

    def master(self) -> Master:
        source = self.notebook | {"cells": list(map(self._stand_in, self.notebook["cells"]))}
        master = Master(self.name, source, self.notebook)
        # Some of the names are mentioned only by hidden tests, so they cannot be worked out here.
        master.asked = {slot: slot.defines for slot in master.answers}
        return master

    def _stand_in(self, cell: Json) -> Json:
        names = self.asked.get(grading_of(cell).get("grade_id", ""))
        return cell | {"source": " = ".join([*names, "..."])} if names else cell


@dataclass(frozen=True)
class Brief:
    notebooks: list[Released]
    cpu_seconds: float = Limits.cpu_seconds
    provided: dict[str, str] = field(default_factory=dict)  # Checksums of the instructor's files.
    data: list[str] = field(default_factory=list)  # Patterns for the data that grading supplies.
    neighbours: list[str] = field(default_factory=list)  # As in `Assignment`.

    def dumps(self) -> bytes:
        return json.dumps(asdict(self), sort_keys=True).encode()

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            return cls(**stored | {"notebooks": [Released(**n) for n in stored["notebooks"]]})
        except (ValueError, TypeError, KeyError) as error:
            raise UserError(f"{path} is damaged. Get it again with the assignment.") from error

    @classmethod
    def guess(cls, path: Path) -> Self:
        """For a notebook away from its folder: take all but its answers for the instructor's."""
        notebook = read_notebook(path)
        for cell in notebook["cells"]:
            cell.setdefault("metadata", {})
            cell["source"] = "" if grading_of(cell).get("solution") else cell["source"]
        return cls([Released(path.stem, {"metadata": {}} | notebook)])

    def supplies(self, name: str) -> bool:
        return name in self.provided or any(fnmatchcase(name, pattern) for pattern in self.data)
