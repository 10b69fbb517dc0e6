"""The fitted parabola against NumPy and SciPy, on sample and real communes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress

from solutions.benford import read_census
from solutions.datasets.insee import POP1B
from solutions.least_squares import FIT_AGES, by_age, design_matrix, fit, target

REAL = Path(__file__).parents[3] / "shared/data/insee/POP1B_2021_two_communes_reshaped.csv"


@pytest.fixture(params=["sample", "real"])
def communes(request, tmp_path):
    if request.param == "sample":
        POP1B.sample(tmp_path, communes=6)
    elif not REAL.exists():
        pytest.skip("The real extracts are not beside the repository.")
    return read_census(REAL if request.param == "real" else tmp_path / POP1B.file).groupby("CODGEO")


def test_sexes_are_added_and_absent_ages_are_zero():
    rows = pd.DataFrame({"SEXE": [2, 1, 1], "AGED100": [100, 2, 100], "NB": [0.5, 3.0, 1.0]})
    assert list(by_age(rows)) == [0, 0, 3, *[0] * 97, 1.5]


def test_parabola_is_that_of_polyfit(communes):
    for _, rows in communes:
        adults = rows[rows["AGED100"] >= 25].pivot(index="AGED100", columns="SEXE", values="NB")
        shares = (adults[1] + adults[2]) / rows["NB"].sum()
        found = fit(design_matrix(FIT_AGES), target(by_age(rows)))
        assert found == pytest.approx(np.polyfit(shares.index, shares, 2)[::-1], rel=1e-8)


def test_two_columns_give_the_regression_line():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    line = linregress(x, y)
    assert fit(design_matrix(x)[:, :2], y) == pytest.approx([line.intercept, line.slope])


def test_normal_equations_square_the_condition_number():
    X = design_matrix(FIT_AGES)
    assert np.linalg.cond(X) == pytest.approx(4.4e4, rel=0.02)
    assert np.linalg.cond(X.T @ X) == pytest.approx(2.0e9, rel=0.03)
