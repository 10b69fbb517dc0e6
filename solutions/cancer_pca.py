"""Principal component analysis of the Wisconsin breast cancer measurements."""

import numpy as np
import pandas as pd


def labelled_table(dataset: dict) -> pd.DataFrame:
    """One row per sample: its named features, then its class under "label"."""
    features = pd.DataFrame(dataset["data"], columns=dataset["feature_names"])
    return features.assign(label=dataset["target"])


def standardise(table: pd.DataFrame) -> pd.DataFrame:
    """The features without the label, each with mean 0 and standard deviation 1."""
    features = table.drop(columns="label")
    return (features - features.mean()) / features.std()


def principal_direction(features: pd.DataFrame | np.ndarray, rank: int) -> np.ndarray:
    """The unit eigenvector of the covariance matrix with the `rank`-th largest eigenvalue."""
    _, vectors = np.linalg.eigh(np.cov(features, rowvar=False))  # In ascending order.
    return vectors[:, -rank]


def project(
    features: pd.DataFrame | np.ndarray, y1: np.ndarray, y2: np.ndarray, table: pd.DataFrame
) -> pd.DataFrame:
    """Each sample's coordinates along y1 and y2, beside its label in `table`."""
    return pd.DataFrame({"pc1": features @ y1, "pc2": features @ y2, "label": table["label"]})
