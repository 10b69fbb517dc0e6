"""Keeping what a student uploads, and making the attempt that counts an ordinary submission."""

import os
from datetime import datetime
from pathlib import Path

from autograder.course import Course
from autograder.course.submissions import ATTEMPTS, HandIn, hand_ins
from autograder.errors import UserError
from autograder.files import TIMESTAMP_FILE, digest, holds, remove_tree, walk, write_files
from autograder.gradebook import Gradebook
from autograder.gradebook.attempts import Attempt
from autograder.lms.archive import WORK, Unpacked, named
from autograder.lms.folders import Folders, problems_of, read_unpacked, write_time
from autograder.lms.students import NOT_A_FOLDER_NAME
from autograder.model import Files
from autograder.text import some


def listed(gradebook: Gradebook) -> list[str]:
    """The assignments that students see."""
    course = gradebook.course
    known = gradebook.register.assignments() - set(course.settings.unlisted)
    return [n for n in course.assignments if n in known and course.folder("release", n).is_dir()]


def accept(
    gradebook: Gradebook, name: str, student: str, uploads: list[tuple[str, bytes]], at: datetime
) -> Attempt:
    """Once this returns, the files and their time outlast a crash or a power cut."""
    course = gradebook.course
    if NOT_A_FOLDER_NAME.search(student) or student in course.excluded:
        raise UserError(f"This course takes no work from {student}. Talk to your instructor.")
    files = _unpacked(course, name, uploads)
    title = some([file for file, _ in uploads], 3)
    new = Attempt(name, student, at, title, digest(files), _may_have_work(gradebook, name, student))
    folder = kept(course, new).folder
    try:
        _write_for_good(folder, files, at, course.root)
        attempt = gradebook.register.add(new, course.settings.attempts)
    except (UserError, OSError):
        remove_tree(folder)
        raise
    if attempt.at != at:
        remove_tree(folder)
    return attempt


def kept(course: Course, attempt: Attempt) -> HandIn:
    """The attempt's own folder, which never changes."""
    shelf = course.folder("submitted", attempt.assignment, ATTEMPTS) / attempt.student
    return HandIn(attempt.student, shelf / f"{attempt.at:%Y-%m-%dT%H-%M-%S.%f}")


def files_of(course: Course, attempt: Attempt) -> Files:
    return _read(kept(course, attempt).folder, TIMESTAMP_FILE)


def has_work(course: Course, name: str, student: str) -> bool:
    return any(not each.optional for each in hand_ins(course, name, student))


def is_displaced(course: Course, attempt: Attempt) -> bool:
    """Whether work from elsewhere has been collected over it. A repair by staff keeps its time."""
    folder = course.folder("submitted", attempt.assignment, attempt.student)
    own = kept(course, attempt).folder
    if not attempt.is_filed or _holds(
        folder, {TIMESTAMP_FILE: (own / TIMESTAMP_FILE).read_bytes()}
    ):
        return False
    return not _holds(folder, files_of(course, attempt))


def put_in_place(gradebook: Gradebook, attempt: Attempt) -> None:
    """The course must be locked. What was there is shelved, unless it is just another attempt."""
    course, name, student = gradebook.course, attempt.assignment, attempt.student
    folder = course.folder("submitted", name, student)
    filed = [each for each in gradebook.register.attempts(name, student) if each.is_filed]
    gradebook.register.note_filed(attempt, is_done=False)
    if filed and folder.is_dir() and _read(folder) == _read(kept(course, filed[0]).folder):
        remove_tree(folder)
    Folders(course, name, gradebook).put(student, files_of(course, attempt), attempt.at)


def file_all(gradebook: Gradebook, name: str) -> None:
    """Whatever a server has left, or a new deadline has made count. The course must be locked."""
    for attempt in gradebook.register.unfiled(name):
        put_in_place(gradebook, attempt)
        gradebook.register.note_filed(attempt)


def _may_have_work(gradebook: Gradebook, name: str, student: str) -> bool:
    """Only grading tells whether an upload for the whole group answers this assignment."""
    found = hand_ins(gradebook.course, name, student)
    return any(not each.optional or gradebook.standing(name, student).handed_in for each in found)


def _read(folder: Path, *ignored: str) -> Files:
    paths = (path for path in walk(folder, ignored) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _holds(folder: Path, files: Files) -> bool:
    return all((folder / name).is_file() and holds(folder / name, files[name]) for name in files)


def _unpacked(course: Course, name: str, uploads: list[tuple[str, bytes]]) -> Files:
    """Unlike an LMS's download, this is whole or refused: its author is here to mend it."""
    given = {path.name for path in course.folder("source", name).iterdir()}
    entries = [named(file, len(data), data.__bytes__, "") for file, data in uploads]
    files = read_unpacked(unpacked := Unpacked(given).add(entries))
    if problems := problems_of(unpacked):
        raise UserError(f"Not all of that could be read. {' '.join(problems)}")
    if not any(data.strip() for file, data in files.items() if file.lower().endswith(WORK)):
        raise UserError("That holds no notebook (.ipynb) or script (.py), or only an empty one.")
    return files


def _write_for_good(folder: Path, files: Files, at: datetime, root: Path) -> None:
    folder.mkdir(parents=True)
    write_files(folder, files)
    write_time(folder, at)
    above = (parent for parent in folder.parents if parent.is_relative_to(root))
    for path in (*folder.rglob("*"), folder, *above):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
