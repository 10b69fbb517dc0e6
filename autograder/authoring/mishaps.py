"""The ways in which any answer can go wrong, whatever it is about."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent

from autograder import syntax
from autograder.notebooks import SOLUTION, Master, Slot, without_markers

_ERROR = 'raise ValueError("a mishap")'
# The timer ends the process as the time limit would, without the wait. It shares a statement with
# the loop, so that the replay leaves out both.
_LOOP = """import signal
if True:
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
    while True: pass"""
_MISSHAPEN_FUNCTION = "{0} = (lambda f: lambda *a, **k: [f(*a, **k)] * 3)({0})"
_MISSHAPEN_VALUE = "{0} = [{0}] * 3"


@dataclass(frozen=True)
class Mishap:
    name: str
    source: str


def mishaps(master: Master, answer: Slot) -> Iterator[Mishap]:
    yield Mishap("a blank", answer.stub)
    yield Mishap("an error", _in_place_of_the_solution(answer, _ERROR))
    yield Mishap("an endless loop", _in_place_of_the_solution(answer, _LOOP))
    model = without_markers(answer.source)
    if lines := list(_misshaping(model, master.asked[answer])):
        yield Mishap("a wrong shape", "\n".join([model, *lines]))


def _in_place_of_the_solution(answer: Slot, code: str) -> str:
    source, regions = SOLUTION.subn(lambda found: indent(code, found[1]) + "\n", answer.source)
    return source if regions else code


def _misshaping(model: str, asked: frozenset[str]) -> Iterator[str]:
    made = (s for s in syntax.statements(model) if isinstance(s, syntax.Definition | ast.Assign))
    latest = {name: each for each in made for name in sorted(syntax.defined_by(each) & asked)}
    for name, statement in latest.items():
        if isinstance(statement, ast.Assign):
            yield _MISSHAPEN_VALUE.format(name)
        elif any(isinstance(node, ast.Return) and node.value for node in ast.walk(statement)):
            yield _MISSHAPEN_FUNCTION.format(name)
