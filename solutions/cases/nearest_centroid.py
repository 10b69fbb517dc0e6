"""Hidden cases and checks for `nearest_centroid`."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from sklearn.datasets import load_digits

from autograder import judge
from autograder.checks.mistakes import Mistake
from solutions import nearest_centroid as reference

Named = dict[str, np.ndarray]


@cache
def digits() -> tuple[np.ndarray, np.ndarray]:
    return load_digits(return_X_y=True)


def halves() -> tuple[Named, Named]:
    """The training half and the test half, under the notebook's names."""
    X, y = digits()
    return {"X_train": X[:898], "y_train": y[:898]}, {"X_test": X[898:], "y_test": y[898:]}


def mean_image(images: np.ndarray) -> np.ndarray:
    return images.mean(axis=0)


@cache
def samples() -> list[tuple[np.ndarray, np.ndarray]]:
    """Shuffled images and labels, with every digit present and classes of unequal sizes."""
    rng = np.random.default_rng(4)
    labellings = [rng.permutation([*range(10), *rng.integers(10, size=n)]) for n in (3, 25, 90)]
    return [(rng.integers(17, size=(y.size, 64)).astype(float), y) for y in labellings]


@cache
def queries() -> list[tuple[np.ndarray, np.ndarray]]:
    """Random images and centroids: the races are close, so that another distance picks others."""
    rng = np.random.default_rng(5)
    return [(rng.uniform(0, 16, 64).round(), rng.uniform(0, 16, (10, 64))) for _ in range(40)]


def picture(pixels: np.ndarray, means: str = "") -> judge.Image:
    return judge.Image(pixels.reshape(8, 8), up_to_scale=True, contrast=True, means=means)


def check_portrait(centroids: np.ndarray, mistakes: Sequence[Mistake] = ()) -> None:
    pictures = [picture(centroid, str(digit)) for digit, centroid in enumerate(centroids)]
    judge.figure(
        *pictures, grid=(1, len(pictures)), own_panels=True, in_order=True, mistakes=mistakes
    )


def own_class_means(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """What the student's `class_means` returns, provided that it leaves about as much to draw."""
    means = judge.array(judge.call("class_means", X, y), (None, 64), "The class means")
    judge.holds(len(np.unique(means, axis=0)) >= 9, "Too few of the class means differ.")
    return means


def check_accuracy(mistakes: Sequence[Mistake]) -> None:
    """`accuracy` is that of the student's own predictions, even if none of them is right."""
    predictions = judge.array(judge.value("predictions"), (None,), "`predictions`")

    def against(labels: object) -> None:
        share = reference.share_right(predictions, judge.like(labels, predictions, "`y_test`"))
        judge.variable("accuracy", share, mistakes=mistakes)

    judge.any_of(lambda: against(halves()[1]["y_test"]), lambda: against(judge.value("y_test")))
