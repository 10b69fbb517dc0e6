"""Hidden cases and checks for `neural_network`."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from autograder import judge
from autograder.checks.mistakes import Mistake
from solutions import neural_network as reference

Curve = Callable[[np.ndarray], np.ndarray]

OMEGA_START = np.random.default_rng(3).normal(size=12)

AXES: dict[str, Any] = {"xlabel": True, "ylabel": True, "xmeans": "x input", "ymeans": "y f output"}


@cache
def activations() -> list[float | np.ndarray]:
    rng = np.random.default_rng(8)
    return [0.8, -2.5, rng.uniform(-8, 8, 5), rng.uniform(-8, 8, (3, 4))]


@cache
def fits() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Parameters and data. The numbers of points and of neurons differ, to expose a wrong axis."""
    rng = np.random.default_rng(9)
    return [
        (rng.normal(size=3 * n).round(1), rng.random(m).round(2), rng.normal(size=m).round(2))
        for m, n in [(3, 2), (5, 1), (7, 4), (4, 6)]
    ]


def networks() -> list[tuple[np.ndarray, np.ndarray]]:
    return [(x, omega) for omega, x, _ in fits()]


def descents() -> list[tuple]:
    """Runs so short and gentle that rounding cannot set two right implementations apart."""
    settings = [(0.1, 1), (0.02, 2), (0.01, 5), (0.05, 12)]
    return [(*fit, *setting) for fit, setting in zip(fits(), settings, strict=True)]


def wavy_network() -> np.ndarray:
    """Parameters whose curve is like no other in the notebook."""
    return np.array([9.0, -7, 5, -2, 4, -4, 2, 3, -1])


def own_curve(name: str, *arguments: np.ndarray) -> Curve:
    """The student's function `name` as a curve, provided that it is not flat."""

    def curve(x: np.ndarray) -> np.ndarray:
        return judge.array(judge.call(name, x, *arguments), x.shape, f"the result of `{name}`")

    judge.holds(np.ptp(curve(np.linspace(0, 1, 5))) > 0, f"`{name}` is constant.")
    return curve


def check_sigmoid_plot(sigmoid: Curve, mistakes: Sequence[Mistake] = ()) -> None:
    axes: dict[str, Any] = AXES | {
        "xmeans": "z input",
        "ymeans": "sigmoid \N{GREEK SMALL LETTER SIGMA} output",
    }
    judge.figure(judge.Curve(sigmoid, over=(-6, 6)), **axes, mistakes=mistakes)


def check_fit_plot(omega: np.ndarray, network: Curve, mistakes: Sequence[Mistake] = ()) -> None:
    judge.figure(
        judge.Curve(reference.f, over=(0, 1), style="line", means="true truth target exact"),
        judge.Curve(network, over=(0, 1), style="line", means="network fit prediction learnt"),
        drawn_by=("plot_fit", omega),
        legend=True,
        **AXES,
        mistakes=mistakes,
    )


def check_fit(limit: float, mistakes: Sequence[Mistake]) -> None:
    """The learned parameters cost less than `limit`. Right runs end at different parameters."""
    omega = judge.array(judge.value("omega_learned"), (12,), "`omega_learned`")
    with np.errstate(all="ignore"):
        cost = reference.J(omega, *reference.measurements())
    message = f"The cost of `omega_learned` is {cost:.4g}, which is not below {limit:.4g}."
    judge.holds(cost < limit, message, mistakes=mistakes)


def check_own_training() -> None:
    """The learned parameters are where the student's own `train` leads, even if it diverges."""

    def after(steps: int) -> np.ndarray:
        omega = judge.call("train", OMEGA_START, *reference.measurements(), 0.01, steps)
        return judge.like(omega, OMEGA_START, "the result of `train`")

    early = judge.array(after(3), (12,), "the result of `train`")
    judge.holds(_is_trained(early), "`train` does not take steps.")
    judge.variable("omega_learned", after(10_000))


def check_reported_cost(mistakes: Sequence[Mistake]) -> None:
    """`J_learned` is the cost of `omega_learned`, by the true `J` or by the student's."""
    omega = judge.like(judge.value("omega_learned"), OMEGA_START, "`omega_learned`")
    judge.holds(_is_trained(omega), "`omega_learned` is not the result of any training.")
    x, y = reference.measurements()

    def check(J: Callable) -> None:
        cost = judge.like(J(omega, x, y), 0.0, "the result of `J`")
        judge.variable("J_learned", cost, mistakes=mistakes)

    with np.errstate(all="ignore"):
        judge.any_of(lambda: check(reference.J), lambda: check(judge.value("J")))


def _is_trained(omega: np.ndarray) -> bool:
    """Whether `omega` is neither the start nor a placeholder such as all zeros."""
    return not np.allclose(omega, OMEGA_START) and not np.allclose(omega, omega[0])
