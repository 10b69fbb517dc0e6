"""Hidden inputs for the systemic-risk project."""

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


MARKETS = [market(0.6, 3, 2), market(0.9, 4, 4), market(0.75, 2, 7), market(0.55, 40, 5)]
POSITIONS = [(alpha, z) for alpha, x, _ in MARKETS for z in x[:2]]
RACE = market(0.75, 2000, 10)
WIDE_RACE = market(0.75, 6, 3000)  # So wide that sorting wins by far on any processor.


def judge_objective_from_own_loss() -> None:
    """Row by row, because the student's loss need not accept a stack of vectors."""
    for alpha, x, m in MARKETS:
        losses = judge.array([judge.call("loss", alpha, z) for z in x - m], (len(x),), "the losses")
        judge.holds(np.ptp(losses) > 0, "The loss is the same in every scenario.")
        judge.equal(judge.call("risk_objective", alpha, x, m), losses.mean(), "the objective")


def objective_and_gradient(alpha: float, x: np.ndarray, m: np.ndarray) -> tuple:
    return reference.risk_objective(alpha, x, m), reference.risk_gradient(alpha, x, m)


# A gradient of the same scale as the real one, so that the descents do not depend on the student's.
BOWL = judge.code("lambda alpha, x, m: 3 * alpha * len(m) * (m - np.mean(x, axis=0))")
DESCENTS = [
    judge.case(BOWL, alpha, x, **limits)
    for limits in ({}, {"max_iter": 3}, {"tol": 0.5}, {"tol": 0.1}, {"tol": 100.0})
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


def own_allocations() -> dict[int, np.ndarray]:
    """What the student's own descent and gradient give, unless that is trivial."""
    gradient, found = judge.value("risk_gradient"), {}
    for d, x in SCENARIOS.items():
        m = judge.call("gradient_descent", gradient, ALPHA, x)
        found[d] = judge.array(m, (d,), "the allocation")
        judge.holds(np.ptp(found[d]) > 0, "Every institution gets the same amount.")
    return found


COLUMN_MEANS = judge.code("lambda x: np.mean(x, axis=0)")
STUDIES = [(COLUMN_MEANS, 2, [5], [1, 2, 3]), (COLUMN_MEANS, 4, [10, 40], [7, 8, 9, 11, 12])]
TIMED = (napping_solver(2), 2, [5], [1, 2, 3, 4])
