"""Wrong answers to `matmul`, and the hints that they earn."""

import numpy as np

from autograder.checks.mistakes import Mistake

SLOW = [
    Mistake(
        "keeps only the last term",
        cell="slow",
        edit={"C[i, j] +=": "C[i, j] ="},
        hint="Each entry is a sum over m. What happens to the earlier terms in your inner loop?",
    ),
    Mistake(
        "integer result",
        cell="slow",
        edit={"np.zeros((N, K))": "np.zeros((N, K), dtype=int)"},
        hint="An array of integers drops the fractional part of whatever is stored in it.",
    ),
    Mistake(
        "assumes square matrices",
        cell="slow",
        edit={"for m in range(M)": "for m in range(N)"},
        hint="N, M and K can all differ. Check which of them each index runs over.",
    ),
    Mistake(
        "NumPy does the inner loop",
        cell="slow",
        edit={
            "for m in range(M):\n                C[i, j] += A[i, m] * B[m, j]": (
                "C[i, j] = np.dot(A[i], B[:, j])"
            )
        },
        code="rule.loops-only",
        about=("numpy.dot", ".dot()"),
        hint="A dot product is a loop that NumPy runs for you. Write that one out as well.",
    ),
    Mistake(
        "scales whole rows",
        cell="slow",
        edit={"C[i, j] += A[i, m] * B[m, j]": "C[i, j] += (A[i, m] * B[m])[j]"},
        code="rule.whole-rows",
        hint="`B[m]` is a whole row, so NumPy is running one of your loops. Index it further.",
    ),
]

NUMPY = [
    Mistake(
        "multiplies entry by entry",
        cell="numpy",
        edit={"A @ B": "A * B"},
        hint="On arrays, `*` multiplies matching entries. The matrix product is another operation.",
    ),
    Mistake(
        "factors swapped",
        cell="numpy",
        edit={"A @ B": "B @ A"},
        hint="The order of the factors matters: AB is not BA.",
    ),
]

FAST = [
    Mistake(
        "never compiled",
        cell="fast",
        edit={"@nb.njit\n": ""},
        code="rule.compiled",
        hint="A copy under a new name is still interpreted. It has to go through numba.",
    ),
    Mistake(
        "keeps only the last term when compiled",
        cell="fast",
        edit={"C[i, j] +=": "C[i, j] ="},
        gives=lambda A, B: np.outer(A[:, -1], B[-1]),
        hint="In whichever order the loops run, each entry has to add up all M of its terms.",
    ),
    Mistake(
        "skips tiny entries",
        cell="fast",
        edit={"+= A[i, m] *": "+= (abs(A[i, m]) > 1e-8) * A[i, m] *"},
        gives=lambda A, B: np.where(np.abs(A) > 1e-8, A, 0) @ B,
        hint="A tiny entry is not zero: it may be multiplied by a huge one.",
    ),
]

EXTRAPOLATE = [
    Mistake(
        "counts the entries of the result",
        cell="extrapolate",
        edit={
            "math.prod(wanted) / math.prod(timed)": "math.prod(wanted[::2]) / math.prod(timed[::2])"
        },
        hint="Count multiplications, not entries of C. How many does one entry take?",
    ),
    Mistake(
        "ratio upside down",
        cell="extrapolate",
        edit={"math.prod(wanted) / math.prod(timed)": "math.prod(timed) / math.prod(wanted)"},
        hint="By your estimate, a larger product takes less time.",
    ),
]

BLOCKED = [
    Mistake(
        "drops the last block",
        cell="blocked",
        edit={"range(0, M, depth)": "range(0, M // depth * depth, depth)"},
        gives=lambda A, B: A[:, : (whole := len(B) // 32 * 32)] @ B[:whole],
        hint="The sizes need not be multiples of your block size. Who computes the leftovers?",
    ),
    Mistake(
        "each block overwrites the last",
        cell="blocked",
        edit={"C[i, j] +=": "C[i, j] ="},
        gives=lambda A, B: A[:, (last := (len(B) - 1) // 4 * 4) :] @ B[last:],
        hint="A block of rows of B gives only part of each sum. The parts have to be added up.",
    ),
]
