"""pandas puts dates on an axis in several ways, which differ between its versions."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from pandas import offsets

from autograder.checks.figures.artists import as_years
from autograder.checks.verdicts import Failure
from autograder.judge import Line
from tests.support.figures import judge

pytestmark = pytest.mark.usefixtures("empty_record")

VALUES = np.array([3.0, 9, 4, 8, 1, 7])
STEPS = [offsets.YearBegin(), offsets.QuarterBegin(startingMonth=1), offsets.MonthBegin(), offsets.Day(), offsets.BDay()]  # fmt: skip
INDEXES = {
    **{type(step).__name__: pd.date_range("2001-01-01", periods=6, freq=step) for step in STEPS},
    "parsed years": pd.to_datetime([str(year) for year in range(2001, 2007)], format="%Y"),
    "periods": pd.period_range("2001", periods=6, freq="Y"),
    "irregular": pd.to_datetime(["2001-01-01", "2001-03-09", "2002-07-01", "2004-01-01", "2004-02-02", "2009-01-01"]),
}  # fmt: skip
WAYS = {
    "frame": lambda series: series.rename_axis("when").reset_index().plot(x="when", y="value"),
    "second axis": lambda series: series.plot(secondary_y=True),
    "shared axis": lambda series: series.plot(ax=plt.subplots(2, sharex=True)[1][0]),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("index", INDEXES)
def test_dates_are_read_as_years(index, way):
    dates = INDEXES[index]
    WAYS[way](pd.Series(VALUES, dates, name="value"))
    years = as_years((dates.to_timestamp() if index == "periods" else dates).to_numpy())
    judge(Line(years, VALUES))
    with pytest.raises(Failure):
        judge(Line(years + 20, VALUES))
