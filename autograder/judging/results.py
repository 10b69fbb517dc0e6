"""The checks of what an answer is, returns, raises or draws."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from autograder.checks import slips
from autograder.checks.figures import canvas
from autograder.checks.figures.matching import require_figure
from autograder.checks.figures.reading import doubting_the_unseen
from autograder.checks.forms import (
    Options,
)
from autograder.checks.mistakes import Function, Mistakes, hinting
from autograder.checks.showing import labelled, show, show_call
from autograder.checks.verdicts import Failure
from autograder.judging import answers, chance, remote
from autograder.judging.cases import Case
from autograder.judging.functions import FunctionTrial
from autograder.wire.values import classes_of, plain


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


def raises(
    name: str | remote.Handle, error: type[Exception], *args: Any, mistakes: Mistakes = ()
) -> None:
    """The student's function or method refuses `args` with this class of exception."""
    refusing = remote.named(name) if isinstance(name, str) else name
    name = remote.label_of(refusing)
    with hinting(mistakes):
        try:
            outcome = f"returned {show(refusing(*args))}"
        except remote.Raised as raised:
            if error.__name__ in raised.classes:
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
        with doubting_the_unseen(drawn), _naming_the_call(drawn_by):
            require_figure(drawn, contents, **demands)
        if drawn_by and reply.modified:
            message = f"`{name}` modified its input."
            raise Failure(message, *slips.MODIFIED, code="modified", about=[name])
        if new_figure is not None:
            name, *args = drawn_by
            trial = canvas.KEEPS_THE_OPEN_FIGURE if new_figure else canvas.KEEPS_THE_OPEN_AXES
            kept = remote.apply(trial, remote.named(name), *args, label=name)
            canvas.require_canvas(name, kept, new_figure)


@contextmanager
def _naming_the_call(drawn_by: tuple[Any, ...]) -> Iterator[None]:
    """The student has not seen that call's figure, and would look for wrong data in their own."""
    try:
        yield
    except Failure as failure:
        if drawn_by and failure.finding.code.startswith("figure.data"):
            called = labelled(called=show_call(drawn_by[0], drawn_by[1:], {}))
            message = f"{failure.finding.message}\n{called}"
            failure.finding = replace(failure.finding, message=message)
        raise


def distribution(
    draws: Any, probabilities: Mapping[Any, float], what: str, *, mistakes: Mistakes = ()
) -> None:
    """Independent `draws` occur about as often as `probabilities` says."""
    with hinting(mistakes):
        chance.require_distribution(draws, probabilities, what)
