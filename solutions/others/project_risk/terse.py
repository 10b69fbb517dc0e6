"""Systemic risk, with broadcasting, the exact gradient, folds and a group-by."""

import time
from functools import reduce

import numba as nb
import numpy as np
import pandas as pd


def pairs(z):
    return z[..., None] + z[..., None, :]


def loss(alpha, z):
    return np.einsum("...kl,...kl", abs(alpha - (pairs(z) < 0)), pairs(z) ** 2)


def risk_objective(alpha, x, m):
    return loss(alpha, x - m).mean()


def risk_gradient(alpha, x, m):
    return -2 * ((s := pairs(x - m)) + (2 * alpha - 1) * abs(s)).sum(2).mean(0)


def gradient_descent(gradient, alpha, x, tol=1e-4, max_iter=10_000):
    m = np.zeros_like(x[0], dtype=float)
    while (max_iter := max_iter - 1) >= 0 and (g := gradient(alpha, x, m)) @ g >= tol**2:
        m = m - g / 8 / alpha / m.size
    return m


allocations = {
    d: pd.Series(gradient_descent(risk_gradient, ALPHA, x), range(1, d + 1), name="payment")
    for d, x in SCENARIOS.items()
}


def sampling_study(solve, d, sizes, seeds):
    def run(x):
        start = time.perf_counter()
        return [*solve(x), time.perf_counter() - start]

    runs = {(n, seed): run(draw_scenarios(d, n, seed)) for seed in seeds for n in sizes}
    by_size = pd.DataFrame(runs).T.groupby(level=0, sort=False)
    spread = (by_size.max() - by_size.min()).drop(columns=d).max(axis=1)
    return pd.DataFrame({"seconds": by_size[d].mean(), "spread": spread}).rename_axis("N")


# Sampling error dwarfs the tolerance: each further digit costs 100 times the scenarios and time.


@nb.njit(fastmath=True)
def risk_fast(alpha, x, m):
    value, gradient = 0.0, np.zeros(m.size)
    for row in x:
        for k in range(m.size):
            for j in range(k + 1):
                s = row[k] + row[j] - m[k] - m[j]
                pull = abs(alpha - (s < 0)) * s * (1 + (j < k)) / len(x)
                value += pull * s
                gradient[k] -= 2 * pull
                gradient[j] -= 2 * pull
    return value, gradient


def stochastic_descent(gradient, alpha, x, batches):
    rates = 0.25 / x.shape[1] / (2 * alpha + (1 - alpha) * np.arange(len(batches)))
    return reduce(
        lambda m, t: m - rates[t] * gradient(alpha, x.take(batches[t], 0), m),
        range(len(batches)),
        np.zeros(x.shape[1]),
    )


# Batches of 100 reach the sampling error far sooner than the full descent, so I would run those.


def risk_by_sorting(alpha, x, m):
    def pulls(z):
        counts = (ordered := np.sort(z)).searchsorted(-z)
        idle = counts * z + np.r_[0, ordered.cumsum()][counts]
        return alpha * (z.size * z + z.sum()) + (1 - 2 * alpha) * idle

    p = np.apply_along_axis(pulls, 1, x - m)
    return 2 * np.vdot(x - m, p) / len(x), -4 * p.mean(0)
