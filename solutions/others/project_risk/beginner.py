"""Systemic risk, with loops, lists and a one-sided difference."""

import math
import time

import numpy as np
import pandas as pd
from numba import njit


def loss(alpha, z):
    total = 0
    for first in z:
        for second in z:
            total += alpha * max(first + second, 0) ** 2
            total += (1 - alpha) * max(-first - second, 0) ** 2
    return total


def risk_objective(alpha, x, m):
    z = x - m
    total = 0
    for i in range(len(m)):
        for j in range(len(m)):
            pair = z[:, i] + z[:, j]
            total += alpha * np.sum(pair[pair > 0] ** 2)
            total += (1 - alpha) * np.sum(pair[pair < 0] ** 2)
    return total / len(x)


def risk_gradient(alpha, x, m):
    here = risk_objective(alpha, x, m)
    slopes = []
    for k in range(len(m)):
        nudged = list(m)
        nudged[k] = nudged[k] + 0.000001
        slopes.append((risk_objective(alpha, x, np.array(nudged)) - here) / 0.000001)
    return np.array(slopes)


def gradient_descent(gradient, alpha, x, tol=1e-4, max_iter=10_000):
    d = len(x[0])
    m = np.zeros(d)
    count = 0
    while count < max_iter:
        g = gradient(alpha, x, m)
        if math.sqrt(sum(g**2)) < tol:
            print("converged after", count, "steps")
            break
        for k in range(d):
            m[k] -= g[k] / (8 * alpha * d)
        count += 1
    return m


allocations = {}
for d in [10, 5, 3]:
    allocations[d] = list(gradient_descent(risk_gradient, ALPHA, SCENARIOS[d]))
print(allocations)


def sampling_study(solve, d, sizes, seeds):
    table = pd.DataFrame(columns=["spread", "seconds"])
    for n in sizes:
        answers = []
        seconds = 0
        for seed in seeds:
            x = draw_scenarios(d, n, seed)
            start = time.perf_counter()
            answers.append(solve(x))
            seconds += time.perf_counter() - start
        gaps = []
        for k in range(d):
            payments = [answer[k] for answer in answers]
            gaps.append(max(payments) - min(payments))
        table.loc[n] = [max(gaps), seconds / len(seeds)]
    return table


# The spread is far above the tolerance. It falls like 1 / sqrt(N) while the time grows like N,
# so a spread of 0.001 takes millions of scenarios.


@njit
def risk_fast(alpha, x, m):
    n, d = x.shape
    value = 0.0
    gradient = np.zeros(d)
    for row in range(n):
        z = x[row] - m
        for i in range(d):
            for j in range(d):
                if z[i] + z[j] > 0:
                    weight = alpha
                else:
                    weight = 1 - alpha
                value += weight * (z[i] + z[j]) ** 2 / n
                gradient[i] -= 4 * weight * (z[i] + z[j]) / n
    return value, gradient


def stochastic_descent(gradient, alpha, x, batches):
    d = len(x[0])
    m = np.zeros(d)
    for t in range(len(batches)):
        rows = []
        for number in batches[t]:
            rows.append(x[number])
        step = 1 / (8 * alpha * d + 4 * (1 - alpha) * d * t)
        m -= step * gradient(alpha, np.array(rows), m)
    return m


# Larger batches have less noise and cost little more. I would run batches of 100 every night,
# because their gap to the full descent is no larger than the spread between samples.
