"""Judging a student's function against the reference: what it returns, prints or changes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from autograder.checks import slips
from autograder.checks.compare import difference
from autograder.checks.forms import Options, wrong_type
from autograder.checks.mistakes import Function, Mistake
from autograder.checks.showing import labelled, show_call, show_steps
from autograder.checks.verdicts import Failure
from autograder.judging import remote, session
from autograder.judging.answers import made_trivial, require_data, with_own_helpers
from autograder.judging.cases import Case
from autograder.judging.remote import Raised, Reply
from autograder.text import words_by_line
from autograder.wire import values

Aspect = Literal["result", "printed", "arguments"]
Outcome = Reply | Raised


@dataclass
class FunctionTrial:
    """One student's function, tried on some cases."""

    name: str
    reference: Function
    cases: list[Case]
    through: Function | None
    options: Options
    may_modify: bool
    aspect: Aspect = "result"

    def require(
        self, prints: bool | None, after: Sequence[str], mistakes: Sequence[Mistake]
    ) -> None:
        if not self.cases:
            raise ValueError(f"There are no cases for {self.name}.")
        expected = [case.result(self.reference, self.through) for case in self.cases]
        aspects = _aspects(expected, prints)
        outcomes = [self._attempt(case, "arguments" in aspects) for case in self.cases]
        for aspect in aspects:
            replace(self, aspect=aspect)._require_same(outcomes, expected, after, mistakes)
        self._require_unmodified(outcomes)

    def _require_same(
        self,
        outcomes: list[Outcome],
        expected: list[Reply],
        after: Sequence[str],
        mistakes: Iterable[Mistake],
    ) -> None:
        trials = zip(self.cases, outcomes, expected, strict=True)
        failing = [trial for trial in trials if not self._agrees(*trial[1:])]
        if failing and not (after and self._follows(after, outcomes, expected)):
            failure = self._describe(failing)
            known = (mistake for mistake in mistakes if self._made(mistake, outcomes))
            raise mistake.explain(failure) if (mistake := next(known, None)) else failure

    def _attempt(self, case: Case, in_place: bool) -> Outcome:
        function = remote.named(self.name)
        try:
            if not self.through:
                watch = not (self.may_modify or in_place)
                return remote.invoke(
                    function, case.args, case.kwargs, watch=watch, arguments=in_place
                )
            args, kwargs = values.plain((case.args, case.kwargs))
            with session.current().scenario() as printed:
                value = values.plain(self.through(function, *args, **kwargs))
            return Reply(value, printed.getvalue(), classes=tuple(values.classes_of(value)))
        except Raised as raised:
            return raised
        except AttributeError as error:
            self._require_class(function)
            # Other data may have lost its attributes on the way here, so only None is surely wrong.
            if not (self.through and error.name and error.obj is None):
                raise
            problem = f"`{self.name}` gave None where something with `.{error.name}` is needed."
            message = f"{problem} Is a `return` missing?\n{labelled(called=self._call(case))}"
            return Raised(message, self.name, "AttributeError", str(error))

    def _require_class(self, function: remote.Handle) -> None:
        test = "lambda answer: isinstance(answer, type)"
        if isinstance(self.reference, type) and not remote.apply(test, function, label=self.name):
            message = f"`{self.name}` should be a class."
            raise Failure(message, code="value.type", about=[self.name]) from None

    def _seen(self, reply: Reply) -> Any:
        if self.aspect == "printed":
            return words_by_line(reply.printed)
        return reply.arguments if self.aspect == "arguments" else reply.value

    def _agrees(self, outcome: Outcome, expected: Reply) -> bool:
        if isinstance(outcome, Raised):
            return False
        if self.aspect == "printed":
            return bool(self._seen(outcome) == self._seen(expected))
        if self.aspect == "result" and wrong_type(outcome.classes, self.options):
            return False
        return not difference(self._seen(outcome), self._seen(expected), self.options)

    def _follows(
        self, after: Sequence[str], outcomes: list[Outcome], expected: list[Reply]
    ) -> bool:
        with suppress(Exception):  # The student's helpers can break the reference in any way.
            if own := with_own_helpers(self.reference, after):
                results = [case.run(own, self.through) for case in self.cases]
                seen = [list(map(self._seen, replies)) for replies in (results, expected)]
                return all(map(self._agrees, outcomes, results)) and not made_trivial(*seen)
        return False

    def _made(self, mistake: Mistake, outcomes: list[Outcome]) -> bool:
        if (wrong := mistake.version_of(self.reference)) is None:
            return False
        any_type = replace(self, options=replace(self.options, of_type=()))
        for case, outcome in zip(self.cases, outcomes, strict=True):
            try:
                with np.errstate(all="ignore"):
                    same = any_type._agrees(outcome, case.result(wrong, self.through))
            except Exception as error:
                same = isinstance(outcome, Raised) and outcome.kind == type(error).__name__
            if not same:
                return False
        return True

    def _call(self, case: Case) -> str:
        if not self.through:
            return show_call(self.name, case.args, case.kwargs)
        return show_steps(self.name, self.through, case.args, case.kwargs)

    def _describe(self, failing: list[tuple[Case, Outcome, Reply]]) -> Failure:
        (case, outcome, expected), *larger = sorted(failing, key=lambda trial: trial[0].size)
        if isinstance(outcome, Raised):
            return outcome
        what, call = f"`{self.name}`", self._call(case)
        if self.aspect == "printed":
            return slips.wrong_text(what, outcome.printed, expected.printed, call, outcome.value)
        have, need = self._seen(outcome), self._seen(expected)
        require_data(need)
        elsewhere = (
            (self._seen(theirs), self._seen(ours))
            for _, theirs, ours in larger
            if not isinstance(theirs, Raised)
        )
        if self.aspect == "arguments":
            what = f"What {what} leaves in its arguments"
            return slips.wrong_value(what, have, need, self.options, elsewhere=elsewhere)
        return slips.wrong_value(
            what, have, need, self.options, call, outcome.printed, outcome.classes, elsewhere
        )

    def _require_unmodified(self, outcomes: list[Any]) -> None:
        for case, outcome in zip(self.cases, outcomes, strict=True):
            if outcome.modified:
                message = f"`{self.name}` modified its input.\n{labelled(called=self._call(case))}"
                raise Failure(message, *slips.MODIFIED, code="modified", about=[self.name])


def _aspects(expected: list[Reply], prints: bool | None) -> list[Aspect]:
    """A reference that returns nothing is there for what it prints or changes."""
    returns = any(reply.value is not None for reply in expected)
    if prints is None:
        prints = not returns and any(reply.printed.strip() for reply in expected)
    changes = not returns and any(reply.modified for reply in expected)
    wanted: dict[Aspect, bool] = {
        "result": returns or not (prints or changes),
        "arguments": changes,
        "printed": prints,
    }
    return [aspect for aspect, is_wanted in wanted.items() if is_wanted]
