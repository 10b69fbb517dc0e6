"""Hidden cases and checks for `neural_network`."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from autograder import judge
from autograder.checks.mistakes import Mistake
from solutions import neural_network as reference

OMEGA_START = np.random.default_rng(3).normal(size=12)

AXES: dict[str, Any] = {"xlabel": True, "ylabel": True, "xmeans": "x input", "ymeans": "y f output"}
SIGMOID_AXES = AXES | {
    "xmeans": "z x input",
    "ymeans": "sigmoid \N{GREEK SMALL LETTER SIGMA} y output",
}
EXACT: dict[str, Any] = {"rtol": 1e-12, "atol": 1e-13}  # Closer than a difference quotient gets.
SMOOTH: dict[str, Any] = {"strict": True, "style": "line"}
DIFFERENTIATORS = ("torch", "jax", "autograd", "sympy", "tensorflow")


@cache
def activations() -> list[float | np.ndarray]:
    rng = np.random.default_rng(8)
    whole = np.array([-25, -1, 0, 2, 25])
    arrays = [rng.uniform(-8, 8, shape) for shape in [(5,), (3, 4, 2), (3, 3), (1, 2)]]
    return [0.8, -2.5, 0, -3, whole, np.array([-300.0, -40, 1e-9, 40, 300]), *arrays]


@cache
def fits() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Parameters and data. There are more points than neurons, fewer and as many."""
    rng = np.random.default_rng(9)
    return [
        (rng.normal(size=3 * n).round(1), rng.random(m).round(2), rng.normal(size=m).round(2))
        for m, n in [(3, 2), (5, 1), (7, 4), (4, 6), (1, 3), (3, 3)]
    ]


@cache
def odd_fits() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Whole numbers, zeros, repeated and far points, steep neurons, and many neurons or one."""
    rng = np.random.default_rng(10)
    cases = [
        ([1, -2, 0, 3, 2, -1], [-3, 0, 2, 5], [1, 0, -2, 4]),
        ([0.5, 0, -1, 0, 0, 2], [0.7, 0.2, 0.7, 0], [40.0, -25, 3, 0]),
        ([30.0, -24, -12, 5, 3, -8], [0.9, 0.1, 0.45], [0.2, 0.4, 0.6]),
        ([0.4, -0.2, 1.5], [0.3], [2.0]),
        (rng.normal(size=39).round(1), [0.1, 0.8], [1.0, -1.0]),
    ]
    return [(np.array(omega, float), np.array(x), np.array(y)) for omega, x, y in cases]


@cache
def long_fit() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """More points than the notebook has."""
    x, y = np.random.default_rng(11).random((2, 1200))
    return fits()[0][0], x, y


def networks() -> list[tuple[np.ndarray, np.ndarray]]:
    return [(x, omega) for omega, x, _ in fits() + odd_fits()]


def descents() -> list[tuple]:
    """Runs so short and gentle that rounding cannot set two right implementations apart."""
    settings = [(0.1, 1), (0.02, 2), (0.01, 5), (0.05, 12), (0.1, 0), (0.02, 150)]
    runs = [(*fit, *setting) for fit, setting in zip(fits(), settings, strict=True)]
    # Neither a cost that rises nor a gradient near zero is a reason to stop.
    point = np.array([0.5]), np.array([1.0])
    overshoot, plateau = np.array([0.0, 3, 0.5]), np.array([0.0, -16, 1])
    runs += [(*fit, 0.01, 3) for fit in odd_fits()[:2]]
    runs.append((overshoot, point[0], np.array([1e7]), 1e-8, 2))  # A huge gradient counts in full.
    return [*runs, (overshoot, *point, 1.5, 3), (plateau, *point, 1e6, 2)]


def wavy_network() -> np.ndarray:
    """Parameters whose curve is like no other in the notebook."""
    return np.array([9.0, -7, 5, -2, 4, -4, 2, 3, -1])


def trained() -> list[np.ndarray]:
    """The parameters after 3,000 steps, and after the 10,000 that some students' copies ask for."""
    x, y = reference.measurements()
    omega = reference.train(OMEGA_START, x, y, 0.01, 3000)
    return [omega, reference.train(omega, x, y, 0.01, 7000)]


def check_reported_cost(mistakes: Sequence[Mistake]) -> None:
    """`J_learned` is the cost of the student's `omega_learned`, which is marked apart."""
    omega = judge.array(judge.value("omega_learned"), (12,), "`omega_learned`")
    judge.holds(_is_trained(omega), "`omega_learned` is not the result of any training.")
    with np.errstate(over="ignore"):
        cost = reference.J(omega, *reference.measurements())
    judge.variable("J_learned", cost, rtol=1e-10, mistakes=mistakes)


def _is_trained(omega: np.ndarray) -> bool:
    """Whether `omega` is neither the start nor a placeholder such as all zeros."""
    return not np.allclose(omega, OMEGA_START) and not np.allclose(omega, omega[0])
