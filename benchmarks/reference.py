"""The reference's fast versions, beside the plain ones that students write."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.classroom import REPOSITORY, Plan
from benchmarks.tables import failures, row, seconds, table, times

_BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")  # They would hold the baseline back.
_REPEAT_SECONDS = 0.5

Call = Callable[[], Any]


def reference(plan: Plan) -> None:
    """Race in a new process, since BLAS reads its settings as it loads."""
    environment = {name: value for name, value in os.environ.items() if name not in _BLAS_OVERRIDES}
    command = [sys.executable, "-m", __name__, *plan.chosen(RACES)]
    if subprocess.run(command, cwd=REPOSITORY, env=environment).returncode:
        failures.append("reference")


def _race(work: str, plain: Call, fast: Call, gist: Callable[[Any], Any] = np.asarray) -> None:
    fast()  # Compiles it.
    (plain_seconds, expected), (fast_seconds, found) = _best(plain), _best(fast)
    np.testing.assert_allclose(gist(found), gist(expected), rtol=1e-5, atol=1e-5)
    row(work, seconds(plain_seconds), seconds(fast_seconds), times(plain_seconds / fast_seconds))


def _best(call: Call) -> tuple[float, Any]:
    durations: list[float] = []
    while sum(durations) < _REPEAT_SECONDS:
        start = time.perf_counter()
        result = call()
        durations.append(time.perf_counter() - start)
    return min(durations), result


def _oscillator() -> None:
    from solutions import project_ode as ode

    mu, problem = 1000.0, (np.array([1.0, 0.0]), 2.0, 1e-4)
    _race(
        "Implicit Euler, 20,000 steps: `scipy.optimize.root`, compiled Newton",
        partial(ode.euler_implicit_scheme, ode.van_der_pol(mu), *problem),
        partial(ode.euler_implicit_fast, mu, *problem),
    )
    _race(
        "RK4, 20,000 steps: Python, compiled",
        partial(ode.RK, ode.van_der_pol(mu), *problem),
        partial(ode.RK_fast, mu, *problem),
    )


def _risk() -> None:
    from solutions import project_risk as risk

    market = 0.75, risk.draw_scenarios(d=1000, n=250, seed=0), np.full(1000, 0.1)
    risk.risk_fast(*market)  # The plain version is compiled too.
    _race(
        "Risk and its gradient, d = 1,000, 250 scenarios: compiled double loop, sorting",
        partial(risk.risk_fast, *market),
        partial(risk.risk_by_sorting, *market),
        gist=np.hstack,
    )


def _eigenfaces() -> None:
    from solutions import eigenfaces
    from solutions.datasets import olivetti

    with TemporaryDirectory() as folder:
        olivetti.sample(Path(folder))
        faces = eigenfaces.load_faces(Path(folder, olivetti.FILE))[:, :300]
    _race(
        "Ten eigenfaces of 300 sample faces, 64 × 64: `cov` and `eigh`, Gram matrix",
        partial(eigenfaces.leading_eigenfaces_plain, faces, 10),
        partial(eigenfaces.leading_eigenfaces, faces, 10),
        gist=lambda pair: np.abs(np.vstack(pair)),  # An eigenvector's sign is arbitrary.
    )


def _product() -> None:
    from solutions import matmul

    rng = np.random.default_rng(0)
    A, B = rng.random((1000, 10_000)), rng.random((10_000, 5000))
    _race(
        "Product, 1,000 × 10,000 × 5,000: NumPy's BLAS, blocked numba",
        partial(matmul.mat_mult_numpy, A, B),
        partial(matmul.mat_mult_tiled, A, B),
    )


RACES = {
    "project_ode": _oscillator,
    "project_risk": _risk,
    "eigenfaces": _eigenfaces,
    "matmul": _product,
}

if __name__ == "__main__":
    table(
        "The reference",
        f"""The best call within {_REPEAT_SECONDS} s, or the only one, after compiling. Both
        versions give the same result, and may use every core.""",
        *("Work: baseline, fast version", "Baseline", "Fast", "Speed-up"),
    )
    for name in sys.argv[1:]:
        RACES[name]()
