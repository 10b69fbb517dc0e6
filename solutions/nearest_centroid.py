"""Recognise a handwritten digit by the average image that it lies closest to."""

import numpy as np


def class_means(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The array whose row `d` is the mean of the rows of `X` labelled `d`, for d = 0, ..., 9."""
    return np.array([X[y == digit].mean(axis=0) for digit in range(10)])


def classify(image: np.ndarray, centroids: np.ndarray) -> int:
    """The index of the row of `centroids` that is nearest to `image` in Euclidean distance."""
    distances = np.linalg.norm(centroids - image, axis=1)
    return int(distances.argmin())


def predict(images: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The label of the nearest centroid, for each row of `images`."""
    return np.array([classify(image, centroids) for image in images])


def share_right(predictions: np.ndarray, labels: np.ndarray) -> float:
    """The accuracy of `predictions`, between 0 and 1."""
    return float(np.mean(predictions == labels))
