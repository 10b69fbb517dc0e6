"""Deadlines and extensions, kept where nbgrader keeps them."""

import re
from collections.abc import Collection
from datetime import datetime, timedelta
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook import Gradebook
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
LONGEST = timedelta(days=366)

Extensions = dict[tuple[str, str], timedelta]  # By assignment and student.


def deadlines(gradebook: Gradebook, assignments: Collection[str]) -> dict[str, datetime]:
    return {name: due for name in assignments if (due := gradebook.deadline(name))}


def read_extensions(
    path: Path, course: Course, name: str, due: dict[str, datetime], directory: Directory
) -> Extensions:
    """The extensions that concern `name`. One unclear row refuses the whole file."""
    sheet = read_sheet(path, HEADERS, roster.PLAIN_IDENTITY)
    if sheet.columns.keys().isdisjoint(WAYS):
        raise UserError(f"{sheet.name} needs a column called due, days, hours or extension.")
    extensions: Extensions = {}
    for row in sheet.rows:
        for assignment in _concerned(row, course, name):
            if assignment not in due:
                raise UserError(f"{assignment} has no deadline to extend. Give one with --due.")
            student, extra = _student(row, directory), _extra(row, due[assignment], course)
            if extensions.setdefault((assignment, student), extra) != extra:
                raise row.error(f"{student} has a different extension further up.")
    return extensions


def record(gradebook: Gradebook, due: dict[str, datetime], extensions: Extensions) -> None:
    for name, moment in due.items():
        own = {student: extra for (of, student), extra in extensions.items() if of == name}
        gradebook.set_deadline(name, moment, own)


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
    if matches.unknown:
        raise row.error(f"the course has no student {person}. Add them with --roster.")
    if not matches.found:
        raise row.error(f"{person} could be more than one student. Give their id.")
    return matches.found[person]


def _extra(row: Row, due: datetime, course: Course) -> timedelta:
    given = [way for way in WAYS if row[way]]
    if not given or (len(given) > 1 and given != ["days", "hours"]):
        raise row.error("give either a new deadline or a length of time (0 for no extension).")
    extra = sum((_cell(row, way, due, course) for way in given), timedelta())
    if not timedelta() <= extra <= LONGEST:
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
