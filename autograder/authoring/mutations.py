"""Small automatic changes to a model answer: operators, bounds, constants and axes."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autograder import syntax
from autograder.notebooks import SOLUTION, Slot, without_markers

_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult, ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult, ast.MatMult: ast.Mult,
    ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd, ast.And: ast.Or, ast.Or: ast.And,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
}  # fmt: skip
_OPPOSITES = {
    "min": "max",
    "argmin": "argmax",
    "minimum": "maximum",
    "sum": "mean",
    "zeros": "ones",
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
# Figures are not judged by their looks, so these arguments decide no mark.
_LOOKS = {"figsize", "s", "alpha", "lw", "linewidth", "markersize", "fontsize", "rotation", "dpi"}
_LOOKS |= {"ncols", "width", "zorder", "levels", "sharex", "sharey", "vmin", "vmax", "shrink"}


@dataclass(frozen=True)
class Mutation:
    name: str  # Such as "play: cell < size → cell <= size". It holds no line number.
    cell: str
    source: str


def mutations(slot: Slot) -> Iterator[Mutation]:
    """The changed versions of one answer cell, within its solution regions."""
    if slot.kind != "code" or (tree := syntax.parse_python(slot.source)) is None:
        return
    regions = [
        range(slot.source.count("\n", 0, m.start()), slot.source.count("\n", 0, m.end()) + 1)
        for m in SOLUTION.finditer(slot.source)
    ]
    seen: Counter[str] = Counter()
    for node, shown in _nodes(tree, tree):
        if not regions or any(node.lineno in region for region in regions):
            before = ast.unparse(shown)
            for _ in _changes(node):
                name = f"{slot.grade_id}: {_brief(before)} → {_brief(ast.unparse(shown))}"
                seen[name] += 1
                name += f" #{seen[name]}" if seen[name] > 1 else ""
                yield Mutation(name, slot.grade_id, without_markers(ast.unparse(tree)))


def _brief(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:30]}…{text[-28:]}"


def _nodes(node: ast.AST, parent: ast.AST) -> Iterator[tuple[Any, ast.AST]]:
    """Each expression, with the smallest piece of code that shows a reader where it is."""
    if isinstance(node, ast.keyword) and node.arg in _LOOKS:
        return
    if isinstance(node, ast.expr | ast.AugAssign):
        needs_context = isinstance(node, ast.Constant | ast.UnaryOp)
        is_block = isinstance(parent, ast.stmt) and hasattr(parent, "body")
        yield node, parent if needs_context and not is_block else node
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns", "decorator_list"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _nodes(child, parent if isinstance(node, ast.UnaryOp) else node)


def _changes(node: Any) -> Iterator[None]:
    """Make each change to `node` in turn, and undo it afterwards."""
    for field, new in _alternatives(node):
        old = getattr(node, field)
        setattr(node, field, new)
        yield
        setattr(node, field, old)


def _alternatives(node: Any) -> Iterator[tuple[str, Any]]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in _OPERATORS:
            yield "op", _OPERATORS[type(op)]()
        case ast.Compare(ops=[op, *rest]) if type(op) in _OPERATORS:
            yield "ops", [_OPERATORS[type(op)](), *rest]
        case ast.UnaryOp(ast.USub(), operand) if not isinstance(operand, ast.Constant):
            yield "op", ast.UAdd()
        case ast.Constant(bool(truth)):
            yield "value", not truth
        case ast.Constant(int(number)):
            yield "value", 0 if number == 1 else number + 1
        case ast.Constant(float(number)):
            yield "value", 2 * number or 1.0
        case ast.Attribute(attr="T"):
            yield "attr", "real"
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield "attr", _OPPOSITES[name]
