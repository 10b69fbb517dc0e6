"""Judging random answers by their distribution."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from autograder.checks.forms import label
from autograder.checks.showing import kind_of, show
from autograder.checks.verdicts import Failure
from autograder.wire.values import plain

FALSE_ALARM = 1e-8  # For one check, so that a hundred of them stay below one in a million.


def require_distribution(draws: Any, probabilities: Mapping[Any, float], what: str) -> None:
    draws = draws.tolist() if hasattr(type(draws), "tolist") else draws
    if not isinstance(draws, list | tuple) or not draws:
        message = f"Expected a list of {what}, but got {kind_of(draws)}."
        raise Failure(message, code="value.type", about=[what])
    counts = _tally(draws)
    chances = {label(plain(outcome)): p for outcome, p in probabilities.items() if p > 0}
    form = "({})" if any(isinstance(outcome, tuple) for outcome in probabilities) else "{}"
    if impossible := sorted(counts.keys() - chances.keys()):
        shown = form.format(impossible[0][:80])
        message = f"Among the {what} is {shown}, which should never occur."
        raise Failure(message, code="chance.impossible", about=[what, *impossible])
    for outcome, chance in sorted(chances.items(), key=lambda item: counts[item[0]]):
        # Each outcome has two tails; the union bound shares the risk among all of them.
        if _tail_bound(counts[outcome], len(draws), chance) < FALSE_ALARM / (2 * len(chances)):
            raise Failure(
                f"Among {len(draws)} {what}, {form.format(outcome)} came up {counts[outcome]} "
                f"times. Chance would give about {show(round(chance * len(draws)))}.",
                code="chance.frequency" if counts[outcome] else "chance.never",
                about=[what, outcome],
            )


def _tally(draws: Sequence[Any]) -> Counter[str]:
    """By label. Draws are many and outcomes few, so each outcome is labelled once."""
    try:
        outcomes = Counter(draws).items()
    except TypeError:  # Such as lists.
        return _counted(draws)
    counts: Counter[str] = Counter()
    for outcome, count in outcomes:
        counts[label(plain(outcome))] += count
    return counts


def _counted(draws: Sequence[Any]) -> Counter[str]:
    items = chain.from_iterable(draws) if set(map(type, draws)) == {tuple} else draws
    if set(map(type, items)) == {int}:  # Far quicker to count than to label.
        return Counter({label(outcome): count for outcome, count in Counter(draws).items()})
    return Counter(map(label, plain(draws)))


def _tail_bound(count: int, trials: int, chance: float) -> float:
    """Chernoff's bound on the probability of a binomial count this far out, or further."""
    pairs = [(count / trials, chance), (1 - count / trials, 1 - chance)]
    divergence = sum(seen * math.log(seen / due) for seen, due in pairs if seen > 0)
    return math.exp(-trials * divergence)
