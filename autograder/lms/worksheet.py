"""What a roster's row says of the work: when it came, when it was due, and if it is a draft."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.errors import UserError
from autograder.lms.roster import Origin
from autograder.lms.sheets import Row, squash
from autograder.times import parse_moodle_time

NEVER = ("", "-")
ZONE_STEP, WIDEST_ZONES = timedelta(minutes=15), timedelta(hours=26)
# How Moodle's status begins for work that is not submitted: a draft, or a reopened attempt.
UNSUBMITTED = (
    *("draft", "entwurf", "brouillon", "rascunho", "borrador"),
    *("reopened", "erneut", "wiedergeoffnet", "rouvert", "reouvert", "reaberto", "reabierto"),
)
# The status's remarks are joined by dashes. In any language, only an extension's names a year.
EXTENSION = re.compile(r"(?:^|-)[^-:]*: ?(?P<until>[^:]*?\d{4}.*?)(?: -.*)?$")


@dataclass(frozen=True)
class WorkState:
    handed_in: bool | None = None  # This and `draft` are None where the roster does not say.
    draft: bool | None = None
    time: datetime | None = None
    due: datetime | None = None  # The student's own deadline.
    problem: str = ""  # Why `time` could not be read.
    is_outdated: bool = False  # A newer worksheet has been collected.


def read_state(kind: Origin, row: Row, zone: str) -> WorkState:
    time, problem = None, ""
    try:
        time = _moment(row, row["time"], zone)
    except UserError as error:  # The work is graded all the same, and its lateness is in doubt.
        problem = str(error)
    if kind != "moodle":
        return WorkState(time=time, problem=problem)
    extension = EXTENSION.search(row["status"])
    return WorkState(
        handed_in=row["time"] not in NEVER if "time" in row.columns else None,
        draft=squash(row["status"]).startswith(UNSUBMITTED) if row["status"] else None,
        time=time,
        due=_moment(row, extension["until"] if extension else row["due"], zone),
        problem=problem,
    )


def is_older(shifts: list[timedelta]) -> bool:
    """Going by how far each time of handing in is from that in the last worksheet."""
    if not shifts or min(shifts) >= timedelta() or max(shifts) > timedelta():
        return False
    # Correcting the time zone moves every time alike, but for daylight saving.
    is_alike = max(shifts) - min(shifts) in (timedelta(), timedelta(hours=1))
    return not (
        is_alike and all(-WIDEST_ZONES <= s < timedelta() and not s % ZONE_STEP for s in shifts)
    )


def _moment(row: Row, text: str, zone: str) -> datetime | None:
    try:
        return None if text in NEVER else parse_moodle_time(text, zone)
    except UserError as error:
        raise row.error(error) from error
