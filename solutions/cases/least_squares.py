"""Inputs and checks for the hidden tests of `least_squares`."""

from collections.abc import Callable
from functools import cache, partial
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

Pop = Callable[[str], np.ndarray]


@cache
def hamlets() -> list[pd.DataFrame]:
    """Shuffled rows: a few with most ages absent, then more, then all of them."""
    rng = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product([["01004"], [1, 2], AGES])
    rows = cells.to_frame(index=False, name=["CODGEO", "SEXE", "AGED100"])
    rows["NB"] = rng.uniform(0, 9, len(rows)).round(2)
    shuffled = [rows.sample(count, random_state=rng) for count in (90, len(rows))]
    return [rows[rows["AGED100"].isin([1, 3])], *shuffled]


@cache
def ages() -> list[np.ndarray]:
    return [np.array([3, 5]), np.array([40.5, 0, 7.25, 18]), np.arange(30, 90)]


@cache
def head_counts() -> list[np.ndarray]:
    return list(np.random.default_rng(0).uniform(0, 50, (2, AGES.size)).round(1))


@cache
def systems() -> list[tuple[np.ndarray, np.ndarray]]:
    rng = np.random.default_rng(0)
    shapes = [(3, 2), (7, 3), (12, 5)]
    return [
        (rng.normal(size=shape).round(1), rng.normal(size=shape[0]).round(1)) for shape in shapes
    ]


def check_pop(mistakes: Mistakes) -> None:
    known = communes()

    def check(by_age: Callable[[pd.DataFrame], Any]) -> None:
        codes = [MARSEILLE, min(known), max(known)]
        judge.function("pop", lambda code: by_age(known[code]), codes, mistakes=mistakes)

    judge.any_of(
        lambda: check(reference.by_age),
        lambda: check(lambda rows: _head_counts(judge.call("by_age", rows))),
    )


def check_total(mistakes: Mistakes) -> None:
    def check(pop: Pop) -> None:
        judge.variable("paris_total", pop(PARIS).sum(), atol=1, mistakes=mistakes)

    _with_either_pop(check, mistakes)


def check_plot_pop(mistakes: Mistakes) -> None:
    code = min(communes())
    call = ("plot_pop", code)
    _with_either_pop(
        lambda pop: judge.figure(_profile(pop(code), code), drawn_by=call, **AXES),
        mistakes,
    )


def check_both_profiles(mistakes: Mistakes) -> None:
    _with_either_pop(
        lambda pop: judge.figure(*[_profile(pop(code), code) for code in NAMES], several=True),
        mistakes,
    )


def check_system() -> None:
    judge.any_of(*[partial(_check_system, way) for way in (_true_system, _own_system)])


def _check_system(system: Callable[[str], tuple[np.ndarray, np.ndarray]]) -> None:
    X, p = system(MARSEILLE)
    judge.variable("X", X)
    judge.variable("p", p)


def check_coefficients(mistakes: Mistakes) -> None:
    X, p = _true_system(MARSEILLE)
    # The last coefficient is a few millionths, so the usual atol would be too loose.
    judge.variable(
        "r", reference.fit, given={"X": X, "p": p}, rtol=1e-5, atol=1e-12, mistakes=mistakes
    )


def check_parabola(code: str, mistakes: Mistakes) -> None:
    other = PARIS if code == MARSEILLE else MARSEILLE
    others = _profile(_true_pop(other), other), _true_parabola(other)

    def check(pop: Pop, fitted: judge.Curve | judge.Line) -> None:
        judge.figure(_profile(pop(code), code), fitted, others=others, same_axes=True, **AXES)

    def check_own() -> None:
        X, p = _own_system(code)
        r = _varied(judge.call("fit", X, p), 3, "The fit")
        # With a wrong matrix, these two ways to draw the fit give different curves.
        ways: list[judge.Curve | judge.Line] = [_parabola(r, code), judge.Line(FIT_AGES, X @ r)]
        judge.any_of(*[partial(check, _own_pop, way) for way in ways])

    judge.any_of(lambda: check(_true_pop, _true_parabola(code)), check_own, mistakes=mistakes)


def _true_parabola(code: str) -> judge.Curve:
    return _parabola(reference.fit(*_true_system(code)), code)


def _parabola(r: np.ndarray, code: str) -> judge.Curve:
    means = f"{NAMES[code]} fit parabola"
    return judge.Curve(Polynomial(r), over=(25, 100), rtol=1e-3, style="line", means=means)


def _with_either_pop(check: Callable[[Pop], None], mistakes: Mistakes) -> None:
    judge.any_of(lambda: check(_true_pop), lambda: check(_own_pop), mistakes=mistakes)


def _profile(counts: np.ndarray, code: str) -> judge.Line:
    return judge.Line(AGES, counts / counts.sum(), means=f"{NAMES.get(code, '')} data observed")


def communes() -> dict[str, pd.DataFrame]:
    return _parse(judge.data("TD_POP1B_2020.csv").read_bytes())


@cache
def _parse(content: bytes) -> dict[str, pd.DataFrame]:
    census = read_census(BytesIO(content))
    return {code: rows for code, rows in census.groupby("CODGEO") if rows["NB"].any()}


def _true_pop(code: str) -> np.ndarray:
    return reference.by_age(communes()[code])


def _true_system(code: str) -> tuple[np.ndarray, np.ndarray]:
    return reference.design_matrix(FIT_AGES), reference.target(_true_pop(code))


def _own_pop(code: str) -> np.ndarray:
    return _head_counts(judge.call("pop", code))


def _own_system(code: str) -> tuple[np.ndarray, np.ndarray]:
    X = judge.array(judge.call("design_matrix", FIT_AGES), (FIT_AGES.size, 3), "The matrix")
    return X, _varied(judge.call("target", _own_pop(code)), FIT_AGES.size, "The target")


def _head_counts(value: Any) -> np.ndarray:
    return _varied(value, AGES.size, "The head counts")


def _varied(value: Any, length: int, what: str) -> np.ndarray:
    """An earlier answer, unless it is a constant that would make later steps trivial."""
    vector = judge.array(value, (length,), what)
    judge.holds(np.ptp(vector) > 0, f"{what} should not be constant.")
    return vector
