"""What `collect` knows about an upload that its folder does not show."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import msgspec
from sqlalchemy import Connection

from autograder.files import TIMESTAMP_FILE
from autograder.gradebook.connection import has_ours
from autograder.gradebook.tables import RECEIPTS
from autograder.reasons import Reason

_LATE = "Canvas marks this as late without saying by how much."
_UNTIMED = "The time of submission is unknown, so it may be late."
_INTERRUPTED = "Collecting this upload was interrupted. Collect it again."
_DRAFT = "Moodle shows this as a draft that was not submitted. Settle this to count it anyway."


@dataclass
class Receipt:
    """What the LMS last gave for a student, or said of them. Their folder may have been mended."""

    digest: str = ""
    version: int = 0
    time: str = ""
    late: bool | None = False  # None where the LMS does not say.
    problems: list[str] = field(default_factory=list)
    unfinished: bool = False  # The folder may already hold a newer upload than this.
    draft: bool = False
    due: datetime | None = None  # The student's own deadline in Moodle, in naive UTC.
    listed: datetime | None = None  # When they handed in, by the newest worksheet so far.
    lms: str = ""
    ticket: str = ""  # The LMS's id for the student in this assignment alone.
    sender: str = ""  # The name that it was filed under, if that may be a group's.
    successor: str = ""  # The teammate under whom Canvas has filed a newer upload.
    address: str = ""  # The name by which the LMS knows whose a feedback file is.

    @property
    def moment(self) -> datetime | None:
        return datetime.fromisoformat(self.time).replace(tzinfo=None) if self.time else None

    def fits(self, ticket: str) -> bool:
        """False if the work came from another of the LMS's assignments, or was someone else's."""
        return not self.digest or self.ticket in ("", ticket)

    def is_older_than(self, other: "Receipt") -> bool:
        """An earlier time for the same files is a correction."""
        is_earlier = self.digest != other.digest and "" < self.time < other.time
        return is_earlier or 0 < self.version < other.version

    def reasons(self, folder: Path, has_deadline: bool) -> list[Reason]:
        found = [Reason("file_not_read", problem) for problem in self.problems]
        maybe_late = has_deadline if self.late is None else self.late
        if maybe_late and not (folder / TIMESTAMP_FILE).exists():
            found.append(Reason("time_unknown", _LATE if self.late else _UNTIMED))
        if self.successor:
            newer = f"Canvas has filed the group's newer upload under {self.successor}."
            found.append(Reason("superseded", newer))
        if self.draft:
            found.append(Reason("draft", _DRAFT))
        if self.unfinished:
            found.append(Reason("collect_interrupted", _INTERRUPTED))
        return found


def read_receipts(
    db: Connection, folder: str, students: Collection[str] | None = None
) -> dict[str, Receipt]:
    """By student, for the folders of an assignment or a group."""
    chosen = [] if students is None else [RECEIPTS.c.student.in_(students)]
    rows = (
        db.execute(RECEIPTS.select().filter_by(folder=folder).where(*chosen))
        if has_ours(db)
        else ()
    )
    return {row.student: msgspec.json.decode(row.content, type=Receipt) for row in rows}


def write_receipts(
    db: Connection, folder: str, receipts: dict[str, Receipt], only: str = ""
) -> None:
    """They replace the folder's others, or `only` that student's."""
    old = RECEIPTS.delete().filter_by(folder=folder)
    db.execute(old.filter_by(student=only) if only else old)
    rows = [
        {"folder": folder, "student": student, "content": msgspec.json.encode(receipt).decode()}
        for student, receipt in receipts.items()
    ]
    if rows:
        db.execute(RECEIPTS.insert(), rows)
