"""One run of `autograder export`."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.gradebook.standings import GroupStanding, Stage, Standing
from autograder.lms import tables
from autograder.lms.cells import to_csv
from autograder.lms.filling import FillOptions, fill, find_column
from autograder.lms.placing import BLIND, Placer, Unclaimed
from autograder.lms.roster import read_roster
from autograder.lms.students import Directory

UNFINISHED = {
    "ungraded": "No total until you run autograder grade",
    "held": "No total until a person has looked: see autograder attention",
    "unmarked": "No total until their marking is finished",
}
INCOMPLETE = f"No total {BLIND}"


class _Incomplete(GroupStanding):
    """It lacks a part that a stand-in may be holding."""

    @property
    def status(self) -> Stage:
        return "held"

    @property
    def remarks(self) -> list[str]:
        return [*super().remarks, f"{INCOMPLETE}."]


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
    columns = {unit: _totals(course, gradebook, unit) for unit in names}
    if not any(columns.values()):
        raise UserError("The course has no students yet. Collect some work first.")
    table = tables.detail(columns[name]) if name else tables.overview(columns)
    everyone = [one for marks in columns.values() for one in marks.values()]
    causes = [(one.student, _why_no_total(one)) for one in everyone]
    remarks = {
        remark: sorted({student for student, cause in causes if cause == remark})
        for remark in (*UNFINISHED.values(), INCOMPLETE)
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
    written = {student: marks[student] for student in filled.written if student in marks}
    doubts = defaultdict(list)
    for one in written.values():
        for reason in one.attention:
            doubts[f"Written, as this cannot change the total. {reason}"].append(one.student)
    remarks = filled.remarks | _gaps(written) | doubts
    return Export(f"{name}-{roster.kind}.csv", filled.csv, len(filled.written), remarks)


def _totals(course: Course, gradebook: Gradebook, name: str) -> tables.Totals:
    marks = dict(tables.totals(course, gradebook, name))
    if name in course.groups:
        stand_ins = set(filter(Directory(gradebook, name).is_stand_in, marks))
        unclaimed = Unclaimed(course.select(name), marks, stand_ins)
        for student in marks.keys() - stand_ins:
            one = marks[student]
            if (
                isinstance(one, GroupStanding)
                and one.status == "marked"
                and unclaimed.may_complete(one)
            ):
                marks[student] = _Incomplete(student, one.name, one.group, one.parts)
    return marks


def _why_no_total(one: Standing | GroupStanding) -> str:
    return INCOMPLETE if isinstance(one, _Incomplete) else UNFINISHED.get(one.status, "")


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
