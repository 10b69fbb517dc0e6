"""Sharing out systemic risk: the allocation m that minimises the mean of loss(alpha, x - m).

Throughout, x holds N scenarios in its rows and d institutions in its columns.
"""

import time
from collections.abc import Callable

import numba as nb
import numpy as np
import pandas as pd


def draw_scenarios(d: int, n: int, seed: int) -> np.ndarray:
    """n Gaussian scenarios for d institutions. The seed changes the sample, not the market."""
    market = np.random.default_rng(10)
    variances = market.uniform(0.1, 1, d)
    axes = np.linalg.qr(market.normal(size=(d, d))).Q
    covariance = axes * variances @ axes.T
    return np.random.default_rng(seed).multivariate_normal(np.zeros(d), covariance, n)


def loss(alpha: float, z: np.ndarray) -> float:
    """The loss of the d positions z, summed over all ordered pairs (k, l)."""
    pairs = z[..., :, None] + z[..., None, :]  # The dots let z be a stack of vectors too.
    weights = np.where(pairs > 0, alpha, 1 - alpha)
    return np.sum(weights * pairs**2, axis=(-2, -1))


def risk_objective(alpha: float, x: np.ndarray, m: np.ndarray) -> float:
    """The Monte Carlo estimate of F(m) from the scenarios in the rows of x."""
    return float(np.mean(loss(alpha, x - m)))


def risk_gradient(alpha: float, x: np.ndarray, m: np.ndarray) -> np.ndarray:
    """The gradient of risk_objective with respect to m, of shape (d,)."""
    eps = 1e-5
    rises = [
        risk_objective(alpha, x, m + nudge) - risk_objective(alpha, x, m - nudge)
        for nudge in eps * np.eye(len(m))
    ]
    return np.array(rises) / (2 * eps)


def gradient_descent(
    gradient: Callable, alpha: float, x: np.ndarray, tol: float = 1e-4, max_iter: int = 10_000
) -> np.ndarray:
    """The allocation that descent along gradient(alpha, x, m) reaches from m = 0."""
    d = x.shape[1]
    m = np.zeros(d)
    for _ in range(max_iter):
        slope = gradient(alpha, x, m)
        if np.linalg.norm(slope) < tol:
            break
        m = m - slope / (8 * alpha * d)
    return m


def sampling_study(solve: Callable, d: int, sizes: list[int], seeds: list[int]) -> pd.DataFrame:
    """For each sample size: how far solve(x) moves from seed to seed, and its mean run time."""
    rows = []
    for n in sizes:
        samples = [draw_scenarios(d, n, seed) for seed in seeds]
        start = time.perf_counter()
        found = [solve(x) for x in samples]
        seconds = (time.perf_counter() - start) / len(seeds)
        rows.append({"spread": np.ptp(found, axis=0).max(), "seconds": seconds})
    return pd.DataFrame(rows, index=pd.Index(sizes, name="N"))


@nb.njit
def risk_fast(alpha: float, x: np.ndarray, m: np.ndarray) -> tuple[float, np.ndarray]:
    """The objective and its exact gradient, by a compiled double loop over the pairs."""
    n, d = x.shape
    value, gradient = 0.0, np.zeros(d)
    for i in range(n):
        for k in range(d):
            z_k, pull = x[i, k] - m[k], 0.0
            for j in range(d):
                pair = z_k + x[i, j] - m[j]
                weighted = (alpha if pair > 0 else 1 - alpha) * pair
                value += weighted * pair
                pull += weighted
            gradient[k] -= 4 * pull / n
    return value / n, gradient


def stochastic_descent(
    gradient: Callable, alpha: float, x: np.ndarray, batches: np.ndarray
) -> np.ndarray:
    """The allocation after one update from m = 0 for each row of scenario numbers in batches."""
    d = x.shape[1]
    m = np.zeros(d)
    for t, batch in enumerate(batches):
        step = 1 / (8 * alpha * d + 4 * (1 - alpha) * d * t)
        m = m - step * gradient(alpha, x[batch], m)
    return m


def risk_by_sorting(alpha: float, x: np.ndarray, m: np.ndarray) -> tuple[float, np.ndarray]:
    """The objective and its exact gradient in O(d log d) operations for each scenario."""
    n, d = x.shape
    value, gradient, sums = 0.0, np.zeros(d), np.zeros(d + 1)
    for positions in x - m:
        order = np.argsort(positions)
        z = positions[order]
        np.cumsum(z, out=sums[1:])
        below = np.searchsorted(z, -z)  # z[k] + z[l] < 0 exactly when l < below[k].
        all_pairs = d * z + sums[d]
        negative_pairs = below * z + sums[below]
        pull = alpha * all_pairs + (1 - 2 * alpha) * negative_pairs
        value += 2 * (z @ pull)
        gradient[order] -= 4 * pull
    return value / n, gradient / n
