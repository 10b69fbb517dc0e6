"""Marks as plain tables."""

from collections.abc import Mapping

from autograder.course import Course
from autograder.gradebook import Gradebook
from autograder.gradebook.standings import GroupStanding, Standing
from autograder.lms.cells import Table
from autograder.text import number

Totals = Mapping[str, Standing | GroupStanding]


def totals(course: Course, gradebook: Gradebook, name: str) -> Totals:
    if name in course.groups:
        return gradebook.group_standings(course.groups[name])
    return gradebook.standings(name)


def detail(marks: Totals) -> Table:
    """A row per student, with a column per question or, for a group, per member."""
    rows = [
        {"student": one.student, "name": one.name, "status": one.status}
        | {"total": final(one), "out of": number(one.points), "late penalty": number(one.penalty)}
        | (_questions(one) | _comments(one) if isinstance(one, Standing) else _members(one))
        | {"attention": " ".join(one.remarks)}
        for one in marks.values()
    ]
    # Until a changed source is graded, not everyone has the same questions.
    last = ("comments", "attention")
    header = sorted(dict.fromkeys(title for row in rows for title in row), key=last.__contains__)
    return [header, *([row.get(title, "") for title in header] for row in rows)]


def overview(columns: dict[str, Totals]) -> Table:
    """A row per student, with a total and a status for each of `columns`."""
    names = {one.student: one.name for marks in columns.values() for one in marks.values()}
    table = [["student", "name", *(t for name in columns for t in (name, f"{name} status"))]]
    for student, name in sorted(names.items()):
        found = (marks.get(student) for marks in columns.values())
        pairs = ((final(one), one.status) if one else ("", "missing") for one in found)
        table.append([student, name, *(cell for pair in pairs for cell in pair)])
    return table


def final(one: Standing | GroupStanding) -> str:
    return number(one.total) if one.status == "marked" else ""


def _questions(one: Standing) -> dict[str, str]:
    return {
        f"{q.notebook}/{q.cell}": number(q.score or 0) if q.settled else "" for q in one.questions
    }


def _comments(one: Standing) -> dict[str, str]:
    each = (f"{cell}: {text}" for cells in one.comments.values() for cell, text in cells.items())
    return {"comments": " ".join(each)}


def _members(one: GroupStanding) -> dict[str, str]:
    scores = {name: final(part) or part.status for name, part in one.parts.items()}
    return scores | ({"best of": one.best or ""} if one.group.best_of else {})
