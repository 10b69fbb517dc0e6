"""Writing uploads into the submission folders without losing what was there."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path, PurePosixPath
from shutil import rmtree
from typing import Literal

from autograder.course import Course
from autograder.course.submissions import ATTENTION_FILE, SUPERSEDED, UNSORTED
from autograder.errors import UserError
from autograder.files import SECRET_FILE, TIMESTAMP_FILE, digest
from autograder.lms.archive import DAMAGE, WORK, Unpacked
from autograder.lms.uploads import Upload
from autograder.model import Files

RESERVED = (ATTENTION_FILE, TIMESTAMP_FILE, SECRET_FILE)
KEPT = ".collected"  # Stands where a student's id would, and is hidden from searches for one.
LATE = "Canvas marks this as late without saying by how much, so no penalty is applied."
UNTIMED = "The time of submission is unknown, so it may be late. No penalty is applied."
NO_WORK = "The upload holds no notebook or script."

Arrival = Literal["new", "replaced", "unchanged", "older"]


@dataclass
class Receipt:
    """What was last collected for a student. The folder itself may have been mended since."""

    digest: str
    version: int
    time: str
    late: bool | None
    problems: list[str] = field(default_factory=list)

    def is_older_than(self, other: "Receipt") -> bool:
        return 0 < self.version < other.version or "" < self.time < other.time


def shelf(course: Course, name: str) -> Path:
    """Where replaced uploads go, each in a numbered folder under its student's id."""
    return course.folder("submitted", name, KEPT) / "replaced"


class Folders:
    """The submission folders of one assignment or group."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.kept = course.folder("submitted", name, KEPT)
        self._ledger = self.kept / "receipts.json"
        try:
            stored = json.loads(self._ledger.read_bytes()) if self._ledger.exists() else {}
            self.receipts = {student: Receipt(**fields) for student, fields in stored.items()}
        except (ValueError, TypeError, AttributeError) as error:
            raise UserError(f"{self._ledger} is damaged. Delete it and collect again.") from error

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
            self._outdate(student)
        new.time = stamp or (old.time if old else "")
        self.receipts[student] = new
        return outcome

    def save_receipts(self) -> None:
        if self.receipts:
            draft = self._ledger.with_suffix(".tmp")
            draft.write_text(json.dumps({s: asdict(r) for s, r in self.receipts.items()}))
            draft.replace(self._ledger)

    def flag(self, has_deadline: bool) -> dict[str, list[str]]:
        """Write down for `grade`, and return by reason, whose upload needs a person's look."""
        flagged: dict[str, list[str]] = {}
        for student, receipt in self.receipts.items():
            if not (folder := self._folder(student)).is_dir():
                continue
            reasons = list(receipt.problems)
            maybe_late = has_deadline if receipt.late is None else receipt.late
            if maybe_late and not (folder / TIMESTAMP_FILE).exists():
                reasons.append(LATE if receipt.late else UNTIMED)
            (folder / ATTENTION_FILE).unlink(missing_ok=True)
            if reasons:
                (folder / ATTENTION_FILE).write_text("\n".join(reasons) + "\n", encoding="utf-8")
            for reason in reasons:
                flagged.setdefault(reason, []).append(student)
        return flagged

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
        if group := self.course.groups.get(self.name):
            for project in group.best_of:
                (draft / UNSORTED.format(project)).touch()
        self._outdate(student)
        if folder.exists():
            (earlier := shelf(self.course, self.name) / student).mkdir(parents=True, exist_ok=True)
            folder.rename(next(p for n in count(1) if not (p := earlier / str(n)).exists()))
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)

    def _outdate(self, student: str) -> None:
        for assignment in self.course.select(self.name):
            if (graded := self.course.folder("autograded", assignment, student)).is_dir():
                (graded / SUPERSEDED).touch()


def _read(unpacked: Unpacked) -> Files:
    """The contents, under names that clash neither with each other nor with the grader's files."""
    files: Files = {}
    taken: set[str] = set()
    folders: set[str] = set()
    for entry in unpacked.entries:
        parts = [f"uploaded-{p}" if p.casefold() in RESERVED else p for p in entry.path.parts]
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
    problems = [
        f"Left out of the upload ({reason}): {str(first)[:80]!r}"
        + (f" and {len(others):,} more." if others else ".")
        for reason, (first, *others) in unpacked.left_out.items()
    ]
    has_work = any(entry.path.suffix.lower() in WORK for entry in unpacked.entries)
    return problems if has_work else [*problems, NO_WORK]
