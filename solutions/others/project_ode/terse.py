"""The stiff oscillator, with folds, a Butcher tableau, complex states and pandas plotting."""

import time
from itertools import accumulate

import numba as nb
import numpy as np
import pandas as pd
from scipy import optimize


def marching(step):
    def scheme(f, u0, t_end, h):
        times = h * np.arange(round(t_end / h))
        return np.vstack([*accumulate(times, lambda u, t: step(f, t, u, h), initial=u0)])

    return scheme


def tableau_step(f, t, u, h):
    slopes = accumulate([0.5, 0.5, 1], lambda s, c: f(t + c * h, u + c * h * s), initial=f(t, u))
    return u + h * (np.array([1, 2, 2, 1]) / 6 @ [*slopes])


euler_scheme = marching(lambda f, t, u, h: u + h * f(t, u))
RK = marching(tableau_step)
euler_implicit_scheme = marching(
    lambda f, t, u, h: optimize.root(lambda v: (v - u) / h - f(t + h, v), u, method="lm").x
)


def plot_paths(solve, steps):
    ax = None
    for h in sorted(steps):
        y = pd.Series(solve(h)[:, 0]).rename(lambda k, h=h: k * h).to_frame(h)
        ax = y.plot(ax=ax, xlabel="$t$", ylabel="$y$", ylim=(-3, 3))
    return ax


def step_residuals(f, path, h):
    slopes = [f(k * h, u) for k, u in enumerate(path[1:], 1)]
    return pd.DataFrame(path).diff().iloc[1:].sub(h * np.array(slopes)).abs().max(axis=1)


def assess_scheme(solve, steps, y_end):
    def row(h):
        start, path, stop = time.perf_counter(), solve(h), time.perf_counter()
        return stop - start, abs(path[-1, 0] - y_end), np.isfinite(path).all()

    table = pd.DataFrame(map(row, steps), pd.Index(steps, name="h"), ["seconds", "error", "finite"])
    return table.assign(error=table.error.where(table.finite))


# Explicit steps are stable only below roughly 2 / 3000. The implicit scheme needs small steps
# too, or its root finder misses the jump; Runge-Kutta is the most accurate for its time.


@nb.njit("c16(f8, c16)")
def field(mu, u):
    return complex(u.imag, mu * (1 - u.real**2) * u.imag - u.real)


@nb.njit(fastmath=True)
def euler_fast(mu, u0, t_end, h):
    u = np.full(round(t_end / h) + 1, complex(u0[0], u0[1]))
    for k in range(u.size - 1):
        u[k + 1] = u[k] + h * field(mu, u[k])
    return u.view(np.float64).reshape(-1, 2)


def runge_kutta_loop(mu, u0, t_end, h):
    u = np.full(round(t_end / h) + 1, complex(u0[0], u0[1]))
    for k in range(u.size - 1):
        slope = total = 0j
        for offset, weight in ((0.0, 1), (0.5, 2), (0.5, 2), (1.0, 1)):
            slope = field(mu, u[k] + offset * h * slope)
            total += weight * slope
        u[k + 1] = u[k] + h / 6 * total
    return u.view(np.float64).reshape(-1, 2)


RK_fast = nb.jit(nopython=True)(runge_kutta_loop)

# The gain is machine arithmetic in place of Python objects. SciPy's solver is out of numba's
# reach, so the implicit step needs Newton's method written out, as here.


@nb.njit
def euler_implicit_fast(mu, u0, t_end, h):
    u = np.full(round(t_end / h) + 1, complex(u0[0], u0[1]))
    for k in range(u.size - 1):
        y, z, v = u[k].real, u[k].imag, u[k].imag
        for _ in range(50):
            p = y + h * v
            g = v - z - h * field(mu, complex(p, v)).imag
            if abs(g) < 1e-8:
                break
            v -= g / (1 - h * (mu * (1 - p * p - 2 * h * p * v) - h))
        u[k + 1] = complex(y + h * v, v)
    return u.view(np.float64).reshape(-1, 2)
