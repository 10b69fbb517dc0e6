"""Hidden cases and checks for `nearest_centroid`."""

from functools import cache

import numpy as np
from sklearn.datasets import load_digits

from autograder import judge
from solutions import nearest_centroid as reference

Named = dict[str, np.ndarray]


@cache
def digits() -> tuple[np.ndarray, np.ndarray]:
    return load_digits(return_X_y=True)


def halves() -> tuple[Named, Named]:
    """The training half and the test half, under the notebook's names."""
    X, y = digits()
    return {"X_train": X[:898], "y_train": y[:898]}, {"X_test": X[898:], "y_test": y[898:]}


@cache
def centroids() -> np.ndarray:
    training, _ = halves()
    return reference.class_means(training["X_train"], training["y_train"])


@cache
def samples() -> list[tuple[np.ndarray, np.ndarray]]:
    """Shuffled images and labels, with every digit present and classes of unequal sizes."""
    rng = np.random.default_rng(4)
    labellings = [rng.permutation([*range(10), *rng.integers(10, size=n)]) for n in (3, 25, 90)]
    kinds = zip(labellings, (float, int, float), strict=True)
    return [(rng.integers(17, size=(y.size, 64)).astype(kind), y) for y, kind in kinds]


@cache
def queries() -> list[tuple[np.ndarray, np.ndarray]]:
    """Random images and centroids: the races are close, so that another distance picks others."""
    rng = np.random.default_rng(5)
    races = [(rng.uniform(0, 16, 64).round(), rng.uniform(0, 16, (10, 64))) for _ in range(40)]
    faint = rng.uniform(0, 1, (10, 64))
    far_from_all, on_a_centroid = (np.full(64, 16), faint), [(faint[d], faint) for d in (0, 9)]
    return [*races, far_from_all, *on_a_centroid]


def picture(pixels: np.ndarray, means: str = "") -> judge.Image:
    return judge.Image(
        pixels.reshape(8, 8), up_to_scale=True, contrast=True, upright=True, means=means
    )


def check_portrait(mistakes: judge.Mistakes) -> None:
    means = judge.once(reference.class_means, *digits())
    words = "digit class label number centroid mean average"
    pictures = [picture(mean, f"{words} {digit}") for digit, mean in enumerate(means)]
    judge.figure(
        *pictures, grid=(1, len(pictures)), own_panels=True, in_order=True, mistakes=mistakes
    )
