"""Filling in the instructor's own Canvas gradebook or Moodle worksheet."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from math import isclose

from autograder.errors import UserError
from autograder.lms.cells import Table, to_csv
from autograder.lms.placing import Placement, Placer
from autograder.lms.roster import Person, Roster
from autograder.lms.sheets import Row, Sheet, squash
from autograder.text import number

CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*?) *\(\d+\) *", re.DOTALL)
CANVAS_IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
CLOSED = {"EX": "being excused", "N/A": "as Canvas shows N/A: not assigned, or still anonymous"}


@dataclass(frozen=True)
class FillOptions:
    column: str | None = None
    scale: bool | None = None  # None until the instructor has chosen.
    missing_as_zero: bool = False


@dataclass
class Filled:
    csv: str = ""
    written: list[str] = field(default_factory=list)  # Whose marks it holds.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def fill(roster: Roster, column: int, placer: Placer, options: FillOptions) -> Filled:
    """The sheet with the marks in its `column`. The rows of `roster` are changed."""
    sheet, filled, written = roster.sheet, Filled(), []
    canvas_points = _points_possible(sheet, column) if roster.kind == "canvas" else None
    for person, row in roster.people:
        placed = placer.place(person, row, options.missing_as_zero)
        if obstacle := _why_kept(row, row.cells[column].strip(), placed):
            filled.remarks[f"Left as they were, {obstacle}"].append(placed.who)
            continue
        maximum, mark = row.number(row["maximum"]) if row["maximum"] else canvas_points, 0.0
        if one := placed.standing:
            mark = one.total * _factor(sheet, one.points, maximum, options.scale)
        if roster.kind == "moodle" and maximum and round(mark, 2) > maximum:
            filled.remarks["Cut to the maximum, as Moodle takes no more"].append(placed.who)
            mark = maximum
        row.cells[column] = number(mark).replace(".", "," if "," in row["maximum"] else ".")
        written.append((person, row))
        filled.written.append(placed.who)
    filled.remarks[f"Handed in, but with no row in {sheet.name}"] = placer.rowless
    if roster.kind == "canvas":
        filled.csv = to_csv(_for_canvas(sheet.header[column], canvas_points, column, written))
    else:
        # The instructor's comments go back into Moodle, where a guard before "- good" would show.
        table = [sheet.header, *(row.cells for row in sheet.rows)]
        filled.csv = to_csv(table, verbatim=sheet.columns.get("feedback"))
    return filled


def _why_kept(row: Row, cell: str, placed: Placement) -> str:
    if row["editable"].lower() == "no":
        return "being locked"
    if obstacle := CLOSED.get(cell.upper()) or placed.obstacle:
        return obstacle
    is_marked = bool(cell.strip("0.,-"))
    return "with nothing collected but a mark already" if is_marked and not placed.standing else ""


def _for_canvas(
    title: str, points: float | None, column: int, written: list[tuple[Person, Row]]
) -> Table:
    """Only the new marks: Canvas takes any other cell, even a blank, over what it has by now."""
    table = [[*CANVAS_IDENTITY, title]]
    if points is not None:
        table.append(["    Points Possible", "", "", "", "", number(points)])
    for person, row in written:
        name = row["student"] or f"{person.last}, {person.first}"
        ids = person.lms_id, row["number"], row["login"]
        table.append([name, *ids, row["section"], row.cells[column]])
    return table


def find_column(roster: Roster, name: str, asked: str | None) -> int:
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
