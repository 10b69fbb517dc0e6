"""Typical wrong answers in the systemic-risk project."""

from autograder.checks.mistakes import Mistake
from solutions.cases.project_risk import allocations

LOSS = [
    Mistake(
        "leaves out the diagonal",
        cell="loss",
        edit={"weights * pairs**2": "weights * pairs**2 * (1 - np.eye(z.shape[-1]))"},
        hint="An institution also forms a pair with itself.",
    ),
    Mistake(
        "counts each pair once",
        cell="loss",
        edit={"weights * pairs**2": "np.triu(weights * pairs**2)"},
        hint="The pairs are ordered: both sums run over all the institutions.",
    ),
    Mistake(
        "swaps the two weights",
        cell="loss",
        edit={"pairs > 0": "pairs < 0"},
        hint="Which sign of z_k + z_l is the shortfall, and which weight does it carry?",
    ),
]

OBJECTIVE = [
    Mistake(
        "averages before taking the loss",
        cell="objective",
        edit={"np.mean(loss(alpha, x - m))": "loss(alpha, np.mean(x - m, axis=0))"},
        hint="The loss of the average scenario is not the average of the losses.",
    ),
    Mistake(
        "adds the payments",
        cell="objective",
        edit={"x - m": "x + m"},
        hint="A payment reduces an institution's exposure.",
    ),
]

GRADIENT = [
    Mistake(
        "divides by half the distance",
        cell="gradient",
        edit={"(2 * eps)": "eps"},
        hint="How far apart are the two points of a central difference?",
    ),
    Mistake(
        "nudges too far",
        cell="gradient",
        edit={"1e-5": "1.0"},
        hint="A difference quotient is close to the derivative only if the nudge is small.",
    ),
]

DESCENT = [
    Mistake(
        "stops when the move is small",
        cell="descent",
        edit={"np.linalg.norm(slope)": "np.linalg.norm(slope / (8 * alpha * d))"},
        hint="The tolerance applies to the gradient itself, not to the distance moved.",
    ),
    Mistake(
        "ignores max_iter",
        cell="descent",
        edit={"range(max_iter)": "range(10_000)"},
        hint="The caller may allow fewer updates than the default.",
    ),
    Mistake(
        "compares the squared norm",
        cell="descent",
        edit={"np.linalg.norm(slope)": "slope @ slope"},
        hint="A sum of squares is not yet a Euclidean norm.",
    ),
    Mistake(
        "stops at the tolerance itself",
        cell="descent",
        edit={"< tol": "<= tol"},
        hint="The descent stops only when the norm is below `tol`, not when it equals it.",
    ),
]

ALLOCATIONS = [
    Mistake(
        "stops too early",
        cell="allocations",
        edit={"ALPHA, x)": "ALPHA, x, tol=0.1)"},
        gives=lambda: allocations(tol=0.1),
        hint="The descent had not converged. Leave its limits at their defaults.",
    ),
    Mistake(
        "loosens the tolerance a little",
        cell="allocations",
        edit={"ALPHA, x)": "ALPHA, x, tol=1e-3)"},
        says="above the tolerance",
        hint="Leave `tol` at its default, and keep the payments unrounded.",
    ),
]

MEAN_TIME = "Subtract two readings of time.perf_counter(), and average over the seeds."
SAMPLING = [
    Mistake(
        "compares institutions instead of seeds",
        cell="sampling",
        edit={"axis=0": "axis=1"},
        hint="Follow one institution across the seeds, not one seed across the institutions.",
    ),
    Mistake(
        "reports a standard deviation",
        cell="sampling",
        edit={"np.ptp": "np.std"},
        hint="The spread asked for is the whole gap from the lowest payment to the highest.",
    ),
    Mistake(
        "reports the clock's reading",
        cell="sampling",
        edit={"(time.perf_counter() - start)": "time.perf_counter()"},
        says="time of one call",
        hint=MEAN_TIME,
    ),
    Mistake(
        "times only the last seed",
        cell="sampling",
        edit={
            "[solve(x) for x in samples]": (
                "[solve(x) for x in samples if (start := time.perf_counter())]"
            ),
            " / len(seeds)": "",
        },
        says="time of one call",
        hint=MEAN_TIME,
    ),
    Mistake(
        "times the drawing too",
        cell="sampling",
        edit={
            "[draw_scenarios(d, n, seed) for seed in seeds]": (
                "(draw_scenarios(d, n, seed) for seed in seeds)"
            )
        },
        says="more than the calls",
        hint="Draw the sample first, and start the clock just before you call `solve`.",
    ),
    Mistake(
        "sorts the sizes",
        cell="sampling",
        edit={'name="N"))': 'name="N")).sort_index()'},
        code="value",
        about="The index of the table",
        hint="Keep the rows in the order in which the sizes were given. "
        "`groupby` sorts them, unless told not to.",
    ),
]

COMPILED = [
    Mistake(
        "differentiates with respect to z",
        cell="compiled",
        edit={"gradient[k] -=": "gradient[k] +="},
        hint="z = x - m falls when m rises. Check the sign of the gradient.",
    ),
    Mistake(
        "keeps the sum over the scenarios",
        cell="compiled",
        edit={"value / n": "value"},
        hint="The objective is an average over the scenarios.",
    ),
    Mistake(
        "is not compiled",
        cell="compiled",
        edit={"@nb.njit\n": ""},
        code="rule.compiled",
        hint="numba compiles only the functions that carry its decorator.",
    ),
]

STOCHASTIC = [
    Mistake(
        "uses every scenario in each update",
        cell="stochastic",
        edit={"x[batch]": "x"},
        hint="Each update should see only the scenarios of its own batch.",
    ),
    Mistake(
        "never shrinks the step",
        cell="stochastic",
        edit={"d * t": "d * 0"},
        hint="With a constant step, the noise never dies out.",
    ),
    Mistake(
        "counts the updates from 1",
        cell="stochastic",
        edit={"enumerate(batches)": "enumerate(batches, 1)"},
        hint="The first update has t = 0.",
    ),
]

SORTING = [
    Mistake(
        "leaves the gradient in sorted order",
        cell="sorting",
        edit={"gradient[order] -=": "gradient -="},
        hint="After sorting, entry k no longer belongs to institution k.",
    ),
    Mistake(
        "searches for z instead of -z",
        cell="sorting",
        edit={"np.searchsorted(z, -z)": "np.searchsorted(z, z)"},
        hint="For which values of z_l is z_k + z_l negative?",
    ),
]

_ZERO_PAIR = "A pair that sums to 0 adds 0 under either weight."
HARMLESS = {
    "loss: pairs > 0 → pairs >= 0": _ZERO_PAIR,
    "compiled: pair > 0 → pair >= 0": _ZERO_PAIR,
    "gradient: eps = 1e-05 → eps = 2e-05": "Any small nudge is right.",
}
