import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.datasets import load_digits
from sklearn.linear_model import LinearRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split

from solutions import project_digits as digits

X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5, shuffle=False)


def test_split_matches_scikit_learn():
    np.testing.assert_equal(digits.split_in_half(X, y), (X_train, X_test, y_train, y_test))


def test_linear_model_matches_scikit_learn_and_scores_poorly():
    w = digits.fit_linear(X_train, y_train)
    expected = LinearRegression().fit(X_train, y_train).predict(X_test)
    np.testing.assert_allclose(w[0] + X_test @ w[1:], expected, atol=1e-6)
    assert np.sum(digits.predict_linear(w, X_test) == y_test) == 215


def test_confusion_frame_matches_scikit_learn_when_digits_are_missing():
    labels, predictions = np.random.default_rng(0).integers([[0], [3]], [[7], [10]], size=(2, 50))
    found = digits.confusion_frame(pd.DataFrame({"label": labels, "prediction": predictions}))
    expected = confusion_matrix(labels, predictions, labels=range(10), normalize="true")
    np.testing.assert_allclose(found, expected)


def test_likelihood_and_gradient_match_autograd():
    W = np.random.default_rng(0).normal(size=(64, 9))
    weights = torch.tensor(W, requires_grad=True)
    logits = torch.nn.functional.pad(torch.tensor(X_train / 16) @ weights, (1, 0))
    expected = -torch.nn.functional.cross_entropy(logits, torch.tensor(y_train), reduction="sum")
    expected.backward()
    assert digits.log_likelihood(W, X_train / 16, y_train) == pytest.approx(expected.item())
    assert digits.log_likelihood(0 * W, X_train, y_train) == pytest.approx(-2067.72, abs=0.01)
    gradient = digits.log_likelihood_gradient(W, X_train / 16, y_train)
    np.testing.assert_allclose(gradient, weights.grad, atol=1e-9)


def test_probabilities_survive_huge_logits():
    probabilities = digits.class_probabilities(1000 * np.eye(9), np.eye(9))
    np.testing.assert_allclose(probabilities, np.eye(10)[1:])


def test_logistic_model_reaches_its_known_accuracy():
    W = digits.fit_logistic(X_train / 16, y_train)
    train = np.mean(digits.predict_logistic(W, X_train / 16) == y_train)
    test = np.mean(digits.predict_logistic(W, X_test / 16) == y_test)
    assert (train, test) == pytest.approx((0.993, 0.932), abs=5e-4)


def test_network_reads_most_test_images():
    assert np.mean(digits.network_predictions(X_train / 16, y_train, X_test / 16) == y_test) > 0.9
