import cmath
import subprocess
import sys
from decimal import Decimal, localcontext
from pathlib import Path

import numpy as np
import pytest

from solutions import autodiff
from solutions.cases import autodiff as cases


def F(x):
    return cmath.cos(1 / cmath.sin(-cmath.cos(x**2)) ** 2)


def H(x):
    return (cmath.cos(x**2) + cmath.sin(x)) / (cmath.cos(x) + 2 * cmath.sin(1 / x))


def by_complex_step(formula, x):
    """The value and slope, exact to rounding, since no difference is taken."""
    result = formula(complex(x, 1e-30))
    return pytest.approx((result.real, result.imag / 1e-30), rel=1e-12)


@pytest.mark.parametrize("x", cases.POINTS)
def test_chains_and_trees_have_the_values_and_slopes_of_their_formulas(x):
    assert autodiff.autodiff_chain(cases.build(cases.CHAIN_F), x) == by_complex_step(F, x)
    assert autodiff.autodiff_tree(cases.build(cases.TREE_F), x) == by_complex_step(F, x)
    assert autodiff.autodiff_tree(cases.build(cases.TREE_H), x) == by_complex_step(H, x)


def test_the_figures_that_the_notebook_quotes_for_F():
    value, slope = autodiff.autodiff_chain(cases.build(cases.CHAIN_F), 1.0)
    assert (value, slope) == pytest.approx((-0.80349, 12.62462), abs=5e-6)


@pytest.mark.parametrize(
    ("evaluate", "differentiate", "examples"),
    [
        (autodiff.eval_chain, autodiff.autodiff_chain, cases.chains),
        (autodiff.eval_tree, autodiff.autodiff_tree, cases.trees),
    ],
)
def test_slopes_of_the_hidden_cases_match_difference_quotients(evaluate, differentiate, examples):
    for formula, x in examples():
        quotient = (evaluate(formula, x + 1e-6) - evaluate(formula, x - 1e-6)) / 2e-6
        expected = (evaluate(formula, x), quotient)
        assert differentiate(formula, x) == pytest.approx(expected, abs=1e-6)


def test_the_slope_of_the_map_agrees_with_sixty_digit_arithmetic():
    def orbit_end(x):
        for _ in range(50):
            x = Decimal("3.7" if x > 0.5 else "3") * x * (1 - x)
        return x

    with localcontext(prec=60):
        x, h = Decimal("0.4"), Decimal("1e-25")
        slope = float(autodiff.central_difference(orbit_end, x, h))
    assert slope == pytest.approx(1_590_218, abs=1)
    assert cases.slope_along_orbit(0.4) == pytest.approx(slope, rel=1e-7)
    assert autodiff.iterated_map(0.4) == pytest.approx(0.674251, abs=1e-6)


def test_torch_finds_that_slope_and_is_imported_only_then():
    # In a process of its own, as one that has run a backward pass can no longer fork safely.
    program = (
        "import sys; from solutions import autodiff;"
        "print('torch' in sys.modules, autodiff.map_slope(0.4))"
    )
    root = Path(autodiff.__file__).parents[1]
    imported, slope = subprocess.check_output([sys.executable, "-c", program], cwd=root).split()
    assert imported == b"False"
    assert float(slope) == pytest.approx(cases.slope_along_orbit(0.4), rel=1e-9)


def test_single_precision_spoils_the_slope():
    assert cases.slope_along_orbit(np.float32(0.4)) == pytest.approx(353_190, rel=1e-5)
    assert cases.slope_along_orbit(float(np.float32(0.4))) == pytest.approx(1_524_517, abs=1)


@pytest.mark.parametrize(
    ("h", "quotient"), [(1e-5, 11_909), (1e-6, 67_629), (1e-8, 1_568_169), (1e-10, 1_590_216)]
)
def test_difference_quotients_of_the_map_need_a_tiny_step(h, quotient):
    estimate = autodiff.central_difference(autodiff.iterated_map, 0.4, h)
    assert estimate == pytest.approx(quotient, abs=1)
