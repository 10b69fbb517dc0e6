"""One student's part of a class run: read the work, grade it if it is stale, write its folder."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.assignment import digest, source_files
from autograder.course import Course
from autograder.errors import UserError
from autograder.grading import autograded
from autograder.grading.pool import Graders
from autograder.intake.folder import SUPERSEDED, UNSORTED, Upload, read_submission
from autograder.intake.times import course_zone, submitted_at
from autograder.model import Assignment, Result, Submission, overlay

_STAMP = ".fingerprint"


@dataclass(frozen=True)
class Graded:
    """What is left to record in the gradebook."""

    result: Result
    fingerprint: str
    timestamp: datetime | None
    # Answers that differ from those in a notebook that stock nbgrader graded, as (notebook, id).
    edited: frozenset[tuple[str, str]] = frozenset()


class Job:
    """`recorded` has the fingerprint of each student who is in the gradebook."""

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        graders: Graders,
        recorded: dict[str, str],
        force: bool,
    ) -> None:
        self.course, self.assignment, self.graders = course, assignment, graders
        self.recorded, self.force = recorded, force
        files = source_files(course, assignment.name)
        self.beside = {name: files[name] for name in files.keys() - assignment.editable}

    def __call__(self, upload: Upload) -> Graded | None:
        """None if there is nothing new to record."""
        submission, timestamp = self._read(upload)
        fingerprint = digest(submission.files, [self.assignment.fingerprint, submission.flags])
        target = self.course.folder("autograded", self.assignment.name, upload.student)
        earlier = self.recorded.get(upload.student)
        if not self.force and fingerprint == earlier == _stamp_in(target):
            (target / SUPERSEDED).unlink(missing_ok=True)
            return None
        result = self.graders.grade(self.assignment, submission)
        if result.absent and earlier is None:
            (upload.folder / UNSORTED.format(self.assignment.name)).unlink(missing_ok=True)
            return None
        edited = autograded.edited_answers(target, result) if earlier is None else frozenset()
        files = overlay(submission.files, self.beside | {_STAMP: fingerprint.encode()})
        autograded.save(self.course, target, result, files)
        return Graded(replace(result, executed={}), fingerprint, timestamp, edited)

    def _read(self, upload: Upload) -> tuple[Submission, datetime | None]:
        submission = read_submission(self.course, upload)
        try:
            return submission, submitted_at(upload.folder, course_zone(self.course))
        except UserError as error:
            return replace(submission, flags=(*submission.flags, str(error))), None


def _stamp_in(folder: Path) -> str:
    """A crash, or stock nbgrader, can leave a folder that does not go with the recorded marks."""
    stamp = folder / _STAMP
    return stamp.read_text() if stamp.is_file() else ""
