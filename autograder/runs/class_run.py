"""Grading a class: find what is stale, grade it in parallel, and record it in batches."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.course.assignments import load_assignment
from autograder.course.folders import is_chosen
from autograder.course.submissions import HandIn, hand_ins
from autograder.errors import UserError
from autograder.grading.pool import Graders, in_parallel
from autograder.model import Result
from autograder.runs.job import Graded, Job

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

    def add(self, result: Result) -> None:
        automatic = [mark for mark in result.marks if mark.status != "manual"]
        decided = not automatic or any(mark.score is not None for mark in automatic)
        self.scores[result.student] = result.score if decided else None
        if result.repairs:
            self.repairs[result.student] = result.repairs

    def point_out(self, student: str, *reasons: str) -> None:
        self.attention.setdefault(student, []).extend(reasons)


def grade_class(
    course: Course, names: list[str], request: RunRequest, graders: Graders, progress: Progress
) -> Iterator[RunReport]:
    chosen = {
        name: [each for each in hand_ins(course, name) if is_chosen(each.student, request.students)]
        for name in names
    }
    if request.students and not any(chosen.values()):
        raise UserError(f"Nothing was handed in by {' or '.join(request.students)}.")
    with course.locked():
        for name, work in chosen.items():
            if work or len(names) == 1:
                assignment = load_assignment(course, name, request.confined)
                graded = set() if request.force else set(course.students(name, "autograded"))
                graders.prepare(assignment, sum(each.student not in graded for each in work))
                yield _grade(course, assignment, work, request.force, graders, progress)


def _grade(
    course: Course,
    assignment: Assignment,
    work: list[HandIn],
    force: bool,
    graders: Graders,
    progress: Progress,
) -> RunReport:
    # nbgrader takes a second to import, which the judges spend warming up.
    from autograder.gradebook import store
    from autograder.gradebook.connection import open_gradebook
    from autograder.gradebook.penalties import apply_penalties
    from autograder.gradebook.reconcile import reconcile
    from autograder.gradebook.recording import Recorder

    name, outcome = assignment.name, _new_outcome(course, assignment)
    with open_gradebook(course) as gradebook:
        sources = {master.name: master.source for master in assignment.masters}
        outcome.notes += reconcile(course, gradebook, name, sources)
        if not course.setting("Autograde.create_student", True):
            work = _enrolled(work, {student.id for student in gradebook.students}, outcome)
        recorded, recorder = store.load_fingerprints(gradebook, name), Recorder(gradebook, name)
        job = Job(course, assignment, graders, recorded, force)
        with closing(in_parallel(job, work, graders)) as results:
            for batch in _batches(results, lambda done: progress(name, done, len(work))):
                recorder.record(batch)
                for graded in batch:
                    outcome.add(graded.result)
        apply_penalties(course, gradebook, name)
        for student, flags in store.load_flags(gradebook, name).items():
            outcome.point_out(student, *flags)
    on_record = {each.student for each in work if each.student in recorded}
    outcome.up_to_date = len(on_record - outcome.scores.keys())
    outcome.changed = recorder.changes.scores
    for student, cells in recorder.changes.to_review.items():
        outcome.point_out(student, f"Changed after it was marked by hand: {', '.join(cells)}.")
    return outcome


def _new_outcome(course: Course, assignment: Assignment) -> RunReport:
    slots = (slot for master in assignment.masters for slot in master.slots)
    points = sum(slot.points or 0 for slot in slots if slot.role == "test")
    unused = [name for name in _UNUSED.split() if name in course.config.Autograde]
    notes = [f"Autograde.{name} is set, but is not used here." for name in unused]
    return RunReport(assignment.name, points, assignment.data_origin, notes)


def _enrolled(work: list[HandIn], known: set[str], outcome: RunReport) -> list[HandIn]:
    for student in {each.student for each in work} - known:
        outcome.point_out(student, "Not graded: this student is not in the gradebook.")
    return [each for each in work if each.student in known]


def _batches(
    results: Iterable[Graded | None], on_done: Callable[[int], None]
) -> Iterator[list[Graded]]:
    """Few commits, yet little to do again after an interruption."""
    batch: list[Graded] = []
    due = time.monotonic() + _BATCH_SECONDS
    for done, graded in enumerate(results, start=1):
        on_done(done)
        batch += [graded] if graded else []
        if batch and (len(batch) >= _BATCH_SIZE or time.monotonic() > due):
            yield batch
            batch, due = [], time.monotonic() + _BATCH_SECONDS
    if batch:
        yield batch
