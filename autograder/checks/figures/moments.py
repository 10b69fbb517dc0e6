"""Dates in any of their forms, as positions on an axis: years with a fraction."""

import re
from calendar import isleap
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np

DAY = 1 / 365
SECOND = DAY / 86400
_MOMENT = r"\d{4}-\d\d(?:-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?)?"
_ISO = re.compile(rf"({_MOMENT})(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?")


def as_years(moments: np.ndarray) -> np.ndarray:
    """Dates as years with a fraction, so that 1 January 2000 is 2000."""
    year = moments.astype("datetime64[Y]")
    start, end = (each.astype("datetime64[s]") for each in (year, year + np.timedelta64(1, "Y")))
    return 1970 + year.astype(float) + (moments - start) / (end - start)


def year_of(value: Any) -> float:
    """Of a date, a period or an ISO text, by its own clock. Anything else is a ValueError."""
    text = str(getattr(value, "start_time", value))
    if text == "NaT":
        return np.nan
    if not (match := _ISO.fullmatch(text)):
        raise ValueError(f"{text} is no date.")
    return float(as_years(np.array(match[1], "datetime64[s]")))


def clock_hours(years: np.ndarray) -> np.ndarray:
    """The hours since the midnight before the first of these moments."""
    year = np.floor(years.min())
    seconds = np.round((years - year) * (365 + isleap(year)) * 86400)
    return (seconds - seconds.min() // 86400 * 86400) / 3600


def ahead_of_utc(value: Any) -> float:
    with suppress(ValueError):  # NaT has no offset.
        if isinstance(value, datetime) and (offset := value.utcoffset()):
            return offset.total_seconds() * SECOND
    return 0


def date_text(years: float) -> str:
    year = np.datetime64(int(years) - 1970, "Y")
    start, end = np.array([year, year + np.timedelta64(1, "Y")], "datetime64[s]")
    seconds = round(years % 1 * (end - start).astype(float))
    return str(start + np.timedelta64(seconds, "s")).replace("T", " ").removesuffix(" 00:00:00")
