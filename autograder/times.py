"""Times as people and programs write them, turned into the naive UTC that nbgrader stores.

nbgrader's own parser reads "-0500" as 500 seconds and ignores "PST", which moves deadlines.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, partial
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser, tz

from autograder.errors import UserError
from autograder.files import TIMESTAMP_FILE

EXAMPLE = "2030-01-31 23:59"
LONGEST = 100

# Hours from UTC. CST, IST and BST each name several zones, so they count only in their own.
ABBREVIATIONS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"AKST": -9, "AKDT": -8, "HST": -10, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
}
ZONE_AT_END = re.compile(r"(.*\S)\s+([A-Z][a-z]+/[\w/+-]+|Etc/\S+|US/\w+|(?![AP]M)[A-Z]{2,5})")
UTC_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT)\s*(?=[+-]\d)")  # dateutil would flip that sign.
SPELLED_OUT = re.compile(
    r"\D*(?P<day>\d\d?)\.? (de )?(?P<month>\w+)\.? (de )?(?P<year>\d{4}),? (?P<clock>.+)"
)
LANGUAGES = ("en", "de", "es", "fr", "pt")
YEAR_FIRST = re.compile(r"\d{4}")


def parse_time(text: str, zone: str) -> datetime:
    """The moment that `text` names, in naive UTC. A time with no zone is read in `zone`."""
    text = " ".join(text.split())
    named = ZONE_AT_END.fullmatch(text[:LONGEST])
    moment = _read(named[1] if named else text)
    if moment.tzinfo is None:
        moment = _place(moment, named[2] if named else "", zone)
    return moment.astimezone(UTC).replace(tzinfo=None)


def parse_moodle_time(text: str, zone: str) -> datetime:
    """Like `parse_time`, but also in a worksheet's language: "lundi 2 février 2026, 23:17"."""
    found = SPELLED_OUT.fullmatch(text[:LONGEST])
    if found and (month := _months().get(found["month"].casefold())):
        text = f"{found['year']}-{month:02}-{found['day']:0>2} {found['clock']}"
    return parse_time(text, zone)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.casefold().rstrip("."): number
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }


def show_time(moment: datetime, zone: str, clock: str = "%H:%M") -> str:
    """A naive UTC time as the clocks in `zone` show it."""
    return moment.replace(tzinfo=UTC).astimezone(_zone(zone)).strftime(f"%Y-%m-%d {clock} %Z")


def submitted_at(folder: Path, zone: str = "UTC") -> datetime | None:
    """When a submission came in, if its folder says. A time with no zone is UTC, as in nbgrader.

    `zone` only tells what an abbreviation such as CST means in this course.
    """
    path = folder / TIMESTAMP_FILE
    if path.is_symlink():
        raise UserError(f"{TIMESTAMP_FILE} is a link, so the time of submission is unknown.")
    if not path.is_file():
        return None
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(2 * LONGEST).strip()
    return parse_time(text, zone if ZONE_AT_END.fullmatch(text) else "UTC") if text else None


def _read(text: str) -> datetime:
    """Parse twice with opposite assumptions: whatever differs was not in the text."""
    unreadable = UserError(f"{text[:LONGEST]!r} is not a date and time. Write it like {EXAMPLE}.")
    if len(text) > LONGEST:
        raise unreadable
    if ":" in text:
        with suppress(ValueError):
            return _plausible(datetime.fromisoformat(text))
    read = partial(parser.parse, UTC_BEFORE_OFFSET.sub("", text), tzinfos=_offset)
    try:
        one = _plausible(read(default=datetime(2000, 1, 1, 0)))
        other = read(
            default=datetime(2004, 3, 3, 1), yearfirst=True, dayfirst=not YEAR_FIRST.match(text)
        )
    except (ValueError, OverflowError) as error:
        raise unreadable from error
    if one.date() != other.date():
        raise UserError(f"{text!r} could be more than one date. Write it like {EXAMPLE}.")
    if one != other:
        raise UserError(f"{text!r} has no time of day. Write it like {EXAMPLE}.")
    return one


def _plausible(moment: datetime) -> datetime:
    if not 1900 < moment.year < 3000 or abs(moment.utcoffset() or timedelta()) > timedelta(
        hours=14
    ):
        raise ValueError(moment)
    return moment


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if name and seconds is None:
        raise ValueError(name)
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def _place(clock: datetime, label: str, zone: str) -> datetime:
    """Give a clock reading the zone that `label` names, or else the course's."""
    if label in ABBREVIATIONS:
        return clock.replace(tzinfo=timezone(timedelta(hours=ABBREVIATIONS[label])))
    zone, abbreviation = (label, "") if "/" in label else (zone, label)
    first, second = (clock.replace(tzinfo=_zone(zone), fold=fold) for fold in (0, 1))
    if abbreviation:
        for moment in (first, second):
            if moment.tzname() == abbreviation:
                return moment
        raise UserError(f"The time zone {label} is unclear. Write an offset such as -06:00.")
    if first.utcoffset() != second.utcoffset():
        happens = "happens twice" if tz.datetime_exists(first) else "never happens"
        raise UserError(
            f"{clock:%Y-%m-%d %H:%M} {happens} in {zone}, where the clocks change then. "
            f"Add an offset such as {first:%z}."
        )
    return first


def _zone(name: str) -> tzinfo:
    try:
        return UTC if name == "UTC" else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise UserError(f"There is no time zone {name!r}. Name one like Europe/Paris.") from error
