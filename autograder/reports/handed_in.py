"""A student's files as they came, whatever state they are in."""

import base64
import mimetypes
from difflib import unified_diff
from itertools import islice

from markupsafe import Markup

from autograder import inert
from autograder.intake.pieces import Piece, Unreadable, read_pieces
from autograder.model import Files
from autograder.reports import markup
from autograder.reports.excerpt import Block

_MAX_TEXT = 100_000  # Bytes of a file that is not a notebook.
_MAX_COMPARED = 2000  # Lines.


def shown(name: str, content: bytes) -> list[Block]:
    """Empty for a file that only another program can open."""
    if pieces := _pieces(name, content):
        return list(map(_block, pieces))
    bundle = {mimetypes.guess_type(name)[0] or "": base64.b64encode(content).decode()}
    if url := markup.picture_in(bundle):
        return [Block("prose", Markup('<img alt="The picture" src="{}">').format(url))]
    if b"\0" in content[:_MAX_TEXT] or name.lower().endswith(".pdf"):
        return []
    text = _text(content) + "\n…" * (len(content) > _MAX_TEXT)
    return [Block("prose", markup.code(text) if name.endswith(".py") else markup.plain(text))]


def differences(files: Files) -> dict[tuple[str, str], list[str]]:
    """The lines in which each later file differs from the first, as in a unified diff."""
    lines = {name: _lines(name, content) for name, content in files.items()}
    first, *others = lines or [""]
    return {
        (first, name): list(islice(unified_diff(lines[first], lines[name], n=1), 3, None))
        for name in others
    }


def _lines(name: str, content: bytes) -> list[str]:
    text = "\n".join(piece.text for piece in _pieces(name, content)) or _text(content)
    return text.splitlines()[:_MAX_COMPARED]


def _text(content: bytes) -> str:
    return content[:_MAX_TEXT].decode(errors="replace")


def _pieces(name: str, content: bytes) -> list[Piece]:
    try:
        return read_pieces(content) if ".ipynb" in name.lower() else []
    except Unreadable:
        return []


def _block(piece: Piece) -> Block:
    if piece.kind == "code":
        outputs = tuple(map(markup.output, inert.outputs(piece.outputs)))
        return Block("prose", markup.code(piece.text), outputs)
    return Block("prose", markup.markdown(piece.text, markup.attached(piece.attachments)))
