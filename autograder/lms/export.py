"""One run of `autograder export`."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.gradebook.standings import GroupStanding
from autograder.lms import tables
from autograder.lms.cells import to_csv
from autograder.lms.filling import FillOptions, fill, find_column
from autograder.lms.placing import Placer
from autograder.lms.roster import read_roster

UNFINISHED = {
    "ungraded": "No total until you run autograder grade",
    "held": "No total until a person has looked: see autograder attention",
    "unmarked": "No total until their marking is finished",
}


@dataclass(frozen=True)
class Export:
    filename: str
    csv: str
    written: int  # How many finished marks it holds.
    remarks: dict[str, list[str]]  # Students, under what the instructor should know of them.


def plain_table(course: Course, gradebook: Gradebook, name: str) -> Export:
    """One assignment or group in detail or, with no name, the totals of them all."""
    units = (group.name if (group := course.group_of(a)) else a for a in course.assignments)
    names = [name] if name else dict.fromkeys(units)
    columns = {unit: tables.totals(course, gradebook, unit) for unit in names}
    if not any(columns.values()):
        raise UserError("The course has no students yet. Collect some work first.")
    table = tables.detail(columns[name]) if name else tables.overview(columns)
    everyone = [one for marks in columns.values() for one in marks.values()]
    remarks = {
        remark: sorted({one.student for one in everyone if one.status == status})
        for status, remark in UNFINISHED.items()
    }
    for marks in columns.values():
        remarks |= _gaps(marks)
    written = sum(one.status == "marked" for one in everyone)
    return Export(f"{name or 'course'}.csv", to_csv(table), written, remarks)


def filled_sheet(
    course: Course, gradebook: Gradebook, name: str, sheet: Path, options: FillOptions
) -> Export:
    roster, marks = read_roster(sheet), tables.totals(course, gradebook, name)
    column = find_column(roster, name, options.column)
    filled = fill(roster, column, Placer(gradebook, name, roster, marks), options)
    doubts = defaultdict(list)
    for one in (one for one in marks.values() if one.status == "marked"):
        for reason in one.attention:
            doubts[f"Written, as this cannot change the total. {reason}"].append(one.student)
    remarks = filled.remarks | _gaps(marks) | doubts
    return Export(f"{name}-{roster.kind}.csv", filled.csv, filled.written, remarks)


def _gaps(marks: tables.Totals) -> dict[str, list[str]]:
    """Whose group total is low for want of a whole part, which one column would hide."""
    gaps = defaultdict(list)
    for one in marks.values():
        if isinstance(one, GroupStanding) and one.status == "marked":
            absent = [name for name in one.group.all_of if not one.parts[name].handed_in]
            if one.group.best_of and not one.best:
                absent.append(" or ".join(one.group.best_of))
            for part in absent:
                gaps[f"Totalled with no graded work for {part}"].append(one.student)
    return gaps
