"""Reading a student's folder into a `Submission`."""

import stat
from dataclasses import dataclass
from pathlib import Path

from autograder.course.folders import Course
from autograder.files import LITTER, walk
from autograder.model import Files, Submission
from autograder.text import printable

MAX_MB = 200
MAX_FILES = 2000
ATTENTION_FILE = "attention.txt"
# Markers that tell an export that a student's marks are not those of their latest hand_in.
SUPERSEDED = ".superseded"  # In an autograded folder.
UNSORTED = ".unsorted-{}"  # In a group's folder, for each optional member not yet looked for.
_LITTER = [*LITTER, SUPERSEDED, UNSORTED.format("*")]


@dataclass(frozen=True)
class HandIn:
    student: str
    folder: Path
    optional: bool = False  # It is for a whole group, and may hold nothing for this assignment.


def hand_ins(course: Course, assignment: str) -> list[HandIn]:
    """Each student's work: in the assignment's own folder, else the group's, else a sibling's."""
    found: list[HandIn] = []

    def handed_in(name: str, optional: bool) -> list[HandIn]:
        students = course.students(name)
        return [HandIn(s, course.folder("submitted", name, s), optional) for s in students]

    if group := course.group_of(assignment):
        for member in group.members:  # One script, handed in once, can answer them all.
            found += [each for each in handed_in(member, True) if any(each.folder.glob("*.py"))]
        found += handed_in(group.name, assignment in group.best_of)
    preferred = {each.student: each for each in found + handed_in(assignment, False)}
    return [preferred[student] for student in sorted(preferred)]


def read_submission(course: Course, hand_in: HandIn) -> Submission:
    student, folder = hand_in.student, hand_in.folder
    if folder.is_symlink():
        return Submission(
            student, {}, ("The submission's folder is a link, which is not followed.",)
        )
    files: Files = {}
    flags, room = [], MAX_MB * 2**20
    try:
        for count, path in enumerate(walk(folder, course.ignored + _LITTER)):
            name, status = path.relative_to(folder).as_posix(), path.lstat()
            if count == MAX_FILES:
                flags.append(f"Only the first {MAX_FILES} files were read.")
                break
            if not stat.S_ISREG(status.st_mode):
                flags.append(f"{printable(name)} is a link or a special file, and was not read.")
            elif status.st_size > room:
                flags.append(f"{printable(name)} was not read: the limit is {MAX_MB} MB in all.")
            else:
                files[name] = path.read_bytes()
                room -= status.st_size
    except OSError as error:
        flags.append(f"Not all of the submission could be read: {printable(str(error))}")
    flags += files.pop(ATTENTION_FILE, b"").decode(errors="replace").strip().splitlines()
    return Submission(student, files, tuple(flags[:20]), hand_in.optional)
