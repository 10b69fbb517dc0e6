import numpy as np
import pytest

from solutions import matmul
from solutions.cases import matmul as cases


@pytest.mark.parametrize("name", ["slow", "numpy", "fast", "blocked", "tiled"])
def test_every_product_agrees_with_einsum(name):
    multiply = getattr(matmul, f"mat_mult_{name}")
    for A, B in cases.SMALL + cases.RAGGED:
        np.testing.assert_allclose(multiply(A, B), np.einsum("im,mj->ij", A, B), atol=1e-9)


def test_blocks_meet_along_every_size_at_once():
    A, B = cases.factors(13, 1025, 257)
    np.testing.assert_allclose(matmul.mat_mult_tiled(A, B), A @ B, atol=1e-9)


def test_a_quarter_of_a_second_becomes_over_four_hours_at_full_size():
    seconds = matmul.extrapolate(0.25, (40, 200, 100), (1000, 10000, 5000))
    assert seconds / 3600 == pytest.approx(4.3, abs=0.05)
