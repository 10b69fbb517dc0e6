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
def predictions() -> np.ndarray:
    return reference.predict(halves()[1]["X_test"], centroids())


@cache
def samples() -> list[tuple[np.ndarray, np.ndarray]]:
    """Shuffled images and labels, with every digit present and classes of unequal sizes."""
    rng = np.random.default_rng(4)
    labellings = [rng.permutation([*range(10), *rng.integers(10, size=n)]) for n in (3, 25, 90)]
    kinds = zip(labellings, (float, int, float), strict=True)
    whole: list[tuple[np.ndarray, np.ndarray]] = [
        (rng.integers(17, size=(y.size, 64)).astype(kind), y) for y, kind in kinds
    ]
    X, y = rng.uniform(0, 1, (10, 64)), np.arange(10)[::-1]  # Fractions of ink, and one of each.
    repeats_and_blanks = np.vstack([X, X, np.zeros((44, 64))]), np.resize(y, 64)
    return [*whole, (X, y), repeats_and_blanks]


@cache
def queries() -> list[tuple[np.ndarray, np.ndarray]]:
    """Random images and centroids: the races are close, so that another distance picks others."""
    rng = np.random.default_rng(5)
    races = [(rng.uniform(0, 16, 64).round(), rng.uniform(0, 16, (10, 64))) for _ in range(30)]
    faint = rng.uniform(0, 1, (10, 64))
    far_from_all, on_a_centroid = (np.full(64, 16), faint), [(faint[d], faint) for d in (0, 9)]
    whole = [(rng.integers(17, size=64), rng.integers(17, size=(10, 64))) for _ in range(2)]
    return [*races, far_from_all, *on_a_centroid, *whole, *map(_photo_finish, range(10))]


def _photo_finish(winner: int) -> tuple[np.ndarray, np.ndarray]:
    """Equal centroids, but for a trace of ink in one pixel: the first, the last or another."""
    centroids = np.full((10, 64), 2.5)
    centroids[winner, 7 * ((winner + 5) % 10)] += 0.001
    return np.full(64, 3.25), centroids


def picture(pixels: np.ndarray, means: str = "") -> judge.Image:
    return judge.Image(
        pixels.reshape(8, 8), up_to_scale=True, contrast=True, upright=True, means=means
    )


def check_one_image(mistakes: judge.Mistakes) -> None:
    """A title need not give the digit, but must not give another. 8 may be the image's size."""
    X, y = digits()
    words = "this is shows a an handwritten digit class label number image row at index 12 13 8 x"
    others = [picture(X[digit], f"{words} {digit}") for digit in (0, 1, 3, 4, 5, 6, 7, 9)]
    judge.figure(picture(X[12], f"{words} {y[12]}"), others=others, mistakes=mistakes)


@cache
def _portraits() -> list[judge.Image]:
    words = "digit class label number centroid mean average image all"
    means = reference.class_means(*digits())
    return [picture(mean, f"{words} {digit}") for digit, mean in enumerate(means)]


def check_portrait(mistakes: judge.Mistakes) -> None:
    pictures = _portraits()
    judge.figure(
        *pictures, grid=(1, len(pictures)), own_panels=True, in_order=True, mistakes=mistakes
    )
