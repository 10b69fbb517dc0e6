"""Reading a student's folder into a `Submission`."""

import os
import stat
import time
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from pathlib import Path

from autograder.course.folders import Course
from autograder.errors import UserError
from autograder.files import ENVELOPE, LITTER, checksum, digest, entries, holds, walk
from autograder.intake.finding import may_hold_answers
from autograder.model import Files, Submission
from autograder.reasons import Reason
from autograder.text import printable
from autograder.times import submitted_at

ATTEMPTS = ".attempts"  # Stands where a student's id would, and is hidden from searches for one.
MAX_MB = 200
MAX_FILES = 2000
COARSEST_CLOCK_SECONDS = 2  # Of any file system.
_NOT_DOCUMENTS = ("*.ipynb", "*.py", "requirements.txt", "INSTRUCTIONS.txt")


@dataclass(frozen=True)
class HandIn:
    student: str
    folder: Path
    optional: bool = False  # It is for a whole group, and may hold nothing for this assignment.
    filed_under: str = ""  # The assignment or group whose folder it is.


def hand_ins(course: Course, assignment: str, only: str | None = None) -> list[HandIn]:
    """Each student's work: in the assignment's own folder, else the group's, else a sibling's."""
    found: list[HandIn] = []

    def handed_in(name: str, optional: bool) -> list[HandIn]:
        students = course.students(name, only=only)
        return [HandIn(s, course.folder("submitted", name, s), optional, name) for s in students]

    if group := course.group_of(assignment):
        for member in group.members:  # One script, handed in once, can answer them all.
            found += [each for each in handed_in(member, True) if any(each.folder.glob("*.py"))]
        found += handed_in(group.name, assignment in group.best_of)
    preferred = {each.student: each for each in found + handed_in(assignment, False)}
    return [preferred[student] for student in sorted(preferred)]


def documents(course: Course, assignment: str, hand_in: HandIn) -> list[str]:
    """The names of the student's own files, beside their code, that may hold answers."""
    given = course.folder("source", assignment)
    paths = walk(hand_in.folder, [*course.ignored, *LITTER, *ENVELOPE, *_NOT_DOCUMENTS])
    names = (path.relative_to(hand_in.folder).as_posix() for path in islice(paths, MAX_FILES))
    return [name for name in names if may_hold_answers({name: b""}) and not (given / name).exists()]


class Given:
    """The instructor's files. Most students hand them back unchanged, and some are large."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.checksums = {name: checksum(content) for name, content in files.items()}


def read_submission(course: Course, hand_in: HandIn, given: Given | None = None) -> Submission:
    student, folder = hand_in.student, hand_in.folder
    if folder.is_symlink():
        link = Reason("file_not_read", "The submission's folder is a link, which is not followed.")
        return Submission(student, {}, (link,))
    files: Files = {}
    copies, problems, room = {}, [], MAX_MB * 2**20
    try:
        for count, path in enumerate(walk(folder, [*course.ignored, *LITTER])):
            name, status = path.relative_to(folder).as_posix(), path.lstat()
            if count == MAX_FILES:
                problems.append(f"Only the first {MAX_FILES} files were read.")
                break
            if not stat.S_ISREG(status.st_mode):
                problems.append(f"{printable(name)} is a link or a special file, and was not read.")
            elif status.st_size > room:
                problems.append(f"{printable(name)} was not read: the limit is {MAX_MB} MB in all.")
            else:
                if given and name in given.files and holds(path, given.files[name]):
                    copies[name] = given.checksums[name]
                else:
                    files[name] = path.read_bytes()
                room -= status.st_size
    except OSError as error:
        problems.append(f"Not all of the submission could be read: {printable(str(error))}")
    reasons = (Reason("file_not_read", text) for text in problems[:20])
    return Submission(student, files, tuple(reasons), hand_in.optional, copies=copies)


def outward_state(course: Course, hand_in: HandIn) -> str:
    """While this stays the same, so does what `read_with_time` gives. Empty if that is unsure."""
    try:
        found = islice(entries(hand_in.folder, [*course.ignored, *LITTER]), MAX_FILES + 1)
        states = {str(hand_in.folder): hand_in.folder.lstat()}
        states |= {entry.path: entry.stat(follow_symlinks=False) for entry in found}
    except OSError:
        return ""
    if any(each.st_ctime > time.time() - COARSEST_CLOCK_SECONDS for each in states.values()):
        return ""  # It could change again without its time changing.
    return digest([_seen(states), hand_in.optional, str(course.zone)])[:16]


def saved_state(folder: Path) -> str:
    """Likewise, for `saved_notebooks`, if their times were set back when they were written."""
    try:
        found = (entry for entry in os.scandir(folder) if entry.name.endswith(".ipynb"))
        return digest(sorted(_seen({entry.name: entry.stat() for entry in found})))[:16]
    except OSError:
        return ""


def _seen(states: dict[str, os.stat_result]) -> list[tuple[object, ...]]:
    return [(name, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in states.items()]


def read_with_time(
    course: Course, hand_in: HandIn, given: Given | None = None
) -> tuple[Submission, datetime | None]:
    submission = read_submission(course, hand_in, given)
    try:
        return submission, submitted_at(hand_in.folder, course.zone)
    except UserError as error:
        reasons = (*submission.reasons, Reason("time_unknown", printable(str(error))))
        return replace(submission, reasons=reasons), None


def saved_notebooks(course: Course, assignment: str, student: str) -> Files:
    """The graded notebooks in `autograded/`, which are what markers see."""
    try:
        paths = course.folder("autograded", assignment, student).glob("*.ipynb")
        return {path.name: path.read_bytes() for path in paths}
    except FileNotFoundError:  # A run is replacing the folder.
        return {}
