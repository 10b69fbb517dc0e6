import numpy as np
import pytest
from scipy.integrate import solve_ivp

from solutions import project_ode as ode

START = np.array([1.0, 0.0])
STIFF = ode.van_der_pol(1000.0)


def forced(t, u):
    return ode.van_der_pol(1.0)(t, u) + np.array([0, np.sin(t)])


@pytest.mark.parametrize(
    ("scheme", "order"), [(ode.euler_scheme, 1), (ode.RK, 4), (ode.euler_implicit_scheme, 1)]
)
def test_converges_to_an_adaptive_solver_at_the_expected_order(scheme, order):
    exact = solve_ivp(forced, (0, 2), START, "DOP853", rtol=1e-13, atol=1e-13).y[:, -1]
    coarse, fine = (np.linalg.norm(scheme(forced, START, 2, h)[-1] - exact) for h in (0.02, 0.01))
    assert np.log2(coarse / fine) == pytest.approx(order, abs=0.1)


@pytest.mark.parametrize(
    ("plain", "compiled"),
    [
        (ode.euler_scheme, ode.euler_fast),
        (ode.RK, ode.RK_fast),
        (ode.euler_implicit_scheme, ode.euler_implicit_fast),
    ],
)
def test_compiled_scheme_follows_the_plain_one_through_the_jump(plain, compiled):
    expected = plain(STIFF, START, 0.25, 1e-4)
    np.testing.assert_allclose(compiled(1000.0, START, 0.25, 1e-4), expected, 1e-5, 1e-6)


@pytest.mark.parametrize(
    ("scheme", "h", "y_end"),
    [
        (ode.euler_fast, 1e-4, -2.059629),
        (ode.RK_fast, 5e-4, -1.994443),
        (ode.RK_fast, 1e-4, -1.993516),
        (ode.euler_implicit_fast, 1e-3, -1.691998),
        (ode.euler_implicit_fast, 5e-4, -1.785848),
        (ode.euler_implicit_fast, 1e-4, -1.938106),
    ],
)
def test_known_final_values(scheme, h, y_end):
    assert scheme(1000.0, START, 10.0, h)[-1, 0] == pytest.approx(y_end, abs=1e-6)


def test_explicit_schemes_survive_only_the_smallest_steps():
    steps = [0.5, 0.1, 0.01, 0.001, 0.0005, 0.0001]
    y_end = solve_ivp(STIFF, (0, 10), START, "LSODA", rtol=1e-10, atol=1e-10).y[0, -1]
    euler = ode.assess_scheme(lambda h: ode.euler_fast(1000.0, START, 10.0, h), steps, y_end)
    runge_kutta = ode.assess_scheme(lambda h: ode.RK_fast(1000.0, START, 10.0, h), steps, y_end)
    assert y_end == pytest.approx(-1.993514, abs=1e-6)
    assert euler.index[euler["finite"]].tolist() == [0.0001]
    assert runge_kutta["error"].dropna().to_dict() == pytest.approx(
        {0.0005: 9.29e-4, 0.0001: 2e-6}, abs=1e-6
    )


def test_residuals_expose_the_steps_that_root_did_not_solve():
    def residuals(t_end, h):
        return ode.step_residuals(STIFF, ode.euler_implicit_scheme(STIFF, START, t_end, h), h)

    assert residuals(10, 0.1).min() > 1e-4
    assert residuals(0.25, 5e-4).max() < 1e-4
