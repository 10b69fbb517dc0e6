"""The stiff oscillator, with lists, loops and plain pyplot calls."""

import math
import time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.optimize
from numba import njit


def euler_scheme(f, u0, t_end, h):
    path = [u0]
    t = 0
    for _ in range(round(t_end / h)):
        path.append(path[-1] + h * f(t, path[-1]))
        t = t + h
    return np.array(path)


def one_step(f, t, u, h):
    k1 = h * f(t, u)
    k2 = h * f(t + h / 2, u + k1 / 2)
    k3 = h * f(t + h / 2, u + k2 / 2)
    k4 = h * f(t + h, u + k3)
    return u + k1 / 6 + k2 / 3 + k3 / 3 + k4 / 6


def RK(f, u0, t_end, h):
    path = [u0]
    for k in range(round(t_end / h)):
        path.append(one_step(f, k * h, path[k], h))
    return np.array(path)


def plot_paths(solve, steps):
    plt.figure(figsize=(8, 4))
    for h in steps:
        path = solve(h)
        times = []
        heights = []
        for k in range(len(path)):
            times.append(k * h)
            heights.append(path[k][0])
        plt.plot(times, heights, label="step " + str(h))
    plt.axhline(0, color="grey")
    plt.ylim(-3, 3)
    plt.xlabel("time")
    plt.ylabel("position")
    plt.legend()
    plt.show()


def euler_implicit_scheme(f, u0, t_end, h):
    def equation(new, old, t):
        return old + h * f(t, new) - new

    path = [u0]
    for k in range(1, round(t_end / h) + 1):
        result = scipy.optimize.root(equation, path[-1], args=(path[-1], k * h))
        path.append(result["x"])
    return np.array(path)


def step_residuals(f, path, h):
    residuals = []
    for k in range(1, len(path)):
        slope = f(k * h, path[k])
        misses = []
        for j in range(len(slope)):
            misses.append(abs(path[k][j] - path[k - 1][j] - h * slope[j]))
        residuals.append(max(misses))
    return residuals


def is_finite(path):
    for row in path:
        for value in row:
            if math.isnan(value) or math.isinf(value):
                return False
    return True


def assess_scheme(solve, steps, y_end):
    table = pd.DataFrame(index=steps, columns=["finite", "error", "seconds"])
    for h in steps:
        start = time.perf_counter()
        path = solve(h)
        table.loc[h, "seconds"] = time.perf_counter() - start
        table.loc[h, "finite"] = is_finite(path)
        if is_finite(path):
            table.loc[h, "error"] = abs(path[-1][0] - y_end)
        print("finished h =", h)
    return table


# Both explicit schemes blow up unless h times the decay rate, about 3000, is small.
# The implicit one stays finite, but at large steps its equations are not solved.


@njit
def euler_fast(mu, u0, t_end, h):
    n = round(t_end / h)
    path = np.zeros((n + 1, 2))
    path[0, 0] = u0[0]
    path[0, 1] = u0[1]
    for k in range(n):
        y = path[k, 0]
        z = path[k, 1]
        path[k + 1, 0] = y + h * z
        path[k + 1, 1] = z + h * (mu * (1 - y**2) * z - y)
    return path


@njit
def RK_fast(mu, u0, t_end, h):
    n = round(t_end / h)
    path = np.zeros((n + 1, 2))
    path[0, 0] = u0[0]
    path[0, 1] = u0[1]
    for k in range(n):
        y1 = path[k, 0]
        z1 = path[k, 1]
        a1 = mu * (1 - y1**2) * z1 - y1
        y2 = y1 + h / 2 * z1
        z2 = z1 + h / 2 * a1
        a2 = mu * (1 - y2**2) * z2 - y2
        y3 = y1 + h / 2 * z2
        z3 = z1 + h / 2 * a2
        a3 = mu * (1 - y3**2) * z3 - y3
        y4 = y1 + h * z3
        z4 = z1 + h * a3
        a4 = mu * (1 - y4**2) * z4 - y4
        path[k + 1, 0] = y1 + h * (z1 + 2 * z2 + 2 * z3 + z4) / 6
        path[k + 1, 1] = z1 + h * (a1 + 2 * a2 + 2 * a3 + a4) / 6
    return path


# Compiling removes the interpreter and the small arrays. Numba cannot call optimize.root,
# so the implicit scheme would need a root finder of my own.
