"""A notebook's code as the judge reads it, to apply rules about how an answer is written."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder import syntax
from autograder.checks.verdicts import Failure


@dataclass
class Program:
    """`cells` pairs each source with whether it is the student's own."""

    cells: list[tuple[str, bool]]
    modules: dict[str, str] = field(default_factory=dict)  # The student's helper files, by name.
    asked_for: frozenset[str] = frozenset()  # Names that the tasks ask for.

    def __post_init__(self) -> None:
        self._bindings: dict[str, ast.stmt] = {}
        self._imports: dict[str, str] = {}
        self._star_imports: list[str] = []
        self._functions: set[str] = set()  # Nested ones too.
        for source in [*self.modules.values(), *(source for source, _ in self.cells)]:
            for statement in syntax.statements(source):
                self._bindings |= dict.fromkeys(syntax.defined_by(statement), statement)
                self._note_imports(statement)
                inside = ast.walk(statement)
                self._functions.update(n.name for n in inside if isinstance(n, ast.FunctionDef))

    def _note_imports(self, statement: ast.stmt) -> None:
        for node in ast.walk(statement):
            for alias in node.names if isinstance(node, syntax.Import) else []:
                [name] = syntax.bound_by(alias)
                if isinstance(node, ast.ImportFrom) and name == "*":
                    self._star_imports.append(node.module or "")
                elif isinstance(node, ast.ImportFrom):
                    self._imports[name] = f"{node.module}.{alias.name}"
                else:
                    self._imports[name] = alias.name if alias.asname else name

    def defines(self, name: str) -> bool:
        return name in self._bindings

    def is_given(self, name: str) -> bool:
        given = (source for source, own in self.cells if not own)
        return name in self.asked_for or any(name in syntax.names_in(s).defines for s in given)

    def code_of(self, name: str | None) -> list[ast.AST]:
        """The nodes of the function `name` and of its helpers, or of all the student's code."""
        if name is None:
            own = [*self.modules.values(), *(source for source, own in self.cells if own)]
            return _nodes(s for source in own for s in syntax.statements(source))
        found: dict[str, ast.stmt] = {}
        pending = [name]
        while pending:
            if (next_name := pending.pop()) not in found and (code := self._definition(next_name)):
                found[next_name] = code
                pending += self._helpers(code)
        if name not in found:
            message = f"The definition of `{name}` was not found in your code."
            raise Failure(message, code="rule.source", about=[name])
        return _nodes(found.values())

    def _definition(self, name: str) -> ast.stmt | None:
        statement = self._bindings.get(name)
        if not isinstance(statement, ast.ImportFrom) or statement.module not in self.modules:
            return statement
        original = self._imports[name].rpartition(".")[2]
        inside = syntax.statements(self.modules[statement.module])
        return next((s for s in reversed(inside) if original in syntax.defined_by(s)), None)

    def _helpers(self, code: ast.stmt) -> list[str]:
        """What `code` calls or passes on as a function. Global data is not followed."""
        called = {dotted(node.func) for node in ast.walk(code) if isinstance(node, ast.Call)}
        in_modules = [n.partition(".")[2] for n in called if self._root(n) in self.modules]
        aliased = isinstance(code, ast.Assign) and isinstance(code.value, ast.Name)
        return in_modules + [
            name
            for name in syntax.used_by(code)
            if aliased or name in called or isinstance(self._bindings.get(name), syntax.Definition)
        ]

    def _root(self, name: str) -> str:
        return self._imports.get(name.partition(".")[0], "")

    def references(self, nodes: list[ast.AST]) -> set[str]:
        """The library names that `nodes` refer to, in full: "numpy.linalg.eig"."""
        inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        local = {name for node in nodes for name in syntax.bound_by(node)}
        found = set()
        for name in {dotted(node) for node in nodes if id(node) not in inner} - {""}:
            first, dot, rest = name.partition(".")
            if first in self._imports:
                found.add(self._imports[first] + dot + rest)
            elif first not in local and first not in self._bindings and not _is_builtin(first):
                found.update(f"{module}.{name}" for module in self._star_imports)
        return {name for name in found if name.partition(".")[0] not in self.modules}

    def is_function(self, node: ast.AST) -> bool:
        """Whether it is surely a function in Python, as opposed to data or a library's."""
        if not isinstance(node, ast.Name):
            return isinstance(node, ast.Lambda)
        binding = self._bindings.get(node.id)
        is_lambda = isinstance(binding, ast.Assign) and isinstance(binding.value, ast.Lambda)
        return is_lambda or node.id in self._functions or _is_builtin(node.id)

    def is_imported(self, node: ast.AST) -> bool:
        return dotted(node).partition(".")[0] in self._imports


def dotted(node: ast.AST) -> str:
    """A chain of names such as `a.b.c` as text. Any other expression gives the empty string."""
    if isinstance(node, ast.Attribute):
        return (base := dotted(node.value)) and f"{base}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _is_builtin(name: str) -> bool:
    return not syntax.names_in(name).needs


def _nodes(statements: Iterable[ast.stmt]) -> list[ast.AST]:
    return [node for statement in statements for node in ast.walk(statement)]
