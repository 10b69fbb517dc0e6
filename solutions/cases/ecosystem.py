"""What the hidden tests of `ecosystem` ask."""

from collections.abc import Callable
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris

from autograder import judge

SPECIES = np.array(["setosa", "versicolor", "virginica"])
UNEVEN_PAIRS = [([1, 2, 3], [4, 5]), ([1], [4, 5]), ([], [4]), ([1, 2], [4]), ([1, 2], [])]


@cache
def petals(measure: str) -> list[np.ndarray]:
    """The petal "length" or "width" of each species' flowers, in the order of SPECIES."""
    iris = load_iris()
    column = iris.data[:, iris.feature_names.index(f"petal {measure} (cm)")]
    return [column[iris.target == species] for species in range(len(SPECIES))]


def width_errors(cut: float) -> int:
    """How many flowers "setosa if and only if width < cut" gets wrong."""
    setosa, *others = petals("width")
    return int(np.sum(setosa >= cut) + np.sum(np.concatenate(others) < cut))


def length_errors(cut: float) -> int:
    """How many versicolor and virginica flowers "virginica if length > cut" gets wrong."""
    _, versicolor, virginica = petals("length")
    return int(np.sum(versicolor > cut) + np.sum(virginica <= cut))


def wave(f: np.ufunc) -> judge.Curve:
    name, turn = f.__name__, (0, 2 * np.pi)
    return judge.Curve(f, turn, rtol=1e-3, strict=True, in_view=True, label=name, means=name)


@cache
def list_pairs() -> list[tuple[list[float], list[float]]]:
    rng = np.random.default_rng(1)
    pairs = [rng.integers(-40, 40, (2, size)) / 4 for size in (1, 2, 5, 9, 0)]
    pairs += [np.array([[3, 0, 3, -1, 3], [1, 0, 2, 1, 1]]), np.array([[1 / 3, 2e-5], [2e6, 1e-5]])]
    mixed: tuple[list[float], list[float]] = [1, 2], [0.5, 0.25]
    return [*[(first.tolist(), second.tolist()) for first, second in pairs], mixed]


@cache
def tables() -> list[pd.DataFrame]:
    """Tables of people, some of them 17 or 18, with the columns in varying order."""
    rng = np.random.default_rng(2)
    mixed = [
        pd.DataFrame(
            {
                "name": [f"sample {row}" for row in rng.permutation(size)],
                "age": rng.permutation([17, 18, *rng.integers(10, 70, size - 2)]),
                "weight": rng.integers(35, 95, size),
            }
        ).iloc[:, np.roll([0, 1, 2], size)]
        for size in (3, 4, 8, 12)
    ]
    children = pd.DataFrame({"name": ["sample 0", "sample 1"], "age": [9, 4], "weight": [30.5, 17]})
    twins = pd.DataFrame({"weight": [0.25 / 3, 0.25 / 3, 4], "age": 0, "name": list("BAC")})
    return [*mixed, children, twins]


@cache
def registers() -> list[pd.DataFrame]:
    """Those tables, and some with other labels and columns, gaps, repeats and fractional ages."""
    ages = {"age": [17.5, 104, 17.99, 18, 18.25, 18.25], "name": list("FEDCAA")}
    more = {"town": list("PQRSTT"), "weight": [60, np.nan, 55, 70, 81, 81]}
    table = pd.DataFrame(ages | more, index=[5, 3, 8, 0, 1, 20])
    return [*tables(), table, table[3:], table.set_axis(list("uvwxyz"))]


@cache
def flowers_and_cuts() -> list[tuple[float, float, float, float]]:
    """Petals below, on and above each of the two cuts, a hair from them, and with odd cuts."""
    return [
        (length_cut + longer, width_cut + wider, length_cut, width_cut)
        for length_cut, width_cut in [(4.0, 0.75), (5.5, 1.5)]
        for longer in (-0.25, 0, 0.25)
        for wider in (-0.25, 0, 0.25)
    ] + [
        (4.000001, 0.75, 4, 0.75),
        (4, 0.749999, 4, 0.75),
        (2, 3, 1, 2.5),
        (7, 2, 8, 2.25),
        (1, 0.25, 2, 0),
        (6, 2.5, 7, 0.125),
    ]


@cache
def predictions() -> list[tuple[np.ndarray, np.ndarray]]:
    rng = np.random.default_rng(3)
    pairs = [(rng.choice(SPECIES, size), rng.choice(SPECIES, size)) for size in (5, 7, 40)]
    names = np.array([*SPECIES, "sibirica", "setosa alba"])
    pairs += [(rng.choice(names[:4], 301), rng.choice(names, 301)), (names[:1], names[:1])]
    pairs += [(names[[0, 0, 0]], names[[0, 4, 3]])]
    return [*pairs, (np.tile(SPECIES, 2), np.tile(SPECIES, 2)), (SPECIES, np.roll(SPECIES, 1))]


@cache
def training_sets() -> list[tuple[Any, ...]]:
    """Overlapping species, measured so finely that the fit does not depend on the seed."""
    rng = np.random.default_rng(4)
    species = np.arange(60) % len(SPECIES)
    features = pd.DataFrame(rng.normal(species, size=(2, 60)).T + 4, columns=["length", "width"])
    labels = pd.Series(SPECIES[species])
    others = features.assign(stem=rng.normal(2 * species)).sample(45, random_state=rng)
    return [
        *[(features, labels, depth) for depth in (1, 2, None)],
        (others, labels[others.index], 12),
        (others, labels[others.index]),
    ]


def tree_summary(fit: Callable[..., Any], features: pd.DataFrame, *rest: Any) -> dict[str, object]:
    """tree = fit_tree(features, labels, max_depth), then tree.predict(features)"""
    tree = fit(features, *rest)
    kind = judge.kind(tree)
    judge.holds(kind == "DecisionTreeClassifier", f"`fit_tree` returns a {kind}, not the tree.")
    settings = tree.get_params()
    del settings["random_state"]
    return {"settings": settings, "predictions": tree.predict(features)}


COUNTS = [
    [7],
    [9, 1],
    [4, 4],
    [0, 12, 0],
    [30, 2, 11],
    [5, 0, 3, 8],
    [1, 2, 3, 4, 50],
    [2, 99_999],
    [3] * 11,
]


def several_trees() -> list[Any]:
    """The student's trees for a tiny table, by turns with no limit and with one."""
    features, labels = pd.DataFrame({"length": [1.0, 5.0]}), pd.Series(SPECIES[:2])
    trees = [judge.call("fit_tree", features, labels, depth) for depth in (None, 1) * 3]
    judge.holds(trees[0].max_depth is None, "A later call of `fit_tree` changes an earlier tree.")
    return trees


def check_seed(trees: list[Any], mistakes: judge.Mistakes) -> None:
    seeds = [tree.random_state for tree in trees]
    seeded = all(seed is not None for seed in seeds)
    judge.holds(seeded, "The tree has no random_state.", mistakes=mistakes)
    for repeats in (seeds[::2], seeds[1::2]):
        numbers = {seed for seed in repeats if isinstance(seed, Integral)}  # A RandomState is none.
        judge.holds(len(numbers) <= 1, "The random_state changes between calls.", mistakes=mistakes)
