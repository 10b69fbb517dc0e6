"""Matrix products with flat loops, einsum and parallel blocks."""

from itertools import product

from numba import njit, prange


def mat_mult_slow(A, B):
    C = np.zeros_like(A, shape=(len(A), B.shape[1]))
    for (i, row), j in product(enumerate(A), range(B.shape[1])):
        for a, b in zip(row, B.T[j], strict=True):
            C[i, j] += a * b
    return C


def mat_mult_numpy(A, B):
    return np.einsum("im,mj->ij", A, B, optimize=True)


@njit("float64[:, :](float64[:, :], float64[:, :])", fastmath=True)
def mat_mult_fast(A, B):
    C = np.full((len(A), B.shape[1]), 0.0)
    for (i, m), a in np.ndenumerate(A):
        for j, b in enumerate(B[m]):
            C[i, j] += a * b
    return C


def extrapolate(seconds, timed, wanted):
    return seconds * np.divide(wanted, timed).prod()


# The race: the first gap is the interpreter's, the second is blocking and vector instructions.
# A forecast from matrices that fit in the cache ignores the cost of reading memory.


@njit(parallel=True, fastmath=True)
def mat_mult_blocked(A, B):
    (N, M), K = A.shape, B.shape[1]
    C = np.zeros((N, K))
    for strip in prange((K + 255) // 256):
        left, right = strip * 256, min(K, strip * 256 + 256)
        for top in range(0, M, 128):
            block = B[top : top + 128, left:right].copy()
            for i in range(N):
                out = C[i, left:right]
                for m in range(len(block)):
                    a = A[i, top + m]
                    for j in range(right - left):
                        out[j] += a * block[m, j]
    return C
