"""Splitting a script into top-level statements, each with the comments above it."""

import ast
import importlib.util
import re
from dataclasses import dataclass

from autograder import syntax
from autograder.intake.pieces import Unreadable, require_modest

_CONTINUATION = re.compile(r"[\s)\]}#]|$|(else|elif|except|finally)\b")
_LONGEST_STATEMENT = 200  # In unindented lines, as in a long string or list.
_CELL_MARKER = re.compile(r"%%|In ?\[.*\]:?$|!/|.*coding[:=]")


@dataclass(eq=False)
class Chunk:
    comments: list[str]  # The lines above the code, without their "#".
    code: str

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
    require_modest(0, len(text))
    lines = text.split("\n")
    chunks: list[Chunk] = []
    comments: list[str] = []
    at = 0
    ends = _statement_ends(text)
    while at < len(lines):
        if not (line := lines[at].strip()) or line.startswith("#"):
            comment = line.lstrip("#").strip()
            comments += (
                [] if _CELL_MARKER.match(comment) or not (comment or comments) else [comment]
            )
            at += 1
            continue
        end = ends.get(at) or _end_of_statement(lines, at)
        code, at = "\n".join(lines[at:end]), end
        match syntax.statements(code):
            case [ast.Expr(ast.Constant(str(prose)))]:
                comments += prose.strip().splitlines()
            case _:
                chunks.append(Chunk(comments, code))
                comments = []
                require_modest(len(chunks), 0)
    return [*chunks, Chunk(comments, "")]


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
            if syntax.parse("\n".join(lines[start:end])):
                return end
            if len(ends) > _LONGEST_STATEMENT:
                break
    return ends[0]
