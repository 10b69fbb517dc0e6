"""The model notebook, run beside a student's so that it can stand in for a failed answer.

It has a namespace of its own, so neither side's helpers replace the other's.
"""

import ast
import copy
from contextlib import suppress
from typing import Any

from autograder import syntax

Names = dict[str, Any]

_model: Names = {"__name__": "__main__"}
_shared: set[str] = set()  # The names that `put_right` hands to the student.


def follow_given(student: Names, source: str, names: list[str]) -> None:
    """The student keeps the instructor's functions and classes: their own answers refer to them."""
    _run(source)
    _model.update({name: student[name] for name in names if callable(student.get(name))})
    _shared.update(names)


def follow_accepted(student: Names, source: str, names: list[str]) -> None:
    """The model goes on from the student's answers, which may hold a free choice such as a sign."""
    _run(source)
    fitting = [n for n in names if n in student and _can_replace(student[n], _model.get(n))]
    _model.update(_copies(student, fitting))
    _shared.difference_update(names)
    _shared.update(fitting)


def put_right(student: Names, source: str, names: list[str]) -> None:
    """This also undoes what the failed answer did to the data, and to the answers before it."""
    _run(source)
    _shared.update(names)
    lacking = syntax.names_in(source).defines - student.keys()
    student.update(_copies(_model, sorted((_shared | lacking) & _model.keys())))


def _run(source: str) -> None:
    with suppress(Exception):  # An instructor's cell may raise as a lesson.
        exec(compile(ast.Module(syntax.statements(source), []), "<model>", "exec"), _model)


def _can_replace(own: Any, model: Any) -> bool:
    """Whether the model's code can work on `own`. A function's results may have any form."""
    if callable(own):
        return isinstance(own, type) and isinstance(model, type)
    return type(own) is type(model) and getattr(own, "shape", ()) == getattr(model, "shape", ())


def _copies(namespace: Names, names: list[str]) -> Names:
    copies, memo = {name: namespace[name] for name in names}, dict[int, Any]()
    for name, value in copies.items():
        with suppress(Exception):  # A module or an open file is shared instead.
            copies[name] = value if callable(value) else copy.deepcopy(value, memo)
    return copies
