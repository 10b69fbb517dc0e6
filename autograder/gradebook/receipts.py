"""What `collect` knows about an upload that its folder does not show."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from sqlalchemy.orm import Session

from autograder.files import TIMESTAMP_FILE
from autograder.gradebook.connection import has_ours
from autograder.gradebook.orm import RECEIPTS
from autograder.reasons import Reason

_LATE = "Canvas marks this as late without saying by how much."
_UNTIMED = "The time of submission is unknown, so it may be late."
_INTERRUPTED = "Collecting this upload was interrupted. Collect it again."


@dataclass
class Receipt:
    """What was last collected for a student. The folder itself may have been mended since."""

    digest: str = ""
    version: int = 0
    time: str = ""
    late: bool | None = False  # None where the LMS does not say.
    problems: list[str] = field(default_factory=list)
    unfinished: bool = False  # The folder may already hold a newer upload than this.

    def is_older_than(self, other: "Receipt") -> bool:
        return 0 < self.version < other.version or "" < self.time < other.time

    def reasons(self, folder: Path, has_deadline: bool) -> list[Reason]:
        found = [Reason("file_not_read", problem) for problem in self.problems]
        maybe_late = has_deadline if self.late is None else self.late
        if maybe_late and not (folder / TIMESTAMP_FILE).exists():
            found.append(Reason("time_unknown", _LATE if self.late else _UNTIMED))
        if self.unfinished:
            found.append(Reason("collect_interrupted", _INTERRUPTED))
        return found


def read_receipts(
    db: Session, folder: str, students: Collection[str] | None = None
) -> dict[str, Receipt]:
    """By student, for the folders of an assignment or a group."""
    chosen = [] if students is None else [RECEIPTS.c.student.in_(students)]
    rows = (
        db.execute(RECEIPTS.select().filter_by(folder=folder).where(*chosen))
        if has_ours(db)
        else ()
    )
    return {row.student: msgspec.json.decode(row.content, type=Receipt) for row in rows}


def write_receipts(db: Session, folder: str, receipts: dict[str, Receipt]) -> None:
    db.execute(RECEIPTS.delete().filter_by(folder=folder))
    rows = [
        {"folder": folder, "student": student, "content": msgspec.json.encode(receipt).decode()}
        for student, receipt in receipts.items()
    ]
    if rows:
        db.execute(RECEIPTS.insert(), rows)
