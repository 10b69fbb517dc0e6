"""Hidden cases for `eigenfaces`."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from autograder import judge
from solutions import eigenfaces as reference
from solutions.eigenfaces import (
    diagonalise,
    face_coordinates,
    leading_eigenfaces,
    load_faces,
    mean_face,
)

PLOTTED_KS = [2, 3, 5, 8, 13, 21]
TIED = np.ones((4, 4)) + np.eye(4)  # Three equal eigenvalues, whose eigenvectors are not unique.


class Study(NamedTuple):
    """The faces of a data file, and twelve eigenfaces of another size than the notebook's."""

    Xall: np.ndarray
    leading: np.ndarray


def study(path: Path) -> Study:
    Xall = load_faces(path)
    return Study(Xall, leading_eigenfaces(thumbnails(Xall)[:, :100], 12)[1])


def thumbnails(X: np.ndarray) -> np.ndarray:
    """The faces with every other row and column of pixels."""
    return X[reference.as_image(np.arange(len(X)))[::2, ::2].ravel()]


def strangers(Xall: np.ndarray) -> list[tuple[np.ndarray, int, int]]:
    """Faces, a student's id and the column that it picks."""
    small = thumbnails(Xall)[:, ::-1]
    return [(Xall, 31415962, 62), (small, 2718200, 0), (small, 16180340, 40)]


def signs_fixed(result: tuple) -> tuple:
    """(V, P, ...) with each eigenvector turned so that its first entry is positive."""
    V, P, *rest = result
    return V, P * np.where(P[0] < 0, -1, 1), *rest


def products(result: tuple) -> dict[str, np.ndarray]:
    """What (V, P, D) must give, whichever eigenvectors were chosen."""
    V, P, D = result
    return {"V": V, "P.T @ P": P.T @ P, "P @ D @ P.T": P @ D @ P.T}


class Album(NamedTuple):
    """A few small random faces, with their coordinates, eigenfaces and mean."""

    X: np.ndarray
    Y: np.ndarray
    P: np.ndarray
    xbar: np.ndarray


@cache
def album(pixels: int, faces: int) -> Album:
    X = np.random.default_rng([pixels, faces]).random((pixels, faces)).round(2)
    xbar, (_, P, _) = mean_face(X), diagonalise(np.cov(X))
    return Album(X, face_coordinates(X, P, xbar), P, xbar)


def albums() -> list[Album]:
    """Wide, square and tall: a square one lets a wrong axis run, and be recognised."""
    return [album(4, 6), album(4, 4), album(9, 20), album(16, 7)]


def photographs() -> list[np.ndarray]:
    """Grey levels from 0 to 1, and whole ones whose mean is not whole."""
    return [faces.X for faces in albums()] + [np.array([[0, 3, 4], [250, 251, 7]] * 2)]


def projections() -> list[tuple]:
    """(X, P, xbar), for one of the faces, for a few and for all."""
    return [(X[:, :count], P, xbar) for X, _, P, xbar in albums() for count in (1, 3, None)]


def coordinates() -> list[tuple]:
    """(y, P, xbar), for one face of each album."""
    return [(Y[:, 1], P, xbar) for _, Y, P, xbar in albums()]


def plotted_album() -> Album:
    return album(36, 25)


def covariances() -> list[np.ndarray]:
    """No eigenvalue is repeated, so each eigenvector is unique up to its sign."""
    full_rank = [np.cov(album(pixels, 30).X) for pixels in (3, 4, 9, 16)]
    singular, indefinite = np.cov(album(4, 4).X), full_rank[1] - 0.1 * np.eye(4)
    return [*full_rank, singular, indefinite]


@cache
def factorisations() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """(C, P, D): one that is right, and others that a check must expose."""
    rng = np.random.default_rng(4)
    right, *others = covariances()
    wrong = [(C, rng.normal(size=C.shape).round(1), np.diag(np.diag(C))) for C in others]
    return [(right, *diagonalise(right)[1:]), *wrong]


def bases() -> list[np.ndarray]:
    return [P for _, P, _ in factorisations()]


def truncations() -> list[tuple]:
    """(X, Y, P, xbar, k), from no eigenface to all, and for faces that P was not fitted to."""
    _, _, P, xbar = album(9, 20)
    X = 3 * album(9, 5).X - 1  # Beyond black and white, so that clipping shows.
    others = Album(X, face_coordinates(X, P, xbar), P, xbar)
    return [(*faces, k) for faces in [*albums(), others] for k in (0, 1, 3, len(faces.P))]


def approximations() -> list[tuple]:
    """(Y, P, xbar, k)."""
    return [case[1:] for case in truncations()]


def tall_cases() -> list[tuple[np.ndarray, int]]:
    return [(album(4, 3).X, 2), (album(9, 5).X, 1), (album(16, 7).X, 4), (album(36, 12).X, 11)]


@cache
def timing_case() -> tuple[np.ndarray, int]:
    return np.random.default_rng(5).random((24 * 24, 20)), 5


def portrait(face: np.ndarray, means: str) -> judge.Image:
    means += " face column photo picture image"
    return judge.Image(
        reference.as_image(face), grey=True, contrast=True, upright=True, means=means
    )


def eigenface(column: np.ndarray) -> judge.Image:
    return judge.Image(reference.as_image(column), up_to_scale=True, contrast=True, upright=True)


def typed_strangers(X: np.ndarray, column: int) -> list[judge.Image]:
    """Those whose number may be typed into a title: the task's example, and the student's own."""
    typed = {7}
    with suppress(judge.Failure):
        typed.add(int(judge.array(judge.value("student_id"), (), "`student_id`")) % 100)
    true = {column, column + 1}  # Counted from 0 or from 1.
    return [portrait(X[:, other], f"stranger {other}") for other in sorted(typed - true)]


def error_lines() -> tuple[judge.Line, judge.Line]:
    """The error to plot, and the one that it is often miscalled."""
    faces, both = plotted_album(), "reconstruction approximation error loss"
    errors = np.array([reference.approximation_error(*faces, k) for k in PLOTTED_KS])
    squares = errors**2 / faces.X.size
    return (
        judge.Line(PLOTTED_KS, errors, style="line", means=f"{both} frobenius norm"),
        judge.Line(PLOTTED_KS, squares, means=f"{both} mean average squared mse rmse"),
    )
