"""Reading a student's folder into a `Submission`."""

import stat
from pathlib import Path

from autograder.assignment import walk
from autograder.course import Course
from autograder.model import Files, Submission

MAX_MB = 200
MAX_FILES = 2000
ATTENTION_FILE = "attention.txt"
# Markers that tell an export that a student's marks are not those of their latest upload.
SUPERSEDED = ".superseded"  # In an autograded folder.
UNSORTED = ".unsorted-{}"  # In a group's folder, for each optional member not yet looked for.
_LITTER = [
    ".autograder.json",
    SUPERSEDED,
    UNSORTED.format("*"),
    "__MACOSX",
    "._*",
    ".DS_Store",
    ".git",
    ".venv",
    ".virtual_documents",
    ".Trash*",
]


def submission_folders(course: Course, assignment: str) -> dict[str, tuple[Path, bool]]:
    """Where each student's work is, and whether it may well hold nothing for this assignment."""
    folders: dict[str, tuple[Path, bool]] = {}
    if group := course.group_of(assignment):
        for member in group.members:  # One script, handed in once, can answer them all.
            for student in course.students(member):
                if any((folder := course.folder("submitted", member, student)).glob("*.py")):
                    folders[student] = (folder, True)
        for student in course.students(group.name):
            folder = course.folder("submitted", group.name, student)
            folders[student] = (folder, assignment in group.best_of)
    for student in course.students(assignment):
        folders[student] = (course.folder("submitted", assignment, student), False)
    return dict(sorted(folders.items()))


def read_submission(
    course: Course, student: str, folder: Path, optional: bool = False
) -> Submission:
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
    return Submission(student, files, tuple(flags[:20]), optional)


def printable(name: str) -> str:
    """A file's name without control characters or undecodable bytes."""
    return "".join(character if character.isprintable() else "?" for character in name)
