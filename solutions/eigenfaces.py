"""Eigenfaces: the principal components of photographs, each stored as a column of grey levels.

M. Turk and A. Pentland, "Eigenfaces for recognition", J. Cognitive Neuroscience 3(1), 1991.
"""

from math import isqrt
from pathlib import Path

import numpy as np

from autograder.downloads import downloading


def load_faces(path: Path) -> np.ndarray:
    """The Olivetti faces, one to a column, from 0 (black) to 1 (white). Downloaded if absent."""
    white = 242
    if not path.exists():
        from sklearn.datasets import fetch_olivetti_faces

        with downloading(path):
            faces = fetch_olivetti_faces().data
        np.savez(path, faces=np.rint(white * faces).astype(np.uint8))
    try:
        with path.open("rb") as file:
            return np.load(file)["faces"].T / white
    except Exception:
        raise OSError(f"{path} is damaged. Delete it and run this cell to download it.") from None


def as_image(face: np.ndarray) -> np.ndarray:
    """Fold a vector or a column of pixels into a square picture, whatever its size."""
    return np.reshape(face, (isqrt(np.size(face)), -1))


def mean_face(X: np.ndarray) -> np.ndarray:
    """The average of the columns of the d by n matrix X, as a d by 1 column."""
    return X.mean(axis=1, keepdims=True)


def pixel_covariance(X: np.ndarray) -> np.ndarray:
    """The d by d covariance matrix of the pixels of the d by n matrix X."""
    return np.cov(X)


def diagonalise(C: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """V, P and D of the symmetric matrix C, with the largest eigenvalue first."""
    V, P = np.linalg.eigh(C)
    V, P = V[::-1], P[:, ::-1]
    return V, P, np.diag(V)


def orthogonality_error(P: np.ndarray) -> float:
    """The Frobenius norm of PᵀP - I, for any square matrix P."""
    return float(np.linalg.norm(P.T @ P - np.eye(len(P))))


def factorisation_error(C: np.ndarray, P: np.ndarray, D: np.ndarray) -> float:
    """The Frobenius norm of C - PDPᵀ, for square matrices of one size, of which D is diagonal."""
    return float(np.linalg.norm(C - P @ D @ P.T))


def face_coordinates(X: np.ndarray, P: np.ndarray, xbar: np.ndarray) -> np.ndarray:
    """The coordinates of each face of X, measured from xbar along the columns of P."""
    return P.T @ (X - xbar)


def rebuild_face(y: np.ndarray, P: np.ndarray, xbar: np.ndarray) -> np.ndarray:
    """The face whose coordinates are the one-dimensional array y, as a d by 1 column."""
    return P @ y.reshape(-1, 1) + xbar


def approximate_faces(Y: np.ndarray, P: np.ndarray, xbar: np.ndarray, k: int) -> np.ndarray:
    """The d by n matrix of the faces with coordinates Y, drawn with the first k eigenfaces."""
    return P[:, :k] @ Y[:k] + xbar


def approximation_error(
    X: np.ndarray, Y: np.ndarray, P: np.ndarray, xbar: np.ndarray, k: int
) -> float:
    """The Frobenius distance from the faces X to their approximation by k eigenfaces."""
    return float(np.linalg.norm(approximate_faces(Y, P, xbar, k) - X))


def leading_eigenfaces(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The k largest eigenvalues of the covariance of X, and their d by k unit eigenvectors.

    X is d by n with k < n <= d. No d by d matrix is formed.
    """
    A = X - X.mean(axis=1, keepdims=True)
    values, U = np.linalg.eigh(A.T @ A)
    values, U = values[::-1][:k], U[:, ::-1][:, :k]
    return values / (X.shape[1] - 1), A @ (U / np.sqrt(values))


def leading_eigenfaces_plain(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The same from the whole covariance matrix: the baseline of `leading_eigenfaces`."""
    V, P = np.linalg.eigh(np.cov(X))
    return V[::-1][:k], P[:, ::-1][:, :k]
