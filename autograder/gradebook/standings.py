"""Where each student stands: the one reader of marks for exports, feedback and the class report.

It reads nbgrader's tables in bulk, since their objects cost several queries for every mark.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache
from math import fsum
from typing import Any, Literal

from nbgrader import api
from sqlalchemy import Select, func, select

from autograder.course import Course
from autograder.course.settings import Group
from autograder.course.submissions import SUPERSEDED, UNSORTED
from autograder.errors import UserError
from autograder.times import submitted_at

Stage = Literal[
    "missing",
    "not chosen",  # The student did another of the group's projects.
    "ungraded",  # Handed in, but not graded yet.
    "unmarked",  # Graded, and waiting for a marker.
    "marked",
]


@dataclass(frozen=True, slots=True)
class Question:
    """One graded cell. `score` includes manual marks and extra credit; None means unmarked."""

    notebook: str
    cell: str
    points: float
    score: float | None = None
    needs_manual_grade: bool = False

    @property
    def settled(self) -> bool:
        """False too for a score that a marker must confirm, as after a changed answer."""
        return self.score is not None and not self.needs_manual_grade


@dataclass(frozen=True)
class Standing:
    """One student's marks in one assignment. Times are naive UTC."""

    student: str
    name: str
    status: Stage
    questions: tuple[Question, ...]
    comments: dict[str, dict[str, str]] = field(default_factory=dict)  # By notebook, then cell.
    penalty: float = 0
    submitted: datetime | None = None
    due: datetime | None = None  # With the student's extension.

    @property
    def handed_in(self) -> bool:
        return self.status not in ("missing", "not chosen")

    @property
    def points(self) -> float:
        return fsum(question.points for question in self.questions)

    @property
    def total(self) -> float:
        """The marks so far, less the late penalty. It is final only once the status is "marked"."""
        return max(0.0, fsum(question.score or 0 for question in self.questions) - self.penalty)

    @property
    def ceiling(self) -> float:
        """The total if all that is still open earns full marks."""
        if self.status == "ungraded":
            return max(self.points, self.total)
        best = (max(q.score or 0, 0 if q.settled else q.points) for q in self.questions)
        return max(0.0, fsum(best) - self.penalty) if self.handed_in else 0.0


@dataclass(frozen=True)
class GroupStanding:
    """One student's marks in a group: every required assignment, and the best of the others."""

    student: str
    name: str
    group: Group
    parts: dict[str, Standing]

    @property
    def best(self) -> str | None:
        """The project that counts so far, if any was handed in."""
        done = {name: part for name in self.group.best_of if (part := self.parts[name]).handed_in}
        return max(done, key=lambda n: (done[n].total, done[n].status == "marked"), default=None)

    @property
    def counted(self) -> tuple[str, ...]:
        return self.group.all_of + ((best,) if (best := self.best) else ())

    @property
    def points(self) -> float:
        project = max((self.parts[name].points for name in self.group.best_of), default=0)
        return fsum(self.parts[name].points for name in self.group.all_of) + project

    @property
    def total(self) -> float:
        return fsum(self.parts[name].total for name in self.counted)

    @property
    def penalty(self) -> float:
        return fsum(self.parts[name].penalty for name in self.counted)

    @property
    def status(self) -> Stage:
        """That of the least finished part which can still change the total."""
        to_beat = self.parts[best].total if (best := self.best) else 0
        rivals = [name for name in self.group.best_of if self.parts[name].ceiling > to_beat]
        found = {self.parts[name].status for name in (*self.counted, *rivals)}
        by_progress: tuple[Stage, ...] = ("ungraded", "unmarked", "marked")
        return next((status for status in by_progress if status in found), "missing")


def standings(course: Course, gradebook: api.Gradebook, assignment: str) -> dict[str, Standing]:
    """Every student of the course, in order of id, whether or not they handed anything in."""
    return _standings(course, gradebook, [assignment])[assignment]


def group_standings(
    course: Course, gradebook: api.Gradebook, group: Group
) -> dict[str, GroupStanding]:
    tables = _standings(course, gradebook, group.members)
    return {
        student: GroupStanding(student, one.name, group, {n: tables[n][student] for n in tables})
        for student, one in tables[group.members[0]].items()
    }


def _standings(
    course: Course, gradebook: api.Gradebook, assignments: Iterable[str]
) -> dict[str, dict[str, Standing]]:
    progress = _Progress(course, gradebook, assignments := list(assignments))
    names = dict.fromkeys(progress.everyone, "") | _names(gradebook)
    excluded = course.setting("CourseDirectory.student_id_exclude", "").split(",")
    names = {student: names[student] for student in sorted(names) if student not in excluded}
    return {name: _table(gradebook, name, names, progress) for name in assignments}


class _Progress:
    """Who has handed in and who has been graded, in some assignments and their groups."""

    def __init__(self, course: Course, gradebook: api.Gradebook, assignments: list[str]) -> None:
        self.course = course
        self.groups = {name: course.group_of(name) or Group(name, (name,)) for name in assignments}
        members = {member for group in self.groups.values() for member in group.members}
        self.graded = {
            name: _scored(gradebook, name) | set(course.students(name, "autograded"))
            for name in members
        }
        folders = members | {group.name for group in self.groups.values()}
        self.uploaded = {name: set(course.students(name)) for name in folders}
        self.everyone = set().union(*self.uploaded.values())

    def status(self, assignment: str, student: str, submitted: datetime | None) -> Stage:
        """How far the work has come, short of knowing whether its marking is finished."""
        group = self.groups[assignment]
        if student in self.graded[assignment]:
            return "ungraded" if self._outdated(assignment, student, submitted) else "unmarked"
        begun = any(student in self.graded[member] for member in group.members)
        unsorted = student in self.uploaded[group.name] and (
            not (begun and assignment in group.best_of) or self._not_looked_for(assignment, student)
        )
        if submitted or unsorted or student in self.uploaded[assignment]:
            return "ungraded"
        chose_another = assignment in group.best_of and any(
            student in self.graded[name] or student in self.uploaded[name] for name in group.best_of
        )
        return "not chosen" if chose_another else "missing"

    def _not_looked_for(self, project: str, student: str) -> bool:
        """Whether the group's upload may still turn out to hold this project."""
        folder = self.course.folder("submitted", self.groups[project].name, student)
        return (folder / UNSORTED.format(project)).exists()

    def _outdated(self, assignment: str, student: str, graded: datetime | None) -> bool:
        """Whether our `collect`, or nbgrader's, has brought newer work since the grading."""
        if (self.course.folder("autograded", assignment, student) / SUPERSEDED).exists():
            return True
        with suppress(UserError):  # Grading reports an unreadable time.
            if graded and (
                now := submitted_at(self.course.folder("submitted", assignment, student))
            ):
                return now > graded
        return False


def _table(
    gradebook: api.Gradebook, assignment: str, names: dict[str, str], progress: _Progress
) -> dict[str, Standing]:
    blank = _questions(gradebook, assignment)
    marks, comments = _marks(gradebook, assignment, blank), _comments(gradebook, assignment)
    penalties, times = _penalties(gradebook, assignment), _times(gradebook, assignment)
    table = {}
    for student, name in names.items():
        submitted, due = times[student]
        status = progress.status(assignment, student, submitted)
        questions = tuple((blank | marks[student] if status == "unmarked" else blank).values())
        if status == "unmarked" and questions and all(q.settled for q in questions):
            status = "marked"
        table[student] = Standing(
            student, name, status, questions, comments[student], penalties[student], submitted, due
        )
    return table


def _names(gradebook: api.Gradebook) -> dict[str, str]:
    rows = gradebook.db.execute(
        select(api.Student.id, api.Student.first_name, api.Student.last_name)
    )
    return {student: " ".join(filter(None, name)) for student, *name in rows}


def _questions(gradebook: api.Gradebook, assignment: str) -> dict[str, Question]:
    """The unanswered questions by their key in the database, in the order they were recorded."""
    found = gradebook.db.scalars(select(api.Assignment).filter_by(name=assignment)).first()
    return {
        cell.id: Question(notebook.name, cell.name, cell.max_score)
        for notebook in (found.notebooks if found else ())
        for cell in notebook.grade_cells + notebook.task_cells
    }


def _per_notebook(assignment: str, *columns: Any) -> Select:
    """A query for the student and `columns`, over the assignment's submitted notebooks."""
    return (
        select(api.SubmittedAssignment.student_id, *columns)
        .select_from(api.SubmittedAssignment)
        .join(api.SubmittedAssignment.assignment)
        .join(api.SubmittedAssignment.notebooks)
        .where(api.Assignment.name == assignment)
    )


def _scored(gradebook: api.Gradebook, assignment: str) -> set[str]:
    has_score = api.Grade.auto_score.is_not(None) | api.Grade.manual_score.is_not(None)
    query = _per_notebook(assignment).join(api.SubmittedNotebook.grades).where(has_score)
    return set(gradebook.db.scalars(query.distinct()))


def _marks(
    gradebook: api.Gradebook, assignment: str, blank: dict[str, Question]
) -> dict[str, dict[str, Question]]:
    grade = api.Grade
    score = func.coalesce(grade.manual_score, grade.auto_score) + func.coalesce(
        grade.extra_credit, 0
    )
    query = _per_notebook(assignment, grade.cell_id, score, grade.needs_manual_grade)

    @cache  # A class has few different marks per question.
    def marked(cell: str, score: float | None, pending: bool) -> Question:
        return replace(blank[cell], score=score, needs_manual_grade=pending)

    marks: dict[str, dict[str, Question]] = defaultdict(dict)
    for student, cell, *mark in gradebook.db.execute(query.join(api.SubmittedNotebook.grades)):
        if cell in blank:
            marks[student][cell] = marked(cell, *mark)
    return marks


def _comments(gradebook: api.Gradebook, assignment: str) -> dict[str, dict[str, dict[str, str]]]:
    query = (
        _per_notebook(assignment, api.Notebook.name, api.BaseCell.name, api.Comment.comment)
        .join(api.SubmittedNotebook.notebook)
        .join(api.SubmittedNotebook.comments)
        .join(api.Comment.cell)
        .where(api.Comment.comment != "")
    )
    comments: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for student, notebook, cell, comment in gradebook.db.execute(query):
        comments[student].setdefault(notebook, {})[cell] = comment
    return comments


def _penalties(gradebook: api.Gradebook, assignment: str) -> dict[str, float]:
    query = _per_notebook(assignment, api.SubmittedNotebook.late_submission_penalty)
    penalties: dict[str, float] = defaultdict(float)
    for student, penalty in gradebook.db.execute(query):
        penalties[student] += penalty or 0
    return penalties


def _times(
    gradebook: api.Gradebook, assignment: str
) -> dict[str, tuple[datetime | None, datetime | None]]:
    """When each student handed in, and when they had to."""
    due = gradebook.db.scalar(select(api.Assignment.duedate).filter_by(name=assignment))
    row = api.SubmittedAssignment
    query = select(row.student_id, row.timestamp, row.extension)
    query = query.join(row.assignment).where(api.Assignment.name == assignment)
    times: dict[str, tuple[datetime | None, datetime | None]] = defaultdict(lambda: (None, due))
    for student, at, extension in gradebook.db.execute(query):
        times[student] = at, due and due + (extension or timedelta())
    return times
