"""Filling the definitions in source notebooks from `solutions`, the one home of each."""

import ast
import json
from dataclasses import dataclass
from pathlib import Path

from autograder import syntax
from autograder.course import Course
from autograder.course.assignments import source_notebooks
from autograder.course.delimiters import localised, standardised
from autograder.errors import UserError
from autograder.notebooks import grading_of, write_notebook

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class _Definition:
    node: syntax.Definition
    module: list[str]  # The lines of the whole file.


def sync(course: Course, assignment: str, write: bool = True) -> list[Path]:
    """Bring the notebooks up to date, or only look. Returns those that had drifted."""
    reference = _definitions(course.root, f"solutions.{assignment}")
    drifted = []
    for path in source_notebooks(course, assignment):
        notebook, before = json.loads(path.read_bytes()), []
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        for cell in code:
            before.append("".join(cell["source"]))
            source = standardised(course, before[-1])
            is_test = grading_of(cell).get("grade") and BEGIN not in source
            if not is_test and (filled := _filled(source, reference)) != source:
                cell["source"] = localised(course, filled).splitlines(keepends=True)
        if before != ["".join(cell["source"]) for cell in code]:
            drifted.append(path)
            if write:
                write_notebook(path, notebook)
    return drifted


def _definitions(root: Path, module: str) -> dict[str, _Definition]:
    path = root / f"{module.replace('.', '/')}.py"
    source = path.read_text(encoding="utf-8") if path.is_file() else ""
    if (tree := syntax.parse_python(source)) is None:
        raise UserError(f"{path} has a syntax error.")
    found, lines = {}, source.split("\n")
    for node in tree.body:
        if isinstance(node, syntax.Definition):
            found[node.name] = _Definition(node, lines)
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("solutions."):
            theirs = _definitions(root, node.module or "")
            found |= {
                a.name: theirs[a.name] for a in node.names if a.name in theirs and not a.asname
            }
    return found


def _filled(source: str, reference: dict[str, _Definition]) -> str:
    lines = source.split("\n")
    for node in reversed(syntax.statements(source)):
        if isinstance(node, syntax.Definition) and node.name in reference:
            asked = {f.name for f in _functions(node) if BEGIN in "".join(lines[_span(f, lines)])}
            if asked:  # A method that is new in the reference is secret until the author says not.
                known = {function.name for function in _functions(node)}
                asked |= {f.name for f in _functions(reference[node.name].node)} - known
            lines[_span(node, lines)] = _marked(reference[node.name], asked)
    return "\n".join(lines)


def _functions(node: syntax.Definition) -> list[_Function]:
    members = node.body if isinstance(node, ast.ClassDef) else [node]
    return [member for member in members if isinstance(member, _Function)]


def _span(node: syntax.Definition, lines: list[str]) -> slice:
    """The lines of a definition, with its decorators and the comments that end its body."""
    start = min(part.lineno for part in [node, *node.decorator_list]) - 1
    end = node.end_lineno or node.lineno
    inside = " " * (node.col_offset + 1)
    for number in range(end, len(lines)):
        if lines[number].startswith(inside) and lines[number].lstrip().startswith("#"):
            end = number + 1
        elif lines[number].strip():
            break
    return slice(start, end)


def _marked(definition: _Definition, asked: set[str]) -> list[str]:
    """The definition's lines, with the bodies of the `asked` functions in solution regions."""
    whole = _span(definition.node, definition.module)
    lines = definition.module[: whole.stop]
    for function in reversed(_functions(definition.node)):
        if function.name in asked:
            first = function.body[0]
            indent = " " * first.col_offset
            lines.insert(_span(function, definition.module).stop, indent + END)
            lines.insert(_body_start(function, definition.module), indent + BEGIN)
    return lines[whole.start :]


def _body_start(function: _Function, lines: list[str]) -> int:
    first = function.body[0]
    if ast.get_docstring(function) is not None:
        return first.end_lineno or first.lineno
    start = min(part.lineno for part in [first, *getattr(first, "decorator_list", [])]) - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return start
