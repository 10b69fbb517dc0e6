"""Hidden cases for `eigenfaces`."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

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

PLOTTED_KS = [1, 2, 3, 5, 8, 13, 21, 30]  # The last is more than there are faces.
UNROUNDED: dict[str, Any] = {"rtol": 1e-9, "atol": 1e-11}
# Equal eigenvalues, whose eigenvectors are not unique, and other matrices that are out of the way.
ODD_MATRICES = [
    np.ones((4, 4)) + np.eye(4),
    np.diag([1.0, -4, 0, 2]),
    np.array([[2, 1, 0], [1, -7, 3], [0, 3, 1]]),
    np.array([[2.5]]),
    1e-9 * np.array([[3, 1], [1, 2]]),
]


class Study(NamedTuple):
    """Faces and twelve eigenfaces, of other sizes than the notebook's."""

    strangers: list[tuple[np.ndarray, np.ndarray, int, int]]  # xbar, X, an id and its column.
    leading: np.ndarray


def study(path: Path) -> Study:
    Xall = load_faces(path)
    small, smaller = thumbnails(Xall, 2), thumbnails(Xall, 3)
    picks = [(small, 31415990, 90), (smaller, 271828100, 0), (smaller, 3, 3)]
    # The mean is that of other faces, so it cannot be had from X.
    strangers = [(mean_face(X[:, :150]), X[:, :270:-1], number, at) for X, number, at in picks]
    return Study(strangers, leading_eigenfaces(small[:, :100], 12)[1])


def thumbnails(X: np.ndarray, step: int) -> np.ndarray:
    """The faces with one in `step` of their rows and columns of pixels."""
    return X[reference.as_image(np.arange(len(X)))[::step, ::step].ravel()]


def signs_fixed(result: tuple) -> tuple:
    """(V, P, ...) with each eigenvector turned so that its first entry is positive."""
    V, P, *rest = result
    return V, P * np.where(P[0] < 0, -1, 1), *rest


def products(result: tuple) -> dict[str, np.ndarray]:
    """What (V, P, D) must give, whichever eigenvectors were chosen."""
    V, P, D = result
    return {"V": V, "D": D, "P.T @ P": P.T @ P, "P @ D @ P.T": P @ D @ P.T}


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
    """Grey levels from 0 to 1, whole ones whose mean is not whole, and a constant pixel."""
    whole, pair = np.array([[0, 3, 4], [250, 251, 7]] * 2), np.array([[0.1, 0.7], [1, 1], [0, -2]])
    return [*(faces.X for faces in albums()), whole, pair]


def strange_faces() -> list[Album]:
    """Faces that P was not fitted to: beyond black and white, whole numbers, and just one."""
    _, _, P, xbar = album(9, 20)
    wild = 3 * album(9, 5).X - 1
    sets = [wild, (4 * wild).astype(int), wild[:, :1]]
    return [Album(X, face_coordinates(X, P, xbar), P, xbar) for X in sets]


def projections() -> list[tuple]:
    """(X, P, xbar), for a few of the faces and for all."""
    known = [(X[:, :count], P, xbar) for X, _, P, xbar in albums() for count in (3, None)]
    return known + [(X, P, xbar) for X, _, P, xbar in strange_faces()]


def coordinates() -> list[tuple]:
    """(y, P, xbar), for one face of each album, and for whole coordinates."""
    faces = [(Y[:, -1], P, xbar) for _, Y, P, xbar in albums() + strange_faces()]
    return faces + [(np.array(y), *album(4, 6)[2:]) for y in ([2, 0, -3, 1], [0, 0, 0, 0])]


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
    _, P, D = diagonalise(right)
    skew = np.array([[1, 2], [0, -1]])  # Whole numbers, and a C that is not symmetric.
    odd = [(skew.T, skew, np.diag([-3, 2])), (np.eye(1), -2 * np.eye(1), np.eye(1))]
    nearly = [(right, (1 + slip) * P, D) for slip in (1e-6, 1e-9 / 3)]  # Rounding would hide these.
    return [(right, P, D), *nearly, *wrong, *odd]


def bases() -> list[np.ndarray]:
    return [P for _, P, _ in factorisations()]


def truncations() -> list[tuple]:
    """(X, Y, P, xbar, k), from no eigenface to all."""
    known = [(*faces, k) for faces in albums() for k in (1, 3, len(faces.P))]
    return known + [(*faces, k) for faces in strange_faces() for k in (0, 2, 8)]


def approximations() -> list[tuple]:
    """(Y, P, xbar, k)."""
    whole = np.array([[1, -2], [0, 3], [4, 1], [2, 2]]), *album(4, 6)[2:], 2
    return [case[1:] for case in truncations()] + [whole]


def tall_cases() -> list[tuple[np.ndarray, int]]:
    return [(album(4, 3).X, 2), (album(9, 5).X, 1), (album(16, 7).X, 4), (album(36, 12).X, 11)]


@cache
def timing_case() -> tuple[np.ndarray, int]:
    return np.random.default_rng(5).random((24 * 24, 20)), 5


def portrait(face: np.ndarray, means: str) -> judge.Image:
    means += " face column photo picture image"
    return judge.Image(
        reference.as_image(face), grey=True, positive=True, contrast=True, upright=True, means=means
    )


def eigenfaces(P: np.ndarray) -> list[judge.Image]:
    """Their titles may count from 0 or from 1."""
    return [
        judge.Image(
            reference.as_image(column),
            up_to_scale=True,
            contrast=True,
            upright=True,
            means=f"eigenface eigenvector face component pc column {number} {number + 1}",
        )
        for number, column in enumerate(P.T)
    ]


def typed_strangers(X: np.ndarray, column: int) -> list[judge.Image]:
    """Those whose number may be typed into a title: the task's example, and the student's own."""
    typed = {7}
    with suppress(judge.Failure):
        typed.add(int(judge.array(judge.value("student_id"), (), "`student_id`")) % 100)
    true = {column, column + 1}  # Counted from 0 or from 1.
    return [portrait(X[:, other], f"stranger {other}") for other in sorted(typed - true)]


@cache
def error_lines() -> tuple[judge.Line, judge.Line]:
    """The error to plot, and the one that it is often miscalled."""
    faces, both = plotted_album(), "reconstruction approximation error loss per pixel face image"
    errors = np.array([reference.approximation_error(*faces, k) for k in PLOTTED_KS])
    squares = errors**2 / faces.X.size
    return (
        judge.Line(PLOTTED_KS, errors, style="line", exact=True, means=f"{both} frobenius norm"),
        judge.Line(PLOTTED_KS, squares, means=f"{both} mean average squared mse rmse"),
    )
