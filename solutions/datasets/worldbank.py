"""The World Bank's education indicators: one table of values, and two that describe them."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO
from pathlib import Path

import numpy as np

from autograder.datasets import Dataset
from autograder.downloads import unpack
from autograder.model import Files

URL = "https://api.worldbank.org/v2/en/topic/4?downloadformat=csv"
PREAMBLE = 4  # Lines above the header of the table of values.
YEARS = np.arange(1960, 2024)

# The columns that each file starts with, by the part of its name that no update changes.
HEADERS = {
    "API": ["Country Name", "Country Code", "Indicator Name", "Indicator Code"],
    "Metadata_Country_API": ["Country Code", "Region", "IncomeGroup", "SpecialNotes", "TableName"],
    "Metadata_Indicator_API": [
        "INDICATOR_CODE",
        "INDICATOR_NAME",
        "SOURCE_NOTE",
        "SOURCE_ORGANIZATION",
    ],
}
FILES = tuple(f"{stem}*.csv" for stem in HEADERS)
GRADED = re.compile(rb"SL\.UEM\.|SE\.TER\.CUAT\.MS\.|SP\.POP\.0014\.")

COUNTRIES = {
    "ABW": "Aruba",
    "BRA": "Brazil",
    "CHE": "Switzerland",
    "CIV": "Côte d'Ivoire",
    "DEU": "Germany",
    "ESP": "Spain",
    "FRA": "France",
    "GIN": "Guinea",
    "GNQ": "Equatorial Guinea",
    "JPN": "Japan",
    "KOR": "Korea, Rep.",
    "NER": "Niger",
    "NGA": "Nigeria",
    "USA": "United States",
    "WLD": "World",
    "ZMB": "Zambia",
    "ZWE": "Zimbabwe",
}
MASTER = (
    "Educational attainment, at least Master's or equivalent, population 25+, {} (%) (cumulative)"
)
JOBLESS = "Unemployment, {} (% of {} labor force) (modeled ILO estimate)"
SEXES = {"": "total", ".MA": "male", ".FE": "female"}
# Each indicator's name, first year, and the share of later years that have a value.
INDICATORS = {
    "SP.POP.0014.TO.ZS": ("Population ages 0-14 (% of total population)", 1960, 1.0),
    **{f"SL.UEM.TOTL{tag}.ZS": (JOBLESS.format(s, s), 1991, 1.0) for tag, s in SEXES.items()},
    **{f"SE.TER.CUAT.MS{tag}.ZS": (MASTER.format(s), 2010, 0.6) for tag, s in SEXES.items()},
    "SE.XPD.TOTL.GD.ZS": ("Government expenditure on education, total (% of GDP)", 1970, 0.7),
}


def download(folder: Path, url: str = URL) -> None:
    unpack(url, FILES, folder)


def sample(folder: Path) -> None:
    """Real codes and names with invented values."""
    rng = np.random.default_rng(0)
    values = [
        [country, country_code, name, code, *_series(first, coverage, rng)]
        for country_code, country in COUNTRIES.items()
        for code, (name, first, coverage) in INDICATORS.items()
    ]
    preamble = [["Data Source", "Sample"], [], ["Last Updated Date", "2024-01-01"], []]
    # Aggregates have no region and no income group, and only some places have a note.
    countries = [
        [code, "", "", "Sample", name] if code == "WLD" else [code, "Sample", "Sample", "", name]
        for code, name in COUNTRIES.items()
    ]
    indicators = [[code, name, "Sample", "Sample"] for code, (name, *_) in INDICATORS.items()]
    for (stem, header), rows in zip(HEADERS.items(), [values, countries, indicators], strict=True):
        top = [*preamble, [*header, *map(str, YEARS)]] if stem == "API" else [header]
        (folder / f"{stem}_4_DS2_en_csv_v2_0.csv").write_bytes(_native(top + rows))


def verify(path: Path) -> None:
    stem = next(stem for stem in HEADERS if path.name.startswith(stem))
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = list(csv.reader(file))[PREAMBLE if stem == "API" else 0 :]
    if not set(HEADERS[stem]) <= set(header) or {len(row) for row in rows if row} != {len(header)}:
        raise ValueError("The table is cut short, or has other columns.")


def cut(paths: list[Path]) -> Files:
    """Every country but only a few indicators, under the file names that the notebook uses."""
    lines = paths[0].read_bytes().splitlines(keepends=True)
    kept = [line for n, line in enumerate(lines) if n <= PREAMBLE or GRADED.search(line)]
    contents = [b"".join(kept), *(path.read_bytes() for path in paths[1:])]
    return {f"{stem}.csv": content for stem, content in zip(HEADERS, contents, strict=True)}


def _series(first_year: int, coverage: float, rng: np.random.Generator) -> list[str]:
    walk = rng.uniform(4, 15) * np.exp(rng.normal(0, 0.06, YEARS.size).cumsum())
    known = (first_year <= YEARS) & (rng.random(YEARS.size) < coverage)
    return np.where(known, walk.round(6).astype(str), "").tolist()


def _native(rows: Iterable[Sequence[str]]) -> bytes:
    """The publisher's layout: a byte order mark, quotes on every field, a comma after the last."""
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="")
    for row in rows:
        writer.writerow(row)
        text.write(",\r\n" if row else "\r\n")
    return text.getvalue().encode("utf-8-sig")


DATASETS = [
    Dataset(
        name="worldbank",
        files=FILES,
        assignments=("world_bank",),
        credit="World Bank, World Development Indicators",
        download=download,
        sample=sample,
        verify=verify,
        cut=cut,
    )
]
