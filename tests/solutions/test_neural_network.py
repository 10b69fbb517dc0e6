import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit

from solutions.cases.neural_network import OMEGA_START, fits
from solutions.neural_network import F, J, f, grad_F, grad_J, measurements, train

X, Y = measurements()
TRUE_COST = np.sum((f(X) - Y) ** 2)


def output(omega, point):
    n = len(omega) // 3
    return sum(omega[2 * n + i] * expit(omega[i] * point + omega[n + i]) for i in range(n)) / n


def cost(omega, x, y):
    return sum((output(omega, point) - target) ** 2 for point, target in zip(x, y, strict=True))


def test_the_cost_of_the_true_curve():
    assert pytest.approx(4.7638, abs=5e-5) == TRUE_COST


@pytest.mark.parametrize(("omega", "x", "y"), fits())
def test_output_and_cost_match_plain_loops(omega, x, y):
    np.testing.assert_allclose(F(x, omega), [output(omega, point) for point in x])
    assert J(omega, x, y) == pytest.approx(cost(omega, x, y))


@pytest.mark.parametrize(("omega", "x", "y"), fits())
def test_gradients_match_difference_quotients(omega, x, y):
    rows = [approx_fprime(omega, output, 1e-7, point) for point in x]
    np.testing.assert_allclose(grad_F(x, omega), rows, atol=1e-6)
    np.testing.assert_allclose(
        grad_J(omega, x, y), approx_fprime(omega, cost, 1e-7, x, y), atol=1e-5
    )


def test_training_ends_just_below_the_true_cost_and_rounding_does_not_matter():
    final, nudged = (J(train(OMEGA_START + e, X, Y, 0.01, 10_000), X, Y) for e in (0, 1e-9))
    assert 4.6 < final < TRUE_COST
    assert nudged == pytest.approx(final, abs=1e-4)


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_rate_of_one_tenth_stalls():
    assert J(train(OMEGA_START, X, Y, 0.1, 2_000), X, Y) == pytest.approx(107.97, abs=0.01)
