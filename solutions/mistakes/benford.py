"""Wrong answers to `benford`, and the hints that they earn."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from autograder import judge
from autograder.checks.mistakes import Mistake
from solutions.benford import occurrences
from solutions.cases.benford import census


def _counting(table: str, numbers: Callable[[pd.DataFrame], Any]) -> Callable[[], list[int]]:
    return lambda: judge.once(occurrences, np.asarray(numbers(census(table))))


FIRSTDIGIT = [
    Mistake(
        "stops at a leading zero",
        cell="firstdigit",
        edit={'"-0."': '"-"'},
        hint="A number below 1 is written with zeros first. Which digit comes after them?",
    ),
    Mistake(
        "sign forgotten",
        cell="firstdigit",
        edit={'"-0."': '"0."'},
        hint="A negative number is written with its sign first.",
    ),
    Mistake(
        "rounds to one digit",
        cell="firstdigit",
        edit={"str(n)": 'f"{n:.0e}".split("e")[0]'},
        hint="Rounding can change the first digit: 19 starts with 1, although it is nearly 20.",
    ),
    Mistake(
        "rounds to seven digits",
        cell="firstdigit",
        edit={"str(n)": 'f"{n:e}".split("e")[0]'},
        hint="Scientific notation rounds to a few digits, so 199.99999 is written as 2.000000e+02.",
    ),
    Mistake(
        "long integers made floats",
        cell="firstdigit",
        edit={"str(n)": "str(float(n))"},
        hint="A float keeps 16 digits, so a long row of nines becomes a power of ten.",
    ),
    Mistake(
        "binary value of a float",
        cell="firstdigit",
        edit={"str(n)": '(f"{n:.25e}" if n and isinstance(n, float) else str(n))'},
        hint="With enough decimals, 0.3 shows as 0.29999… Take a float as Python prints it.",
    ),
]

OCCURRENCES = [
    Mistake(
        "zeros counted as nines",
        cell="occurrences",
        edit={"firstdigit(n) for": "firstdigit(n) or 9 for"},
        hint="Zeros must be skipped. Which entry of a list does the index `0 - 1` reach?",
    ),
    Mistake(
        "shares instead of counts",
        cell="occurrences",
        edit={"digits.count(digit)": "digits.count(digit) / len(digits)"},
        hint="Return how many numbers start with each digit. Dividing comes later.",
    ),
    Mistake(
        "negative numbers skipped",
        cell="occurrences",
        edit={"for n in lst]": "for n in lst if n > 0]"},
        hint="Only zeros are skipped. A negative number has a first digit too.",
    ),
]

DISTANCE = [
    Mistake(
        "half forgotten",
        cell="distance",
        edit={".sum() / 2": ".sum()"},
        hint="Each misplaced number is too many for one digit and too few for another, so the sum "
        "counts it twice.",
    ),
    Mistake(
        "counts compared with probabilities",
        cell="distance",
        edit={"np.divide(counts, np.sum(counts))": "np.array(counts)"},
        hint="`BENFORD` adds up to 1. What do the numbers that you compare with it add up to?",
    ),
]

PLOT_DIGITS = [
    Mistake(
        "bars of counts",
        cell="plot_digits",
        edit={"np.divide(counts, np.sum(counts))": "counts"},
        code="figure.data.scaled",
        about="Bars",
        hint="To share an axis with probabilities, the bars must add up to 1.",
    ),
    Mistake(
        "no legend",
        cell="plot_digits",
        edit={"axes.legend()": "pass"},
        code="figure.labels",
        about="legend",
        hint="Give the bars and the law a `label=` each, then ask for the legend.",
    ),
    Mistake(
        "legend swapped",
        cell="plot_digits",
        edit={"axes.legend()": 'axes.legend(["observed", "Benford"])'},
        code="figure.untrue",
        about="legend",
        hint="A list of names goes to the lines first, then the bars. Give each its own `label=`.",
    ),
    Mistake(
        "shares called per cent",
        cell="plot_digits",
        edit={'ylabel="share"': 'ylabel="share (%)"'},
        code="figure.untrue",
        about="unit",
        hint="Multiply the bars and the law by 100, or do not call them per cent.",
    ),
    Mistake(
        "shares called counts",
        cell="plot_digits",
        edit={'ylabel="share"': 'ylabel="count"'},
        code="figure.untrue",
        about="counts",
        hint="The bars are counts divided by their sum. Say so on the axis.",
    ),
    Mistake(
        "bars from 0 to 8",
        cell="plot_digits",
        edit={"axes.bar(DIGITS": "axes.bar(range(9)"},
        code="figure.data.range",
        about="Bars",
        hint="The first count belongs to the digit 1. Draw the bars over `DIGITS`.",
    ),
    Mistake(
        "no new figure",
        cell="plot_digits",
        edit={"_, axes = plt.subplots(figsize=(6, 3))": "axes = plt.gca()"},
        code="figure.canvas",
        hint="Begin with `plt.figure()` or `plt.subplots()`, inside the function.",
    ),
]

POWERS = [
    Mistake(
        "64-bit overflow",
        cell="powers",
        edit={"[2**n for n in range(N)]": "2 ** np.arange(N)"},
        gives=lambda: occurrences([2**n for n in range(64)]),
        hint="Your counts add up to 64. NumPy's integers overflow after that; Python's do not.",
    ),
    Mistake(
        "^ for a power",
        cell="powers",
        edit={"2**n": "2 ^ n"},
        gives=lambda: occurrences([2 ^ n for n in range(1000)]),
        hint="In Python, `^` is the exclusive or of the bits, not a power.",
    ),
]

PROGRESSION = [
    Mistake(
        "starts at n = 1",
        cell="progression",
        edit={"range(N)": "range(1, N + 1)"},
        gives=lambda: occurrences([3 * n + 1 for n in range(1, 1001)]),
        hint="Your sequence is shifted by one term. Where does n start?",
    ),
    Mistake(
        "verdict reversed",
        cell="progression",
        edit={"< TOLERANCE": "> TOLERANCE"},
        code="value.content",
        about="progression_follow",
        hint="A list follows the law when its distance from the law is small.",
    ),
    Mistake(
        "title of the powers",
        cell="progression",
        edit={'"3n + 1"': '"Powers of two"'},
        code="figure.labels",
        about="title",
        hint="This figure shows another sequence than the last one. Give it its own title.",
    ),
    Mistake(
        "title of the powers of three",
        cell="progression",
        edit={'"3n + 1"': '"3^n"'},
        says="names another sequence",
        hint="Each term here is 3 more than the last, not 3 times as much.",
    ),
]

CENSUS = [
    Mistake(
        "codes read as numbers",
        cell="census",
        edit={'dtype={"CODGEO": str},': ""},
        code="value.content",
        about="CODGEO",
        hint="Read as a number, a code loses its leading zero. Say that it is text while reading.",
    ),
]

BANDS = [
    Mistake(
        "counts cut to whole numbers",
        cell="bands",
        edit={'pop1a["NB"]': 'pop1a["NB"].astype(int)'},
        gives=_counting("pop1a", lambda table: np.trunc(table["NB"])),
        hint="As an integer, 0.97 becomes 0 and is skipped. Use the numbers as they are.",
    ),
    Mistake(
        "counts rounded",
        cell="bands",
        edit={'pop1a["NB"]': 'pop1a["NB"].round()'},
        gives=_counting("pop1a", lambda table: table["NB"].round()),
        hint="Only the totals of communes are rounded. Use these numbers as they are.",
    ),
]

TOTALS = [
    Mistake(
        "totals not rounded",
        cell="totals",
        edit={".sum().round()": ".sum()"},
        hint="The weights add up to almost a whole number, and almost can change the first digit.",
    ),
    Mistake(
        "totals rounded down",
        cell="totals",
        edit={".round()": ".astype(int)"},
        hint="Converting to an integer rounds down, so 199.99999 becomes 199.",
    ),
    Mistake(
        "rounded before adding",
        cell="totals",
        edit={'census.groupby("CODGEO")': 'census.round().groupby("CODGEO")'},
        hint="Rounding each row lets the errors pile up. Add first.",
    ),
    Mistake(
        "deserted communes left out",
        cell="totals",
        edit={"census.groupby": 'census[census["NB"] > 0].groupby'},
        hint="A commune where nobody lives has a population too: 0.",
    ),
]

COLUMN = [
    Mistake(
        "absent digits left out",
        cell="column_occurrences",
        edit={".reindex(DIGITS, fill_value=0)": ".sort_index()"},
        hint="A digit that never occurs still needs its count of 0.",
    ),
    Mistake(
        "negative numbers lost",
        cell="column_occurrences",
        edit={"column[column != 0].abs()": "column[column > 0]"},
        hint="A negative number has a first digit too.",
    ),
    Mistake(
        "calls the loop",
        cell="column_occurrences",
        edit={"    sizes = ": "    return occurrences(column)\n    sizes = "},
        code="rule.no-loops",
        hint="Find all the first digits at once, by arithmetic on the whole column.",
    ),
]

AGES = [
    Mistake(
        "POP1A again",
        cell="ages",
        edit={'pop1b["NB"]': 'pop1a["NB"]'},
        gives=_counting("pop1a", lambda table: table["NB"]),
        hint="These are the counts of POP1A. Did a name survive from the cell that you copied?",
    ),
]

AGE_TOTALS = [
    Mistake(
        "totals of POP1B not rounded",
        cell="ages",
        edit={"commune_totals(pop1b)": 'pop1b.groupby("CODGEO")["NB"].sum()'},
        code="value.content",
        about="age_totals_counts",
        hint="Count the totals that `commune_totals` gives for `pop1b`, which are rounded.",
    ),
]

HARMLESS = {
    f"{cell}: benford_distance({study}_counts) < TOLERANCE → "
    f"benford_distance({study}_counts) <= TOLERANCE": "No distance is exactly the tolerance."
    for cell, study in [
        ("powers", "powers"),
        ("progression", "progression"),
        ("bands", "bands"),
        ("totals", "band_totals"),
        ("ages", "ages"),
        ("ages", "age_totals"),
    ]
}
