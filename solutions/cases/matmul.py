"""Hidden cases for `matmul`."""

from typing import Any

import numpy as np

from autograder import judge


def factors(N: int, M: int, K: int) -> tuple[np.ndarray, np.ndarray]:
    """Seeded matrices A (N x M) and B (M x K), with entries short enough to check by hand."""
    rng = np.random.default_rng([N, M, K])
    return rng.uniform(-3, 3, (N, M)).round(1), rng.uniform(-3, 3, (M, K)).round(1)


SMALL = [
    *(factors(*sizes) for sizes in [(2, 2, 2), (2, 3, 4), (5, 2, 3), (4, 6, 1), (1, 3, 5)]),
    *(factors(*sizes) for sizes in [(3, 1, 2), (1, 4, 1), (1, 1, 1), (2, 3, 3), (3, 3, 2)]),
    *(factors(*sizes) for sizes in [(131, 2, 1), (1, 131, 2), (2, 1, 131)]),
    # Zeros among whole numbers, and then entries that no rounding leaves as they are.
    tuple(np.trunc(factor) for factor in factors(3, 5, 3)),
    tuple(factor / 700 for factor in factors(3, 4, 2)),
    # Tiny entries count too.
    *(tuple(map(np.multiply, factors(3, 3, 3), [scale, 1 / scale])) for scale in (1e-12, 1e12)),
    factors(7, 9, 8),
]
# Not for numba, which would compile anew for each layout.
TRANSPOSED = [(judge.code("np.arange(6.0).reshape(3, 2).T"), judge.code("np.tri(4, 3).T"))]
# A product of doubles, in any order of its sums, is far closer than this.
CLOSE: dict[str, Any] = {"rtol": 1e-9, "atol": 1e-12}
# Each size in turn spans several blocks, and ends in a ragged one.
RAGGED = [factors(*sizes) for sizes in [(2, 2, 2), (261, 9, 6), (5, 1031, 7), (6, 5, 1031)]]
# numba checks no index, so here the memory just past each matrix holds numbers that will show.
FENCED = [
    (judge.code(f"np.ones((3, {M}))[:2]"), judge.code(f"np.ones((9, 3))[:{M}]")) for M in (5, 6, 7)
]
RACE = factors(40, 60, 40)  # Large enough for a parallel answer to repay waking its threads.
TIMINGS = [
    (2.0, (10, 10, 10), (20, 20, 20)),
    (0.25, (40, 200, 100), (1000, 10000, 5000)),
    (0.003, (7, 30, 11), (50, 20, 13)),
    (12, (300, 200, 100), (30, 70, 50)),
    (3.7e-7, (3, 5, 7), (2, 1, 9)),
    (1.5, (4, 6, 9), (9, 4, 6)),
    (4e-5, (1, 1, 1), (20_000, 30_000, 40_000)),
    (0.0, (2, 3, 4), (5, 6, 7)),
    judge.case(seconds=0.7, wanted=(8, 3, 5), timed=(7, 2, 2)),
]
