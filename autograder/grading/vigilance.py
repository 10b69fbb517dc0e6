"""Telling a plain test that was beaten from one that was passed, and keeping its text secret."""

import ast
import builtins
import re
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cache

from autograder import syntax
from autograder.baseline import Normal
from autograder.checks.program import dotted
from autograder.grading.replies import StepReport
from autograder.model import Files, Json, Mark
from autograder.notebooks import Master, Slot
from autograder.sandbox.step import COMPARISONS

_MOCK_ANY = re.compile(r"\b_?ANY\b")
_REPLACED_HONESTLY = {"print", "input", "open", "display"}
_WITHHELD = "(a line of a hidden test)"
_SHORTEST_SECRET = 16  # Characters. Anyone could write a shorter line.


class Vigilance:
    """For one run of one notebook. `own` is all the student's code."""

    def __init__(self, master: Master, own: str) -> None:
        self.compares = any(method in own for method in COMPARISONS)
        self._uses_any = "mock" in own and bool(_MOCK_ANY.search(own))
        self._secrets = [line for line in _hidden_lines(master) if line not in own]

    def tricks(self, report: StepReport, normal: Normal) -> list[str]:
        """In words that follow "The student's code"."""
        found = [f"has a class whose {name} agrees with anything" for name in report.pliant]
        found += ["uses mock.ANY, which equals anything"] if self._uses_any else []
        found += ["looks at the frames of a hidden test"] if report.pried else []
        for name, (signature, owner) in normal.tools.items():
            now = report.tools.get(name, [signature, ""])
            if owner != "student" and now[:1] != [signature] and now[1:] != ["library"]:
                found.append(f"replaces `{name.rpartition(':')[2]}`, which the test relies on")
        return [trick for trick in found if trick not in normal.tricks]

    def censored(self, text: str) -> str:
        for line in self._secrets:
            text = text.replace(line, _WITHHELD)
        return text

    def censored_mark(self, mark: Mark) -> Mark:
        findings = (replace(each, message=self.censored(each.message)) for each in mark.findings)
        return replace(mark, findings=tuple(findings))

    def censored_output(self, output: Json) -> Json:
        def clean(value: object) -> object:
            if isinstance(value, dict):
                return {key: clean(item) for key, item in value.items()}
            if isinstance(value, list):
                return list(map(clean, value))
            return self.censored(value) if isinstance(value, str) else value

        return {key: clean(value) for key, value in output.items()} if self._secrets else output


@cache
def _hidden_lines(master: Master) -> list[str]:
    public = "\n".join(slot.stub for slot in master.slots)
    lines = {line.strip() for slot in master.slots for line in slot.hidden.splitlines()}
    secret = (line for line in lines if len(line) >= _SHORTEST_SECRET and line not in public)
    return [] if master.judged else sorted(secret, key=len, reverse=True)


def tools_of(master: Master, test: Slot, modules: Files) -> list[str]:
    """The imported names, helpers and built-ins that a test calls, directly or not."""
    fixed = [s for s in master.slots[: test.position + 1] if s.role in ("locked", "test")]
    helpers = {
        statement.name: statement
        for slot in fixed
        for statement in syntax.statements(slot.source if slot.kind == "code" else "")
        if isinstance(statement, syntax.Definition) and not statement.decorator_list
    }
    imported = {name for slot in master.slots for name in syntax.imported_names(slot.source)}
    reached, names = list(syntax.statements(test.source)), set[str]()
    for statement in reached:
        reached += [
            h for n, h in helpers.items() if n in syntax.used_by(statement) and h not in reached
        ]
        names.update(_called(statement, imported | helpers.keys()))
    for file, content in modules.items():
        module, source = (
            file.removesuffix(".py").replace("/", "."),
            content.decode(errors="replace"),
        )
        for statement in syntax.statements(source) if module in master.libraries else []:
            own = syntax.names_in(source).defines
            names.update(n if ":" in n else f"{module}:{n}" for n in _called(statement, own))
            names.update(f"{module}:{name}" for name in syntax.defined_by(statement))
    return sorted(names)


def _called(statement: ast.stmt, roots: Container[str]) -> Iterator[str]:
    for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
        name, method = dotted(call.func), getattr(call.func, "attr", "")
        root = name.partition(".")[0]
        if root in roots or (root in vars(builtins) and root not in _REPLACED_HONESTLY):
            yield name
        elif method.startswith("assert"):
            yield f"unittest:TestCase.{method}"
        elif method == "equals":
            yield from ("pandas:DataFrame.equals", "pandas:Series.equals")
