"""Rules about how an answer is written: with loops or without, with which libraries."""

import ast
import sys
from collections.abc import Iterable, Iterator

from autograder.checks.codes import lineage
from autograder.checks.program import Program, dotted
from autograder.checks.verdicts import Failure

_LOOPS = (ast.For, ast.While, ast.comprehension)
_LOOPS_IN_DISGUISE = ["numpy.vectorize", "numpy.apply_along_axis", "numpy.frompyfunc"]
_ALLOCATION = """array asarray ascontiguousarray asfortranarray empty empty_like zeros zeros_like
    ones ones_like full full_like shape size ndim arange ndindex ndenumerate ndarray transpose
    dtype result_type promote_types float32 float64 double int32 int64 typing"""
_WITH_LOOPS = [
    *("numba", "typing", "itertools", "math.ceil", "math.floor"),
    *(f"numpy.{name}" for name in _ALLOCATION.split()),
]
_PLAIN_METHODS = frozenset(
    {"append", "extend", "insert", "tolist", "item", "copy", "astype", "fill", "format"}
    | {"reshape", "transpose", "ravel", "flatten"}
)
_INDIRECTION = frozenset({"eval", "exec", "getattr", "globals", "vars", "__import__"})

# An expression for the sandbox: has numba compiled one of these objects to machine code?
ANY_COMPILED = "lambda *found: any(getattr(f, 'nopython_signatures', None) for f in found)"


def loops_only(program: Program, name: str) -> None:
    nodes = program.code_of(name)
    rule = f"`{name}` may use only loops and arithmetic on numbers"
    if shortcut := next(_shortcuts(program, nodes), None):
        message = f"{rule}, but uses `{shortcut}`."
        raise Failure(message, code="rule.loops-only", about=[name, shortcut])
    if whole := next(filter(_is_on_whole_rows, nodes), None):
        message = (
            f"{rule}, but uses arithmetic on whole rows or columns, in `{ast.unparse(whole)}`."
        )
        raise Failure(message, code="rule.whole-rows", about=[name])
    if not any(isinstance(node, _LOOPS) for node in nodes):
        message = f"`{name}` must do its work in loops, but has none."
        raise Failure(message, code="rule.loops-only", about=[name])


def _shortcuts(program: Program, nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.MatMult():
                yield "@"
            case ast.Call(ast.Attribute(base, method)) if not program.is_imported(base):
                if method not in _PLAIN_METHODS:
                    yield f".{method}()"
            case ast.Name(name) if name in _INDIRECTION:
                yield name
    yield from (n for n in sorted(program.references(nodes)) if not _within(n, _WITH_LOOPS))


def _is_on_whole_rows(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(left, _, right):
            return _is_slice(left) or _is_slice(right)
        case ast.Call(ast.Name("sum"), [ast.BinOp(), *_]):
            return True
    return False


def _is_slice(node: ast.AST) -> bool:
    parts = ast.walk(node.slice) if isinstance(node, ast.Subscript) else []
    return any(isinstance(part, ast.Slice) for part in parts)


def no_loops(program: Program, name: str) -> None:
    nodes = program.code_of(name)
    hidden = any(_within(found, _LOOPS_IN_DISGUISE) for found in program.references(nodes))
    if hidden or any(isinstance(node, _LOOPS) or dotted(node) == "map" for node in nodes):
        raise Failure(
            f"`{name}` must work on whole arrays, but it or a helper loops in Python.",
            "Comprehensions, `map` and `np.vectorize` are loops too. Let broadcasting do the work.",
            "not vectorised",
            code="rule.no-loops",
            about=[name],
        )


def uses(program: Program, name: str | None, wanted: tuple[str, ...]) -> None:
    if not any(_within(found, wanted) for found in mentions(program, name)):
        message = f"{_subject(name)} must use {' or '.join(f'`{w}`' for w in wanted)}."
        raise Failure(message, code="rule.uses", about=filter(None, [name, *wanted]))


def avoids(program: Program, name: str | None, banned: tuple[str, ...]) -> None:
    for found in sorted(mentions(program, name)):
        if _within(found, banned):
            message = f"{_subject(name)} must not use `{found}`."
            raise Failure(message, code="rule.avoids", about=filter(None, [name, *lineage(found)]))


def imports_only(program: Program, allowed: tuple[str, ...]) -> None:
    free = {*allowed, *sys.stdlib_module_names, "autograder", "IPython", "mpl_toolkits"}
    for found in sorted(program.references(program.code_of(None))):
        if not _within(found, free):
            message = f"Only {' and '.join(allowed)} are allowed here, but you use `{found}`."
            raise Failure(message, code="rule.imports", about=lineage(found))


def functions_behind(program: Program, name: str) -> list[str]:
    """`name`, and the global functions that it reaches."""
    called = {dotted(node.func) for node in program.code_of(name) if isinstance(node, ast.Call)}
    return [name, *sorted(n for n in called if n.isidentifier() and program.defines(n))]


def not_compiled(name: str) -> Failure:
    return Failure(
        f"`{name}` was not compiled by numba.",
        "Put `@njit` on the function that holds the loops.",
        "not compiled",
        code="rule.compiled",
        about=[name],
    )


def mentions(program: Program, name: str | None) -> set[str]:
    """Library names in full, and methods as ".groupby"."""
    nodes = program.code_of(name)
    if name and isinstance(nodes[0], ast.ImportFrom):  # It is a library's function, renamed.
        nodes = [ast.Name(name, ast.Load())]
    return program.references(nodes) | {f".{n.attr}" for n in nodes if isinstance(n, ast.Attribute)}


def _within(name: str, scopes: Iterable[str]) -> bool:
    return not set(lineage(name)).isdisjoint(scopes)


def _subject(name: str | None) -> str:
    return f"`{name}`" if name else "Your code"
