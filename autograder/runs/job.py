"""One student's part of a class run: read the work, grade it if it is stale, write its folder."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.course.assignments import source_files
from autograder.course.submissions import SUPERSEDED, UNSORTED, HandIn, read_submission
from autograder.errors import UserError
from autograder.files import digest, overlay
from autograder.grading.pool import Graders
from autograder.model import Result, Submission
from autograder.runs import autograded
from autograder.times import submitted_at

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

    def __call__(self, hand_in: HandIn) -> Graded | None:
        """None if there is nothing new to record."""
        submission, timestamp = self._read(hand_in)
        fingerprint = digest([submission.files, self.assignment.fingerprint, submission.flags])
        target = self.course.folder("autograded", self.assignment.name, hand_in.student)
        earlier = self.recorded.get(hand_in.student)
        if not self.force and fingerprint == earlier == _stamp_in(target):
            (target / SUPERSEDED).unlink(missing_ok=True)
            return None
        result = self.graders.grade(self.assignment, submission)
        if result.absent and earlier is None:
            (hand_in.folder / UNSORTED.format(self.assignment.name)).unlink(missing_ok=True)
            return None
        edited = autograded.edited_answers(target, result) if earlier is None else frozenset()
        files = overlay(submission.files, self.beside | {_STAMP: fingerprint.encode()})
        autograded.save(self.course, target, result, files)
        return Graded(replace(result, executed={}), fingerprint, timestamp, edited)

    def _read(self, hand_in: HandIn) -> tuple[Submission, datetime | None]:
        submission = read_submission(self.course, hand_in)
        try:
            return submission, submitted_at(hand_in.folder, self.course.zone)
        except UserError as error:
            return replace(submission, flags=(*submission.flags, str(error))), None


def _stamp_in(folder: Path) -> str:
    """A crash, or stock nbgrader, can leave a folder that does not go with the recorded marks."""
    stamp = folder / _STAMP
    return stamp.read_text() if stamp.is_file() else ""
