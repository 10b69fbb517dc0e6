"""Inputs and checks for the hidden tests of `least_squares`."""

from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

from autograder import judge
from autograder.judge import Mistakes
from solutions import least_squares as reference
from solutions.benford import read_census
from solutions.least_squares import AGES, FIT_AGES

MARSEILLE, PARIS = "13201", "75102"
NAMES = {MARSEILLE: f"marseille {MARSEILLE}", PARIS: f"paris {PARIS}"}
AXES: dict[str, Any] = {
    "xlabel": True,
    "ylabel": True,
    "xmeans": "age a years",
    "ymeans": "share proportion fraction p %",
    "unit": "share",
}


@cache
def hamlets() -> list[pd.DataFrame]:
    """One row, a few, one sex, equal counts for both sexes, and shuffled rows of two communes."""
    rng = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product([["01004", "01005"], [1, 2], AGES])
    rows = cells.to_frame(index=False, name=["CODGEO", "SEXE", "AGED100"])
    rows["NB"] = rng.uniform(0, 9, len(rows)) * rng.choice([0, 0.01, 1, 1, 900], len(rows))
    one = rows[rows["CODGEO"] == "01005"]
    shuffled = [one.sample(90, random_state=rng), rows.sample(frac=1, random_state=rng)]
    few = one[one["AGED100"].isin([1, 3])]
    return [few.assign(NB=[1.25, 4, 2, 0.5]), one[-1:], one[101:], few.assign(NB=1.5), *shuffled]


@cache
def ages() -> list[np.ndarray]:
    lists: list[list[float]] = [[3, 5], [6], [40.5, 0, 7.25, 18], [120, 7, 120], [1 / 3, 250]]
    return [*map(np.array, lists), np.arange(30, 90), FIT_AGES[::-1].copy()]


@cache
def head_counts() -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    hamlet, city = rng.uniform(0, 0.005, AGES.size), rng.integers(40_000, size=AGES.size)
    return [rng.uniform(0, 50, AGES.size).round(1), rng.integers(4, size=AGES.size), hamlet, city]


@cache
def systems() -> list[tuple[np.ndarray, np.ndarray]]:
    """Also on scales where rounding, a cut-off or a small ridge shows."""
    rng = np.random.default_rng(0)
    shapes = [(3, 2), (7, 3), (12, 5), (4, 1), (3, 3)]
    floats = [
        (rng.normal(size=size).round(1), rng.normal(size=size[0]).round(1)) for size in shapes
    ]
    X, p = floats[1]
    scaled = [(X, 1e-9 * p), (1e-5 * X, p), (X * [1, 30, 1000], p)]
    return [*floats, *scaled, (np.array([[2, 1], [1, 3], [0, 1], [5, -2]]), np.array([1, 0, 4, 3]))]


def check_pop(mistakes: Mistakes) -> None:
    codes = [MARSEILLE, min(communes()), max(communes())]
    # A lambda, so that its results are not remembered for another census.
    judge.function("pop", lambda code: _pop(code), codes, mistakes=mistakes)


def check_total(mistakes: Mistakes) -> None:
    judge.variable("paris_total", _pop(PARIS).sum(), rtol=0, atol=1, mistakes=mistakes)


def check_plot_pop(mistakes: Mistakes) -> None:
    code = min(communes())
    others = list(map(_profile, NAMES))
    judge.figure(
        _profile(code), drawn_by=("plot_pop", code), others=others, mistakes=mistakes, **AXES
    )


def check_both_profiles(mistakes: Mistakes) -> None:
    judge.figure(*map(_profile, NAMES), several=True, mistakes=mistakes)


def check_system() -> None:
    X, p = _system(MARSEILLE)
    judge.variable("X", X)
    judge.variable("p", p, atol=1e-12)


def check_coefficients(mistakes: Mistakes) -> None:
    # The last coefficient is a few millionths, so the usual atol would be too loose.
    judge.variable("r", coefficients(MARSEILLE), rtol=1e-5, atol=1e-12, mistakes=mistakes)


def check_parabola(code: str, mistakes: Mistakes) -> None:
    (other,) = NAMES.keys() - {code}
    judge.figure(
        _profile(code),
        _parabola(code),
        others=[_profile(other), _parabola(other)],
        same_axes=True,
        mistakes=mistakes,
        **AXES,
    )


def coefficients(code: str) -> np.ndarray:
    return reference.fit(*_system(code))


def _parabola(code: str) -> judge.Curve:
    curve, means = Polynomial(coefficients(code)), f"{NAMES[code]} fit parabola"
    return judge.Curve(
        curve, over=(25, 100), rtol=1e-4, strict=True, ends=0.01, style="line", means=means
    )


def _profile(code: str) -> judge.Line:
    counts = _pop(code)
    means = f"{NAMES.get(code, code)} data observed"
    return judge.Line(AGES, counts / counts.sum(), exact=True, in_view=True, means=means)


def communes() -> dict[str, pd.DataFrame]:
    return _parse(_content())


def _content() -> bytes:
    return judge.data("TD_POP1B_2020.csv").read_bytes()


@cache
def _parse(content: bytes) -> dict[str, pd.DataFrame]:
    census = read_census(BytesIO(content))
    return {code: rows for code, rows in census.groupby("CODGEO") if rows["NB"].any()}


def _pop(code: str) -> np.ndarray:
    return _head_counts(_content(), code)


@cache
def _head_counts(content: bytes, code: str) -> np.ndarray:
    return reference.by_age(_parse(content)[code])


def _system(code: str) -> tuple[np.ndarray, np.ndarray]:
    return reference.design_matrix(FIT_AGES), reference.target(_pop(code))
