"""Hidden cases and checks for `autodiff`.

A student's chain or tree is judged by its values under the reference evaluators, so neither its
shape nor a fault in the student's own evaluator matters.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from autograder import judge
from autograder.checks.mistakes import Mistake
from solutions import autodiff as reference

Pair = tuple[Callable, Callable]


def pair(arguments: str, value: str, derivative: str) -> Pair:
    """A pair that can be called here, and sent to the student's functions."""
    f, df = (judge.code(f"lambda {arguments}: {body}") for body in (value, derivative))
    return f, df


UNARY = {
    "sin": pair("u", "math.sin(u)", "math.cos(u)"),
    "cos": pair("u", "math.cos(u)", "-math.sin(u)"),
    "op": pair("u", "-u", "-1"),
    "inv": pair("u", "1 / u", "-1 / u**2"),
    "square": pair("u", "u**2", "2 * u"),
}
BINARY = {"add": pair("u, v", "u + v", "(1, 1)"), "mult": pair("u, v", "u * v", "(v, u)")}
PAIRS = UNARY | BINARY

# The formulas, with names in place of pairs.
CHAIN_F = ["square", "cos", "op", "sin", "square", "inv", "cos"]
TREE_F = ["cos", ["inv", ["square", ["sin", ["op", ["cos", ["square"]]]]]]]
TREE_H = [
    "mult",
    ["add", ["cos", ["square"]], ["sin"]],
    ["inv", ["add", ["cos"], ["add", ["sin", ["inv"]], ["sin", ["inv"]]]]],
]
POINTS = [0.7, -0.9, 1.6]  # Clear of the poles of F and H.

# Pairs that the notebook lacks. Their values stay moderate however they are nested, and those of
# two arguments are not symmetric.
OTHER_UNARY = [
    pair("u", "math.atan(u)", "1 / (1 + u**2)"),
    pair("u", "2 * u - 1", "2"),
    pair("u", "math.cos(3 * u)", "-3 * math.sin(3 * u)"),
    pair("u", "math.hypot(1, u)", "u / math.hypot(1, u)"),
]
OTHER_BINARY = [
    pair("u, v", "u - 2 * v", "(1, -2)"),
    pair("u, v", "u * math.sin(v)", "(math.sin(v), u * math.cos(v))"),
]

# Functions that say nothing of how many arguments they take.
BUILT_IN = judge.code("math.sin"), judge.code("math.cos")
VARIADIC = pair("*uv", "uv[0] - uv[1]", "(1, -1)")

EXACT: dict[str, Any] = {"rtol": 1e-12, "atol": 1e-13}  # Closer than a difference quotient gets.
UNROUNDED: dict[str, Any] = {"rtol": 1e-10, "atol": 1e-13}
STARTS = [0.4, 0.23, 0.81]
CHORDS = [(f, x, h) for f, _ in OTHER_UNARY[::2] for x, h in [(0.7, 0.5), (-2, 0.01), (0, 1)]]


@cache
def chains() -> list[tuple[list, float]]:
    rng = np.random.default_rng(6)
    drawn = [
        ([OTHER_UNARY[i] for i in rng.integers(4, size=length)], round(rng.uniform(-2, 2), 2))
        for length in (1, 2, 2, 3, 3, 5, 8)
    ]
    # Zeros at the start and on the way, in the value and in the slope.
    atan, line, wave, _ = OTHER_UNARY
    zeros = [([atan, line], 0), ([line, atan, line], 0.5), ([wave, line, atan], 0.0)]
    # Whole numbers, a long chain, and values and slopes that are tiny or huge on the way.
    shrink, stretch = (pair("u", f"{factor} * u", factor) for factor in ("1e-30", "1e30"))
    scaled = [([shrink, stretch, atan], 0.8), ([stretch, shrink, atan], 0.8)]
    odd: list[tuple[list, float]]
    odd = [([line, line], 3), ([line, BUILT_IN], -2), ([line, atan] * 15, 0.9)]
    return [*drawn, *zeros, *scaled, *odd]


def steep_chains() -> list[tuple[list, float]]:
    """A chain that wiggles too fast for any difference quotient."""
    wiggle = pair("u", "math.sin(1e12 * u)", "1e12 * math.cos(1e12 * u)")
    return [([wiggle, *OTHER_UNARY[:2]], 0.7)]


@cache
def trees() -> list[tuple[list, float]]:
    """Random trees, each given by its number of children at every level, and a few odd ones."""
    rng = np.random.default_rng(7)

    def grow(children: int = 0, *below: int) -> list:
        pairs = OTHER_BINARY if children == 2 else OTHER_UNARY
        return [pairs[rng.integers(len(pairs))], *(grow(*below) for _ in range(children))]

    shapes = [(), (1,), (2,), (2,), (1, 1), (1, 2), (2, 1), (2, 2), (2, 1, 2, 1)]
    drawn = [(grow(*shape), round(rng.uniform(-2, 2), 2)) for shape in shapes]
    # Lopsided trees, a branch that is used twice, and branches whose value is 0.
    zero, deep, (first, second) = [OTHER_UNARY[1]], grow(1, 2, 1), OTHER_BINARY
    odd = [[first, zero, deep], [first, deep, zero], [second, deep, deep], [OTHER_UNARY[2], zero]]
    odd += [[VARIADIC, [BUILT_IN, zero], [BUILT_IN]], grow(*[1] * 14)]
    return drawn + [(tree, 0.5) for tree in odd] + [(odd[1], x) for x in (0, 2)]


def slope_along_orbit(x: Any) -> float:
    """The derivative of `iterated_map`, with PyTorch's rounding in the precision of `x`."""
    visited = []
    for _ in range(50):
        rate = 3.7 if x > 0.5 else 3.0
        visited.append((rate, x))
        x = rate * x * (1 - x)
    slope = 1.0
    for rate, x in reversed(visited):
        slope = slope * (1 - x) * rate - slope * (rate * x)
    return slope


def quotients() -> list[float]:
    steps = [10.0**-k for k in range(3, 15)]
    return [reference.central_difference(reference.iterated_map, 0.4, h) for h in steps]


def build(formula: list) -> list:
    """The chain or tree that has the true pairs in place of the names in `formula`."""
    return [PAIRS[part] if isinstance(part, str) else build(part) for part in formula]


def values_of(formula: list, evaluate: Callable) -> list[float]:
    return [evaluate(build(formula), x) for x in POINTS]


def check_pair(name: str, mistakes: Sequence[Mistake]) -> None:
    """Both functions of the student's pair `name` give the right values."""
    theirs = judge.value(name)
    message = f"`{name}` should be a tuple of two functions, (f, df)."
    judge.holds(_is_pair(theirs) and callable(theirs[1]), message, mistakes=mistakes)
    for point in _arguments(name):
        for index, expected in enumerate(PAIRS[name]):
            call = f"`{name}[{index}]({', '.join(map(str, point))})`"
            judge.equal(theirs[index](*point), expected(*point), call, **EXACT, mistakes=mistakes)


def check_chain(name: str, formula: list, mistakes: Sequence[Mistake]) -> None:
    """The student's chain `name` has the values of `formula`, and is made of the five pairs."""
    chain = judge.value(name)
    well_formed = isinstance(chain, list | tuple) and all(map(_is_pair, chain))
    judge.holds(well_formed, f"`{name}` should be a list of pairs.", mistakes=mistakes)
    links = list(map(_guarded, chain))
    _check_values(name, reference.eval_chain, links, formula, mistakes)
    message = f"`{name}` holds a pair that is not one of your five."
    judge.holds(all(map(_is_elementary, links)), message, mistakes=mistakes)


def check_tree(name: str, formula: list, mistakes: Sequence[Mistake]) -> None:
    """The student's tree `name` has the values of `formula`."""

    def checked(tree: Any) -> list:
        judge.holds(
            isinstance(tree, list | tuple) and 1 <= len(tree) <= 3 and _is_pair(tree[0]),
            f"`{name}` and each of its branches should be a list: a pair, then at most two trees.",
            mistakes=mistakes,
        )
        return [_guarded(tree[0]), *map(checked, tree[1:])]

    _check_values(name, reference.eval_tree, checked(judge.value(name)), formula, mistakes)


def _check_values(
    name: str, evaluate: Callable, theirs: list, formula: list, mistakes: Sequence[Mistake]
) -> None:
    actual = [evaluate(theirs, x) for x in POINTS]
    what = f"The list of the values of `{name}` at {POINTS}"
    judge.equal(actual, values_of(formula, evaluate), what, mistakes=mistakes)


def _is_elementary(link: Pair) -> bool:
    """Whether the function of this pair is one of the five."""
    points = POINTS[:2]
    values = [link[0](x) for x in points]
    return any(np.allclose(values, [f(x) for x in points]) for f, _ in UNARY.values())


def _arguments(name: str) -> list[tuple[float, ...]]:
    if name in BINARY:
        return [(0.7, 1.6), (1 / 3, -0.9), (-2, -2), (0.0, 2.5), (3, 0)]
    return [(x,) for x in (1 / 3, -0.9, 2, -40.0, 1e-9 if name == "inv" else 0.0)]


def _is_pair(value: Any) -> bool:
    """Whether `value` can stand in a chain or a tree, whose values need no derivative."""
    return isinstance(value, list | tuple) and len(value) == 2 and callable(value[0])


def _guarded(theirs: Pair) -> Pair:
    """The pair, with a function that fails the check unless it returns a finite number."""
    f, df = theirs
    return lambda *point: float(judge.array(f(*point), (), "the value of a pair's function")), df
