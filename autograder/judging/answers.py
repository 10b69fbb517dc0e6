"""Judging functions and variables against the reference."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from autograder.checks import slips
from autograder.checks.compare import choices_of, difference
from autograder.checks.forms import Mismatch, Options, as_numbers, conform, is_frame
from autograder.checks.mistakes import Function, Mistake, with_helpers
from autograder.checks.showing import labelled, show, show_call
from autograder.checks.verdicts import Failure, stub
from autograder.judging import remote
from autograder.judging.memo import once, remembered
from autograder.judging.remote import Raised, Reply
from autograder.wire import values
from autograder.wire.expressions import Code


@dataclass(frozen=True)
class Case:
    """The arguments of one call."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Any) -> "Case":
        return case if isinstance(case, Case) else cls(case if type(case) is tuple else (case,))

    def run(self, function: Function, through: Function | None = None) -> Any:
        """Call a function of the judge's on a private copy, as the student's would receive it."""
        tree = values.encode((self.args, self.kwargs), lambda code: {"code": code.source})
        args, kwargs = values.decode(tree, lambda _, source: Code(source).evaluate())
        return through(function, *args, **kwargs) if through else function(*args, **kwargs)

    def result(self, function: Function, through: Function | None = None) -> Any:
        inputs = (function, through, self.args, self.kwargs)
        return remembered(lambda: self.run(function, through), *inputs)


@dataclass
class FunctionTrial:
    """One student's function, tried on some cases."""

    name: str
    reference: Function
    cases: list[Case]
    through: Function | None
    options: Options
    may_modify: bool

    def require(self, after: Sequence[str], mistakes: Iterable[Mistake]) -> None:
        if not self.cases:
            raise ValueError(f"There are no cases for {self.name}.")
        expected = [case.result(self.reference, self.through) for case in self.cases]
        outcomes = list(map(self._attempt, self.cases))
        trials = list(zip(self.cases, outcomes, expected, strict=True))
        failing = [trial for trial in trials if not self._agrees(*trial[1:])]
        if not failing or (after and self._follows(after, outcomes, expected)):
            failure = self._modified(outcomes)
        else:
            failure = self._describe(*min(failing, key=lambda trial: _size(trial[0].args)))
            known = (mistake for mistake in mistakes if self._made(mistake, outcomes))
            if mistake := next(known, None):
                mistake.explain(failure)
        if failure:
            raise failure

    def _attempt(self, case: Case) -> Reply | Raised:
        function = remote.named(self.name)
        try:
            if self.through:
                args, kwargs = values.plain((case.args, case.kwargs))
                return Reply(values.plain(self.through(function, *args, **kwargs)))
            return remote.invoke(function, case.args, case.kwargs, watch=not self.may_modify)
        except Raised as raised:
            return raised

    def _agrees(self, outcome: Reply | Raised, expected: Any) -> bool:
        return isinstance(outcome, Reply) and not difference(outcome.value, expected, self.options)

    def _follows(self, after: Sequence[str], outcomes: list[Any], expected: list[Any]) -> bool:
        with suppress(Exception):  # The student's helpers can break the reference in any way.
            own = _with_own_helpers(self.reference, after)
            results = []
            for case, outcome in zip(self.cases, outcomes, strict=True):
                results.append(own and case.run(own, self.through))
                if not own or not self._agrees(outcome, results[-1]):
                    return False
            return not _made_trivial(results, expected)
        return False

    def _made(self, mistake: Mistake, outcomes: list[Reply | Raised]) -> bool:
        if (wrong := mistake.version_of(self.reference)) is None:
            return False
        for case, outcome in zip(self.cases, outcomes, strict=True):
            try:
                with np.errstate(all="ignore"):
                    same = self._agrees(outcome, case.result(wrong, self.through))
            except Exception as error:
                same = isinstance(outcome, Raised) and outcome.kind == type(error).__name__
            if not same:
                return False
        return True

    def _call(self, case: Case) -> str:
        if not self.through:
            return show_call(self.name, case.args, case.kwargs)
        steps = (self.through.__doc__ or self.name).strip()
        return f"{steps}\n{show_call('with ', case.args, case.kwargs)}" if case.args else steps

    def _describe(self, case: Case, outcome: Reply | Raised, expected: Any) -> Failure:
        if isinstance(outcome, Raised):
            return outcome
        return slips.wrong_value(
            f"`{self.name}`",
            outcome.value,
            expected,
            self.options,
            self._call(case),
            outcome.printed,
        )

    def _modified(self, outcomes: list[Any]) -> Failure | None:
        for case, outcome in zip(self.cases, outcomes, strict=True):
            if outcome.modified:
                message = f"`{self.name}` modified its input.\n{labelled(called=self._call(case))}"
                return Failure(message, *slips.MODIFIED, code="modified", about=[self.name])
        return None


def _with_own_helpers(reference: Function, names: Sequence[str]) -> Function | None:
    return with_helpers(reference, {name: remote.named(name) for name in names})


def fetch(name: str) -> Any:
    value = remote.apply("lambda value: value", remote.named(name), label=name)
    if remote.kind(value) == "ellipsis":
        raise stub(name, "is still `...`")
    return value


def require_value(
    what: str,
    actual: Any,
    expected: Any,
    options: Options,
    mistakes: Iterable[Mistake],
    given: dict[str, Any] | None = None,
    after: Sequence[str] = (),
) -> None:
    """`expected` is a value or, with `given`, a function of those earlier answers."""
    step, inputs = (None, []) if given is None else (expected, list(given.values()))
    expected = once(step, *inputs) if step else expected
    if not difference(actual, expected, options):
        return
    if step and given and _follows_from_own(actual, step, given, expected, options):
        return
    own_step = _with_own_helpers(step, after) if step and after else None
    if own_step and _follows_from_own(actual, own_step, given or {}, expected, options):
        return
    failure = slips.wrong_value(what, actual, expected, options)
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
        if any(map(_made_trivial, own, given.values())):
            return False
        follows = step(*own)
        return not difference(actual, follows, options) and not _made_trivial(follows, expected)
    return False


def _own_answer(name: str, true: Any, options: Options) -> Any:
    try:
        value = fetch(name)
    except Failure:
        return true
    with suppress(Mismatch):
        loose = replace(options, flat=True, extra_columns=True, any_order=False)
        return conform(value, values.plain(true), loose)
    return value


def _made_trivial(own: Any, true: Any) -> bool:
    """Whether `own` is empty, constant or not finite where the true value is not."""
    own, true = choices_of(own)[0], choices_of(true)[0]
    if is_frame(own) and is_frame(true):
        shared = own.columns.intersection(true.columns)
        return own.empty or any(_made_trivial(own[name], true[name]) for name in shared)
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


def _size(value: Any) -> int:
    if isinstance(value, list | tuple):
        return 1 + sum(map(_size, value))
    return getattr(value, "size", 1)
