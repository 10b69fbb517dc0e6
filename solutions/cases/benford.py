"""Inputs and checks for the hidden tests of `benford`."""

from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from autograder import judge
from autograder.judge import Mistakes
from solutions import benford as reference
from solutions.cases.tables import check_default_index

TOLERANCE = 0.05
COMPARED_ROWS = 50_000  # All of a grading file. Run All may meet the whole census.
SEQUENCES = {
    "powers": [2**n for n in range(1000)],
    "progression": [3 * n + 1 for n in range(1000)],
}
TITLES = {
    "powers": ("2", "two", "doubl", "geometric"),
    "progression": ("3", "three", "arithmetic", "progression", "equal steps"),
}
FORMULAS = {
    "powers": ("2^n", "2^{n}", "2**n", "2ⁿ", "powers of"),
    "progression": ("3n", "3 n", "3*n"),
}
# Other sequences, whose names have the same digit.
FALSE_TITLES = {
    "powers": ("n^2", "n^{2}", "n**2", "n²"),
    "progression": ("3^n", "3^{n}", "3**n", "3ⁿ", "powers of 3", "powers of three"),
}
MEANS = {"powers": "powers two 2", "progression": "arithmetic 3"}
ROUNDING = 1e-6  # How near the edge of a digit a number may be taken for its neighbour.


@cache
def numbers() -> list[float]:
    """Integers and floats on the edges of a digit, just below them, and clear of them.

    There are so many edges that no processor's rounding gets a fragile method past them all.
    """
    edges = [digit * 10**power for power in range(5) for digit in range(1, 10)]
    integers = [0, *edges, 19, 99, -305, 999_999, 3**200, 2**990, 10**300 - 1, -7 * 10**250]
    floats = [0.0, -0.0, 1.0, 10.0, 0.97, 9.96, 199.99999, 9.99999999, -0.052, 4.5e-7, -8.1e-13]
    floats += [0.3, 0.6, -0.7, 0.0003, 0.0006, 0.001, 3e-5, 7e-11, 1e-12, 1e23, 3e25]
    floats += [0.9999999999999999, -2.9999999999999996, 6.1e21, 2.5e-300, 8.5e300]
    return [*integers, 1 - 10**40, 4 * 10**17 - 1, *floats, *_spread(8).tolist()]


@cache
def lists() -> list[list[float]]:
    short: list[list[float]] = [[5], [0, 90, 0.0, 12], [2.5, -0.031, 27, 27], [0], [], [3**200, 8]]
    edges = [0.3, -0.7, 1000, 199.99999, 10**300 - 1, 3.2e-12]
    return [*short, edges, [4 * 10**17 - 1, 0.5], [7] * 260, _spread(60).tolist()]


@cache
def columns() -> list[pd.Series]:
    """No edge of a digit, as the task promises, but for 1 and 10, whose logarithms are exact."""
    short = [[5.5], [0.0, 93.0, 0.0, 12.0, 1.0, 10.0], [-2.5, 0.031, 27.0, 27.0, 0.97]]
    short += [[199.99, 9.999, -0.49], [3.2e-12, 6.1e21, 7.5], [0.0, 0.0], [4.5e-40, -8.5e60]]
    short += [[7.5] * 260]
    return [*map(pd.Series, short), pd.Series(_spread(200), index=range(900, 500, -2))]


def _spread(count: int) -> np.ndarray:
    rng = np.random.default_rng(count)
    return rng.choice([-1, 1], count) * 10 ** rng.uniform(-4, 7, count)


@cache
def tallies() -> list[Any]:
    """Lists and arrays, with absent digits or with millions. Floats can be divided in place."""
    counts = np.random.default_rng(0).integers(0, 90, (4, 9))
    millions = np.round(7e6 * reference.BENFORD).astype(int) + 100 * counts[0]
    sparse = [[12, 0, 5, 26, 3, 0, 9, 4, 0], [0] * 8 + [1]]
    return [*sparse, counts[1].tolist(), counts[2], counts[3].astype(float), millions]


@cache
def villages() -> list[pd.DataFrame]:
    """Shuffled rows of both tables, whose totals lie just above or below a whole number.

    In the last table one village is deserted, as a few real ones are, and in another the counts
    are all equal.
    """
    rng = np.random.default_rng(0)
    codes = ["01004", "13055", "13201", "2B033", "75056", "75102", "97424"]
    sizes = np.array([200, 870_321, 40_000, 57, 2_145_906, 899, 1])
    sizes = sizes + np.array([-1e-3, 1e-3, -0.3, 0.45, -0.45, 0.2, -0.1])
    rows = pd.MultiIndex.from_product([codes, [1, 2], [0, 25]])
    tables = []
    for age in ("AGEPYR10", "AGED100"):
        table = rows.to_frame(index=False, name=["CODGEO", "SEXE", age])
        table["NB"] = (sizes[:, None] * rng.dirichlet(np.ones(4), len(codes))).ravel()
        sizes = sizes[::-1]
        tables.append(table.sample(frac=1, random_state=rng))
    last = tables[-1]
    counts = last["NB"].mask(last["CODGEO"] == "2B033", 0).mask(last["CODGEO"] == "01004", 2.2)
    return [*tables, last.assign(NB=counts)]


def census(name: str) -> pd.DataFrame:
    """The file that lies beside the notebook, for "pop1a" or "pop1b"."""
    return _parse(_content(name))


def _content(name: str) -> bytes:
    return judge.data(f"TD_{name.upper()}_2020.csv").read_bytes()


@cache
def _totals(content: bytes) -> pd.Series:
    return reference.commune_totals(_parse(content))


@cache
def _parse(content: bytes) -> pd.DataFrame:
    return reference.read_census(BytesIO(content))


def check_census(name: str, mistakes: Mistakes) -> None:
    actual, expected = judge.handle(name).head(COMPARED_ROWS), census(name).head(COMPARED_ROWS)
    judge.equal(actual, expected, f"`{name}`", extra_columns=True, mistakes=mistakes)
    check_default_index(actual, name)


def check_plot_digits(mistakes: Mistakes) -> None:
    counts, title = tallies()[0], "Lengths of rivers"
    shares, law = _by_digit(np.divide(counts, sum(counts))), "benford law theory expected"
    judge.figure(
        judge.Bars(shares, style="bars", in_view=True, means="observed data"),
        judge.Line(reference.DIGITS, reference.BENFORD, label=True, in_view=True, means=law),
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


def check_sequence(study: str, mistakes: Mistakes) -> None:
    counts = _sequence_counts()
    judge.variable(f"{study}_counts", counts[study], mistakes=mistakes)
    _check_verdict(study, mistakes)
    bars = {name: judge.Bars(counts[name], up_to_scale=True, means=MEANS[name]) for name in counts}
    shown = bars.pop(study)
    judge.figure(shown, others=list(bars.values()), title=TITLES[study], mistakes=mistakes)
    is_misnamed = _is_titled(shown, FALSE_TITLES[study]) and not _is_titled(shown, FORMULAS[study])
    judge.holds(not is_misnamed, "The title names another sequence.", mistakes=mistakes)


def _is_titled(bars: judge.Bars, titles: tuple[str, ...]) -> bool:
    try:
        judge.figure(bars, title=titles)
    except judge.Failure:
        return False
    return True


@cache
def _sequence_counts() -> dict[str, list[int]]:
    return {name: reference.occurrences(terms) for name, terms in SEQUENCES.items()}


def _by_digit(shares: np.ndarray) -> dict[int, float]:
    return dict(zip(range(1, 10), shares, strict=True))


def check_commune_totals(mistakes: Mistakes) -> None:
    judge.function(
        "commune_totals", reference.commune_totals, villages(), of_type=pd.Series, mistakes=mistakes
    )


def check_cells(study: str, table: str, mistakes: Mistakes) -> None:
    values = census(table)["NB"]
    if not _is_right_but_for_rounding(study, values):
        exact = judge.once(reference.occurrences, values)
        judge.variable(f"{study}_counts", exact, mistakes=mistakes)
    _check_verdict(study, mistakes)


def check_totals(study: str, table: str, mistakes: Mistakes = ()) -> None:
    """Totals that were never rounded also miss by a hair, so the slip must be the counter's."""
    totals = _totals(_content(table))

    def as_counted() -> None:
        judge.holds(_is_right_but_for_rounding(study, totals), "The counts are wrong.")
        counts = judge.array(judge.call("column_occurrences", totals), (9,), "The counts")
        judge.variable(f"{study}_counts", counts)

    exact = reference.occurrences(totals)
    judge.any_of(lambda: judge.variable(f"{study}_counts", exact, mistakes=mistakes), as_counted)
    _check_verdict(study, mistakes)


def _is_right_but_for_rounding(study: str, values: pd.Series) -> bool:
    """Whether the counts differ from the true ones only by numbers on the edge of a digit."""
    counts = _own_counts(study)
    least, most = judge.once(_bounds, values.to_numpy())
    return bool(np.all((least <= counts) & (counts <= most))) and sum(counts) == (values != 0).sum()


def _bounds(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many numbers surely start with each digit, and how many may."""
    below, above = (
        np.array([[reference.firstdigit(n)] for n in values * factor]) == reference.DIGITS
        for factor in (1 - ROUNDING, 1 + ROUNDING)
    )
    return np.sum(below & above, axis=0), np.sum(below | above, axis=0)


def _check_verdict(study: str, mistakes: Mistakes) -> None:
    follows = reference.benford_distance(_own_counts(study).tolist()) < TOLERANCE
    judge.variable(f"{study}_follow", follows, mistakes=mistakes)


def _own_counts(study: str) -> np.ndarray:
    return judge.array(judge.value(f"{study}_counts"), (9,), f"`{study}_counts`")
