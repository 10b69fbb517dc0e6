from functools import partial

import numpy as np
import pytest
from scipy import optimize, stats

from solutions import project_risk as risk


def compiled_gradient(alpha, x, m):
    return risk.risk_fast(alpha, x, m)[1]


def gaussian_objective(m, alpha, covariance):
    """F in closed form: every z_k + z_l is normal, with a known partial second moment."""
    variances = np.diag(covariance)
    mean, sd = -np.add.outer(m, m), np.sqrt(np.add.outer(variances, variances) + 2 * covariance)
    square = mean**2 + sd**2
    above = square * stats.norm.cdf(mean / sd) + mean * sd * stats.norm.pdf(mean / sd)
    return np.sum(alpha * above + (1 - alpha) * (square - above))


@pytest.fixture(scope="module")
def scenarios():
    return risk.draw_scenarios(3, 100_000, seed=20)


@pytest.fixture(scope="module")
def allocation(scenarios):
    return risk.gradient_descent(compiled_gradient, 0.75, scenarios)


def test_loss_counts_all_ordered_pairs():
    assert risk.loss(0.75, np.array([1, -2, 0.5])) == 12.75


@pytest.mark.parametrize("exact", [risk.risk_fast, risk.risk_by_sorting])
@pytest.mark.parametrize("d", [1, 2, 30])
def test_exact_gradients_match_the_numerical_one(exact, d):
    rng = np.random.default_rng(d)
    x, m = rng.normal(size=(20, d)).round(1), rng.normal(size=d).round(1)  # Rounding makes ties.
    value, gradient = exact(0.8, x, m)
    assert value == pytest.approx(risk.risk_objective(0.8, x, m))
    np.testing.assert_allclose(gradient, risk.risk_gradient(0.8, x, m), atol=1e-4)


def test_allocation_is_near_the_gaussian_optimum(scenarios, allocation):
    optimum = optimize.minimize(gaussian_objective, np.zeros(3), (0.75, np.cov(scenarios.T))).x
    np.testing.assert_allclose(allocation, optimum, atol=0.01)
    # Another LAPACK may draw another sample of the same market.
    np.testing.assert_allclose(allocation, [0.20746, 0.35770, 0.27525], atol=0.01)


@pytest.mark.parametrize("alpha", [0.55, 0.75, 0.99])
@pytest.mark.parametrize("d", [3, 5, 10])
def test_descent_agrees_with_bfgs(alpha, d):
    x = risk.draw_scenarios(d, 100, seed=20)
    optimum = optimize.minimize(partial(risk.risk_objective, alpha, x), np.zeros(d)).x
    found = risk.gradient_descent(compiled_gradient, alpha, x)
    np.testing.assert_allclose(found, optimum, atol=1e-3)


def test_stochastic_descent_lands_near_the_full_one(scenarios, allocation):
    batches = np.random.default_rng(0).integers(len(scenarios), size=(20_000, 1))
    found = risk.stochastic_descent(compiled_gradient, 0.75, scenarios, batches)
    np.testing.assert_allclose(found, allocation, atol=0.05)


def test_a_hundred_times_the_scenarios_give_a_tenth_of_the_spread():
    solve = partial(risk.gradient_descent, compiled_gradient, 0.75)
    few, many = risk.sampling_study(solve, 3, [100, 10_000], range(20))["spread"]
    assert 6 < few / many < 16
