"""Importing an assignment's libraries and using each once, so that no student pays for it."""

import importlib
import sys
from contextlib import nullcontext, suppress

from autograder.sandbox.guest import habitat
from autograder.sandbox.guest.pictures import figures_forgotten
from autograder.sandbox.guest.runner import CellRunner
from autograder.sandbox.guest.shell import outputs

# Nothing here may start a thread: no backward pass, and no parallel loop in numba.
_EXERCISES = {
    "matplotlib.pyplot": """
import matplotlib.pyplot as plt
figure, (left, right) = plt.subplots(1, 2)
left.plot([1, 2], label="a"); left.scatter([1], [2]); left.bar([1], [2]); left.legend()
left.set(title="$x^2$", xlabel="x", ylabel="y", yscale="log")
figure.colorbar(right.imshow([[1, 2]])); right.contourf([[1, 2], [3, 4]])
""",
    "pandas": """
import io, pandas as pd, sys
frame = pd.read_csv(io.StringIO("a,b\\nx,1.5\\ny,2"))
str(frame); frame.groupby("a").sum().merge(frame, on="b")
if "matplotlib.pyplot" in sys.modules:
    frame.plot()
shown = frame.describe()
""",
    "sklearn": """
import numpy, sys, sklearn.utils
sklearn.utils.check_X_y(numpy.ones((2, 1)), numpy.ones(2))
if "pandas" in sys.modules:
    sklearn.utils.check_array(sys.modules["pandas"].DataFrame({"a": [1.0]}))
""",
    "numba": """
import numba, numpy as np
@numba.njit
def exercise(x):
    y = np.zeros((x.shape[0], 2))
    for i in range(len(x)):
        y[i, 0] += max(x[i], 0.0) ** 2
    return y, np.empty(3), np.zeros(3), np.empty(3, np.int64)
@numba.njit
def exercise_grid(x):
    return x.ravel(), np.zeros(3, dtype=np.int64), np.empty((2, 2))
exercise_grid(np.ones((2, 2), np.int64))
exercise(np.ones(2))
""",
    "torch": "import torch; torch.optim.SGD([torch.zeros(1, requires_grad=True)]).zero_grad()",
}
_done: set[str] = set()


def warm(modules: list[str], checks: bool, runner: CellRunner) -> None:
    if checks:
        from autograder.sandbox.guest import agent, understudy  # noqa: F401
    for name in modules:
        with suppress(Exception):  # A helper file beside the notebook, or a name that is no module.
            importlib.import_module(name)
    for name, exercise in {"builtins": "shown = [1.5]", **_EXERCISES}.items():
        if name in sys.modules and name not in _done:
            _done.add(name)
            with figures_forgotten() if checks else nullcontext():
                _exercise(exercise, runner)
    if "numba" in sys.modules:
        with suppress(Exception):  # It fails again in a sandbox, which reports it.
            habitat.numba_seeder()


def _exercise(source: str, runner: CellRunner) -> None:
    with suppress(Exception):
        runner.exercise(source)
    outputs.clear()
