import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.neighbors import NearestCentroid

from solutions.nearest_centroid import class_means, predict, share_right

X, y = load_digits(return_X_y=True)


@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
def test_centroids_and_predictions_are_those_of_scikit_learn():
    oracle = NearestCentroid().fit(X[:898], y[:898])
    centroids = class_means(X[:898], y[:898])
    np.testing.assert_allclose(centroids, oracle.centroids_)
    np.testing.assert_array_equal(predict(X[898:], centroids), oracle.predict(X[898:]))


def test_787_of_the_899_test_images_are_read_right():
    predictions = predict(X[898:], class_means(X[:898], y[:898]))
    assert share_right(predictions, y[898:]) == 787 / 899


def test_centroids_that_saw_the_test_images_flatter_the_score():
    predictions = predict(X[898:], class_means(X, y))
    assert share_right(predictions, y[898:]) == pytest.approx(0.904, abs=5e-4)
