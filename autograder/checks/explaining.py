"""In a student's notebook, an error in a cell of checks becomes a sentence about their answer."""

import ast
import difflib
import inspect
import linecache
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from textwrap import dedent
from types import FrameType, TracebackType
from typing import Any

from autograder import syntax
from autograder.checks import hints, slips
from autograder.checks.kernel import running_shell
from autograder.checks.program import dotted
from autograder.checks.showing import kind_of, labelled, plainly
from autograder.checks.verdicts import Failure, Unclear, stub, undefined_name

Names = dict[str, Any]
_SIMPLE = ast.Expr | ast.Assign | ast.AugAssign


def watch() -> None:
    """IPython allows one handler of errors, so another library's is left alone."""
    shell = running_shell()
    if shell and not shell.custom_exceptions:
        shell.set_custom_exc((Exception,), _show)


def undefined(name: str, namespace: Names) -> Failure:
    others = [other for other in namespace if other != name and not other.startswith("_")]
    return undefined_name(name, difflib.get_close_matches(name, others, cutoff=0.9))


def _show(shell: Any, kind: type, error: Exception, trace: TracebackType, **options: Any) -> None:
    frames = [each for each in traceback.walk_tb(trace) if each[0].f_globals is shell.user_ns]
    if frames and not isinstance(error, Unclear):
        error = _explained(error, frames)
    shell.showtraceback((type(error), error, trace), **options)


def _explained(error: Exception, frames: list[tuple[FrameType, int]]) -> Exception:
    """`frames` are those in the notebook's cells, from the running cell inwards."""
    (cell_frame, line), (last_frame, last_line) = frames[0], frames[-1]
    file, function = cell_frame.f_code.co_filename, last_frame.f_code.co_name
    at = linecache.getline(last_frame.f_code.co_filename, last_line).strip()
    if at == "raise NotImplementedError()":
        what = f"`{function}`" if function.isidentifier() else "This answer"
        sentence = f"✗ {what} is not written yet. Replace `{at}` with your code."
        error._render_traceback_ = lambda: [sentence]  # type: ignore[attr-defined]
        return error
    cell = "".join(linecache.getlines(file))
    nodes = (node for each in syntax.statements(cell) for node in syntax.in_scope(each))
    statements = [node for node in nodes if isinstance(node, _SIMPLE) and node.lineno <= line]
    if not statements or not any(map(_is_check, syntax.statements(cell))):
        return error
    hint = hints.hint_for(hints.fingerprint(cell, line, error))
    words = f"{type(error).__name__}: {plainly(str(error)[:1500])}".rstrip(": ")
    if isinstance(error, Failure):
        failure = error
    elif last_frame.f_code.co_filename == file:
        failure = _unusable(error, words, statements, cell_frame.f_globals)
    elif hint:
        failure = Failure(f"`{function}` raised {words}\n{labelled(at=at)}", code="raised")
    else:
        return error  # It arose in the student's own code, where the traceback leads them.
    failure.finding = replace(failure.finding, hint=hint or failure.finding.hint)
    return failure


def _is_check(statement: ast.stmt) -> bool:
    calls = (node for node in syntax.in_scope(statement) if isinstance(node, ast.Call))
    return any(dotted(call.func).startswith("check.") for call in calls)


def _unusable(
    error: Exception, words: str, statements: Sequence[ast.stmt], names: Names
) -> Failure:
    """The last of `statements` failed on an answer that it could not work with."""
    if isinstance(error, NameError) and error.name:
        return undefined(error.name, names)
    used = sorted(syntax.used_by(statements[-1]) & names.keys())
    for name in sorted(_valued_calls(statements) & names.keys()):
        if _returns_nothing(names[name]):
            return Failure(f"`{name}` returns nothing.", *slips.NOT_RETURNED, code="value.type")
    for name in used:
        if names[name] is ...:
            return stub(name, "is still `...`")
        if names[name] is None:
            return Failure(f"`{name}` is None.", *slips.NOT_RETURNED, code="value.type")
    if isinstance(error, AttributeError) and type(error.obj).__module__ == "__main__":
        similar = difflib.get_close_matches(error.name or "", dir(error.obj), n=1)
        hint = f"It has `{similar[0]}`. Use the task's name." if similar else ""
        message = f"Your `{type(error.obj).__name__}` has no `{error.name}`."
        return Failure(message, hint, code="value.type")
    data = (name for name in used if not (callable(names[name]) or inspect.ismodule(names[name])))
    kinds = {name: kind_of(names[name]) for name in data}
    details = labelled(**{"check": ast.unparse(statements[-1]), "error": words} | kinds)
    hint = "Compare its type and its shape with what the task asks for."
    message = f"This check could not work with your answer.\n{details}"
    return Failure(message, hint, code="value.type")


def _valued_calls(statements: Sequence[ast.stmt]) -> set[str]:
    """The functions whose results these statements use."""
    ignored = [each.value for each in statements if isinstance(each, ast.Expr)]
    nodes = (node for each in statements for node in ast.walk(each) if node not in ignored)
    return {dotted(node.func) for node in nodes if isinstance(node, ast.Call)}


def _returns_nothing(function: Any) -> bool:
    with suppress(OSError, TypeError):
        match syntax.statements(dedent(inspect.getsource(function))):
            case [ast.FunctionDef() as definition]:
                ends = (n for n in ast.walk(definition) if isinstance(n, ast.Return | ast.Yield))
                return not any(end.value for end in ends)
    return False
