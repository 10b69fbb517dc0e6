"""Hidden inputs for the systemic-risk project."""

import time
from functools import partial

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
]
POSITIONS = [(alpha, z) for alpha, x, _ in MARKETS for z in x[:2]]
RACE = market(0.75, 2000, 10)
WIDE_RACE = market(0.75, 6, 3000)  # So wide that sorting wins by far on any processor.


def objective_and_gradient(alpha: float, x: np.ndarray, m: np.ndarray) -> tuple:
    return reference.risk_objective(alpha, x, m), reference.risk_gradient(alpha, x, m)


# A gradient of the same scale as the real one, so that the descents do not depend on the student's.
BOWL = judge.code("lambda alpha, x, m: 3 * alpha * len(m) * (m - np.mean(x, axis=0))")
DESCENTS = [
    judge.case(BOWL, alpha, x, **limits)
    for limits in ({}, {"max_iter": 0}, {"max_iter": 3}, {"tol": 0.5}, {"tol": 0.1}, {"tol": 100.0})
    for alpha, x, _ in MARKETS
]
STOCHASTIC_DESCENTS = [
    (BOWL, alpha, x, np.random.default_rng(size).integers(len(x), size=(5, size)))
    for size in (1, 3)
    for alpha, x, _ in MARKETS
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


COLUMN_MEANS = judge.code("lambda x: np.mean(x, axis=0)")
STUDIES = [
    (COLUMN_MEANS, 2, [5], [1, 2, 3]),
    (COLUMN_MEANS, 4, [10, 40], [7, 8, 9, 11, 12]),
    (COLUMN_MEANS, 3, [30, 6, 12], [5, 0, 4]),
]
TIMED = (napping_solver(2, every=3), 2, [5, 6], [1, 2, 3])


def judge_only_solving_is_timed(mistakes: judge.Mistakes) -> None:
    """A stall of the machine may spoil one try, but hardly three."""
    is_brief = any(_timed_share(seed) < 1 / 3 for seed in range(3))
    message = "The column 'seconds' counts more than the calls to `solve`."
    judge.holds(is_brief, message, mistakes=mistakes)


def _timed_share(seed: int) -> float:
    """How much of a study counts as solving, if its sample is large and its solver instant."""
    start = time.perf_counter()
    table = judge.call("sampling_study", judge.code("lambda x: x[0]"), 10, [300_000], [seed])
    elapsed = time.perf_counter() - start
    return judge.array(table.get("seconds"), (1,), "The column 'seconds'")[0] / elapsed
