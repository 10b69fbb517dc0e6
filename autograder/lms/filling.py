"""Filling in the instructor's own Canvas gradebook or Moodle worksheet.

Only a finished mark is written. Every other cell stays as it was, which the LMS reads as no change.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from math import isclose

from autograder.errors import UserError
from autograder.lms.cells import to_csv
from autograder.lms.roster import Roster
from autograder.lms.sheets import Row, Sheet, squash
from autograder.lms.students import Directory
from autograder.lms.tables import Totals
from autograder.text import number

CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*?) *\(\d+\) *", re.DOTALL)
STATUSES = {
    "missing": "Left as they were, with nothing handed in",
    "not chosen": "Left as they were, having chosen another project",
    "ungraded": "Left as they were, until you run autograder grade",
    "held": "Left as they were, until a person has looked: see autograder attention",
    "unmarked": "Left as they were, until their marking is finished",
}


@dataclass(frozen=True)
class FillOptions:
    column: str | None = None
    scale: bool | None = None  # None until the instructor has chosen.
    missing_as_zero: bool = False


@dataclass
class Filled:
    csv: str = ""
    written: int = 0
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def fill(
    roster: Roster, directory: Directory, name: str, marks: Totals, options: FillOptions
) -> Filled:
    """The sheet with the marks of `name` in its column. The rows of `roster` are changed."""
    sheet, filled = roster.sheet, Filled()
    column = _column(roster, name, options.column)
    canvas_points = _points_possible(sheet, column) if roster.kind == "canvas" else None
    students = directory.match(person for person, _ in roster.people).found
    if not marks.keys() & students.values():
        raise UserError(f"No row of {sheet.name} matches a student. Is it this course's?")
    for person, row in roster.people:
        if (one := marks.get(students.get(person, ""))) is None:
            filled.remarks["Left as they were, matching no single student"].append(str(person))
        elif one.status != "marked" and not (one.status == "missing" and options.missing_as_zero):
            filled.remarks[STATUSES[one.status]].append(one.student)
        elif row.cells[column].strip().upper() == "EX" or row["editable"].lower() == "no":
            filled.remarks["Left as they were, being excused or locked"].append(one.student)
        else:
            maximum = row.number(row["maximum"]) if row["maximum"] else canvas_points
            mark = one.total * _factor(sheet, one.points, maximum, options.scale)
            if roster.kind == "moodle" and maximum and round(mark, 2) > maximum:
                filled.remarks["Cut to the maximum, as Moodle takes no more"].append(one.student)
                mark = maximum
            row.cells[column] = number(mark).replace(".", "," if "," in row["maximum"] else ".")
            filled.written += 1
    listed = set(students.values())
    if absent := [s for s, one in marks.items() if one.status != "missing" and s not in listed]:
        filled.remarks[f"Handed in, but with no row in {sheet.name}"] = absent
    # The instructor's comments go back into Moodle, where a guard before "- good" would show.
    table = [sheet.header, *(row.cells for row in sheet.rows)]
    filled.csv = to_csv(table, verbatim=sheet.columns.get("feedback"))
    return filled


def _column(roster: Roster, name: str, asked: str | None) -> int:
    sheet = roster.sheet
    if roster.kind == "plain":
        raise UserError(
            f"{sheet.name} is neither a Canvas gradebook (with Student, ID and Section) "
            "nor a Moodle grading worksheet (with Identifier and Grade)."
        )
    if "scale" in sheet.columns and roster.kind == "moodle":
        raise UserError(f"{sheet.name} is graded on a scale. Set Moodle's grade type to Point.")
    if roster.kind == "moodle" and asked is None and "grade" in sheet.columns:
        return sheet.columns["grade"]
    wanted = squash(asked or name)
    found = [
        index
        for index, header in enumerate(sheet.header)
        if wanted in (squash(header), squash(_title(header)))
    ]
    if len(found) != 1:
        choices = list(filter(CANVAS_ASSIGNMENT.fullmatch, sheet.header)) or sheet.header
        raise UserError(
            f"{sheet.name} has {len(found) or 'no'} columns called {asked or name!r}. "
            f"Choose with --column among: {', '.join(map(repr, choices))}."
        )
    return found[0]


def _title(header: str) -> str:
    return found["title"] if (found := CANVAS_ASSIGNMENT.fullmatch(header)) else header


def _points_possible(sheet: Sheet, column: int) -> float | None:
    row: Row | None = next(
        (r for r in sheet.rows if "pointspossible" in map(squash, r.cells)), None
    )
    return row.number(row.cells[column]) if row and row.cells[column].strip() else None


def _factor(sheet: Sheet, points: float, maximum: float | None, scale: bool | None) -> float:
    if scale and not (points and maximum):
        raise UserError(f"Scaling needs a maximum above zero, both here and in {sheet.name}.")
    if scale is False or maximum is None or isclose(points, maximum, abs_tol=0.005):
        return 1
    if scale is None:
        raise UserError(
            f"The marks are out of {number(points)}, but {sheet.name} expects them out of "
            f"{number(maximum)}. Pass --scale to convert them, or --no-scale to keep them."
        )
    return maximum / points
