"""Grading a class: find what is stale, grade it in parallel, and record it in batches."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.assignment import digest, load_assignment, source_files
from autograder.course import Course, is_chosen
from autograder.errors import UserError
from autograder.grading import autograded
from autograder.grading.pool import Graders, in_parallel
from autograder.intake.folder import SUPERSEDED, UNSORTED, read_submission, submission_folders
from autograder.intake.times import course_zone, submitted_at
from autograder.model import Assignment, overlay
from autograder.notebooks import Blueprint

if TYPE_CHECKING:
    from autograder.grading.recording import Graded, Recorder

_BATCH_SIZE = 100
_BATCH_SECONDS = 2
_STAMP = ".fingerprint"

Progress = Callable[[str, int, int], None]  # The assignment, how many are done, and of how many.


@dataclass
class Outcome:
    """What the instructor is told about one assignment after a run."""

    assignment: str
    points: float = 0  # Automatic ones.
    data_origin: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)  # Those graded in this run.
    up_to_date: int = 0
    changed: dict[str, tuple[float, float]] = field(default_factory=dict)
    repairs: dict[str, list[str]] = field(default_factory=dict)
    attention: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Request:
    students: tuple[str, ...] = ()  # Ids or patterns. None means everyone.
    force: bool = False
    confined: bool = True


def grade_class(
    course: Course, names: list[str], request: Request, graders: Graders, progress: Progress
) -> Iterator[Outcome]:
    chosen = {name: _chosen(course, name, request.students) for name in names}
    if request.students and not any(chosen.values()):
        raise UserError(f"Nothing was handed in by {' or '.join(request.students)}.")
    with course.locked():
        for name, folders in chosen.items():
            if folders or len(names) == 1:
                assignment = load_assignment(course, name, request.confined)
                yield _Run(course, assignment, request.force, graders).over(folders, progress)


def _chosen(course: Course, name: str, patterns: tuple[str, ...]) -> dict[str, tuple[Path, bool]]:
    return {
        student: place
        for student, place in submission_folders(course, name).items()
        if is_chosen(student, patterns)
    }


class _Run:
    def __init__(
        self, course: Course, assignment: Assignment, force: bool, graders: Graders
    ) -> None:
        self.course, self.assignment, self.force, self.graders = course, assignment, force, graders
        self.name = assignment.name
        self.outcome = Outcome(self.name, data_origin=assignment.data_origin, notes=_unused(course))
        self.beside = {
            n: c for n, c in source_files(course, self.name).items() if n not in assignment.editable
        }
        self.fingerprints: dict[str, str] = {}
        tests = (
            s for master in assignment.masters for s in Blueprint(master).slots if s.role == "test"
        )
        self.outcome.points = sum(test.points or 0 for test in tests)

    def over(self, folders: dict[str, tuple[Path, bool]], progress: Progress) -> Outcome:
        graded_before = set(self.course.students(self.name, "autograded"))
        due = [
            s
            for s, (_, optional) in folders.items()
            if self.force or not (optional or s in graded_before)
        ]
        self.graders.prepare(self.assignment, len(due))

        # nbgrader takes a second to import, which the judges spend warming up.
        from autograder.grading import store
        from autograder.grading.gradebook import open_gradebook
        from autograder.grading.penalties import apply_penalties
        from autograder.grading.reconcile import reconcile
        from autograder.grading.recording import Recorder

        with open_gradebook(self.course) as gradebook:
            sources = {master.name: master.source for master in self.assignment.masters}
            self.outcome.notes += reconcile(self.course, gradebook, self.name, sources)
            self.fingerprints = store.load_fingerprints(gradebook, self.name)
            if not self.course.setting("Autograde.create_student", True):
                folders = self._enrolled(folders, {student.id for student in gradebook.students})
            self._grade_all(folders, recorder := Recorder(gradebook, self.name), progress)
            apply_penalties(self.course, gradebook, self.name)
            self.outcome.attention |= store.load_flags(gradebook, self.name)
        self.outcome.changed = recorder.changes.scores
        for student, cells in recorder.changes.to_review.items():
            reason = f"The answer changed after it was marked by hand: {', '.join(cells)}."
            self.outcome.attention.setdefault(student, []).append(reason)
        return self.outcome

    def _enrolled(
        self, folders: dict[str, tuple[Path, bool]], known: set[str]
    ) -> dict[str, tuple[Path, bool]]:
        for student in folders.keys() - known:
            self.outcome.attention[student] = ["Not graded: this student is not in the gradebook."]
        return {student: place for student, place in folders.items() if student in known}

    def _grade_all(
        self, folders: dict[str, tuple[Path, bool]], recorder: "Recorder", progress: Progress
    ) -> None:
        batch: list[Graded] = []
        recorded = time.monotonic()
        results = in_parallel(lambda s: self._grade(s, *folders[s]), folders, self.graders)
        try:
            for done, graded in enumerate(results, start=1):
                progress(self.name, done, len(folders))
                if graded:
                    batch.append(graded)
                    self._note(graded)
                if len(batch) >= _BATCH_SIZE or (
                    batch and time.monotonic() > recorded + _BATCH_SECONDS
                ):
                    full, batch, recorded = batch, [], time.monotonic()
                    recorder.record(full)
        finally:
            results.close()
            if batch:
                recorder.record(batch)
        self.outcome.up_to_date = len(
            self.fingerprints.keys() & folders.keys() - self.outcome.scores.keys()
        )

    def _grade(self, student: str, folder: Path, optional: bool) -> "Graded | None":
        """Grade one student and write their folder. None if there is nothing new to record."""
        from autograder.grading.recording import Graded

        submission = read_submission(self.course, student, folder, optional)
        try:
            timestamp = submitted_at(folder, course_zone(self.course))
        except UserError as error:
            timestamp = None
            submission = replace(submission, flags=(*submission.flags, str(error)))
        fingerprint = digest(submission.files, [self.assignment.fingerprint, submission.flags])
        target = self.course.folder("autograded", self.name, student)
        if (
            not self.force
            and self.fingerprints.get(student) == fingerprint
            and _holds(target, fingerprint)
        ):
            (target / SUPERSEDED).unlink(missing_ok=True)
            return None
        result = self.graders.grade(self.assignment, submission)
        if result.absent and student not in self.fingerprints:
            (folder / UNSORTED.format(self.name)).unlink(missing_ok=True)
            return None
        edited = (
            frozenset()
            if student in self.fingerprints
            else autograded.edited_answers(target, result)
        )
        autograded.save(
            self.course,
            target,
            result,
            overlay(submission.files, self.beside | {_STAMP: fingerprint.encode()}),
        )
        return Graded(replace(result, executed={}), fingerprint, timestamp, edited)

    def _note(self, graded: "Graded") -> None:
        result = graded.result
        automatic = [mark for mark in result.marks if mark.status != "manual"]
        decided = not automatic or any(mark.score is not None for mark in automatic)
        self.outcome.scores[result.student] = result.score if decided else None
        if result.repairs:
            self.outcome.repairs[result.student] = result.repairs


def _holds(folder: Path, fingerprint: str) -> bool:
    """Whether the folder goes with the marks. A crash or stock nbgrader can part the two."""
    stamp = folder / _STAMP
    return stamp.is_file() and stamp.read_text() == fingerprint


def _unused(course: Course) -> list[str]:
    """Notes on settings that shape stock nbgrader's run, and have no part in ours."""
    names = [
        "sanitize_preprocessors",
        "autograde_preprocessors",
        "pre_convert_hook",
        "post_convert_hook",
    ]
    return [
        f"Autograde.{n} is set, but is not used here."
        for n in names
        if n in course.config.Autograde
    ]
