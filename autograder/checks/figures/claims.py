"""What labels and ticks state in figures and formulas, held against what is drawn."""

import re
from decimal import Decimal

import numpy as np

from autograder.checks.figures.drawn import LINES, Panel, Series
from autograder.checks.figures.wording import quoted, words_of

_NUMBER = r"(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(?:e[-+]?\d\d?)?"
_TERM = re.compile(rf"([-+]+)({_NUMBER})?(?:\*?([a-z])(?:\^?(\d))?)?")
_TICK = re.compile(rf"(-?)({_NUMBER})?(π)?(?:/([1-9]))?%?")
_TYPESET = str.maketrans("−·×²³", "-**23", "${} ")
_LOG_SCALE = re.compile(r"\blog(?:arithmic)?[ -](?:scale|axis)|\blog-log|\bsemi-?log", re.I)
_LINEAR_SCALE = re.compile(r"\blinear[ -](?:scale|axis)", re.I)
# Ticks may give another unit: a power of ten of these.
_CONVERSIONS = np.array([1, 180 / np.pi, 1 / np.pi, 0.5 / np.pi, 60, 1 / 60, 3600, 1 / 3600])


def false_scale(text: str, scales: set[str], means: str = "") -> bool:
    """Whether it calls linear axes logarithmic, or the reverse, or their values logarithms."""
    log, linear = _LOG_SCALE.search(text), _LINEAR_SCALE.search(text)
    if scales != {"linear"}:
        return bool(linear and not log and "linear" not in scales)
    own = words_of(means) - {"loss", "likelihood", "probability"}  # These have a log in their name.
    said = words_of(text) - {"10.0"}
    return bool(log and not linear) or (said - own in ({"log"}, {"ln"}) and bool(said & own))


def false_formula(panel: Panel, xmeans: str) -> str:
    """A polynomial in the legend must be its line's; one elsewhere, some line's."""
    lines = [each for each in panel.series if each.kind in LINES]
    if panel.dated or panel.lying or not lines:
        return ""
    variables = words_of(f"x {xmeans} {panel.xlabel}")
    named = [entry.text for entry in panel.legend]
    for text in [*named, *panel.heading.splitlines(), *panel.texts]:
        if terms := _polynomial(text, variables):
            own = [s for s in lines if any(e.text == text for e in panel.entries_for(s))]
            meant = own if text in named else lines
            if meant and not any(_follows(each, terms) for each in meant):
                return f"The formula {quoted(text)} is not that of the line that is drawn."
    return ""


def false_tick(ticks: dict[float, str]) -> str:
    """A tick whose number is not its place, in any unit. Ticks with names prove nothing."""
    read = [(at, text, _tick_value(text)) for at, text in ticks.items() if text.strip()]
    numbers = [(at, *number) for at, _, number in read if number]
    if len(numbers) < max(len(read), 2):
        return ""
    at, value, slack = np.array(numbers).T
    far = np.argmax(abs(at))
    powers = 10 ** np.round(np.nan_to_num(np.log10(abs(value[far] / at[far] / _CONVERSIONS))))
    readings = [*np.outer(_CONVERSIONS * powers, at), at % 100, np.log10(at), 10**at, abs(at)]
    if abs(at[far]) > 1 and all("%" in text for _, text, _ in read):  # Of some total.
        readings.append(at * value[far] / at[far])
    if any(np.all(abs(each - value) <= slack + 0.01 * abs(value)) for each in readings):
        return ""
    worst = np.argmax(errors := abs(at - value) - slack)
    return f"{quoted(read[worst][1])} at {at[worst]:.4g}" if errors[worst] > 0 else ""


def _plain(text: str) -> str:
    text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", text.replace("\\mathdefault", ""))
    text = re.sub(r"\\cdot|\\times", "*", re.sub(r"\\?pi\b", "π", text))
    return text.replace("**", "^").replace("\\,", "").translate(_TYPESET)


def _last_digit(number: str) -> float:
    return 10.0 ** int(Decimal(number).as_tuple().exponent)


def _tick_value(text: str) -> tuple[float, float] | None:
    """Its number, and how much rounding may have changed that."""
    if not (match := _TICK.fullmatch(_plain(text))) or not (match[2] or match[3]):
        return None
    sign, number, pi, divisor = match.groups()
    unit = (np.pi if pi else 1) / int(divisor or 1)
    rounding = 0.9 * _last_digit(number) if number and (not pi or "." in number) else 0.05
    return float(sign + (number or "1")) * unit, rounding * unit


def _polynomial(text: str, variables: frozenset[str]) -> list[tuple[float, float, int]]:
    """The coefficient, rounding and power of each term, if it ends in "= 4.2 + 2.8x" or so."""
    sides = re.split(r"=|≈|\\approx", _plain(text))
    formula = "+" + sides[-1]
    terms = _TERM.findall(formula)
    letters = {letter for _, _, letter, _ in terms if letter}
    # In "0 = 1 + 2.5x" and "slope = 2.5x", the left side is not the height.
    is_height = len(sides) == 1 or re.search(r"(?:[yfpŷ]|\([a-z]\))$", sides[-2])
    if _TERM.sub("", formula) or len(letters) != 1 or not letters <= variables or not is_height:
        return []
    if len(terms) < 2 or "." not in formula or not all(term[1] or term[2] for term in terms):
        return []
    return [
        (
            (-1) ** signs.count("-") * float(number or 1),
            _last_digit(number) if number else 0,
            int(power or bool(letter)),
        )
        for signs, number, letter, power in terms
    ]


def _follows(line: Series, terms: list[tuple[float, float, int]]) -> bool:
    """Roughly: it may be the law behind a fit, or be in shares where the axis is in per cent."""
    x, y = line.xy.T
    stated = sum(coefficient * x**power for coefficient, _, power in terms)
    rounding = sum(slack * abs(x) ** power for _, slack, power in terms)
    return any(
        np.all(abs(stated - unit * y) <= rounding + 0.1 * unit * np.ptp(y))
        for unit in (1, 100, 0.01)
    )
