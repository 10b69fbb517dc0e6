"""Hidden cases for `matmul`."""

import numpy as np


def factors(N: int, M: int, K: int) -> tuple[np.ndarray, np.ndarray]:
    """Seeded matrices A (N x M) and B (M x K), with entries short enough to check by hand."""
    rng = np.random.default_rng([N, M, K])
    return rng.uniform(-3, 3, (N, M)).round(1), rng.uniform(-3, 3, (M, K)).round(1)


SMALL = [
    *(factors(*sizes) for sizes in [(2, 2, 2), (2, 3, 4), (5, 2, 3), (4, 6, 1), (1, 3, 5)]),
    factors(3, 1, 2),
    factors(1, 4, 1),
    # Zeros among whole numbers, and then entries that no rounding leaves as they are.
    tuple(np.trunc(factor) for factor in factors(3, 5, 3)),
    tuple(factor / 700 for factor in factors(3, 4, 2)),
    # Tiny entries count too.
    *(tuple(map(np.multiply, factors(3, 3, 3), [scale, 1 / scale])) for scale in (1e-12, 1e12)),
    factors(7, 9, 8),
]
# Each size in turn spans several blocks, and ends in a ragged one.
RAGGED = [factors(*sizes) for sizes in [(2, 2, 2), (261, 9, 6), (5, 1031, 7), (6, 5, 1031)]]
RACE = factors(20, 30, 20)
TIMINGS = [
    (2.0, (10, 10, 10), (20, 20, 20)),
    (0.25, (40, 200, 100), (1000, 10000, 5000)),
    (0.003, (7, 30, 11), (50, 20, 13)),
    (12, (300, 200, 100), (30, 70, 50)),
]
