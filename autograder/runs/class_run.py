"""Grading a class: find what is stale, grade it in parallel, and record it in batches."""

import time
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from math import isclose
from typing import TYPE_CHECKING

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.course.assignments import load_assignment, read_masters
from autograder.course.folders import is_chosen
from autograder.course.inputs import Inputs, class_inputs
from autograder.course.submissions import ATTEMPTS, HandIn, hand_ins
from autograder.errors import UserError
from autograder.files import digest
from autograder.grading.pool import Graders, in_parallel, run_the_model
from autograder.model import Result

if TYPE_CHECKING:
    from autograder.gradebook.book import Gradebook, Graded

_BATCH_SIZE = 100
_BATCH_SECONDS = 2
# These shape stock nbgrader's run, and have no part in ours.
_UNUSED = "sanitize_preprocessors autograde_preprocessors pre_convert_hook post_convert_hook"

Progress = Callable[[str, int, int], None]  # The assignment, how many are done, and of how many.


@dataclass(frozen=True)
class RunRequest:
    students: tuple[str, ...] = ()  # Ids or patterns. With none, everyone is graded.
    force: bool = False
    confined: bool = True


@dataclass
class RunReport:
    """What the instructor is told about one assignment after a run."""

    assignment: str
    points: float  # Automatic ones.
    data_origin: str
    notes: list[str]
    scores: dict[str, float | None] = field(default_factory=dict)  # Those graded in this run.
    up_to_date: int = 0
    changed: dict[str, tuple[float, float]] = field(default_factory=dict)
    repairs: dict[str, list[str]] = field(default_factory=dict)
    attention: dict[str, list[str]] = field(default_factory=dict)

    def add(self, result: Result, earlier: Result | None) -> None:
        if earlier and not isclose(earlier.score, result.score):
            self.changed[result.student] = (earlier.score, result.score)
        if not result.absent:
            automatic = [mark for mark in result.marks if mark.status != "manual"]
            decided = not automatic or any(mark.score is not None for mark in automatic)
            self.scores[result.student] = result.score if decided else None
        if result.repairs:
            self.repairs[result.student] = result.repairs


def grade_class(
    course: Course, names: list[str], request: RunRequest, graders: Graders, progress: Progress
) -> Iterator[RunReport]:
    failures: dict[str, list[str]] = {}
    with course.locked():
        _file_attempts(course, names)
        chosen = {
            name: [h for h in hand_ins(course, name) if is_chosen(h.student, request.students)]
            for name in names
        }
        if request.students and not any(chosen.values()):
            raise UserError(f"Nothing was handed in by {' or '.join(request.students)}.")
        for name, work in chosen.items():
            with ExitStack() as stack:
                try:
                    run = (
                        _Run(stack, course, name, work, request, graders)
                        if work or len(names) == 1
                        else None
                    )
                except UserError as error:  # The other assignments may well be sound.
                    failures.setdefault(str(error), []).append(name)
                    continue
                if run:
                    yield run.grade(progress)
    if failures:
        lines = [
            f"{cause}\nNot graded: {', '.join(failed)}." if len(names) > 1 else cause
            for cause, failed in failures.items()
        ]
        raise UserError("\n".join(lines))


def grade_locked(
    course: Course, name: str, request: RunRequest, graders: Graders, progress: Progress
) -> RunReport:
    """Everyone's work on one assignment, for a caller that has locked the course."""
    with ExitStack() as stack:
        return _Run(stack, course, name, hand_ins(course, name), request, graders).grade(progress)


class _Run:
    """One assignment. Making it does all that can fail before a student is graded."""

    def __init__(
        self,
        stack: ExitStack,
        course: Course,
        name: str,
        work: list[HandIn],
        request: RunRequest,
        graders: Graders,
    ) -> None:
        self.course, self.name, self.graders = course, name, graders
        # Digested first, so that a change in between makes the marks stale.
        self.inputs = class_inputs(course, name, read_masters(course, name), keep=True)
        self.assignment = load_assignment(course, name, request.confined)
        graded = set() if request.force else set(course.students(name, "autograded"))
        graders.prepare(self.assignment, sum(each.student not in graded for each in work))
        # Only now, so that the judges warm up while SQLAlchemy is imported.
        from autograder.gradebook import open_gradebook

        self.gradebook = stack.enter_context(open_gradebook(course))
        self.report = _new_report(course, self.assignment)
        self.chosen = [each.student for each in work] if request.students else None
        self.survey = self.gradebook.survey(name, list(self.assignment.masters), self.chosen)
        self.report.notes += self.survey.notes
        records = self.survey.records()
        self.earlier = {student: record.result for student, record in records.items()}
        self.resumable = {} if request.force else records
        self.work = self._to_grade(work, set() if request.force else self.survey.current())
        if self.work:
            self.assignment = briefed(
                self.assignment, self.inputs, self.gradebook, graders, request.force
            )
            self.report.notes += self.assignment.baseline.notes

    def _to_grade(self, work: list[HandIn], current: set[str]) -> list[HandIn]:
        if not self.course.setting("Autograde.create_student", True):
            work = _enrolled(work, self.survey.people, self.report)
        done = (each.student for each in work if each.student in current)
        self.report.up_to_date = sum(not self.earlier[student].absent for student in done)
        return [each for each in work if each.student not in current]

    def grade(self, progress: Progress) -> RunReport:
        if self.work:
            self._grade(progress)
            standings = self.gradebook.standings(self.name, self.chosen)
        else:
            standings = self.survey.standings()
        for student, one in standings.items():
            if reasons := [c.reason.text for c in one.concerns if c.reason.code != "ungraded"]:
                self.report.attention[student] = list(dict.fromkeys(reasons))
        return self.report

    def _grade(self, progress: Progress) -> None:
        from autograder.runs.job import Job

        name, report, work, set_aside = self.name, self.report, self.work, self.survey.set_aside()
        job = Job(
            self.course, self.assignment, self.graders, self.inputs, set_aside, self.resumable
        )
        with closing(in_parallel(job, work, self.graders)) as results:
            for batch in _batches(results, lambda done: progress(name, done, len(work))):
                self.gradebook.record(name, batch)
                for result in (graded.record.result for graded in batch):
                    report.add(result, self.earlier.get(result.student))


def briefed(
    assignment: Assignment, inputs: Inputs, book: "Gradebook", graders: Graders, force: bool = False
) -> Assignment:
    """With the wordings that students may hold, and what the model run showed."""
    history = book.history(assignment.name)
    assignment = replace(assignment, wordings=history.wordings)
    if not assignment.execute:
        return assignment
    key = digest([inputs, assignment.confined])
    if force or (baseline := history.baselines.get(key)) is None:
        baseline = run_the_model(assignment, graders)
        if baseline.is_sound:
            book.remember_baseline(assignment.name, key, baseline)
    return assignment.with_baseline(baseline)


def _file_attempts(course: Course, names: list[str]) -> None:
    if names := [name for name in names if course.folder("submitted", name, ATTEMPTS).exists()]:
        from autograder.gradebook import open_gradebook
        from autograder.lms.attempts import file_all

        with open_gradebook(course) as gradebook:
            for name in names:
                file_all(gradebook, name)


def _new_report(course: Course, assignment: Assignment) -> RunReport:
    slots = (slot for master in assignment.masters for slot in master.slots)
    points = sum(slot.points or 0 for slot in slots if slot.role == "test")
    unused = [name for name in _UNUSED.split() if name in course.config.Autograde]
    notes = [f"Autograde.{name} is set, but is not used here." for name in unused]
    return RunReport(assignment.name, points, assignment.data_origin, notes)


def _enrolled(work: list[HandIn], known: Container[str], report: RunReport) -> list[HandIn]:
    for student in (each.student for each in work if each.student not in known):
        report.attention[student] = ["Not graded: this student is not in the gradebook."]
    return [each for each in work if each.student in known]


def _batches(
    results: Iterable["Graded"], on_done: Callable[[int], None]
) -> Iterator[list["Graded"]]:
    """Few commits, yet little to do again after an interruption."""
    batch: list[Graded] = []
    due = time.monotonic() + _BATCH_SECONDS
    for done, graded in enumerate(results, start=1):
        on_done(done)
        batch.append(graded)
        if len(batch) >= _BATCH_SIZE or time.monotonic() > due:
            yield batch
            batch, due = [], time.monotonic() + _BATCH_SECONDS
    if batch:
        yield batch
