"""A parabola through a commune's age profile, by the normal equations."""

import numpy as np
import pandas as pd

AGES = np.arange(101)
FIT_AGES = np.arange(25, 101)


def by_age(rows: pd.DataFrame) -> np.ndarray:
    """The 101 head counts at ages 0 to 100 in these census rows, both sexes together."""
    return rows.groupby("AGED100")["NB"].sum().reindex(AGES, fill_value=0).to_numpy()


def design_matrix(ages: np.ndarray) -> np.ndarray:
    """The matrix with one row (1, a, a²) for each age a."""
    return np.vander(ages, 3, increasing=True)


def target(counts: np.ndarray) -> np.ndarray:
    """The shares of the whole population at ages 25 to 100, given its 101 head counts."""
    return counts[FIT_AGES] / counts.sum()


def fit(X: np.ndarray, p: np.ndarray) -> np.ndarray:
    """The vector r that minimises ‖Xr - p‖, for a matrix X with independent columns."""
    return np.linalg.solve(X.T @ X, X.T @ p)
