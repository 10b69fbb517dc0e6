"""Linear regression three ways: in closed form, by batch descent and by stochastic descent.

`X` holds one example a row, and the design matrix `A` is `X` behind a column of ones.
"""

import numpy as np


def add_ones(X: np.ndarray) -> np.ndarray:
    """The design matrix of `X`: shape (m, n) becomes (m, n + 1), with ones in column 0."""
    return np.column_stack([np.ones(len(X)), X])


def predict(alpha: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The model's value for each row of `X`, which has no column of ones."""
    return add_ones(X) @ alpha


def mse(alpha: np.ndarray, A: np.ndarray, y: np.ndarray) -> float:
    """The mean squared error of the coefficients `alpha`."""
    return float(np.mean((A @ alpha - y) ** 2))


def mse_gradient(alpha: np.ndarray, A: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The partial derivatives of the mean squared error, in the shape of `alpha`."""
    return 2 / len(y) * A.T @ (A @ alpha - y)


def closed_form(A: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The coefficients of least mean squared error. The columns of `A` are independent."""
    return np.linalg.solve(A.T @ A, A.T @ y)


def batch_descent(A: np.ndarray, y: np.ndarray, eta: float, n_epochs: int) -> np.ndarray:
    """The coefficients after `n_epochs` steps against the gradient, starting from zeros."""
    alpha = np.zeros(A.shape[1])
    for _ in range(n_epochs):
        alpha = alpha - eta * mse_gradient(alpha, A, y)
    return alpha


def learning_schedule(t: int, t0: float = 5, t1: float = 50) -> float:
    """The learning rate of step t = 0, 1, 2, ..."""
    return t0 / (t + t1)


def stochastic_descent(A: np.ndarray, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The coefficients after one step for each row number in `rows`, starting from zeros."""
    alpha = np.zeros(A.shape[1])
    for t, row in enumerate(rows):
        alpha = alpha - learning_schedule(t) * mse_gradient(alpha, A[[row]], y[[row]])
    return alpha


def constant_columns(X: np.ndarray) -> np.ndarray:
    """The indices of the columns that hold one value only, in increasing order."""
    return np.flatnonzero(X.max(axis=0) == X.min(axis=0))
