"""The same figure in the unit that the test uses, and axes that name the wrong unit."""

import re
from dataclasses import replace
from math import isclose, pi
from typing import Literal

from autograder.checks.figures.drawn import BARS, Panel, Series
from autograder.checks.figures.wording import quoted

Unit = Literal["share", "percent", "count", "radian"]

# After a number, as in "95% interval", it is not the unit of an axis.
_PER_CENT = re.compile(
    r"(?<!\d)(?<!\d )(?<!\d\\)(?:[%％]|\bp(?:er|our|ro|or)[ -]?[czs]i?ent|\bpct\b|процент|百分)",
    re.IGNORECASE,
)
_HUNDREDFOLD = re.compile(r"\b100\b")  # As in "per 100 people".
# The whole label, since "count / total" and "number of people per head" are shares.
_LARGE_COUNTS = re.compile(
    r"(?:[\w ]+(?:, | ?[(\[]| (?=in )))?(?:in )?(?:thousands|millions)(?: of \w+)?[)\]]?",
    re.IGNORECASE,
)
_COUNTS = re.compile(rf"counts?|number of \w+|{_LARGE_COUNTS.pattern}", re.IGNORECASE)
# A count, a number or a total beside the word, as in "share of the 140 mice", may make it true.
_SHARES = re.compile(
    r"(?!.*(?:\d|count|number|total|[*×]|times))"
    r"(?:(?:expected |mean )?(?:%|per ?cent|proportion|fraction|share|probabilit).*|.*[(\[]%[)\]])",
    re.IGNORECASE,
)
_MULTIPLES = {
    1e3: r"thousand|tausend|\btsd\b|\bmill?(?:iers|es)\b|migliaia|тыс|千|[(\[]k[)\]]",
    1e6: r"\bmill?i?on|\bmio\b|млн|百万|[(\[]mn?[)\]]",
    1e9: r"billion|milliard|\bmrd\b|\bbn\b|млрд",
}
# As in "(1000s)", "x 1,000" and "$10^{6}$", but not "mean of 1000 runs".
_POWER_OF_TEN = re.compile(
    r"(?:[(\[/×*]|\bx|\bin|\\times)[ $]*(?:1((?:[, ]?000){1,3})(?!\d)|(?:10\^\{?|1e)([369])\b)"
)
_DEGREES = re.compile(r"\bdeg(?:r[eé]e?s?)?\b|°", re.IGNORECASE)
_RADIANS = re.compile(r"\brad|π|\bpi\b", re.IGNORECASE)
_PI = re.compile(r"π|(?<![a-z])pi\b", re.IGNORECASE)
# As in "t / π", "t (π rad)" and "in units of π", but not "from 0 to 2π".
_TIMES_PI = re.compile(
    r"(?:/|\}\{|[(\[×*]|\\times|\(x|\b(?:of|in))[ $\\]*(?:π|pi\b)", re.IGNORECASE
)


def converted(panel: Panel, unit: Unit | None) -> Panel:
    """The panel with its values in `unit`, if it gives them in another one. Else itself."""
    if unit == "radian":
        return _in_radians(panel)
    if unit == "count":
        return _in_ones(panel)
    if unit == "percent":
        return panel if _mistakes_shares_for_per_cent(panel) else _scaled(panel, 100)
    if _mentions_per_cent(panel) and not _ticks_multiply(panel):
        heights = (each.xy[:, 1] for each in panel.traces)
        if unit or any(abs(each).max() <= 100.5 for each in heights):  # Or they are not shares.
            return _scaled(panel, 0.01)
    return panel if unit else _in_ones(panel)


def unit_problem(panel: Panel, unit: Unit | None) -> str:
    if unit == "share" and not panel.converted and _mistakes_shares_for_per_cent(panel):
        return "The axis says per cent, but shows shares of 1: a half would read as 0.5%."
    if unit == "count" and _mistakes_counts_for_shares(panel):
        return f"The axis is labelled {quoted(panel.value_label)}, but shows counts."
    if unit == "radian" and not panel.converted and _mistakes_radians_for_degrees(panel):
        return "The x axis says degrees, but shows radians: a full turn would read as 6.28°."
    return ""


def colour_bar_problem(panel: Panel, unit: Unit | None) -> str:
    for raster in panel.rasters if unit in ("share", "percent") else []:
        label = quoted(raster.caption)
        if _PER_CENT.search(raster.caption) and unit == "share" and raster.limits.max() <= 1.001:
            return f"The colour bar is labelled {label}, but shows shares of 1."
        if _COUNTS.fullmatch(raster.caption.strip()):
            return f"The colour bar is labelled {label}, but shows shares of a whole."
    return ""


def mistakes_shares_for_counts(panel: Panel, unit: Unit | None) -> bool:
    """Ticks in per cent say what kind of "count" it is, but contradict "millions"."""
    label = panel.value_label.strip()
    if unit not in ("share", "percent") or _PER_CENT.search(label):
        return False
    counts = _LARGE_COUNTS if _mentions_per_cent(panel) else _COUNTS
    return bool(counts.fullmatch(label))


def _mentions_per_cent(panel: Panel) -> bool:
    words = [panel.value_label, panel.title, *panel.texts, *(each.text for each in panel.legend)]
    said = _has_per_cent_ticks(panel) or _HUNDREDFOLD.search(panel.value_label)
    return bool(said) or any(map(_PER_CENT.search, words))


def _in_ones(panel: Panel) -> Panel:
    """From an axis that is in thousands, millions or billions."""
    label = panel.value_label.replace("³", "^3").replace("⁶", "^6")
    if power := _POWER_OF_TEN.search(label):
        return _scaled(panel, 10.0 ** (int(power[2]) if power[2] else power[1].count("0")))
    said = (size for size, words in _MULTIPLES.items() if re.search(words, label, re.IGNORECASE))
    return _scaled(panel, size) if (size := next(said, 0)) else panel


def _in_radians(panel: Panel) -> Panel:
    ticks = " ".join(panel.x_ticks)
    if _TIMES_PI.search(panel.xlabel) or _PI.search(ticks):
        factor = pi
    elif _DEGREES.search(f"{panel.xlabel} {ticks}") and not _RADIANS.search(panel.xlabel):
        factor = pi / 180
    else:
        return panel
    across, up = panel.written
    return replace(
        panel,
        series=[replace(each, xy=each.xy * [factor, 1]) for each in panel.series],
        view=panel.view * [factor, 1],
        written=[{factor * at: text for at, text in across.items()}, up],
        converted=True,
    )


def _mistakes_counts_for_shares(panel: Panel) -> bool:
    ticks_convert = not isclose(panel.tick_factor, 1, rel_tol=0.05)
    return bool(_SHARES.fullmatch(panel.value_label.strip())) and not ticks_convert


def _mistakes_radians_for_degrees(panel: Panel) -> bool:
    said = _DEGREES.search(panel.xlabel) and not _RADIANS.search(panel.xlabel)
    ticks_convert = any(re.search(r"(?<![.\d])\d\d", text) for text in panel.x_ticks)
    return bool(said) and not ticks_convert


def _mistakes_shares_for_per_cent(panel: Panel) -> bool:
    """Whether its axis would be false, if its heights were shares."""
    said = _has_per_cent_ticks(panel) or _PER_CENT.search(panel.value_label)
    return bool(said) and not _ticks_multiply(panel)


def _has_per_cent_ticks(panel: Panel) -> bool:
    return any("%" in text for text in panel.value_ticks)


def _ticks_multiply(panel: Panel) -> bool:
    return isclose(panel.tick_factor, 100, rel_tol=0.3)  # Their text is rounded.


def _scaled(panel: Panel, factor: float) -> Panel:
    def scaled(series: Series) -> Series:
        across = panel.lying and series.kind not in BARS
        return replace(series, xy=series.xy * ([factor, 1] if across else [1, factor]))

    view = panel.view * ([factor, 1] if panel.lying else [1, factor])
    return replace(panel, series=list(map(scaled, panel.series)), view=view, converted=True)
