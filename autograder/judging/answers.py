"""Judging values against the reference, or against what follows from earlier answers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks import slips
from autograder.checks.compare import choices_of, difference
from autograder.checks.forms import Mismatch, Options, as_numbers, conform, is_frame, wrong_type
from autograder.checks.mistakes import Function, Mistake, with_helpers
from autograder.checks.showing import show
from autograder.checks.verdicts import Failure, stub
from autograder.judging import remote
from autograder.judging.memo import once
from autograder.judging.remote import Reply
from autograder.wire import values
from autograder.wire.expressions import Code


def with_own_helpers(reference: Function, names: Sequence[str]) -> Function | None:
    return with_helpers(reference, {name: remote.named(name) for name in names})


def fetch(name: str) -> Reply:
    reply = remote.invoke(Code("lambda value: value"), (remote.named(name),), {}, label=name)
    if remote.kind(reply.value) == "ellipsis":
        raise stub(name, "is still `...`")
    return reply


def require_data(expected: Any) -> None:
    """No answer could equal an object of the judge's, so expecting one is a fault of the test."""

    def refuse(value: Any) -> None:
        name = type(value).__name__
        raise TypeError(f"the expected {name} is not data: compare what it does, with `through=`")

    values.encode(choices_of(expected), refuse)


def require_value(
    what: str,
    answer: Reply,
    expected: Any,
    options: Options,
    mistakes: Iterable[Mistake],
    given: dict[str, Any] | None = None,
    after: Sequence[str] = (),
) -> None:
    """`expected` is a value or, with `given`, a function of those earlier answers."""
    step, inputs = (None, []) if given is None else (expected, list(given.values()))
    expected = once(step, *inputs) if step else expected
    actual = answer.value
    if wrong_type(answer.classes, options):
        raise slips.wrong_value(what, actual, expected, options, classes=answer.classes)
    if not difference(actual, expected, options):
        return
    require_data(expected)
    if step and given and _follows_from_own(actual, step, given, expected, options):
        return
    own_step = with_own_helpers(step, after) if step and after else None
    if own_step and _follows_from_own(actual, own_step, given or {}, expected, options):
        return
    failure = slips.wrong_value(what, actual, expected, options, classes=answer.classes)
    for mistake in mistakes:
        wrong = mistake.version_of(step)
        # A mistake that belongs to another check need not work on these inputs.
        with suppress(Exception), np.errstate(all="ignore"):
            if wrong and not difference(actual, once(wrong, *inputs), options):
                mistake.explain(failure)
                break
    raise failure


def _follows_from_own(
    actual: Any, step: Function, given: dict[str, Any], expected: Any, options: Options
) -> bool:
    with suppress(Exception), np.errstate(all="ignore"):  # Own answers can be anything at all.
        own = [_own_answer(name, true, options) for name, true in given.items()]
        if any(map(made_trivial, own, given.values())):
            return False
        follows = step(*own)
        return not difference(actual, follows, options) and not made_trivial(follows, expected)
    return False


def _own_answer(name: str, true: Any, options: Options) -> Any:
    try:
        value = fetch(name).value
    except Failure:
        return true
    with suppress(Mismatch):
        loose = replace(options, flat=True, extra_columns=True, any_order=False)
        return conform(value, values.plain(true), loose)
    return value


def made_trivial(own: Any, true: Any) -> bool:
    """Whether `own` is empty, constant or not finite where the true value is not."""
    own, true = choices_of(own)[0], choices_of(true)[0]
    if is_frame(own) and is_frame(true):
        shared = own.columns.intersection(true.columns)
        return own.empty or any(made_trivial(own[name], true[name]) for name in shared)
    return bool(_degeneracies(own) - _degeneracies(true))


def _degeneracies(value: Any) -> set[str]:
    numbers = as_numbers(value)
    if numbers is None:
        items = list(value) if isinstance(value, list | tuple) else [value]
        found = {flaw for item in items if item is not value for flaw in _degeneracies(item)}
        same = len(items) > 1 and len(set(map(show, items))) == 1
        return found | ({"constant"} if same else set()) | ({"none"} if value is None else set())
    numbers = np.atleast_1d(numbers)
    flaws = {
        "not finite": not np.isfinite(numbers).all(),
        "zero": not numbers.any(),
        "constant": numbers.size > 1 and bool((numbers == numbers.flat[0]).all()),
        "rows alike": len(numbers) > 1 and bool((numbers == numbers[0]).all()),
    }
    return {flaw for flaw, present in flaws.items() if present}
