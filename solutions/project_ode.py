"""One-step schemes for u' = f(t, u), tried on the stiff Van der Pol oscillator.

A *path* is an array whose row k approximates u(k h), for k = 0, ..., round(t_end / h).
See Hairer and Wanner, *Solving Ordinary Differential Equations II*, for the theory.
"""

import time
from collections.abc import Callable

import matplotlib.pyplot as plt
import numba as nb
import numpy as np
import pandas as pd
from scipy import optimize


def van_der_pol(mu: float) -> Callable:
    """The right-hand side f(t, u) of the oscillator, for the state u = (y, z)."""

    def f(t: float, u: np.ndarray) -> np.ndarray:
        y, z = u
        return np.array([z, mu * (1 - y * y) * z - y])

    return f


def euler_scheme(f: Callable, u0: np.ndarray, t_end: float, h: float) -> np.ndarray:
    """The path of Euler's explicit scheme from u0, of shape (n + 1, len(u0))."""
    n = round(t_end / h)
    path = np.empty((n + 1, len(u0)))
    path[0] = u0
    for k in range(n):
        path[k + 1] = path[k] + h * f(k * h, path[k])
    return path


def RK(f: Callable, u0: np.ndarray, t_end: float, h: float) -> np.ndarray:
    """The path of the classical Runge-Kutta scheme from u0, of shape (n + 1, len(u0))."""
    n = round(t_end / h)
    path = np.empty((n + 1, len(u0)))
    path[0] = u0
    for k in range(n):
        t, u = k * h, path[k]
        s1 = f(t, u)
        s2 = f(t + h / 2, u + h / 2 * s1)
        s3 = f(t + h / 2, u + h / 2 * s2)
        s4 = f(t + h, u + h * s3)
        path[k + 1] = u + h / 6 * (s1 + 2 * s2 + 2 * s3 + s4)
    return path


def plot_paths(solve: Callable, steps: list[float]) -> None:
    """Draw y against t on one pair of axes, with a line for the path solve(h) of each step h."""
    _, ax = plt.subplots(figsize=(8, 3))
    for h in steps:
        y = solve(h)[:, 0]
        ax.plot(h * np.arange(len(y)), y, label=f"h = {h}")
    ax.set(xlabel="t", ylabel="y", ylim=(-3, 3))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def euler_implicit_scheme(f: Callable, u0: np.ndarray, t_end: float, h: float) -> np.ndarray:
    """The path of Euler's implicit scheme from u0, of shape (n + 1, len(u0))."""

    def residual(v: np.ndarray, t: float, u: np.ndarray) -> np.ndarray:
        return v - u - h * f(t, v)

    n = round(t_end / h)
    path = np.empty((n + 1, len(u0)))
    path[0] = u0
    for k in range(n):
        path[k + 1] = optimize.root(residual, path[k], args=((k + 1) * h, path[k])).x
    return path


def step_residuals(f: Callable, path: np.ndarray, h: float) -> np.ndarray:
    """For each of the n steps of a path, by how much it misses the implicit equation."""
    slopes = np.array([f(k * h, path[k]) for k in range(1, len(path))])
    return np.abs(np.diff(path, axis=0) - h * slopes).max(axis=1)


def assess_scheme(solve: Callable, steps: list[float], y_end: float) -> pd.DataFrame:
    """For each step h: whether solve(h) stays finite, its final error, and its run time."""
    rows = []
    for h in steps:
        start = time.perf_counter()
        path = solve(h)
        seconds = time.perf_counter() - start
        finite = np.isfinite(path).all()
        error = abs(path[-1, 0] - y_end) if finite else np.nan
        rows.append({"finite": finite, "error": error, "seconds": seconds})
    return pd.DataFrame(rows, index=pd.Index(steps, name="h"))


@nb.njit
def euler_fast(mu: float, u0: np.ndarray, t_end: float, h: float) -> np.ndarray:
    """Euler's explicit path for the oscillator, compiled."""
    n = round(t_end / h)
    path = np.empty((n + 1, 2))
    y, z = u0[0], u0[1]
    for k in range(n + 1):
        path[k, 0], path[k, 1] = y, z
        y, z = y + h * z, z + h * (mu * (1 - y * y) * z - y)
    return path


@nb.njit
def oscillator_slope(mu: float, y: float, z: float) -> tuple[float, float]:
    """(y', z') as two numbers: an array would be allocated anew on every call."""
    return z, mu * (1 - y * y) * z - y


@nb.njit
def RK_fast(mu: float, u0: np.ndarray, t_end: float, h: float) -> np.ndarray:
    """The classical Runge-Kutta path for the oscillator, compiled."""
    n = round(t_end / h)
    path = np.empty((n + 1, 2))
    y, z = u0[0], u0[1]
    for k in range(n + 1):
        path[k, 0], path[k, 1] = y, z
        y1, z1 = oscillator_slope(mu, y, z)
        y2, z2 = oscillator_slope(mu, y + h / 2 * y1, z + h / 2 * z1)
        y3, z3 = oscillator_slope(mu, y + h / 2 * y2, z + h / 2 * z2)
        y4, z4 = oscillator_slope(mu, y + h * y3, z + h * z3)
        y += h / 6 * (y1 + 2 * y2 + 2 * y3 + y4)
        z += h / 6 * (z1 + 2 * z2 + 2 * z3 + z4)
    return path


@nb.njit
def newton_step(mu: float, y: float, z: float, h: float) -> tuple[float, float]:
    """One implicit step. With y_next = y + h v, it is a cubic equation for the next speed v."""
    v = z
    for _ in range(50):
        y_next = y + h * v
        damping = mu * (1 - y_next * y_next)
        residual = v - z - h * (damping * v - y_next)
        if abs(residual) < 1e-12 * (1 + abs(v)):
            break
        v -= residual / (1 - h * damping + h * h * (2 * mu * y_next * v + 1))
    return y + h * v, v


@nb.njit
def euler_implicit_fast(mu: float, u0: np.ndarray, t_end: float, h: float) -> np.ndarray:
    """Euler's implicit path for the oscillator, with a compiled Newton step."""
    n = round(t_end / h)
    path = np.empty((n + 1, 2))
    y, z = u0[0], u0[1]
    for k in range(n + 1):
        path[k, 0], path[k, 1] = y, z
        y, z = newton_step(mu, y, z, h)
    return path
