"""Typical wrong answers in the oscillator project."""

from autograder.checks.mistakes import Mistake

EULER = [
    Mistake(
        "truncates the number of steps",
        cell="euler",
        edit={"round(t_end / h)": "int(t_end / h)"},
        hint="In floating point, 0.3 / 0.1 is just below 3. What does int() make of that?",
    ),
    Mistake(
        "never advances the time",
        cell="euler",
        edit={"f(k * h,": "f(0.0,"},
        hint="The slope may depend on the time, and each step starts at a later one.",
    ),
    Mistake(
        "takes the slope at the next time",
        cell="euler",
        edit={"f(k * h,": "f((k + 1) * h,"},
        hint="The explicit scheme uses the time at which the step begins.",
    ),
]

RUNGE_KUTTA = [
    Mistake(
        "reuses the first slope",
        cell="runge_kutta",
        edit={"h / 2 * s2": "h / 2 * s1"},
        hint="Each slope is sampled at a point that the slope just before it leads to.",
    ),
    Mistake(
        "weighs the slopes equally",
        cell="runge_kutta",
        edit={"h / 6 * (s1 + 2 * s2 + 2 * s3 + s4)": "h / 4 * (s1 + s2 + s3 + s4)"},
        hint="The four slopes do not count equally in the average.",
    ),
    Mistake(
        "samples every slope at the same time",
        cell="runge_kutta",
        edit={"f(t + h / 2,": "f(t,", "f(t + h,": "f(t,"},
        hint="The time moves within a step, just as the state does.",
    ),
]

PLOT = [
    Mistake(
        "plots against the step number",
        cell="plot_paths",
        edit={"h * np.arange(len(y))": "np.arange(len(y))"},
        code="figure.data",
        about="Line",
        hint="Draw column 0 against time: row k of a path belongs to the time k h.",
    ),
    Mistake(
        "has no legend",
        cell="plot_paths",
        edit={'ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))': "pass"},
        code="figure.labels",
        about="legend",
        hint="A line's label shows only once you ask for the legend.",
    ),
    Mistake(
        "swaps the axis labels",
        cell="plot_paths",
        edit={'xlabel="t", ylabel="y"': 'xlabel="y", ylabel="t"'},
        code="figure.untrue",
        about="swapped",
        hint="The x label goes with the values across the page, and the y label with those up it.",
    ),
    Mistake(
        "calls the time axis the step size",
        cell="plot_paths",
        edit={'xlabel="t"': 'xlabel="step size h"'},
        code="figure.untrue",
        about="xlabel",
        hint="A path runs across the page as time passes, and keeps one step size all along.",
    ),
    Mistake(
        "opens no new figure",
        cell="plot_paths",
        edit={"_, ax = plt.subplots(figsize=(8, 3))": "ax = plt.gca()"},
        code="figure.canvas",
        hint="Begin with `plt.figure()` or `plt.subplots()`, inside the function.",
    ),
    Mistake(
        "rounds the steps in the legend",
        cell="plot_paths",
        edit={"{h}": "{h:.2f}"},
        code="figure.entry",
        hint="A step may have many decimals. Let Python print all of them.",
    ),
    Mistake(
        "draws the speed too",
        cell="plot_paths",
        edit={"    ax.set(": "        ax.plot(h * np.arange(len(y)), solve(h)[:, 1])\n    ax.set("},
        code="figure.extra",
        hint="A path has two columns, and `plot` draws a line for each that you give it.",
    ),
]

IMPLICIT = [
    Mistake(
        "takes the slope at the old state",
        cell="implicit",
        edit={"f(t, v)": "f(t, u)"},
        hint="This is still explicit. The slope belongs to the state that you are solving for.",
    ),
    Mistake(
        "takes the slope at the old time",
        cell="implicit",
        edit={"(k + 1) * h": "k * h"},
        hint="The implicit scheme uses the time at which the step ends.",
    ),
    Mistake(
        "guesses zero",
        cell="implicit",
        edit={"residual, path[k],": "residual, 0 * path[k],"},
        hint="The equation can have several roots. Start the search from the state you are at.",
    ),
    Mistake(
        "always guesses u0",
        cell="implicit",
        edit={"residual, path[k],": "residual, u0,"},
        hint="The equation can have several roots. Start each search from the latest state.",
    ),
    Mistake(
        "guesses an explicit step",
        cell="implicit",
        edit={"residual, path[k],": "residual, path[k] + h * f(k * h, path[k]),"},
        hint="On a stiff equation an explicit step lands far away, perhaps near another root. "
        "Start the search from the state you are at.",
    ),
]

RESIDUALS = [
    Mistake(
        "checks the explicit equation",
        cell="residuals",
        edit={"range(1, len(path))": "range(len(path) - 1)"},
        hint="At which end of a step does the implicit scheme take its slope?",
    ),
    Mistake(
        "drops the absolute value",
        cell="residuals",
        edit={"np.abs(": "("},
        hint="A large negative entry misses the equation as badly as a large positive one.",
    ),
]

ASSESS = [
    Mistake(
        "looks only for nan",
        cell="assess",
        edit={"np.isfinite(path).all()": "not np.isnan(path).any()"},
        hint="A path that has reached inf has blown up too, although inf is not nan.",
    ),
    Mistake(
        "looks only at the last y",
        cell="assess",
        edit={"np.isfinite(path).all()": "np.isfinite(path[-1, 0])"},
        hint="A path is finite only if all of its entries are, in both columns.",
    ),
    Mistake(
        "solves twice",
        cell="assess",
        edit={"path[-1, 0] - y_end": "solve(h)[-1, 0] - y_end"},
        says="more than once",
        hint="Solving is the slow part. Keep the path from the call that you timed.",
    ),
    Mistake(
        "reports a signed error",
        cell="assess",
        edit={"abs(path[-1, 0] - y_end)": "path[-1, 0] - y_end"},
        hint="A distance is never negative.",
    ),
    Mistake(
        "reports the clock's reading",
        cell="assess",
        edit={"time.perf_counter() - start": "time.perf_counter()"},
        says="time of one call",
        hint="Read time.perf_counter() just before and just after the call, and subtract.",
    ),
]

EULER_FAST = [
    Mistake(
        "updates y before z is computed",
        cell="euler_fast",
        edit={"y, z = y + h * z, z + h": "y = y + h * z\n        z = z + h"},
        hint="Both updates must use the old y and z. Has one of them already changed?",
    ),
    Mistake(
        "is not compiled",
        cell="euler_fast",
        edit={"@nb.njit\n": ""},
        code="rule.compiled",
        hint="numba compiles only the functions that carry its decorator.",
    ),
]

RK_FAST = [
    Mistake(
        "takes half a step to the last slope",
        cell="runge_kutta_fast",
        edit={"y + h * y3, z + h * z3": "y + h / 2 * y3, z + h / 2 * z3"},
        hint="Only two of the four slopes are sampled in the middle of the step.",
    ),
    Mistake(
        "moves y with the slopes of z",
        cell="runge_kutta_fast",
        edit={"y + h / 2 * y1": "y + h / 2 * z1"},
        hint="y and z each have four slopes of their own. Check which one moves which.",
    ),
]

NEWTON = [
    Mistake(
        "stops after one Newton round",
        cell="implicit_fast",
        edit={"range(50)": "range(1)"},
        hint="One round solves only a linear equation. Repeat until the residual is tiny.",
    ),
    Mistake(
        "moves y with the old speed",
        cell="implicit_fast",
        edit={"return y + h * v, v": "return y + h * z, v"},
        hint="In an implicit step, the position moves with the speed that you solved for.",
    ),
]

_LOOKS = "The axis limits and the legend's place are the student's choice."
_STOPPING = "Newton's method still runs until it has converged."
_DERIVATIVE = "A slightly wrong derivative takes more rounds to the same root."
HARMLESS = {
    "plot_paths: (-3, 3) → (-3, 4)": _LOOKS,
    "plot_paths: (-3, 3) → (-4, 3)": _LOOKS,
    "plot_paths: (1, 0.5) → (0, 0.5)": _LOOKS,
    "plot_paths: (1, 0.5) → (1, 1.0)": _LOOKS,
    "implicit_fast: range(50) → range(51)": _STOPPING,
    "implicit_fast: 1 + abs(v) → 0 + abs(v)": _STOPPING,
    "implicit_fast: 1 + abs(v) → 1 - abs(v)": _STOPPING,
    "implicit_fast: 1e-12 * (1 + abs(v)) → 1e-12 / (1 + abs(v))": _STOPPING,
    "implicit_fast: 1e-12 * (1 + abs(v)) → 2e-12 * (1 + abs(v))": _STOPPING,
    "implicit_fast: abs(residual) < 1e-12 * (1 + abs(v))"
    " → abs(residual) <= 1e-12 * (1 + abs(v))": _STOPPING,
    "implicit_fast: 2 * mu → 2 / mu": _DERIVATIVE,
    "implicit_fast: 2 * mu → 3 * mu": _DERIVATIVE,
    "implicit_fast: 2 * mu * y_next * v + 1 → 2 * mu * y_next * v + 0": _DERIVATIVE,
    "implicit_fast: 2 * mu * y_next * v + 1 → 2 * mu * y_next * v - 1": _DERIVATIVE,
    "implicit_fast: h * h * (2 * mu * y_next * v + 1)"
    " → h * h / (2 * mu * y_next * v + 1)": _DERIVATIVE,
}
