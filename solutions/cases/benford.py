"""Inputs and checks for the hidden tests of `benford`."""

from collections.abc import Callable
from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from autograder import judge
from autograder.judge import Mistakes
from solutions import benford as reference

TOLERANCE = 0.05
COMPARED_ROWS = 50_000  # All of a grading file. Run All may meet the whole census.
POWERS = [2**n for n in range(1000)]
PROGRESSION = [3 * n + 1 for n in range(1000)]


@cache
def numbers() -> list[float]:
    """Integers at the edges of a digit, and floats far from them.

    There are so many edges that no processor's rounding gets a fragile method past them all.
    """
    edges = [digit * 10**power for power in range(5) for digit in range(1, 10)]
    integers = [0, *edges, 19, 99, -305, 999_999, 3**200, 2**990]
    return [*integers, 0.0, 1.0, 10.0, 0.97, 9.96, -0.052, 4.5e-7, 6.1e21, *_spread(12).tolist()]


@cache
def lists() -> list[list[float]]:
    return [[5], [0, 90, 0.0, 12], [2.5, 0.031, 27, 27], abs(_spread(60)).tolist()]


@cache
def columns() -> list[pd.Series]:
    """No edge of a digit, as the task promises, but for 1 and 10, whose logarithms are exact."""
    short = [[5.5], [0.0, 93.0, 0.0, 12.0, 1.0, 10.0], [-2.5, 0.031, 27.0, 27.0, 0.97]]
    return [*map(pd.Series, short), pd.Series(_spread(200), index=range(500, 700))]


def _spread(count: int) -> np.ndarray:
    rng = np.random.default_rng(count)
    return rng.choice([-1, 1], count) * 10 ** rng.uniform(-4, 7, count)


@cache
def tallies() -> list[Any]:
    counts = np.random.default_rng(0).integers(0, 90, (4, 9))
    return [*counts[:2].tolist(), *counts[2:]]


@cache
def villages() -> list[pd.DataFrame]:
    """Shuffled rows of both tables, whose totals lie just above or below a whole number."""
    rng = np.random.default_rng(0)
    rows = pd.MultiIndex.from_product([["01004", "2B033", "75102"], [1, 2], [0, 25]])
    tables = []
    for age in ("AGEPYR10", "AGED100"):
        table = rows.to_frame(index=False, name=["CODGEO", "SEXE", age])
        totals = rng.integers(50, 900, (3, 1)) + np.array([[-1e-3], [1e-3], [-0.3]])
        table["NB"] = (totals * rng.dirichlet(np.ones(4), 3)).ravel()
        tables.append(table.sample(frac=1, random_state=rng))
    return tables


def census(name: str) -> pd.DataFrame:
    """The file that lies beside the notebook, for "pop1a" or "pop1b"."""
    return _parse(judge.data(f"TD_{name.upper()}_2020.csv").read_bytes())


@cache
def _parse(content: bytes) -> pd.DataFrame:
    return reference.read_census(BytesIO(content))


def check_census(name: str, mistakes: Mistakes) -> None:
    actual, expected = judge.handle(name).head(COMPARED_ROWS), census(name).head(COMPARED_ROWS)
    judge.equal(actual, expected, f"`{name}`", extra_columns=True, mistakes=mistakes)


def check_plot_digits(mistakes: Mistakes) -> None:
    counts, title = tallies()[0], "Lengths of rivers"
    judge.figure(
        judge.Bars(_by_digit(np.divide(counts, sum(counts))), style="bars", means="observed data"),
        judge.Line(reference.DIGITS, reference.BENFORD, means="benford law theory expected"),
        drawn_by=("plot_digits", counts, title),
        new_figure=True,
        unit="share",
        xmeans="first leading digit",
        ymeans="share proportion fraction frequency probability %",
        same_axes=True,
        xlabel=True,
        ylabel=True,
        title=title,
        legend=True,
        mistakes=mistakes,
    )


def check_sequence(study: str, terms: list[int], mistakes: Mistakes) -> None:
    _check_study(study, terms, lambda: terms, mistakes)
    others = [
        _study_bars(name, judge.once(reference.occurrences, values))
        for name, values in {"powers": POWERS, "progression": PROGRESSION}.items()
        if name != study
    ]
    judge.figure(_study_bars(study, _own_counts(study)), others=others, mistakes=mistakes)


def _study_bars(study: str, counts: Any) -> judge.Bars:
    means = {"powers": "powers two 2", "progression": "arithmetic 3"}[study]
    return judge.Bars(counts, up_to_scale=True, means=means)


def _by_digit(shares: np.ndarray) -> dict[int, float]:
    return dict(zip(reference.DIGITS, shares, strict=True))


def check_cells(study: str, table: str, mistakes: Mistakes) -> None:
    _check_study(study, census(table)["NB"], lambda: _own_census(table)["NB"], mistakes)


def check_totals(study: str, table: str, mistakes: Mistakes = ()) -> None:
    totals = reference.commune_totals(census(table))
    _check_study(study, totals, lambda: judge.call("commune_totals", _own_census(table)), mistakes)


def _check_study(study: str, values: Any, own: Callable[[], Any], mistakes: Mistakes) -> None:
    """The counts are those of `values`, or follow from the student's own values and functions."""
    name = f"{study}_counts"

    def counted_by(counter: str) -> None:
        counts = judge.array(judge.call(counter, own()), (9,), "The counts")
        of_one = judge.array(judge.call(counter, pd.Series([1.0])), (9,), "The counts")
        judge.holds(counts.any() and any(counts != of_one), "The counts ignore the numbers.")
        judge.variable(name, counts)

    judge.any_of(
        lambda: judge.variable(name, judge.once(reference.occurrences, values), mistakes=mistakes),
        lambda: counted_by("occurrences"),
        lambda: counted_by("column_occurrences"),
    )
    _check_verdict(study, mistakes)


def _check_verdict(study: str, mistakes: Mistakes) -> None:
    counts = _own_counts(study)

    def check(distance: Callable[[Any], Any]) -> None:
        follows = judge.array(distance(counts), (), "The distance") < TOLERANCE
        judge.variable(f"{study}_follow", bool(follows))

    judge.any_of(
        lambda: check(reference.benford_distance),
        lambda: check(lambda counts: judge.call("benford_distance", counts)),
        mistakes=mistakes,
    )


def _own_counts(study: str) -> np.ndarray:
    return judge.array(judge.value(f"{study}_counts"), (9,), f"`{study}_counts`")


def _own_census(name: str) -> pd.DataFrame:
    table = judge.value(name)
    judge.holds(isinstance(table, pd.DataFrame) and "NB" in table, f"`{name}` has no column NB.")
    return table
