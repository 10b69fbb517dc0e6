"""Writing uploads into the submission folders without losing what was there."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, product
from pathlib import Path, PurePosixPath
from shutil import rmtree
from typing import Literal

from autograder.course import Course
from autograder.files import ENVELOPE, TIMESTAMP_FILE, digest
from autograder.gradebook import Gradebook
from autograder.gradebook.receipts import Receipt
from autograder.lms.archive import DAMAGE, WORK, Unpacked
from autograder.lms.roster import PARTICIPANT, Person
from autograder.lms.uploads import Upload
from autograder.lms.worksheet import WorkState
from autograder.model import Files

KEPT = ".collected"  # Stands where a student's id would, and is hidden from searches for one.
STEPS = ("submitted", "autograded", "feedback")
NO_WORK = "The upload holds no notebook or script."

Arrival = Literal["new", "replaced", "unchanged", "older"]


def shelf(course: Course, name: str) -> Path:
    """Where replaced uploads go, each in a numbered folder under its student's id."""
    return course.folder("submitted", name, KEPT) / "replaced"


def lms_receipts(gradebook: Gradebook, name: str) -> dict[str, Receipt]:
    """Those of the LMS's assignment that `name` was handed in to, which may be its group's."""
    group = gradebook.course.group_of(name)
    return gradebook.receipts(name) or (gradebook.receipts(group.name) if group else {})


class Folders:
    """The submission folders of one assignment or group."""

    def __init__(self, course: Course, name: str, gradebook: Gradebook) -> None:
        self.course, self.name, self.gradebook = course, name, gradebook
        self.kept = course.folder("submitted", name, KEPT)
        self.receipts: dict[str, Receipt] = {}
        self.retimed: list[str] = []  # The same work has got another time.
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

    def store(self, student: str, upload: Upload, unpacked: Unpacked, said: WorkState) -> Arrival:
        folder, files = self._folder(student), read_unpacked(unpacked)
        old = self.receipts.get(student) if folder.exists() else None
        contents = digest(sorted(files.items()))
        if old and said.is_outdated:
            said = replace(said, draft=None, time=None if contents == old.digest else said.time)
        stamp = _stamp(said.time) if said.time else ""
        new = replace(
            _addressed(self.receipts.get(student, Receipt()), upload, said),
            digest=contents,
            version=upload.version,
            time=stamp,
            late=upload.late,
            problems=problems_of(unpacked),
            unfinished=False,
        )
        if old and new.is_older_than(old):
            return "older"
        outcome: Arrival = "unchanged"
        if not old or old.digest != new.digest:
            outcome = "replaced" if folder.exists() else "new"
            self._swap_in(student, files)
        # New work beside the old time means an old worksheet, whose time is not that of this work.
        if said.time and not (old and old.time == stamp):
            is_changed = write_time(folder, said.time)
            if is_changed and outcome == "unchanged":
                self.retimed.append(student)
        if not any(entry.path.suffix.lower() in WORK for entry in unpacked.entries):
            self._without_work.append(student)
        new.time = stamp or (old.time if old else "")
        self.receipts[student] = new
        return outcome

    def put(self, student: str, files: Files, moment: datetime) -> None:
        """Work that came from the student, and through no LMS. Doing it twice changes nothing."""
        stamp = _stamp(moment)
        timed = files | {TIMESTAMP_FILE: f"{stamp}\n".encode()}
        paths = {self._folder(student) / name: content for name, content in timed.items()}
        if not all(path.is_file() and path.read_bytes() == paths[path] for path in paths):
            self._swap_in(student, timed)
        known = self.gradebook.receipts(self.name, [student]).get(student, Receipt())
        receipt = Receipt(digest(sorted(files.items())), time=stamp, due=known.due)
        returns = {name: getattr(known, name) for name in ("lms", "ticket", "address", "listed")}
        self.gradebook.save_receipts(self.name, {student: replace(receipt, **returns)}, student)

    def set_time(self, student: str, moment: datetime) -> None:
        """For work that is here already."""
        stamp, receipt = _stamp(moment), self.receipts.get(student)
        if receipt and receipt.time == stamp:
            return
        if write_time(self._folder(student), moment):
            self.retimed.append(student)
        if receipt:
            receipt.time = stamp

    def note(self, student: str, person: Person, said: WorkState) -> None:
        """Keep what a worksheet says of a student.

        Only a worksheet can give an address: the number on an upload may be a group's, and
        Moodle would take that for somebody else's.
        """
        receipt = self.receipts.get(student, Receipt())
        self.receipts[student] = replace(
            receipt,
            lms="moodle",
            ticket=person.ticket,
            address=_in_moodle(person),
            due=said.due,
            listed=said.time,
        )

    def note_successors(self, uploads: dict[str, Upload], people: dict[str, Person]) -> None:
        """Canvas may file a group's next upload under another of its members."""
        latest = {upload.sender: (student, upload) for student, upload in uploads.items()}
        for student in self.receipts.keys() & people.keys() - uploads.keys():
            receipt = self.receipts[student]
            if receipt.sender in latest and not people[student].is_called(receipt.sender):
                successor, upload = latest[receipt.sender]
                if receipt.sender and upload.version > receipt.version:
                    receipt.successor = successor

    def hand_over(self, students: dict[str, str]) -> None:
        """Give all that is each stand-in's to their student.

        The folders go first, so that collecting again finishes what a killed command began.
        """
        course = self.course
        group = course.group_of(self.name)  # A script handed in for one member may answer others.
        for assignment in course.select(group.name if group else self.name):
            self.gradebook.catch_up(assignment)
        for stand_in, student in students.items():
            for step, name in product(STEPS, (*course.assignments, *course.groups)):
                source, target = (course.folder(step, name, each) for each in (stand_in, student))
                if source.exists():
                    if step == "submitted":
                        _shelve(target, shelf(course, name) / student)
                    rmtree(target, ignore_errors=True)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    source.rename(target)
                    with suppress(OSError):  # It holds another assignment, or other students.
                        source.parent.rmdir()
        self.gradebook.hand_over(students)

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
        _shelve(folder, shelf(self.course, self.name) / student)
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)


def _stamp(moment: datetime) -> str:
    return moment.replace(tzinfo=UTC).isoformat()


def write_time(folder: Path, moment: datetime) -> bool:
    """Whether that changed it."""
    path, content = folder / TIMESTAMP_FILE, f"{_stamp(moment)}\n".encode()
    if path.is_symlink():  # A folder that was not collected may hold one.
        path.unlink()
    if path.is_file() and path.read_bytes() == content:
        return False
    path.write_bytes(content)
    return True


def _shelve(folder: Path, earlier: Path) -> None:
    if folder.exists():
        earlier.mkdir(parents=True, exist_ok=True)
        folder.rename(next(p for n in count(1) if not (p := earlier / str(n)).exists()))


def _addressed(known: Receipt, upload: Upload, said: WorkState) -> Receipt:
    """What stays true of a student from one upload to the next, such as where feedback goes."""
    ticket = upload.ticket or known.ticket
    if upload.kind == "canvas":
        return Receipt(lms="canvas", ticket=ticket, sender=upload.sender, address=upload.address)
    if upload.kind == "plain":
        return replace(known, draft=False)
    known = known if ticket == known.ticket else Receipt()
    # A group is always named, so a blind number is a student's even without a worksheet.
    address = known.address or (_in_moodle(Person(lms_id=ticket)) if upload.is_blind else "")
    draft = known.draft if said.draft is None else said.draft
    sender = upload.sender if upload.is_shared else ""
    return replace(known, lms="moodle", ticket=ticket, address=address, draft=draft, sender=sender)


def _in_moodle(person: Person) -> str:
    """Moodle splits this at each underscore, and goes by the number alone."""
    name = " ".join(re.findall(r"[^\W_]+", person.name))[:60] or "Participant"
    return f"{name}_{person.ticket.removeprefix(PARTICIPANT)}_assignsubmission_file"


def read_unpacked(unpacked: Unpacked) -> Files:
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


def problems_of(unpacked: Unpacked) -> list[str]:
    return [
        f"Left out of the upload ({reason}): {str(first)[:80]!r}"
        + (f" and {len(others):,} more." if others else ".")
        for reason, (first, *others) in unpacked.left_out.items()
    ]
