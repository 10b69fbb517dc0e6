"""Matrix products with lists, a running total and helper functions."""


def entry(A, B, i, j):
    total = 0
    for m in range(len(B)):
        total = total + A[i][m] * B[m][j]
    return total


def mat_mult_slow(A, B):
    if len(A[0]) != len(B):
        raise ValueError("The sizes do not match.")
    C = []
    for i in range(len(A)):
        row = []
        for j in range(len(B[0])):
            row.append(entry(A, B, i, j))
        C.append(row)
    return np.array(C)


print(mat_mult_slow(EXAMPLE_A, EXAMPLE_B))


def mat_mult_numpy(A, B):
    C = np.dot(A, B)
    return C


@nb.njit
def mat_mult_fast(A, B):
    N = np.shape(A)[0]
    M = np.shape(A)[1]
    K = np.shape(B)[1]
    C = np.zeros((N, K))
    for j in range(K):
        for i in range(N):
            sum = 0
            for m in range(M):
                sum += A[i][m] * B[m][j]
            C[i][j] = sum
    return C


def multiplications(sizes):
    count = 1
    for size in sizes:
        count = count * size
    return count


def extrapolate(seconds, timed, wanted):
    each = seconds / multiplications(timed)
    return each * multiplications(wanted)


print("One second becomes", extrapolate(1, TIMED_SIZES, FULL_SIZES), "seconds")

# The race: Python interprets each step, numba compiles the loops, and NumPy also uses the cache
# and vector instructions well. At full size B outgrows the cache, so forecasts may be too low.
