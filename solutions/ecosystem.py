"""A first tour of NumPy, pandas and scikit-learn, ending in a decision tree for irises."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def add_lists(list1: list[float], list2: list[float]) -> list[float]:
    """The sums of matching items. Raises ValueError if the lengths differ."""
    return [a + b for a, b in zip(list1, list2, strict=True)]


def first_two_weights(table: pd.DataFrame) -> pd.Series:
    """The `weight` of the first two rows."""
    return table["weight"].iloc[:2]


def adults(table: pd.DataFrame) -> pd.DataFrame:
    """The rows whose `age` is 18 or more, with all their columns."""
    return table.loc[table["age"] >= 18]


def classify(length: float, width: float, length_cut: float, width_cut: float) -> str:
    """The species of a flower with a petal of this length and width."""
    if width < width_cut:
        return "setosa"
    if length > length_cut:
        return "virginica"
    return "versicolor"


def accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    """The share of predictions that are right, between 0 and 1."""
    return float(np.mean(truth == predicted))


def fit_tree(
    features: pd.DataFrame, labels: pd.Series, max_depth: int | None = None
) -> DecisionTreeClassifier:
    """A seeded tree, fitted to the examples, that asks at most `max_depth` questions in a row."""
    tree = DecisionTreeClassifier(max_depth=max_depth, random_state=0)
    return tree.fit(features, labels)


def gini(counts: list[int]) -> float:
    """The Gini impurity of a group that holds `counts[k]` members of class k."""
    shares = np.array(counts) / sum(counts)
    return float(1 - np.sum(shares**2))
