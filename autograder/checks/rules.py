"""Rules about how an answer is written: with loops or without, with which libraries."""

import ast
import sys
from collections.abc import Iterable, Iterator

from autograder.checks.codes import lineage
from autograder.checks.program import Program, dotted
from autograder.checks.verdicts import Failure

_LOOPS = (ast.For, ast.While, ast.comprehension)
_LOOPS_IN_DISGUISE = [
    *("numpy.vectorize", "numpy.apply_along_axis", "numpy.frompyfunc"),
    *("functools.reduce", "itertools.starmap", "itertools.accumulate"),
]
_LOOPING_METHODS = frozenset({"apply", "applymap", "iterrows", "itertuples"})
_METHODS_THAT_MAY_LOOP = frozenset({"map", "transform", "agg", "aggregate"})  # If given a function.
_LOGGING_METHODS = frozenset({"debug", "info", "warning", "warn", "error", "log", "write", "flush"})
_OBSERVERS = ("time", "timeit", "datetime", "logging", "warnings", "tqdm", "functools.wraps")
_ALLOCATION = """array asarray ascontiguousarray asfortranarray empty empty_like zeros zeros_like
    ones ones_like full full_like shape size ndim arange ndindex ndenumerate ndarray transpose
    dtype result_type promote_types float32 float64 double int32 int64 typing"""
_CONSTANTS = ("numpy.nan", "numpy.inf", "numpy.newaxis", "math.nan", "math.inf")
_WITH_LOOPS = [
    *("numba", "typing", "itertools", "math.ceil", "math.floor", *_OBSERVERS, *_CONSTANTS),
    *(f"numpy.{name}" for name in _ALLOCATION.split()),
]
_PLAIN_METHODS = frozenset(
    {"append", "extend", "insert", "tolist", "item", "copy", "astype", "fill", "format"}
    | {"reshape", "transpose", "ravel", "flatten", "total_seconds"}
)
_INDIRECTION = frozenset({"eval", "exec", "getattr", "globals", "vars", "__import__"})

# An expression for the sandbox: has numba compiled one of these objects to machine code?
ANY_COMPILED = "lambda *found: any(getattr(f, 'nopython_signatures', None) for f in found)"
# Another: how many lines of Python does a call run? The first call may import or compile.
LINES_RUN = """lambda function, *args: (
    function(*args),
    sys := __import__("sys"),
    events := [],
    tracer := lambda frame, event, _: events.append(event) or tracer,
    former := sys.gettrace(),
    sys.settrace(tracer),
    function(*args),
    sys.settrace(former),
) and events.count("line")"""


def loops_only(program: Program, name: str) -> None:
    nodes = _at_work(program.code_of(name))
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


def _at_work(nodes: list[ast.AST]) -> list[ast.AST]:
    """Without the statements that only print, log or complain: they compute no part of a result."""
    aside = {id(inner) for node in nodes if _only_reports(node) for inner in ast.walk(node)}
    return [node for node in nodes if id(node) not in aside]


def _only_reports(node: ast.AST) -> bool:
    match node:
        case ast.Assert() | ast.Raise() | ast.Expr(ast.Call(ast.Name("print" | "display"))):
            is_report = True
        case ast.Expr(ast.Call(ast.Attribute(_, method))):
            is_report = method in _LOGGING_METHODS
        case _:
            return False
    return is_report and not any(map(_stores, ast.walk(node)))


def _stores(node: ast.AST) -> bool:
    return isinstance(node, ast.NamedExpr) or (isinstance(node, ast.keyword) and node.arg == "out")


def _shortcuts(program: Program, nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.BinOp(op=ast.MatMult()) | ast.AugAssign(op=ast.MatMult()):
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
    nodes = _at_work(program.code_of(name))
    hidden = any(_within(found, _LOOPS_IN_DISGUISE) for found in program.references(nodes))
    if hidden or any(_loops(program, node) for node in nodes):
        raise Failure(
            f"`{name}` must work on whole arrays, but it or a helper loops in Python.",
            "Comprehensions, `map`, `apply` and `np.vectorize` are loops too. "
            "Let operations on whole arrays do the work.",
            "not vectorised",
            code="rule.no-loops",
            about=[name],
        )


def _loops(program: Program, node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(_, method), arguments) if method in _METHODS_THAT_MAY_LOOP:
            return any(map(program.is_function, arguments))
        case ast.Call(ast.Attribute(_, method)):
            return method in _LOOPING_METHODS
        case ast.Call(ast.Name(name)):
            return name in ("map", "filter")
    return isinstance(node, _LOOPS)


def require_few_lines(name: str, lines: object, items: int) -> None:
    if not isinstance(lines, int) or lines >= items:
        raise Failure(
            f"`{name}` or a helper goes through {items} values one by one, in Python.",
            "Let operations on whole arrays do the work.",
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
