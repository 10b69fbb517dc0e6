"""Looking things up in the World Bank's tables."""

from io import BytesIO
from pathlib import Path

import pandas as pd


def read_table(file: Path | BytesIO, preamble: int = 0) -> pd.DataFrame:
    """Read a World Bank file whose header follows `preamble` lines.

    Each line ends with a comma, which pandas takes for one more column, without a name.
    """
    return pd.read_csv(file, skiprows=preamble, usecols=lambda name: "Unnamed" not in name)


def code_and_name(metadata: pd.DataFrame) -> pd.DataFrame:
    """The two columns of the country file that identify a country."""
    return metadata[["Country Code", "TableName"]]


def index_by_code(pairs: pd.DataFrame) -> pd.DataFrame:
    """The column `country`, with the codes as the index."""
    return pairs.rename(columns={"Country Code": "code", "TableName": "country"}).set_index("code")


def code_of(names: pd.DataFrame, country: str) -> str:
    """The code of the country with exactly this name, in a table like `country_names`."""
    return names.index[names["country"] == country][0]


def history(table: pd.DataFrame, code: str, country: str) -> pd.Series:
    """The known values of indicator `code` for `country`, indexed by year as an integer."""
    row = table[(table["Indicator Code"] == code) & (table["Country Code"] == country)]
    by_year = row.loc[:, table.columns.str.isdigit()].squeeze(axis="index")
    return by_year.rename(index=int).dropna()
