"""Checks for hidden regions. They run in the trusted process; `docs/checks.md` is the manual."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks import rules, slips
from autograder.checks.compare import Either, choices_of
from autograder.checks.figures import canvas
from autograder.checks.figures.contents import Bars, Curve, Image, Line, Points, Regions, Text
from autograder.checks.figures.matching import require_figure
from autograder.checks.figures.reading import doubting_the_unseen
from autograder.checks.forms import (
    Mismatch,
    Options,
    Shape,
    as_numbers,
    conform,
    has_shape,
    is_frame,
)
from autograder.checks.mistakes import Function, Mistake, hinting
from autograder.checks.showing import kind_of, show, show_call
from autograder.checks.verdicts import Failure, Unclear
from autograder.judging import answers, chance, remote, session, speed
from autograder.judging.cases import Case
from autograder.judging.functions import FunctionTrial
from autograder.judging.memo import once
from autograder.judging.remote import Handle, kind
from autograder.sandbox.guest.guarded import WholeArrayArithmetic
from autograder.wire.expressions import Code as code
from autograder.wire.values import classes_of, plain

__all__ = [
    "Bars",
    "Curve",
    "Either",
    "Failure",
    "Image",
    "Line",
    "Points",
    "Regions",
    "Text",
    "Unclear",
    "code",
    "kind",
    "once",
]

Mistakes = Sequence[Mistake]


def case(*args: Any, **kwargs: Any) -> Case:
    """A case with keyword arguments."""
    return Case(args, kwargs)


def function(
    name: str,
    reference: Function,
    cases: Iterable[Any],
    *,
    through: Function | None = None,
    after: Sequence[str] = (),
    may_modify: bool = False,
    prints: bool | None = None,
    mistakes: Mistakes = (),
    **options: Any,
) -> None:
    """The student's function agrees with `reference` on every case."""
    trial = FunctionTrial(
        name, reference, list(map(Case.of, cases)), through, Options(**options), may_modify
    )
    with hinting(mistakes):
        trial.require(prints, after, mistakes)


def variable(
    name: str,
    expected: Any,
    *,
    given: dict[str, Any] | None = None,
    after: Sequence[str] = (),
    mistakes: Mistakes = (),
    **options: Any,
) -> None:
    """The student's variable is `expected`, or what that makes of the `given` answers."""
    with hinting(mistakes):
        actual = answers.fetch(name)
        given = given or ({} if after else given)
        answers.require_value(
            f"`{name}`", actual, expected, Options(**options), mistakes, given, after
        )


def equal(
    actual: Any, expected: Any, what: str, *, mistakes: Mistakes = (), **options: Any
) -> None:
    """A value that was fetched from the student is `expected`."""
    with hinting(mistakes):
        answer = remote.Reply(plain(actual), classes=tuple(classes_of(actual)))
        answers.require_value(what, answer, expected, Options(**options), mistakes)


def raises(name: str, error: type[Exception], *args: Any, mistakes: Mistakes = ()) -> None:
    """The student's function refuses `args` with this class of exception."""
    with hinting(mistakes):
        try:
            outcome = f"returned {show(call(name, *args))}"
        except remote.Raised as raised:
            if raised.kind == error.__name__:
                return
            outcome = f"raised {raised.kind}"
        message = f"{show_call(name, args, {})} should raise {error.__name__}, but {outcome}."
        raise Failure(message, code="not-raised", about=[name, error.__name__])


def holds(condition: Any, message: str, hint: str = "", *, mistakes: Mistakes = ()) -> None:
    with hinting(mistakes):
        if not condition:
            raise Failure(message, hint)


def figure(
    *contents: Any,
    drawn_by: tuple[Any, ...] = (),
    new_figure: bool | None = None,
    mistakes: Mistakes = (),
    **demands: Any,
) -> None:
    """One of the student's figures, or of those from the call `drawn_by`, shows `contents`."""
    with hinting(mistakes):
        if drawn_by:
            name, *args = drawn_by
            reply = remote.invoke(remote.named(name), tuple(args), {}, watch=True, figures=True)
            drawn = reply.value
        else:
            drawn = remote.figures()
        with doubting_the_unseen(drawn):
            require_figure(drawn, contents, **demands)
        if drawn_by and reply.modified:
            message = f"`{name}` modified its input."
            raise Failure(message, *slips.MODIFIED, code="modified", about=[name])
        if new_figure is not None:
            name, *args = drawn_by
            trial = canvas.KEEPS_THE_OPEN_FIGURE if new_figure else canvas.KEEPS_THE_OPEN_AXES
            kept = remote.apply(trial, remote.named(name), *args, label=name)
            canvas.require_canvas(name, kept, new_figure)


def distribution(
    draws: Any, probabilities: Mapping[Any, float], what: str, *, mistakes: Mistakes = ()
) -> None:
    """Independent `draws` occur about as often as `probabilities` says."""
    with hinting(mistakes):
        chance.require_distribution(draws, probabilities, what)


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


@contextmanager
def part(share: float, *, mistakes: Mistakes = ()) -> Iterator[None]:
    """A failure in this block costs only `share` of the cell's points."""
    lost = session.current().lost
    try:
        with hinting(mistakes):
            yield
    except AssertionError as failure:
        if lost is None:
            raise
        lost.append((share, failure))


def any_of(*checks: Callable[[], object], mistakes: Mistakes = ()) -> None:
    """One of the checks passes. Otherwise the first one's failure is reported."""
    problems: list[Exception] = []
    lost = [] if (shares := session.current().lost) is None else shares
    before = len(lost)
    with hinting(mistakes):
        for check in checks:
            try:
                check()
                return
            except (Failure, Unclear) as problem:
                problems.append(problem)
                del lost[before:]  # Parts of an attempt that did not count.
        raise next((p for p in problems if isinstance(p, Unclear)), problems[0])


def value(name: str) -> Any:
    """The student's variable as plain data, or a handle to it."""
    return answers.fetch(name).value


def handle(name: str) -> Handle:
    """A handle to the student's variable, even if it is data: `judge.handle("frame").head()`."""
    return remote.named(name)


def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    return remote.named(name)(*args, **kwargs)


def printed(name: str | None = None, /, *args: Any, **kwargs: Any) -> str:
    """What a call of the student's function prints or, with no name, what the answer cell did."""
    if name is None:
        return session.current().printed()
    return remote.invoke(remote.named(name), args, kwargs).printed


def repeat(function: str | Handle, times: int, *args: Any) -> list[Any]:
    """The results of `times` calls, made in one round trip."""
    handle = remote.named(function) if isinstance(function, str) else function
    calls = "lambda f, n, args: [f(*args) for _ in range(n)]"
    name = remote.label_of(handle)
    results = remote.apply(calls, handle, times, args, label=name)
    if not isinstance(results, list) or len(results) != times:
        raise Failure("The calls could not be repeated.", code="unreadable", about=[name])
    return results


def set_attribute(handle: Handle, name: str, new_value: Any) -> None:
    remote.apply("setattr", handle, name, new_value, label=f"setting {name}")


def like(actual: Any, template: Any, what: str, **options: Any) -> Any:
    """`actual` in the form and shape of `template`, so that test code can compute with it."""
    try:
        return conform(plain(actual), choices_of(template)[0], Options(**options))
    except Mismatch as mismatch:
        message = f"{what} has the wrong form: {mismatch}."
        raise Failure(message, code=mismatch.code, about=[what, *mismatch.about]) from None


def array(actual: Any, shape: Shape, what: str) -> Any:
    """`actual` as a finite float array of `shape`, or as a float for the shape `()`."""
    numbers = as_numbers(actual := plain(actual))
    if numbers is not None and ((numbers.size == 1 and not shape) or is_frame(actual)):
        numbers = numbers.squeeze() if len(shape) < 2 else numbers
    if numbers is None or not has_shape(numbers.shape, shape):
        wanted = f"numbers in shape {shape}".replace("None", "any") if shape else "a number"
        message = f"{what} should be {wanted}, but is {kind_of(actual)}."
        raise Failure(
            message, code="value.type" if numbers is None else "value.shape", about=[what]
        )
    if not np.isfinite(numbers).all():
        raise Failure(f"{what} holds NaN or infinity.", code="value.not-finite", about=[what])
    if not np.allclose(numbers.imag, 0):
        raise Failure(f"{what} holds complex numbers.", code="value.type", about=[what])
    return numbers.real.astype(float)[()]


def data(name: str) -> Path:
    """The instructor's copy of a file that lies beside the notebook."""
    return session.current().data_folder / name


def _find_solutions() -> None:
    """Under Run All, make `solutions` the package of the course that holds the notebook."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "solutions").is_dir() and (folder / "nbgrader_config.py").is_file():
            sys.path.insert(0, str(folder))
            return


if "ipykernel" in sys.modules:
    _find_solutions()
