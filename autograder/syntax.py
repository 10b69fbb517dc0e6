"""What a piece of notebook code defines and uses, read without running it."""

import ast
import builtins
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
_SCOPES = Definition | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_BLOCKS = ast.If | ast.While | ast.With | ast.withitem | ast.Try | ast.ExceptHandler
_REMEMBERED = 2**14  # More than the statements of the longest script.


def parse_python(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=_REMEMBERED)
def parse(source: str) -> ast.Module | None:
    """The tree of Python or IPython code, or None if it is neither. Do not change the tree."""
    tree = parse_python(source)
    if tree is None and any(sign in source for sign in "%!?"):
        from IPython.core.inputtransformer2 import TransformerManager

        with suppress(SyntaxError, RuntimeError):
            tree = parse_python(TransformerManager().transform_cell(source))
    if tree:
        tree.body = [inner for statement in tree.body for inner in _unwrapped(statement)]
    return tree


def _unwrapped(statement: ast.stmt) -> list[ast.stmt]:
    """The code inside a magic such as `%time`, which defines names as if the magic were absent."""
    match statement:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                [ast.Constant("time" | "capture" | "prun"), *_, ast.Constant(str(code))],
            )
        ):
            return statements(code)
    return [statement]


def statements(source: str) -> list[ast.stmt]:
    return tree.body if (tree := parse(source)) else []


def in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and what is below it, short of the insides of functions and comprehensions."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending += reversed(list(ast.iter_child_nodes(node)))


def bound_by(node: ast.AST) -> list[str]:
    """The names that this one node binds."""
    if isinstance(node, Definition):
        return [node.name]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.arg):
        return [node.arg]
    return [node.id] if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else []


def defined_by(statement: ast.AST) -> set[str]:
    return {name for node in in_scope(statement) for name in bound_by(node)}


def used_by(statement: ast.AST) -> set[str]:
    """The global names that a statement reads, now or when its functions are called."""
    used: set[str] = set()
    for node in in_scope(statement):
        inside = list(ast.walk(node)) if isinstance(node, _SCOPES) else [node]
        local = {name for part in inside[1:] for name in bound_by(part)}
        read = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        used |= read - local
        if isinstance(node, ast.AugAssign):
            used.update(bound_by(node.target))
    return used


def is_check(statement: ast.stmt) -> bool:
    return not isinstance(statement, Definition) and "check" in used_by(statement)


class Names:
    """Each is worked out when asked for, since most callers want only the cheaper."""

    def __init__(self, source: str) -> None:
        self._steps = list(_steps(statements(source)))

    @cached_property
    def defines(self) -> frozenset[str]:
        return frozenset(name for step in self._steps for name in defined_by(step))

    @cached_property
    def needs(self) -> frozenset[str]:
        """Read before this code defines them. Builtins are left out."""
        defined, needed = set(vars(builtins)), set[str]()
        for step in self._steps:
            needed |= used_by(step) - defined
            defined |= defined_by(step)
        return frozenset(needed)


@lru_cache(maxsize=_REMEMBERED)
def names_in(source: str) -> Names:
    return Names(source)


def _steps(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """The parts of blocks in the order that they run, so that a loop does not need its counter."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.For):
            pending += reversed([node.iter, node.target, *node.body, *node.orelse])
        elif isinstance(node, _BLOCKS):
            pending += reversed(list(ast.iter_child_nodes(node)))
        else:
            yield node


def relied_on(left_out: list[str], running: list[str]) -> set[str]:
    """Those statements of `left_out` without which the `running` code would lack a name."""
    defined = {name for source in running for name in names_in(source).defines}
    lacking = {name for source in running for name in names_in(source).needs} - defined
    needed = set()
    for source in reversed(left_out):
        if (names := names_in(source)).defines & lacking:
            needed.add(source)
            lacking = (lacking - names.defines) | (names.needs - defined)
    return needed


def forget_if_many() -> None:
    """Call between submissions, so that memory does not grow with the class."""
    if parse.cache_info().currsize > 1000:
        parse.cache_clear()
        names_in.cache_clear()


def imported_modules(source: str, package: str = "") -> set[str]:
    """Every module that `source` imports, with `from a import b` as both "a" and "a.b"."""
    modules: set[str] = set()
    for node in (node for statement in statements(source) for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(filter(None, [base, node.module]))
            modules.update([module], (f"{module}.{alias.name}" for alias in node.names))
    return modules


def imported_names(source: str) -> set[str]:
    imports = (statement for statement in statements(source) if isinstance(statement, Import))
    return {name for statement in imports for name in defined_by(statement)}
