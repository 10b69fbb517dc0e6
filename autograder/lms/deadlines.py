"""Deadlines and extensions, kept where nbgrader keeps them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.gradebook.receipts import Receipt
from autograder.lms import roster
from autograder.lms.sheets import Row, read_sheet, squash
from autograder.lms.students import Directory
from autograder.times import parse_time

HEADERS = {role: roster.HEADERS[role] for role in (*roster.PLAIN_IDENTITY, "first", "lms_id")} | {
    "assignment": ("assignment",),
    "due": ("due", "due date", "new due date", "deadline", "new deadline", "until"),
    "days": ("days", "extra days", "extension days"),
    "hours": ("hours", "extra hours", "extension hours"),
    "extension": ("extension",),
}
WAYS = ("due", "days", "hours", "extension")
UNITS = ("weeks", "days", "hours", "minutes")
DURATION = re.compile(r"(?P<amount>[\d.,+]+) ?(?P<unit>w|weeks?|d|days?|h|hours?|min|minutes?)?")
NONE, LONGEST = timedelta(), timedelta(days=366)

Extensions = dict[tuple[str, str], timedelta]  # By assignment and student.


@dataclass(frozen=True)
class Schedule:
    """The deadlines of an assignment, or of a group's members."""

    due: dict[str, datetime]
    # The members with a deadline of their own, and the students graded from their own folders.
    apart: dict[str, set[str]]

    def moved(self, members: Collection[str], moment: datetime) -> "Schedule":
        due = {name: self.due[name] if name in self.apart else moment for name in members}
        return replace(self, due=due)

    def is_earlier_work(self, name: str, student: str) -> bool:
        """Whether it was handed in by itself, for a deadline before the group's."""
        return student in self.apart.get(name, ()) and self.due[name] < max(self.due.values())


def read_schedule(gradebook: Gradebook, name: str) -> Schedule:
    course = gradebook.course
    due = {each: moment for each in course.select(name) if (moment := gradebook.deadline(each))}
    apart = {
        member: set(course.students(member))
        for member, moment in due.items()
        if member != name and moment != gradebook.history(member).group_due
    }
    return Schedule(due, apart)


def read_extensions(
    path: Path, course: Course, name: str, schedule: Schedule, directory: Directory
) -> Extensions:
    """The extensions that concern `name`. One unclear row refuses the whole file."""
    sheet = read_sheet(path, HEADERS, roster.PLAIN_IDENTITY)
    if sheet.columns.keys().isdisjoint(WAYS):
        raise UserError(f"{sheet.name} needs a column called due, days, hours or extension.")
    extensions: Extensions = {}
    due = schedule.due
    for above, row in pairwise(sheet.rows):
        if above["assignment"] and not row["assignment"]:  # As a merged cell is read.
            raise row.error("name the assignment, or put the rows for every assignment first.")
    for row in sheet.rows:
        for assignment in _concerned(row, course, name):
            if assignment not in due:
                raise UserError(f"{assignment} has no deadline to extend. Give one with --due.")
            student, extra = _student(row, directory), _extra(row, due[assignment], course)
            is_named = squash(row["assignment"]) == squash(assignment)
            if schedule.is_earlier_work(assignment, student) and not is_named:
                continue
            if extensions.setdefault((assignment, student), extra) != extra:
                raise row.error(f"{student} has a different extension further up.")
    return extensions


def from_moodle(receipts: dict[str, Receipt], schedule: Schedule) -> Extensions:
    """Students' own deadlines, as the lengths of time that nbgrader stores.

    A class deadline that nobody has in Moodle is a grace period, which no earlier date cuts short.
    """
    own = {student: receipt.due for student, receipt in receipts.items() if receipt.due}
    dates, due, apart = set(own.values()), schedule.due, schedule.apart
    return {
        (name, student): date - moment
        for name, moment in due.items()
        for student, date in own.items()
        if date > moment or (date < moment and moment in dates)
        # The group's date for everyone is no extension of a member's own deadline.
        if name not in apart or not (student in apart[name] or moment < date <= max(due.values()))
    }


def record(
    gradebook: Gradebook,
    due: dict[str, datetime],
    given: Extensions,
    was: Extensions,
    now: Extensions,
) -> None:
    """`was` and `now` are Moodle's. Where the instructor has given one too, the longer counts."""
    for name, moment in due.items():
        stored, changes = gradebook.extensions(name), {}
        for key in (key for key in given.keys() | was.keys() | now.keys() if key[0] == name):
            current = stored.get(key[1])
            ours = given.get(key, None if current == was.get(key) else current)
            longest = max((each for each in (ours, now.get(key)) if each is not None), default=NONE)
            if longest != (current or NONE):
                changes[key[1]] = longest
        gradebook.set_deadline(name, moment, changes)


def _concerned(row: Row, course: Course, name: str) -> list[str]:
    known = {squash(title): title for title in (*course.assignments, *course.groups)}
    try:
        meant = course.select(known.get(squash(row["assignment"]), row["assignment"]) or name)
    except UserError as error:
        raise row.error(error) from error
    return [assignment for assignment in course.select(name) if assignment in meant]


def _student(row: Row, directory: Directory) -> str:
    person = roster.plain_person(row)
    matches = directory.match([person])
    found = set(matches.found.values()) | directory.with_canvas_id(person)
    if matches.unknown and not found:
        raise row.error(f"the course has no student {person}. Add them with --roster.")
    if len(found) != 1:
        raise row.error(f"{person} could be more than one student. Give their login or email.")
    return found.pop()


def _extra(row: Row, due: datetime, course: Course) -> timedelta:
    given = [way for way in WAYS if row[way]]
    if not given or (len(given) > 1 and given != ["days", "hours"]):
        raise row.error("give either a new deadline or a length of time (0 for no extension).")
    extra = sum((_cell(row, way, due, course) for way in given), NONE)
    if not NONE <= extra <= LONGEST:
        raise row.error("an extension must end after the deadline, and within a year of it.")
    return extra


def _cell(row: Row, way: str, due: datetime, course: Course) -> timedelta:
    if way != "due" and (found := DURATION.fullmatch(row[way].lower())):
        amount = row.number(found["amount"])
        unit = next((unit for unit in UNITS if unit[0] == (found["unit"] or way)[0]), None)
        if amount and not unit:
            raise row.error(f"{row[way]!r} needs a unit, as in '2 days' or '48 hours'.")
        return timedelta(**{unit or "days": amount})
    if way in UNITS:
        raise row.error(f"{row[way]!r} is not a number of {way}.")
    try:
        return parse_time(row[way], course.zone) - due
    except UserError as error:
        raise row.error(error) from error
