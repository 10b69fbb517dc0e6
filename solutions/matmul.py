"""One matrix product five ways: bare loops, NumPy, and compiled loops: plain, blocked and tiled."""

import math

import numba as nb
import numpy as np


def mat_mult_slow(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The N x K product of A (N x M) and B (M x K), by loops and arithmetic alone."""
    N, M = A.shape
    K = B.shape[1]
    C = np.zeros((N, K))
    for i in range(N):
        for j in range(K):
            for m in range(M):
                C[i, j] += A[i, m] * B[m, j]
    return C


def mat_mult_numpy(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The same product, by NumPy."""
    return A @ B


@nb.njit
def mat_mult_fast(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The same loops compiled, in the order that runs along the rows of B and C."""
    N, M = A.shape
    K = B.shape[1]
    C = np.zeros((N, K))
    for i in range(N):
        for m in range(M):
            for j in range(K):
                C[i, j] += A[i, m] * B[m, j]
    return C


def extrapolate(seconds: float, timed: tuple, wanted: tuple) -> float:
    """The seconds that sizes `wanted` should take, if sizes `timed` took `seconds`."""
    return seconds * math.prod(wanted) / math.prod(timed)


@nb.njit(fastmath=True)
def mat_mult_blocked(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The same product on one core, by blocks of B that stay in the cache, four terms at a time."""
    depth = 32
    N, M = A.shape
    K = B.shape[1]
    C = np.zeros((N, K))
    for top in range(0, M, depth):
        for i in range(N):
            for m in range(top, min(top + depth, M), 4):
                # Past the end of B, its last row is used again with a weight of 0.
                p, q, r = min(m + 1, M - 1), min(m + 2, M - 1), min(m + 3, M - 1)
                a, b, c, d = A[i, m], A[i, p] * (p > m), A[i, q] * (q > p), A[i, r] * (r > q)
                for j in range(K):
                    C[i, j] += a * B[m, j] + b * B[p, j] + c * B[q, j] + d * B[r, j]
    return C


@nb.njit
def packed(block: np.ndarray) -> np.ndarray:
    """A contiguous copy of `block`, padded with zeros to a multiple of four rows."""
    height, depth = block.shape
    copy = np.zeros(((height + 3) // 4 * 4, depth))
    for m in range(depth):
        for i in range(height):
            copy[i, m] = block[i, m]
    return copy


@nb.njit(fastmath=True)
def add_scaled(sums: tuple, a: float, b: tuple) -> tuple:
    """`sums + a * b` on four numbers. Tuples stay in registers, where arrays would not."""
    return sums[0] + a * b[0], sums[1] + a * b[1], sums[2] + a * b[2], sums[3] + a * b[3]


@nb.njit(fastmath=True)  # Lets the compiler reorder the sums, and so use vector instructions.
def add_tile(C: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
    """Add the dot products of the first four rows and columns to the top left corner of C."""
    s0 = s1 = s2 = s3 = (0.0, 0.0, 0.0, 0.0)
    for m in range(rows.shape[1]):
        b = columns[0, m], columns[1, m], columns[2, m], columns[3, m]
        s0, s1 = add_scaled(s0, rows[0, m], b), add_scaled(s1, rows[1, m], b)
        s2, s3 = add_scaled(s2, rows[2, m], b), add_scaled(s3, rows[3, m], b)
    for i in range(min(4, C.shape[0])):
        for j in range(min(4, C.shape[1])):
            C[i, j] += (s0, s1, s2, s3)[i][j]


@nb.njit(parallel=True)
def mat_mult_tiled(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """As near to BLAS as loops come: a strip of columns to a thread, in tiles of 4 x 4."""
    depth, width = 512, 128  # A block of 512 KiB fits in a core's L2 cache.
    N, M = A.shape
    K = B.shape[1]
    C = np.zeros((N, K))
    for strip in nb.prange((K + width - 1) // width):
        left, right = strip * width, (strip + 1) * width
        for m in range(0, M, depth):
            columns = packed(B[m : m + depth, left:right].T)
            for i in range(0, N, 4):
                rows = packed(A[i : i + 4, m : m + depth])
                for j in range(0, len(columns), 4):
                    add_tile(C[i:, left + j : right], rows, columns[j:])
    return C


def copy_of_slow(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """What a compiled copy of `mat_mult_slow` returns, whoever wrote `mat_mult_slow`."""
    return mat_mult_slow(A, B)
