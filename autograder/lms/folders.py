"""Writing uploads into the submission folders without losing what was there."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path, PurePosixPath
from shutil import rmtree
from typing import Literal

from autograder.course import Course
from autograder.files import ENVELOPE, TIMESTAMP_FILE, digest
from autograder.gradebook import Gradebook
from autograder.gradebook.receipts import Receipt
from autograder.lms.archive import DAMAGE, WORK, Unpacked
from autograder.lms.uploads import Upload
from autograder.model import Files

KEPT = ".collected"  # Stands where a student's id would, and is hidden from searches for one.
NO_WORK = "The upload holds no notebook or script."

Arrival = Literal["new", "replaced", "unchanged", "older"]


def shelf(course: Course, name: str) -> Path:
    """Where replaced uploads go, each in a numbered folder under its student's id."""
    return course.folder("submitted", name, KEPT) / "replaced"


class Folders:
    """The submission folders of one assignment or group."""

    def __init__(self, course: Course, name: str, gradebook: Gradebook) -> None:
        self.course, self.name, self.gradebook = course, name, gradebook
        self.kept = course.folder("submitted", name, KEPT)
        self.receipts: dict[str, Receipt] = {}
        self._without_work: list[str] = []

    @contextmanager
    def receiving(self, students: Iterable[str]) -> Iterator[None]:
        """Store uploads inside. If the command is killed there, the gradebook knows."""
        self.receipts = self.gradebook.receipts(self.name)
        begun = {s: replace(self.receipts.get(s, Receipt()), unfinished=True) for s in students}
        self.gradebook.save_receipts(self.name, self.receipts | begun)
        try:
            yield
        finally:
            self.gradebook.save_receipts(self.name, self.receipts)

    def store(
        self, student: str, upload: Upload, unpacked: Unpacked, time: datetime | None
    ) -> Arrival:
        folder, files = self._folder(student), _read(unpacked)
        stamp = time.replace(tzinfo=UTC).isoformat() if time else ""
        new = Receipt(
            digest(sorted(files.items())), upload.version, stamp, upload.late, _problems(unpacked)
        )
        old = self.receipts.get(student) if folder.exists() else None
        if old and old.digest != new.digest and new.is_older_than(old):
            return "older"
        outcome: Arrival = "unchanged"
        if not old or old.digest != new.digest:
            outcome = "replaced" if folder.exists() else "new"
            self._swap_in(student, files)
        # New work beside the old time means an old worksheet, whose time is not that of this work.
        if stamp and not (old and old.time == stamp):
            (folder / TIMESTAMP_FILE).write_text(stamp + "\n")
        if not any(entry.path.suffix.lower() in WORK for entry in unpacked.entries):
            self._without_work.append(student)
        new.time = stamp or (old.time if old else "")
        self.receipts[student] = new
        return outcome

    def doubts(self, has_deadline: bool) -> dict[str, list[str]]:
        """Whose upload needs a person's look, by reason."""
        found = {NO_WORK: self._without_work}
        for student, receipt in self.receipts.items():
            if (folder := self._folder(student)).is_dir():
                for reason in receipt.reasons(folder, has_deadline):
                    found.setdefault(reason.text, []).append(student)
        return found

    def _folder(self, student: str) -> Path:
        return self.course.folder("submitted", self.name, student)

    def _swap_in(self, student: str, files: Files) -> None:
        """Write beside the folder first, so that a full disk leaves the earlier upload in place."""
        draft, folder = self.kept / ".incoming", self._folder(student)
        rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if folder.exists():
            (earlier := shelf(self.course, self.name) / student).mkdir(parents=True, exist_ok=True)
            folder.rename(next(p for n in count(1) if not (p := earlier / str(n)).exists()))
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)


def _read(unpacked: Unpacked) -> Files:
    """The contents, under names that clash neither with each other nor with the grader's files."""
    files: Files = {}
    taken: set[str] = set()
    folders: set[str] = set()
    for entry in unpacked.entries:
        parts = [f"uploaded-{p}" if p.casefold() in ENVELOPE else p for p in entry.path.parts]
        for path in (PurePosixPath(f"copy-{n}" if n > 1 else "", *parts) for n in count(1)):
            own, *parents = (str(p).casefold() for p in (path, *path.parents))
            if own not in folders and taken.isdisjoint([own, *parents]):
                break
        try:
            files[str(path)] = entry.read()
        except DAMAGE:
            unpacked.leave_out(entry, "damaged")
        taken.add(own)
        folders.update(parents)
    return files


def _problems(unpacked: Unpacked) -> list[str]:
    return [
        f"Left out of the upload ({reason}): {str(first)[:80]!r}"
        + (f" and {len(others):,} more." if others else ".")
        for reason, (first, *others) in unpacked.left_out.items()
    ]
