"""Inputs and figure checks for the hidden tests of `world_bank`."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from autograder import judge
from autograder.judge import Mistakes
from solutions import world_bank as reference

CODES = {"unemployment_code": "SL.UEM.TOTL.ZS", "master_code": "SE.TER.CUAT.MS.ZS"}
COUNTRIES = ["FRA", "DEU", "ESP", "USA"]
OTHER_COUNTRIES = ["JPN", "BRA", "NER"]
MEANS = {"unemployment_code": "unemployment jobless", "master_code": "master degrees attainment"}
AXES: dict[str, Any] = {"xmeans": "year time date", "ymeans": "unemployment rate value percent %"}

History = Callable[[str, str], pd.Series]


def tables() -> dict[str, pd.DataFrame]:
    """The three files that lie beside the notebook, by the name of their variable."""
    return {
        "education": _table("API", preamble=4),
        "country_info": _table("Metadata_Country_API"),
        "indicator_info": _table("Metadata_Indicator_API"),
    }


def _table(stem: str, preamble: int = 0) -> pd.DataFrame:
    file = min(judge.data(".").glob(f"{stem}*.csv"))  # The one that the setup cell picks.
    return _parse(file.read_bytes(), preamble)


@cache
def _parse(content: bytes, preamble: int) -> pd.DataFrame:
    return reference.read_table(BytesIO(content), preamble)


@cache
def name_lookups() -> list[tuple[pd.DataFrame, str]]:
    """Names that are part of an earlier name or of a later one."""
    names = {"GNQ": "Equatorial Guinea", "GIN": "Guinea", "GNB": "Guinea-Bissau", "TCD": "Chad"}
    table = pd.Series(names, name="country").rename_axis("code").to_frame()
    return [(rows, name) for rows in (table, table[::-1]) for name in names.values()]


@cache
def histories() -> list[tuple[pd.DataFrame, str, str]]:
    """Tables of several spans, with gaps, a true zero, and with or without the empty column."""
    rng = np.random.default_rng(0)
    keys = pd.DataFrame(
        [
            (name, name[:3].upper(), code, code)
            for name in ("Mali", "Fiji")
            for code in ("A.F", "A")
        ],
        columns=["Country Name", "Country Code", "Indicator Name", "Indicator Code"],
    )
    cases = []
    for years in (range(1998, 2003), range(1960, 1967), range(2015, 2031)):
        values = rng.uniform(1, 30, (len(keys), len(years))).round(1)
        values[:, 1], values[:, 3] = np.nan, 0
        table = keys.join(pd.DataFrame(values, columns=map(str, years)))
        cases += [(table, "A", "FIJ"), (table.assign(**{"Unnamed: 9": np.nan}), "A.F", "MAL")]
    return cases


def check_index_name() -> None:
    table = judge.value("country_names")
    named = isinstance(table, pd.DataFrame | pd.Series) and table.index.name == "code"
    judge.holds(named, "The index of `country_names` should be called `code`.")


def check_years_are_numbers(mistakes: Mistakes) -> None:
    """Comparing two Series takes the label "2001" for 2001. An axis does not."""
    series = judge.call("history", *histories()[0])
    numeric = isinstance(series, pd.Series) and series.index.inferred_type == "integer"
    judge.holds(numeric, "`history` should give a Series indexed by integers.", mistakes=mistakes)


def check_france(mistakes: Mistakes) -> None:
    _check_indicator(
        "unemployment_code", ["FRA"], mistakes, "line", xlabel=True, ylabel=True, **AXES
    )


def check_both_indicators(mistakes: Mistakes) -> None:
    for name in CODES:
        _check_indicator(name, COUNTRIES, mistakes)


def check_time_plot(mistakes: Mistakes) -> None:
    """The function works for an indicator and countries that the notebook does not name."""
    names = _table("API", preamble=4).groupby("Indicator Code")["Indicator Name"].first()
    code, name = max(names.items())
    call, title = ("time_plot", code, OTHER_COUNTRIES), (code, name.split()[0].strip(","))

    def check(history: History) -> None:
        lines = [
            _line(history(code, country), label=country, style="line")
            for country in OTHER_COUNTRIES
        ]
        judge.figure(
            *lines,
            drawn_by=call,
            new_figure=True,
            same_axes=True,
            xlabel=True,
            title=title,
            legend=True,
            **AXES,
        )

    judge.any_of(lambda: check(_true_history), lambda: check(_own_history), mistakes=mistakes)


def _check_indicator(
    name: str, countries: Sequence[str], mistakes: Mistakes, style: str | None = None, **labels: Any
) -> None:
    """A figure shows the indicator, be it by the student's own code or own `history`."""
    known = [country for country in countries if len(_true_history(CODES[name], country))]
    (other,) = CODES.keys() - {name}
    rivals = (_true_history(CODES[other], country) for country in countries)
    others = [_line(series, means=MEANS[other]) for series in rivals if len(series)]

    def check(history: History, own_code: bool) -> None:
        code = judge.like(judge.value(name), "", f"`{name}`") if own_code else CODES[name]
        lines = [_line(history(code, each), style=style, means=MEANS[name]) for each in known]
        judge.figure(*lines, others=others, unit="percent", **labels)

    histories = (_true_history, _own_history)
    ways = [partial(check, history, own) for history in histories for own in (False, True)]
    judge.any_of(*ways, mistakes=mistakes)


@cache
def _true_history(code: str, country: str) -> pd.Series:
    return reference.history(_table("API", preamble=4), code, country)


def _own_history(code: str, country: str) -> pd.Series:
    series = judge.call("history", judge.value("education"), code, country)
    judge.holds(isinstance(series, pd.Series), "`history` should give a Series.")
    series = series.dropna()
    return pd.Series(judge.array(series.tolist(), (None,), "The history"), series.index)


def _line(series: pd.Series, **options: Any) -> judge.Line:
    judge.holds(len(series) > 0, "There are no values to draw.")
    years = series.index.to_numpy() if series.index.inferred_type == "integer" else None
    return judge.Line(years, series.to_numpy(), **options)
