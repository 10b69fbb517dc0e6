"""What the hidden tests of `regression` ask."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from autograder import judge
from solutions.regression import add_ones, batch_descent, closed_form, predict

# The notebook's data.
_noise = np.random.RandomState(42)
X = 2 * _noise.rand(100, 1)
y = 4 + 3 * X[:, 0] + _noise.randn(100)
A = add_ones(X)
RATES = [0.02, 0.1, 0.5]
X_ENDS = np.array([[0.0], [2.0]])


def check_function(
    reference: Callable[..., Any], cases: list[Any], mistakes: judge.Mistakes
) -> None:
    """With no absolute tolerance, which would hide any mistake in the cases on a tiny scale."""
    judge.function(reference.__name__, reference, cases, atol=0, mistakes=mistakes)


@cache
def feature_tables() -> list[np.ndarray]:
    rng = np.random.default_rng(1)
    floats = [rng.uniform(-1, 2, shape).round(1) for shape in [(3, 1), (5, 2), (12, 4), (3, 2)]]
    return [*floats, np.array([[2, 0], [1, -1], [0, 1], [1, 2]]), rng.normal(size=(130, 2))]


@cache
def any_tables() -> list[np.ndarray]:
    """Also those with too few examples to be fitted."""
    few = [[[0.5, 3.0, -2.0]], [[1.0, 1.5], [1.0, 4.0]], [[0.25]], [[0.0, 2.5], [0.0, 2.5]]]
    return [*feature_tables(), *map(np.array, few)]


@cache
def models() -> list[tuple[np.ndarray, np.ndarray]]:
    """Pairs (alpha, X)."""
    rng = np.random.default_rng(2)
    pairs = [(rng.uniform(1, 4, X.shape[1] + 1).round(1), X) for X in any_tables()]
    return [*pairs, (np.array([-3, 0, 2]), any_tables()[5]), (np.array([0, -1e-9]), X[:3])]


@cache
def problems() -> list[tuple[np.ndarray, np.ndarray]]:
    """Pairs (A, y). Those of the table of integers are integers too."""
    rng = np.random.default_rng(3)
    return [
        (add_ones(X).astype(X.dtype), rng.normal(2, 3, len(X)).round(1).astype(X.dtype))
        for X in feature_tables()
    ]


@cache
def guesses() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Triples (alpha, A, y)."""
    triples = [(alpha, *each) for (alpha, _), each in zip(models(), problems(), strict=False)]
    alpha, A, y = triples[1]
    whole = [(np.array([-3, 0, 2]), *problems()[n]) for n in (1, 4)]
    return [
        *triples,
        *whole,
        (alpha, A[:1], y[:1]),
        (1e-9 * alpha, A, 1e-9 * y),
        (alpha, A, 1e6 * y),
    ]


@cache
def fits() -> list[tuple[np.ndarray, np.ndarray]]:
    """Also on scales where rounding, a cut-off or a small ridge shows."""
    A, y = problems()[1]
    return [*problems(), (A, 1e-9 * y), (A * [1, 1e-4, 1], y), (A * [1, 1, 300], y)]


@cache
def batch_runs() -> list[tuple[np.ndarray, np.ndarray, float, int]]:
    """Runs too short or too slow to converge, so that every step shows in the result.

    One has tiny targets, and so a tiny gradient from the start. The last diverges.
    """
    settings = [(0.1, 1), (0.05, 3), (0.02, 20), (1e-8, 30)]
    runs = [
        (A, y, eta, n_epochs)
        for turn, (A, y) in enumerate(problems())
        for eta, n_epochs in settings[turn % 2 :: 2]
    ]
    A, y = problems()[2]
    return [*runs, (A, y, 0.1, 0), (A, 1e-15 * y, 0.02, 20), (A, y, 1e-3, 120), (A, y, 3, 25)]


@cache
def stochastic_runs() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Also no step, many, tiny ones, and a first step that has nothing to correct."""
    rng = np.random.default_rng(4)
    runs = [(A, y, rng.integers(len(y), size=steps)) for A, y in problems() for steps in (2, 25)]
    A, y = problems()[1]
    rows = np.array([0, 3, 3, 1])
    odd = [(A, y, rows[:0]), (A, 1e-15 * y, rows), (A, y * [0, 1, 1, 1, 1], rows)]
    return [*runs, *odd, (A, y, rng.integers(len(y), size=500))]


@cache
def wide_tables() -> list[np.ndarray]:
    """Tables with no, some and only constant columns, beside columns that nearly are."""
    rng = np.random.default_rng(5)
    wide = np.tile(rng.uniform(-9, 9, 40).round(1), (7, 1))
    varying = rng.choice(40, size=21, replace=False)
    wide[np.arange(21) % 7, varying] += np.repeat([1, -1, 1e-10], 7)
    return [
        np.array([[1.0, 5.0], [2.0, 5.0], [1.0, 5.0]]),
        np.array([[0.1, 2.0, 0.0], [0.1, -2.0, 0.0], [0.1, 0.0, 0.0]]),
        np.array([[3.0, 3.0], [4.0, 4.0]]),
        np.array([[2.0, 7.0, 1.0]]),
        np.array([[4, 0, -3, 2], [4, 1, -3, 1], [4, -1, -3, 2], [4, 0, -3, 2]]),
        np.array([[1e-200, 8.0], [3e-200, 8.0]]),
        np.tile([1 / 3, np.pi, 1e6 / 7, 1e-200], (7, 1)),  # Rounding would change these.
        np.array([[2.0, 0.0, 1.0], [-2.0, -0.0, np.nextafter(1, 2)]]),
        np.array([[2**53, 7], [2**53 + 1, 7]]),
        np.array([[-6.5], [-6.5]]),
        np.eye(1100, 3, -1098),  # They vary only in the last rows.
        wide,
    ]


def best() -> np.ndarray:
    return closed_form(A, y)


def ends(alpha: np.ndarray) -> np.ndarray:
    return predict(alpha, X_ENDS)


@cache
def by_rate() -> dict[float, np.ndarray]:
    return {eta: batch_descent(A, y, eta, 1000) for eta in RATES}


def check_rates(mistakes: judge.Mistakes) -> None:
    """Comparing two dicts takes the key "0.1" for 0.1."""
    judge.variable("alpha_by_rate", by_rate(), mistakes=mistakes)
    numeric = not any(isinstance(key, str) for key in dict(judge.value("alpha_by_rate")))
    judge.holds(numeric, "The keys of `alpha_by_rate` should be the rates themselves, not text.")


def require_plot() -> None:
    means = "fit line model prediction"
    line = judge.Curve(
        Polynomial(best()), over=(0, 2), rtol=2e-3, covers=0.97, style="line", means=means
    )
    data = judge.Points(X[:, 0], y, style="markers", in_view=True, means="data points observations")
    judge.figure(data, line, same_axes=True, xlabel=True, ylabel=True, xmeans="x", ymeans="y")
