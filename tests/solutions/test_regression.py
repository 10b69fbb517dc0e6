import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.metrics import mean_squared_error

from solutions import regression
from solutions.cases import regression as cases
from solutions.cases.regression import A, y

BEST = regression.closed_form(A, y)


def test_the_best_line():
    assert pytest.approx([4.215096, 2.770113], abs=1e-6) == BEST
    assert regression.mse(BEST, A, y) == pytest.approx(0.80658, abs=1e-5)


@pytest.mark.parametrize(("design", "target"), cases.problems())
def test_fit_predictions_and_error_agree_with_scikit_learn(design, target):
    features = design[:, 1:]
    expected = LinearRegression().fit(features, target).predict(features)
    alpha = regression.closed_form(design, target)
    assert regression.predict(alpha, features) == pytest.approx(expected)
    assert regression.mse(alpha, design, target) == pytest.approx(
        mean_squared_error(target, expected)
    )


@pytest.mark.parametrize(("alpha", "design", "target"), cases.guesses())
def test_the_gradient_agrees_with_difference_quotients(alpha, design, target):
    # The mean of the two sides is exact for a quadratic, so the step can be long.
    up, down = (approx_fprime(alpha, regression.mse, step, design, target) for step in (1, -1))
    gradient = regression.mse_gradient(alpha, design, target)
    assert gradient == pytest.approx((up + down) / 2, rel=1e-7, abs=1e-7)


@pytest.mark.parametrize(
    ("eta", "least", "most"),
    [(0.02, 1e-4, 1e-2), (0.1, 0, 1e-12), (0.48, 0, 1e-6), (0.49, 1e6, np.inf), (0.5, 1e27, 1e29)],
)
def test_distance_from_the_best_line_after_1000_epochs(eta, least, most):
    assert least <= np.linalg.norm(regression.batch_descent(A, y, eta, 1000) - BEST) < most


def test_stochastic_steps_agree_with_scikit_learn():
    rows = np.array([7, 3, 7, 50, 99])
    oracle = SGDRegressor(penalty=None, fit_intercept=False, learning_rate="constant")
    for t, row in enumerate(rows):
        # Its loss is half the squared error, so it needs twice the rate.
        oracle.set_params(eta0=10 / (t + 50)).partial_fit(A[[row]], y[[row]])
    assert regression.stochastic_descent(A, y, rows) == pytest.approx(oracle.coef_)


def test_stochastic_descent_settles_near_the_best_line():
    rows = np.random.default_rng(0).integers(100, size=5000)
    assert regression.stochastic_descent(A, y, rows) == pytest.approx(BEST, abs=0.1)


@pytest.mark.parametrize("table", cases.wide_tables())
def test_constant_columns_hold_one_distinct_value(table):
    expected = [j for j, column in enumerate(table.T) if len(set(column)) == 1]
    assert regression.constant_columns(table).tolist() == expected
