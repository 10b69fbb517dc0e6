"""Hidden inputs for the oscillator project."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder import judge
from solutions.cases.stopwatch import napping_solver
from solutions.project_ode import RK, euler_scheme, van_der_pol

START = np.array([1.0, 0.0])
# Single precision is further off than this, and any order of the arithmetic far closer.
CLOSE: dict[str, Any] = {"rtol": 1e-9, "atol": 1e-11, "of_type": np.ndarray}


def oscillator(mu: float) -> Any:
    return judge.code(f"lambda t, u: np.array([u[1], {mu} * (1 - u[0] * u[0]) * u[1] - u[0]])")


def gentle(seed: int) -> list[tuple]:
    """Each scheme gets its own starts, or `np.empty` could hand it the last scheme's first row."""
    rng = np.random.default_rng(seed)
    # 0.3 / 0.1 falls just short of 3, and ten additions of 0.1 fall just short of 1.
    problems = [
        (judge.code("lambda t, u: -2 * u"), 1, 0.3, 0.1),
        (judge.code("lambda t, u: t - u"), 1, 1.0, 0.1),
        (oscillator(1), 2, 2.0, 0.125),
        (judge.code("lambda t, u: np.cos(t) - u[::-1]"), 3, 1.5, 0.25),
        # The last step stops short of t_end, and then goes beyond it.
        (judge.code("lambda t, u: t - u"), 2, 1.0, 0.3),
        (judge.code("lambda t, u: t - u"), 2, 1.0, 0.35),
        # Python rounds 2.5 to 2. Then a single step, and none at all.
        (judge.code("lambda t, u: t * t - u[::-1]"), 5, 1.25, 0.5),
        (judge.code("lambda t, u: np.sin(3 * t * u)"), 2, 0.4, 0.4),
        (judge.code("lambda t, u: 1 - u"), 3, 0.1, 0.4),
    ]
    return [(f, rng.uniform(-2, 2, d).round(2), t_end, h) for f, d, t_end, h in problems]


# Through the first jump, at a step so small that every implicit equation has a single root.
STIFF = [(oscillator(1000), START, 0.25, 0.0005)]
# Which root is found depends on the guess. Where there is none, the search ends near 2.
THREE_ROOTS = [
    (judge.code("lambda t, u: 4 * u - u**3"), np.array([1.8]), 1.0, 1.0),
    # The first step leads to -1.8, from where u0 is a bad guess.
    (judge.code("lambda t, u: np.where(t < 1.5, -3.6, 4 * u - u**3)"), np.array([1.8]), 2.0, 1.0),
    # An explicit step would be a bad guess.
    (judge.code("lambda t, u: -8 * np.sin(u)"), np.array([0.8]), 1.0, 1.0),
]
NO_ROOT = [(judge.code("lambda t, u: u * u + 1"), np.array([5.0]), 0.25, 0.25)]
TOO_LARGE = [(oscillator(1000), START, 10.0, 0.5), (oscillator(1000), START, 0.5, 0.01)]
# The first entry overflows, and the second has to carry on without it.
HALF_TOO_LARGE = [(judge.code("lambda t, u: u * [u[0], -0.25]"), np.array([3.0, 2.0]), 13.0, 1.0)]
OSCILLATOR_TOO_LARGE = [(1000.0, START, 10.0, 0.5)]


def finite_part(scheme: Callable, f: Any, u0: np.ndarray, t_end: float, h: float) -> Any:
    """np.where(np.isfinite(path), path, np.nan)"""
    with np.errstate(all="ignore"):
        path = scheme(f, u0, t_end, h)
    path = judge.like(path, np.zeros((round(t_end / h) + 1, len(u0))), "the path")
    return np.where(np.isfinite(path), path, np.nan)


def ends_finite(scheme: Callable, *problem: Any) -> bool:
    """np.isfinite(path[-1]).all()"""
    return bool(np.isfinite(finite_part(scheme, *problem)[-1]).all())


# Stands in for a scheme, so that later questions do not depend on earlier ones.
# It runs past T_END, and ends in nan for the longest step.
WAVE = judge.code(
    "lambda h: np.array([[np.nan if h * k > 12.5 else np.sin((1 + h) * h * k + 1), np.cos(h * k)]"
    " for k in range(round(12.2 / h) + 1)])"
)
WAVE_STEPS = [0.5, 0.0625, 1.4, 0.2, 0.125, 0.25]


def wave_lines(named: bool = False) -> list:
    paths = {h: WAVE(h) for h in WAVE_STEPS}
    return [
        judge.Line(
            h * np.arange(len(path)),
            path[:, 0],
            style="line",
            exact=True,
            in_view=named,
            label=str(h) if named else None,
        )
        for h, path in paths.items()
    ]


def judge_paths(mistakes: judge.Mistakes) -> None:
    """Two of the points are for the lines. A figure that has everything is drawn only once."""
    drawing: dict[str, Any] = {"drawn_by": ("plot_paths", WAVE, WAVE_STEPS), "same_axes": True}
    with judge.part(1 / 3, mistakes=mistakes):
        judge.figure(
            *wave_lines(named=True),
            **drawing,
            new_figure=True,
            only=True,
            others=["z", "speed", "velocity"],
            legend=True,
            xlabel=True,
            ylabel=True,
            xmeans="t time",
            ymeans="y position",
        )
        return
    judge.figure(*wave_lines(), **drawing, mistakes=mistakes)


# Blows up to nan at h = 0.5, and to inf at h = 0.25.
FRAGILE = judge.code(
    "lambda h: np.array([[1, 0], [2, 5], [{0.5: np.nan, 0.25: np.inf}.get(h, 10 * h), 7]])"
)
# The last y is finite, but the last z is not at h = 0.5, nor an earlier y at h = 0.25.
SPOTTED = judge.code(
    "lambda h: np.array([[1, 0], [{0.25: -np.inf}.get(h, 2), 5], [h, {0.5: np.nan}.get(h, 1e200)]])"
)
ASSESSED = [
    (FRAGILE, [0.1, 0.02], 0.75),
    (FRAGILE, [0.5, 0.25, 0.125], -2.0),
    (SPOTTED, [0.125, 0.5, 0.25], 1.0),
    (judge.code("lambda h: np.array([[h, 2, 3]]) * 1e-7"), [0.3], 0.0),
    (judge.code("lambda h: np.array([[np.nan], [h]])"), [2.0, 1.0], 4.0),
]
TIMED_STEPS = [0.5, 0.1]
# A path that blows up has taken its time too.
TIMED = (napping_solver("x == 0.5", "np.full((2, 2), np.inf if x == 0.5 else 1)"), TIMED_STEPS, 0.0)
COUNTING = judge.code("(lambda calls: lambda h: np.full((2, 2), next(calls)))(iter(range(1, 99)))")


def judge_one_call_a_step(mistakes: judge.Mistakes) -> None:
    """The solver's paths end on the number of calls so far."""
    table = judge.call("assess_scheme", COUNTING, [0.5, 0.1], 0.0)
    calls = judge.array(table.get("error"), (2,), "The column 'error'")
    judge.holds(calls.max() <= 2, "`solve` is called more than once for a step.", mistakes=mistakes)


def paths() -> list[tuple]:
    """Arbitrary paths, with the functions and steps to hold them against."""
    rng = np.random.default_rng(1)
    return [
        *((f, rng.normal(size=(5, len(u0))), h) for f, u0, _, h in gentle(0)),
        (oscillator(3), rng.normal(size=(2, 2)), 0.7),
        (
            judge.code("lambda t, u: -u"),
            np.array([[8], [4 + 3e-8], [2], [1]]),
            1.0,
        ),  # Nearly exact.
    ]


OSCILLATORS = [
    (2.0, np.array([0.5, -1.5]), 0.3, 0.1),
    (1.0, np.array([-2.0, 0.25]), 4.0, 0.05),
    (0.5, np.array([1.5, 0.5]), 1.0, 0.3),
    (1000.0, START, 0.3, 0.0001),
    (0.0, np.array([0.0, 1.0]), 1.25, 0.5),
    (0.25, np.array([3.0, -1.0]), 0.1, 0.4),
]
NEWTON = [*OSCILLATORS, (1000.0, START, 0.3, 0.0005)]
RACE = (1000.0, START, 0.2, 0.0001)


def plain_euler(mu: float, u0: np.ndarray, t_end: float, h: float) -> np.ndarray:
    return euler_scheme(van_der_pol(mu), u0, t_end, h)


def plain_runge_kutta(mu: float, u0: np.ndarray, t_end: float, h: float) -> np.ndarray:
    return RK(van_der_pol(mu), u0, t_end, h)
