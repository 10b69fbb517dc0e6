"""First digits against `decimal`, and the census loader on real extracts."""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from solutions import benford

REAL = Path(__file__).parents[3] / "shared/data/insee"


def test_first_digit_is_the_first_of_the_decimal_expansion():
    rng = np.random.default_rng(0)
    numbers = (rng.normal(size=500) * 10.0 ** rng.integers(-30, 30, 500)).tolist()
    for n in [*numbers, 0, 0.0, 10**15 - 1, 1000, 2**1100, -7]:
        assert benford.firstdigit(n) == Decimal(n).as_tuple().digits[0]


def test_powers_of_two_follow_the_law():
    counts = benford.occurrences(2**n for n in range(1000))
    assert counts == [301, 176, 125, 97, 79, 69, 56, 52, 45]
    assert benford.benford_distance(counts) == pytest.approx(0.0031, abs=5e-5)


def test_an_arithmetic_progression_does_not():
    counts = benford.occurrences(3 * n + 1 for n in range(1000))
    assert counts[:3] == [373, 369, 36]
    assert 0.26 < benford.benford_distance(counts) < 0.27


def test_counting_a_column_agrees_with_the_loop():
    spread = np.random.default_rng(0).lognormal(0, 5, 2000)
    column = pd.Series([*spread, *-spread, *np.arange(1001.0)])
    assert list(benford.column_occurrences(column)) == benford.occurrences(column)


@pytest.mark.skipif(not REAL.is_dir(), reason="The real extracts are not beside the repository.")
@pytest.mark.parametrize(
    ("file", "totals"),
    [
        ("BTT_TD_POP1A_2016_extract.txt", {"13201": 40202, "75102": 20260, "97424": 5403}),
        ("POP1B_2021_two_communes_reshaped.csv", {"01001": 832, "01002": 267}),
    ],
)
def test_real_extracts(file, totals):
    census = benford.read_census(REAL / file)
    assert benford.commune_totals(census).to_dict() == totals
    assert list(benford.column_occurrences(census["NB"])) == benford.occurrences(census["NB"])
