"""First digits, and how far their frequencies are from Benford's law."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

DIGITS = np.arange(1, 10)
BENFORD = np.log10(1 + 1 / DIGITS)


def firstdigit(n: float) -> int:
    """The first digit of `n` that is not zero, whatever its sign; 0 for zero itself."""
    significant = str(n).lstrip("-0.")
    return int(significant[0]) if significant else 0


def occurrences(lst: Iterable[float]) -> list[int]:
    """How many of the numbers start with 1, with 2, ..., with 9. Zeros are skipped."""
    digits = [firstdigit(n) for n in lst]
    return [digits.count(digit) for digit in range(1, 10)]


def benford_distance(counts: list[int]) -> float:
    """The total variation distance between the shares of nine counts and Benford's law."""
    shares = np.divide(counts, np.sum(counts))
    return float(np.abs(shares - BENFORD).sum() / 2)


def plot_digits(counts: list[int], title: str) -> None:
    """Draw the shares of nine counts as bars, and Benford's law over them, in a new figure."""
    _, axes = plt.subplots(figsize=(6, 3))
    axes.bar(DIGITS, np.divide(counts, np.sum(counts)), label="observed")
    axes.plot(DIGITS, BENFORD, "o-", color="black", label="Benford's law")
    axes.set(xlabel="first digit", ylabel="share", title=title, xticks=DIGITS)
    axes.legend()


def read_census(file: Path | BytesIO) -> pd.DataFrame:
    """One of Insee's tables, without the columns that name and classify the places."""
    return pd.read_csv(
        file,
        sep=";",
        usecols=lambda name: name not in {"NIVGEO", "LIBGEO"},
        dtype={"CODGEO": str},
        encoding_errors="replace",
    )


def commune_totals(census: pd.DataFrame) -> pd.Series:
    """The number of inhabitants by commune code, to the nearest person."""
    return census.groupby("CODGEO")["NB"].sum().round()


def column_occurrences(column: pd.Series) -> np.ndarray:
    """Like `occurrences`, for a column of floats, without a loop."""
    sizes = column[column != 0].abs()
    digits = np.floor(sizes / 10 ** np.floor(np.log10(sizes)))
    return digits.value_counts().reindex(DIGITS, fill_value=0).to_numpy()
