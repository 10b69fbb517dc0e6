"""Splitting a script into top-level statements, each with the comments above it."""

import codeop
import importlib.util
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from autograder import syntax
from autograder.intake.pieces import Unreadable, require_modest
from autograder.notebooks import Slot

_CONTINUATION = re.compile(r"[\s)\]}#]|$|(else|elif|except|finally)\b")
_LONGEST_STATEMENT = 200  # In unindented lines, as in a long string or list.
_CELL_MARKER = re.compile(r"%%|In ?\[.*\]:?$|!/|.*coding[:=] ?[\w-]+( -\*-)?$")
_PROSE = re.compile(r"""r?("{3}|'{3})""")
# Colab and jupytext make comments of magics, and Colab of all the code below a cell magic.
_EXPORTED = re.compile(r"^# (Commented out IPython magic|  jupytext:)", re.MULTILINE)
_TIMED_LINE = re.compile(r"^( *)# %time ", re.MULTILINE)
_TIMED_CELL = re.compile(r"(?<=Python compatibility\.\n)# %%(?:time|capture)\b.*\n((?:#.*\n)*)")


@dataclass(eq=False)
class Chunk:
    comments: list[str]  # The lines above the code, without their "#".
    code: str
    given: Slot | None = None  # The instructor's cell that stood here in an exported notebook.

    @property
    def names(self) -> syntax.Names:
        return syntax.names_in(self.code)

    @property
    def text(self) -> str:
        return "\n".join([*(f"# {line}".rstrip() for line in self.comments), self.code]).strip()


def read_chunks(content: bytes) -> list[Chunk]:
    try:
        text = importlib.util.decode_source(content)
    except (SyntaxError, UnicodeError) as error:
        raise Unreadable(f"is not text that Python can read ({error})") from None
    require_modest(characters=len(text))
    chunks: list[Chunk] = []
    comments: list[str] = []
    for part in _parts(_with_timed_code(text)):
        if isinstance(part, str):
            chunks.append(Chunk(comments, part))
            comments = []
            require_modest(statements=len(chunks))
        elif comments or any(part):
            comments += part
    return [*chunks, Chunk(comments, "")]


def _with_timed_code(text: str) -> str:
    if not _EXPORTED.search(text):
        return text
    text = _TIMED_CELL.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[1]), text)
    return _TIMED_LINE.sub(r"\1", text)


def _parts(text: str) -> Iterator[str | list[str]]:
    """Each statement as a string, and each comment or string of prose as a list of lines."""
    lines, ends, at = text.split("\n"), _statement_ends(text), 0
    while at < len(lines):
        line, end = lines[at].strip(), at + 1
        if not line or line.startswith("#"):
            comment = line.lstrip("#").strip()
            yield [] if _CELL_MARKER.match(comment) else [comment]
        elif prose := _prose(lines, at):
            end = at + len(prose)
            yield prose
        else:
            end = ends.get(at) or _end_of_statement(lines, at)
            yield "\n".join(lines[at:end])
        at = end


def _prose(lines: list[str], start: int) -> list[str]:
    """The lines of a string that stands alone, as typed: Python would trip over its LaTeX."""
    if not (opening := _PROSE.match(lines[start])):
        return []
    prose = []
    for line in chain([lines[start][opening.end() :]], islice(lines, start + 1, None)):
        inside, closed, _ = line.partition(opening[1])
        prose.append(inside)
        if closed:
            return prose
    return []


def _statement_ends(text: str) -> dict[int, int]:
    """The line after each statement by its first line, if the whole text is plain Python."""
    ends = {}
    for statement in tree.body if (tree := syntax.parse_python(text)) else []:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        ends[first - 1] = statement.end_lineno or first
    return ends


def _end_of_statement(lines: list[str], start: int) -> int:
    """The first place where the code so far parses. A syntax error costs only its own block."""
    ends: list[int] = []
    for at in range(start + 1, len(lines) + 1):
        if at == len(lines) or not _CONTINUATION.match(lines[at]):
            end = at
            while end > start + 1 and lines[end - 1][:1] in ("", "#"):
                end -= 1
            ends.append(end)
            if syntax.parse(code := "\n".join(lines[start:end])):
                return end
            if len(ends) > _LONGEST_STATEMENT or not _is_unfinished(code):
                break
    return ends[0]


def _is_unfinished(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return codeop.compile_command(code, symbol="exec") is None
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return False
