"""The cells of a student's notebook, read leniently and trusted for nothing."""

import json
import warnings
from dataclasses import dataclass, field
from typing import Any

from autograder.model import Json
from autograder.notebooks import text_of

MAX_CELLS = 3000
MAX_STATEMENTS = 10_000  # At the top level of a script.
MAX_SOURCE_CHARACTERS = 5_000_000


class Unreadable(Exception):
    """A file cannot be graded. The message goes after its name: "is empty"."""


@dataclass(eq=False)
class Piece:
    kind: str
    text: str
    cell_id: str = ""
    grade_id: str = ""
    outputs: list[Any] = field(default_factory=list)
    attachments: Json = field(default_factory=dict)
    given: bool = False  # It is the instructor's text, from an earlier release.
    retired: bool = False  # Its cell has been taken out of the assignment.


def read_pieces(content: bytes) -> list[Piece]:
    if not content.strip():
        raise Unreadable("is empty")
    try:
        notebook = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is not valid JSON ({error})") from None
    cells = _part(_upgraded(notebook), "cells", list)
    if not cells:
        raise Unreadable("has no cells")
    pieces = [_piece(cell) for cell in cells[: MAX_CELLS + 1] if isinstance(cell, dict)]
    require_modest(len(cells), sum(len(piece.text) for piece in pieces))
    return pieces


def require_modest(cells: int = 0, characters: int = 0, statements: int = 0) -> None:
    if cells > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS} cells")
    if statements > MAX_STATEMENTS:
        raise Unreadable(f"has more than {MAX_STATEMENTS:,} statements")
    if characters > MAX_SOURCE_CHARACTERS:
        raise Unreadable(f"has more than {MAX_SOURCE_CHARACTERS:,} characters of code and text")


def _upgraded(notebook: Any) -> Any:
    if not _part(notebook, "worksheets", list):
        return notebook
    import nbformat

    try:
        with warnings.catch_warnings(action="ignore"):
            return nbformat.reads(json.dumps(notebook), as_version=4)
    except Exception as error:
        raise Unreadable(f"is in an old format that could not be converted ({error})") from None


def _piece(cell: Json) -> Piece:
    metadata = _part(cell, "metadata", dict)
    return Piece(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        text=text_of(cell.get("source")).replace("\r\n", "\n"),
        cell_id=_part(cell, "id", str) or _part(metadata, "id", str),  # Colab keeps it there.
        grade_id=_part(_part(metadata, "nbgrader", dict), "grade_id", str),
        outputs=_part(cell, "outputs", list),
        attachments=_part(cell, "attachments", dict),
    )


def _part(parent: Any, key: str, kind: type) -> Any:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
