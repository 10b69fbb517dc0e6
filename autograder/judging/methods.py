"""The checks of how an answer is written, and of how fast it runs."""

from typing import Any

import numpy as np

from autograder.checks import rules
from autograder.checks.mistakes import Function, Mistakes, hinting
from autograder.checks.verdicts import Failure
from autograder.judging import remote, session, speed
from autograder.judging.cases import Case
from autograder.judging.fetching import call, value
from autograder.judging.remote import Handle
from autograder.sandbox.guest.guarded import WholeArrayArithmetic


def loops_only(name: str, *args: Any, mistakes: Mistakes = ()) -> None:
    """The source has only loops and, in a call with `args`, no array is multiplied whole."""
    _rule(rules.loops_only, name, mistakes=mistakes)
    try:
        if args:
            remote.invoke(Handle({"guarded": name}, name), args, {}, label=name)
    except remote.Raised as raised:  # Any other error is for a test of the results to report.
        if raised.kind == WholeArrayArithmetic.__name__:
            message = (
                f"`{name}` may multiply only single numbers, but multiplies whole rows or columns."
            )
            with hinting(mistakes):
                raise Failure(message, code="rule.whole-rows", about=[name]) from None


def no_loops(name: str, *, mistakes: Mistakes = ()) -> None:
    _rule(rules.no_loops, name, mistakes=mistakes)


def vectorised(name: str, *args: Any, mistakes: Mistakes = ()) -> None:
    """A call with `args` runs fewer lines of Python than the longest of them has items."""
    with hinting(mistakes):
        lines = remote.apply(rules.LINES_RUN, remote.named(name), *args, label=name)
        rules.require_few_lines(name, lines, max(map(np.size, args)))


def uses(name: str | None, *wanted: str, mistakes: Mistakes = ()) -> None:
    _rule(rules.uses, name, wanted, mistakes=mistakes)


def avoids(name: str | None, *banned: str, mistakes: Mistakes = ()) -> None:
    _rule(rules.avoids, name, banned, mistakes=mistakes)


def imports_only(*allowed: str, mistakes: Mistakes = ()) -> None:
    with hinting(mistakes):
        rules.imports_only(session.current().program(), allowed)


def _rule(rule: Function, name: str | None, *args: Any, mistakes: Mistakes) -> None:
    with hinting(mistakes):
        if name:
            value(name)
        rule(session.current().program(), name, *args)


def compiled(name: str, *args: Any, mistakes: Mistakes = ()) -> None:
    """After a call with `args`, numba has compiled the function or one of its helpers."""
    with hinting(mistakes):
        call(name, *args)
        program = session.current().program()
        functions = map(remote.named, rules.functions_behind(program, name))
        written = any(found.startswith("numba") for found in rules.mentions(program, name))
        if not written or remote.apply(rules.ANY_COMPILED, *functions, label=name) is not True:
            raise rules.not_compiled(name)


def faster(
    name: str, baseline: Function, case: Any, times: float = 10, *, mistakes: Mistakes = ()
) -> None:
    """The student's function needs at most a `times`-th of the CPU time of `baseline`."""
    with hinting(mistakes):
        speed.require_faster(name, baseline, Case.of(case), times)
