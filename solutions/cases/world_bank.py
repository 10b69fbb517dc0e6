"""Inputs and figure checks for the hidden tests of `world_bank`."""

from collections.abc import Iterable
from functools import cache
from io import BytesIO
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from autograder import judge
from autograder.judge import Mistakes
from solutions import world_bank as reference
from solutions.cases.tables import check_default_index
from solutions.datasets.worldbank import PREAMBLE

CODES = {"unemployment_code": "SL.UEM.TOTL.ZS", "master_code": "SE.TER.CUAT.MS.ZS"}
COUNTRIES = {"FRA": "fra french", "DEU": "deu germany", "ESP": "esp spain", "USA": "usa united"}
OTHER_COUNTRIES = ["JPN", "BRA", "NER", "ZWE", "CHE"]  # More than the task names, and unsorted.
MEANS = {
    "unemployment_code": "unemployment jobless rate",
    "master_code": "master degrees attainment rate",
}
AXES: dict[str, Any] = {"xmeans": "year time date", "ymeans": "unemployment rate value percent %"}


def tables() -> dict[str, pd.DataFrame]:
    """The three files that lie beside the notebook, by the name of their variable."""
    return {
        "education": _table("API", PREAMBLE),
        "country_info": _table("Metadata_Country_API"),
        "indicator_info": _table("Metadata_Indicator_API"),
    }


def check_table(name: str, table: pd.DataFrame, mistakes: Mistakes = ()) -> None:
    actual, filled = judge.value(name), table.dropna(axis="columns", how="all")
    judge.equal(actual, filled, f"`{name}`", extra_columns=True, mistakes=mistakes)
    check_default_index(actual, name)


def _table(stem: str, preamble: int = 0) -> pd.DataFrame:
    return _parse(_file(stem).read_bytes(), preamble)


def _file(stem: str) -> Path:
    return min(judge.data(".").glob(f"{stem}*.csv"))  # The one that the setup cell picks.


@cache
def _parse(content: bytes, preamble: int) -> pd.DataFrame:
    return reference.read_table(BytesIO(content), preamble)


@cache
def name_lookups() -> list[tuple[pd.DataFrame, str]]:
    """Names that are part of an earlier name or of a later one, or that hold punctuation."""
    names = {"GNQ": "Equatorial Guinea", "GIN": "Guinea", "GNB": "Guinea-Bissau", "TCD": "Chad"}
    names |= {"CIV": "Côte d'Ivoire", "VIR": "Virgin Islands (U.S.)"}
    table = pd.Series(names, name="country").rename_axis("code").to_frame()
    recoded = table[::-1].rename(index=lambda code: code[::-1])  # No other table knows these.
    return [(rows, name) for rows in (table, recoded) for name in names.values()]


@cache
def histories() -> list[tuple[pd.DataFrame, str, str]]:
    """Tables of several spans, with or without the empty column, their rows in any order."""
    rng = np.random.default_rng(0)
    keys = pd.DataFrame(
        [
            (name, name[:3].upper(), f"Indicator {len(code)}", code)
            for name in ("Mali", "Fiji")
            for code in ("A.F", "A")
        ],
        columns=["Country Name", "Country Code", "Indicator Name", "Indicator Code"],
    )
    rows = [  # Each has gaps of its own.
        [2.5, np.nan, 0, -1 / 3, 2.5, 4e9],
        [np.nan, np.nan, 7.0, np.nan, np.nan, np.nan],
        [np.nan] * 6,
        [np.nan, 104.123456, 1e-4, np.nan, 3.0, np.nan],
    ]
    cases = []
    for years in (range(1998, 2004), range(1950, 1980, 5), range(2025, 2031)):
        table = keys.join(pd.DataFrame(rows, columns=map(str, years)))
        mixed = table.assign(**{"Unnamed: 10": np.nan}).iloc[rng.permutation(4)]
        cases += [(table, "A.F", "MAL"), (mixed.rename(index=lambda row: 9 - 2 * row), "A", "FIJ")]
    short = table.iloc[::-1, :-3]
    return [*cases, (short, "A", "MAL"), (short, "A.F", "FIJ"), (mixed, "A.F", "MAL")]


def check_index_name() -> None:
    table = judge.value("country_names")
    named = isinstance(table, pd.DataFrame) and table.index.name == "code"
    judge.holds(named, "`country_names` should be a DataFrame whose index is called `code`.")


def check_years(mistakes: Mistakes) -> None:
    """Comparing two Series takes the label "2001" for 2001, in any order. An axis does not."""
    series = judge.call("history", *histories()[0])
    numeric = isinstance(series, pd.Series) and series.index.inferred_type == "integer"
    judge.holds(numeric, "`history` should give a Series indexed by integers.", mistakes=mistakes)
    increasing = series.index.is_monotonic_increasing
    judge.holds(increasing, "The years should be in increasing order.", mistakes=mistakes)


def check_france(mistakes: Mistakes) -> None:
    others = _lines("master_code", ["FRA"]) + _lines(
        "unemployment_code", COUNTRIES.keys() - {"FRA"}
    )
    judge.figure(
        *_lines("unemployment_code", ["FRA"], style="line"),
        others=[*others, *tables()["country_info"]["TableName"].dropna()],
        unit="percent",
        xlabel=True,
        ylabel=True,
        mistakes=mistakes,
        **AXES,
    )


def check_both_indicators(mistakes: Mistakes) -> None:
    for name, other in permutations(CODES):
        shown, others = _lines(name, COUNTRIES), _lines(other, COUNTRIES)
        judge.figure(*shown, others=others, only=True, unit="percent", mistakes=mistakes)


def check_time_plot(mistakes: Mistakes) -> None:
    """The function works for indicators and countries that the task does not name."""
    names = _table("API", PREAMBLE).groupby("Indicator Code")["Indicator Name"].first()
    codes = sorted(names.index, key=lambda code: (code not in CODES.values(), code), reverse=True)
    for code, countries in zip(codes, (OTHER_COUNTRIES, ["BRA"]), strict=False):
        judge.figure(
            *[_line(code, country, label=country, style="line") for country in countries],
            drawn_by=("time_plot", code, countries),
            new_figure=True if countries is OTHER_COUNTRIES else None,
            only=True,
            same_axes=True,
            xlabel=True,
            title=(code, names[code].split()[0].strip(",")),
            legend=True,
            mistakes=mistakes,
            **AXES,
        )


def _lines(name: str, countries: Iterable[str], **options: Any) -> list[judge.Line]:
    """A line for each of the countries that has values, which its labels must not misname."""
    return [
        _line(CODES[name], country, means=f"{MEANS[name]} {COUNTRIES[country]}", **options)
        for country in sorted(countries)
        if len(_history(CODES[name], country))
    ]


def _history(code: str, country: str) -> pd.Series:
    return _history_in(_file("API").read_bytes(), code, country)


@cache
def _history_in(content: bytes, code: str, country: str) -> pd.Series:
    return reference.history(_parse(content, PREAMBLE), code, country)


def _line(code: str, country: str, **options: Any) -> judge.Line:
    series = _history(code, country)
    return judge.Line(
        series.index.to_numpy(), series.to_numpy(), exact=True, in_view=True, **options
    )
