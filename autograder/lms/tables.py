"""Marks as plain tables."""

from collections.abc import Mapping

from nbgrader.api import Gradebook

from autograder.course import Course
from autograder.course.submissions import ATTENTION_FILE
from autograder.gradebook.penalties import apply_penalties
from autograder.gradebook.standings import GroupStanding, Standing, group_standings, standings
from autograder.lms.cells import Table
from autograder.text import number

Totals = Mapping[str, Standing | GroupStanding]


def totals(course: Course, gradebook: Gradebook, name: str) -> Totals:
    for assignment in course.select(name):
        apply_penalties(course, gradebook, assignment)
    if name in course.groups:
        return group_standings(course, gradebook, course.groups[name])
    return standings(course, gradebook, name)


def detail(course: Course, name: str, marks: Totals) -> Table:
    """A row per student, with a column per question or, for a group, per member."""
    doubts = attention(course, name)
    rows = [
        {"student": one.student, "name": one.name, "status": one.status}
        | {"total": final(one), "out of": number(one.points), "late penalty": number(one.penalty)}
        | (_questions(one) | _comments(one) if isinstance(one, Standing) else _members(one))
        | {"attention": " ".join(doubts.get(one.student, ()))}
        for one in marks.values()
    ]
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def overview(columns: dict[str, Totals]) -> Table:
    """A row per student, with a total and a status for each of `columns`."""
    names = {one.student: one.name for marks in columns.values() for one in marks.values()}
    table = [["student", "name", *(t for name in columns for t in (name, f"{name} status"))]]
    for student, name in sorted(names.items()):
        found = (marks.get(student) for marks in columns.values())
        pairs = ((final(one), one.status) if one else ("", "missing") for one in found)
        table.append([student, name, *(cell for pair in pairs for cell in pair)])
    return table


def attention(course: Course, name: str) -> dict[str, list[str]]:
    """What collecting could not settle, such as unknown lateness, by student."""
    members = course.select(name)
    groups = [group.name for member in members if (group := course.group_of(member))]
    found: dict[str, list[str]] = {}
    for folder in dict.fromkeys(members + groups):
        for student in course.students(folder):
            path = course.folder("submitted", folder, student) / ATTENTION_FILE
            if path.is_file() and not path.is_symlink():
                lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
                found.setdefault(student, []).extend(lines)
    return found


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
