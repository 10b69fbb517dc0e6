"""pandas puts dates on an axis in several ways, which differ between its versions."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from pandas import offsets

from autograder.checks.figures.moments import as_years
from autograder.checks.verdicts import Failure
from autograder.judge import Bars, Line, Points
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


DAYS = pd.date_range("2024-03-01", periods=6)
FORMS = {
    "numpy": DAYS,
    "date": DAYS.date,
    "list": list(DAYS),
    "text": DAYS.astype(str),
    "zone": DAYS.tz_localize("Asia/Tokyo") + pd.Timedelta(hours=1),
}
DRAWINGS = {
    "pyplot": lambda x: plt.plot(x, VALUES, "o-"),
    "pandas": lambda x: pd.Series(VALUES, x).plot(marker="o"),
    "text": lambda x: plt.plot(x.astype(str), VALUES, "o-"),
    "pandas text": lambda x: pd.Series(VALUES, x.astype(str)).plot(marker="o"),
}


@pytest.mark.parametrize("way", DRAWINGS)
def test_dates_match_in_any_form(way):
    DRAWINGS[way](DAYS)
    for dates in FORMS.values():
        judge(Line(dates, VALUES))
        judge(Points(dates, VALUES))


@pytest.mark.parametrize("way", DRAWINGS)
@pytest.mark.parametrize(
    "dates",
    [
        *(pd.date_range("2024-01-31", periods=6, freq=step) for step in (offsets.Week(weekday=6), offsets.MonthEnd(), offsets.QuarterEnd())),
        pd.date_range("2024-03-01", periods=6, freq=offsets.Hour(), tz="Asia/Tokyo"),
        DAYS,
    ],
    ids=["weeks", "months", "quarters", "hours in a zone", "days"],
)  # fmt: skip
def test_dates_are_told_from_the_next_ones(dates, way):
    DRAWINGS[way](dates)
    for content in (Line, Points):
        judge(content(dates, VALUES))
        for others in (dates.shift(1), dates.shift(-1), dates[::-1]):
            with pytest.raises(Failure):
                judge(content(others, VALUES))


def test_a_message_names_dates():
    plt.plot(DAYS.shift(30), VALUES)
    with pytest.raises(Failure, match="from 2024-03-31 to 2024-04-05, not from 2024-03-01 to"):
        judge(Line(DAYS, VALUES))


@pytest.mark.parametrize("way", ["pyplot", "pandas", "text"])
def test_bars_may_be_named_by_dates(way):
    if way == "pandas":
        pd.Series(VALUES, DAYS).plot.bar()
    else:
        plt.bar(DAYS.astype(str) if way == "text" else DAYS, VALUES)
    judge(Bars(dict(zip(DAYS, VALUES, strict=True))))
    with pytest.raises(Failure):
        judge(Bars(dict(zip(DAYS, VALUES[::-1], strict=True))))


@pytest.mark.parametrize("draw", [plt.plot, lambda series: series.plot()])
@pytest.mark.parametrize("day", ["1900-01-01", "2024-07-09"])
def test_hours_may_be_drawn_as_times_of_day(draw, day):
    draw(pd.Series(VALUES, pd.date_range(f"{day} 06:00", periods=6, freq=offsets.Hour())))
    judge(Line(np.arange(6, 12), VALUES))
    with pytest.raises(Failure, match="x runs from 6 to 11, not from 7 to 12"):
        judge(Line(np.arange(7, 13), VALUES))
