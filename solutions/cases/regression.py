"""What the hidden tests of `regression` ask."""

from functools import cache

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


@cache
def feature_tables() -> list[np.ndarray]:
    rng = np.random.default_rng(1)
    floats = [rng.uniform(-1, 2, shape).round(1) for shape in [(3, 1), (5, 2), (12, 4), (3, 2)]]
    return [*floats, np.array([[2, 0], [1, -1], [0, 1], [1, 2]])]


@cache
def any_tables() -> list[np.ndarray]:
    """Also those with too few examples to be fitted."""
    return [*feature_tables(), np.array([[0.5, 3.0, -2.0]]), np.array([[1.0, 1.5], [1.0, 4.0]])]


@cache
def models() -> list[tuple[np.ndarray, np.ndarray]]:
    """Pairs (alpha, X)."""
    rng = np.random.default_rng(2)
    return [(rng.uniform(1, 4, X.shape[1] + 1).round(1), X) for X in any_tables()]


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
    return [(alpha, *problem) for (alpha, _), problem in zip(models(), problems(), strict=False)]


@cache
def batch_runs() -> list[tuple[np.ndarray, np.ndarray, float, int]]:
    """Runs too short or too slow to converge, so that every step shows in the result.

    The last has tiny targets, and so a tiny gradient from the start.
    """
    settings = [(0.1, 1), (0.05, 3), (0.02, 20), (1e-8, 30)]
    runs = [(A, y, eta, n_epochs) for A, y in problems() for eta, n_epochs in settings]
    A, y = problems()[2]
    return [*runs, (A, y, 0.1, 0), (A, 1e-7 * y, 0.02, 20)]


@cache
def stochastic_runs() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    rng = np.random.default_rng(4)
    return [(A, y, rng.integers(len(y), size=steps)) for A, y in problems() for steps in (2, 25)]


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
        wide,
    ]


def best() -> np.ndarray:
    return closed_form(A, y)


def ends(alpha: np.ndarray) -> np.ndarray:
    return predict(alpha, X_ENDS)


@cache
def by_rate() -> dict[float, np.ndarray]:
    return {eta: batch_descent(A, y, eta, 1000) for eta in RATES}


def require_plot() -> None:
    means = "fit line model prediction"
    line = judge.Curve(Polynomial(best()), over=(0, 2), style="line", means=means)
    data = judge.Points(X[:, 0], y, style="markers", means="data points observations")
    judge.figure(data, line, same_axes=True, xlabel=True, ylabel=True, xmeans="x", ymeans="y")
