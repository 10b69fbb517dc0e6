"""Hidden inputs for the systemic-risk project."""

from functools import partial
from typing import Any

import numpy as np

from autograder import judge
from solutions import project_risk as reference
from solutions.cases.stopwatch import napping_solver

ALPHA = 0.75
SCENARIOS = {d: reference.draw_scenarios(d, 250, seed=20) for d in (3, 5, 10)}


def market(alpha: float, n: int, d: int) -> tuple[float, np.ndarray, np.ndarray]:
    """Arguments (alpha, x, m), rounded so that a student can read a failing case."""
    rng = np.random.default_rng([n, d])
    return alpha, rng.normal(size=(n, d)).round(2), rng.normal(0, 0.5, size=d).round(2)


MARKETS = [
    market(0.6, 3, 2),
    market(0.9, 4, 4),
    market(0.75, 2, 7),
    market(0.55, 40, 5),
    market(0.8, 1, 3),
    market(0.7, 5, 1),
    (0.65, np.array([[1.5, -0.5, 1.5, 0.0], [2.0, 1.0, 2.5, 3.0]]), np.full(4, 0.5)),  # Ties.
    (0.95, np.array([[1.25, -3.0], [1.25, -3.0], [0.0, 0.0]]), np.zeros(2)),  # A scenario twice.
    (0.6, np.array([[0.5, 0.25], [-1.0, 0.75]]), np.array([30.0, 41.5])),  # Nothing but idle money.
    market(0.85, 2, 13),
    market(0.7, 1031, 2),
]
POSITIONS = [(alpha, z) for alpha, x, _ in MARKETS for z in x[:2]] + [
    (0.7, np.zeros(3)),
    (0.7, np.array([-1.5, -0.25, -4.0])),
    (0.8, np.array([3e-5, -1e-5, -4e-5])),
    (0.9, np.array([3e6, -1e6])),
    (0.6, np.sin(np.arange(70))),
]
CLOSE: dict[str, Any] = {"rtol": 1e-9, "atol": 1e-15}
RACE = market(0.75, 2000, 10)
WIDE_RACE = market(0.75, 2, 3000)  # So wide that sorting wins by far on any processor.


def objective_and_gradient(alpha: float, x: np.ndarray, m: np.ndarray) -> tuple:
    return reference.risk_objective(alpha, x, m), reference.risk_gradient(alpha, x, m)


# A gradient of the same scale as the real one, so that the descents do not depend on the student's.
BOWL = judge.code("lambda alpha, x, m: 3 * alpha * len(m) * (m - np.mean(x, axis=0))")
LIMITS: list[dict] = [
    {},
    {"max_iter": 0},
    {"max_iter": 3},
    {"tol": 0.5},
    {"tol": 0.1},
    {"tol": 100.0},
]
DESCENTS = [
    judge.case(BOWL, alpha, x, **limits) for limits in LIMITS for alpha, x, _ in MARKETS[:4]
]
SLOPE = judge.code("lambda alpha, x, m: np.array([0.375, -0.5])")  # Its norm is exactly 0.625.
UNUSUAL_DESCENTS = [
    (SLOPE, 0.75, np.ones((1, 2)), 0.625, 2),
    (SLOPE, 0.75, np.ones((1, 2)), 0.626, 2),
    judge.case(SLOPE, 0.75, np.ones((1, 2))),  # Only the default limit ends it.
    (judge.code("lambda alpha, x, m: np.full(1, 1e-6)"), 0.6, np.ones((3, 1)), 0, 1),
    # Each step overshoots further than the last.
    judge.case(judge.code("lambda alpha, x, m: 50 * m - x[0]"), 0.9, np.ones((1, 2)), max_iter=6),
]
# Not linear in x, as the real one is not: the mean scenario cannot stand for its batch.
BENT_BOWL = judge.code("lambda alpha, x, m: 3 * alpha * len(m) * (m - np.mean(x**3, axis=0))")
STOCHASTIC_DESCENTS = [
    *(
        (BENT_BOWL, alpha, x, np.random.default_rng(size).integers(len(x), size=(5, size)))
        for size in (1, 3)
        for alpha, x, _ in MARKETS[:6]
    ),
    (BENT_BOWL, 0.6, np.array([[0.0], [2.0]]), np.array([[0], [1], [0]])),  # It starts on the flat.
    (BENT_BOWL, *MARKETS[0][:2], np.array([[2, 0, 2, 1, 2]])),
    (BENT_BOWL, *MARKETS[0][:2], np.arange(130)[:, None] % 3),
]


def allocations(tol: float = 1e-4) -> dict[int, np.ndarray]:
    descend = partial(reference.gradient_descent, reference.risk_gradient, ALPHA, tol=tol)
    return {d: descend(x) for d, x in SCENARIOS.items()}


def judge_convergence(mistakes: judge.Mistakes) -> None:
    """By the student's own gradient, whose permitted error is larger than the tolerance."""
    found = judge.like(judge.value("allocations"), judge.once(allocations), "`allocations`")
    for d, m in found.items():
        slope = judge.call("risk_gradient", ALPHA, SCENARIOS[d], m)
        norm = np.linalg.norm(judge.array(slope, (d,), "The gradient"))
        message = f"At `allocations[{d}]` your gradient's norm is {norm:.2g}, above the tolerance."
        judge.holds(norm < 1.01e-4, message, mistakes=mistakes)
        # The last step began above the tolerance, and takes off less than half of the norm.
        message = f"The descent to `allocations[{d}]` went on well below the default tolerance."
        judge.holds(norm > 2e-5, message, mistakes=mistakes)


COLUMN_MEANS = judge.code("lambda x: np.mean(x, axis=0)")
STUDIES = [
    (COLUMN_MEANS, 2, [5], [1, 2, 3]),
    (COLUMN_MEANS, 4, [10, 40], [7, 8, 9, 11, 12]),
    (COLUMN_MEANS, 3, [30, 6, 12], [5, 0, 4]),
    (COLUMN_MEANS, 1, [1, 3], [2, 6]),
    (judge.code("lambda x: 1e-6 * x[-1]"), 5, [4], [3, 10**6]),
    (COLUMN_MEANS, 2, [7], [4]),
]
TIMED_SIZES = [6, 5]
TIMED = (napping_solver("len(x) == 6", "np.ones(2)", every=3), 2, TIMED_SIZES, [1, 2, 3])


def judge_only_solving_is_timed(mistakes: judge.Mistakes) -> None:
    """A stall of the machine may spoil one try, but hardly three."""
    is_brief = any(_instant_solver_time(seed) < 3e-4 for seed in range(3))
    message = "The column 'seconds' counts more than the calls to `solve`."
    judge.holds(is_brief, message, mistakes=mistakes)


def _instant_solver_time(seed: int) -> float:
    """So wide a market takes milliseconds to draw, and its solver microseconds."""
    table = judge.call("sampling_study", judge.code("lambda x: x[0]"), 160, [2], [seed])
    return judge.array(table.get("seconds"), (1,), "The column 'seconds'")[0]
