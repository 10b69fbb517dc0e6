"""One run of `autograder collect`: check everything first, then change the course."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.lms import deadlines
from autograder.lms.archive import UNSAFE, Entry, Unpacked, check_size, open_download
from autograder.lms.folders import Arrival, Folders
from autograder.lms.owners import Owners
from autograder.lms.roster import Person, read_roster
from autograder.lms.students import Directory
from autograder.lms.uploads import Sorter, Upload
from autograder.lms.worksheet import WorkState, is_older, read_state
from autograder.times import parse_time

OTHER_ASSIGNMENT = "Their work came from another Moodle assignment than this worksheet's"
OUTDATED = (
    "This worksheet is older than one collected before, so its times, statuses and deadlines "
    "replace none. It has an earlier time for"
)
WITHDRAWN = "No longer with a deadline of their own in Moodle"
NOTHING_TO_TIME = "Given a time, but with no work here to give it to"
STAND_INS = "Kept under stand-ins, until you collect again with the names revealed"


@dataclass(frozen=True)
class CollectRequest:
    name: str  # An assignment or a group.
    download: Path | None = None
    roster: Path | None = None
    due: str | None = None
    extensions: Path | None = None


@dataclass
class Summary:
    outcomes: dict[Arrival, list[str]] = field(default_factory=lambda: defaultdict(list))
    unmatched: list[str] = field(default_factory=list)
    flagged: dict[str, list[str]] = field(default_factory=dict)  # Students by reason.
    enrolled: list[str] = field(default_factory=list)
    revealed: list[str] = field(default_factory=list)  # Their blind work is now theirs.
    own_deadlines: list[str] = field(default_factory=list)  # From Moodle.
    retimed: list[str] = field(default_factory=list)
    due: dict[str, datetime] = field(default_factory=dict)
    apart: list[str] = field(default_factory=list)  # Members with a deadline of their own.
    extended: int | None = None


def collect(course: Course, gradebook: Gradebook, request: CollectRequest) -> Summary:
    with ExitStack() as stack:
        run = _Run(course, gradebook, request)
        if request.download:
            run.assign(stack.enter_context(open_download(request.download)))
            run.measure(request.download)
        return run.apply()


class _Run:
    def __init__(self, course: Course, gradebook: Gradebook, request: CollectRequest) -> None:
        self.course, self.gradebook, self.request = course, gradebook, request
        self.members = course.select(request.name)
        self.folders = Folders(course, request.name, gradebook)
        self.directory = Directory(gradebook, request.name)
        self.own_files = {
            path.name for name in self.members for path in course.folder("source", name).iterdir()
        }
        self.summary = Summary(enrolled=self.directory.added)
        self.schedule = deadlines.read_schedule(gradebook, request.name)
        self.moodles_before = deadlines.from_moodle(self.directory.receipts, self.schedule)
        if request.due is not None:
            self.schedule = self.schedule.moved(self.members, parse_time(request.due, course.zone))
        self.summary.due, self.summary.apart = self.schedule.due, list(self.schedule.apart)
        roster = read_roster(request.roster) if request.roster else None
        self.owners = Owners(self.directory, roster)
        self.uploads = self.owners.uploads
        self.rows: dict[str, tuple[Person, WorkState]] = {}  # By student.
        if roster:
            for person, row in roster.people:
                self._take_row(person, read_state(roster.kind, row, course.zone))

    def _take_row(self, person: Person, said: WorkState) -> None:
        """A class list may have a row for each time that a student handed in."""
        student = self.owners.listed[person]
        if said.problem:
            self.summary.flagged[said.problem] = [student]
        _, earlier = self.rows.setdefault(student, (person, said))
        if (said.time or datetime.min) > (earlier.time or datetime.min):
            self.rows[student] = person, said

    def assign(self, entries: list[Entry]) -> None:
        """Decide whose upload each file is part of."""
        if not entries:
            raise UserError(f"{self.request.download} holds no files.")
        unsafe = [entry for entry in entries if entry.problem == UNSAFE]
        self.summary.unmatched += [f"{str(entry.path)!r}: {UNSAFE}" for entry in unsafe]
        notebooks = {name.removesuffix(".ipynb") for name in self.own_files if ".ipynb" in name}
        sorter = Sorter({self.request.name, *self.members, *notebooks}, self.directory.knows)
        self.owners.assign(sorter.sort([entry for entry in entries if entry.problem != UNSAFE]))
        self.summary.unmatched += self.owners.unmatched

    def measure(self, download: Path) -> None:
        """The zips inside count towards the limits too, and before anything is written."""
        size = files = 0
        for upload in self.uploads.values():
            unpacked = self._unpack(upload)
            size, files = size + unpacked.size, files + unpacked.files
            check_size(download, size, files)

    def apply(self) -> Summary:
        request, summary, directory = self.request, self.summary, self.directory
        directory.dismiss(self.owners.spare_stand_ins())
        given: deadlines.Extensions = {}
        if request.extensions:
            given = deadlines.read_extensions(
                request.extensions, self.course, request.name, self.schedule, directory
            )
            summary.extended = len({student for _, student in given})
        directory.save(self.gradebook)
        if revealed := self.owners.revealed:
            self.folders.hand_over(revealed)
            summary.revealed = sorted(revealed.values())
        with self.folders.receiving(self.uploads):
            self._note_rows()
            self._record_deadlines(given)
            for student, upload in sorted(self.uploads.items()):
                _, said = self.rows.get(student, (None, WorkState()))
                outcome = self.folders.store(student, upload, self._unpack(upload), said)
                summary.outcomes[outcome].append(student)
            if not request.download:
                self._apply_times()
            self.folders.note_successors(self.uploads, directory.people)
        summary.retimed = self.folders.retimed
        for assignment in self.members:
            self.gradebook.catch_up(assignment)
        summary.flagged |= self.folders.doubts(has_deadline=bool(summary.due)) | self._shadowed()
        blind = set(filter(directory.is_stand_in, self.course.students(request.name)))
        summary.flagged[STAND_INS] = sorted(blind)
        directory.added[:] = [student for student in directory.added if student not in blind]
        return summary

    def _note_rows(self) -> None:
        receipts = self.folders.receipts
        rows = {
            student: (person, said)
            for student, (person, said) in self.rows.items()
            if person.ticket and student in self.directory.people
        }
        known = {s: receipts[s] for s in rows if s in receipts}
        same = {s: each for s, each in known.items() if each.ticket == rows[s][0].ticket}
        misfits = [
            s for s in known if not known[s].fits(rows[s][0].ticket) and s not in self.uploads
        ]
        self.summary.flagged[OTHER_ASSIGNMENT] = misfits
        if misfits and not (same or self.uploads):
            return  # Nor does it say anything of those who have no work here.
        shifts = {
            student: time - receipt.listed
            for student, receipt in same.items()
            if receipt.listed and (time := rows[student][1].time)
        }
        if is_outdated := is_older(list(shifts.values())):
            self.summary.flagged[OUTDATED] = [student for student in shifts if shifts[student]]
        for student, (person, said) in rows.items():
            # A row with no work says nothing of the deadline of work that is here.
            is_blank = student in same and same[student].listed and said.handed_in is False
            if student in same and (is_outdated or is_blank):
                self.rows[student] = person, replace(said, is_outdated=True)
            elif student not in misfits:
                self.folders.note(student, person, said)

    def _apply_times(self) -> None:
        """A class list's. A worksheet's time may be that of newer work than is here."""
        with_work = set(self.course.students(self.request.name))
        for student, (person, said) in self.rows.items():
            if said.time and not person.ticket:
                if student in with_work:
                    self.folders.set_time(student, said.time)
                else:
                    self.summary.flagged.setdefault(NOTHING_TO_TIME, []).append(student)

    def _record_deadlines(self, given: deadlines.Extensions) -> None:
        due, revealed = self.summary.due, self.owners.revealed
        was = {
            (name, revealed.get(s, s)): extra for (name, s), extra in self.moodles_before.items()
        }
        now = deadlines.from_moodle(self.folders.receipts, self.schedule)
        deadlines.record(self.gradebook, due, given, was, now)
        if self.request.due is not None:
            for name in due.keys() - self.schedule.apart.keys():
                shared = None if name == self.request.name else due[name]
                self.gradebook.remember_group_deadline(name, shared)
        self.summary.own_deadlines = sorted({student for _, student in now})
        self.summary.flagged[WITHDRAWN] = sorted({s for _, s in was} - {s for _, s in now})

    def _shadowed(self) -> dict[str, list[str]]:
        """Grading prefers a member's own folder to the group's, even when that is older."""
        return {
            f"{member} is graded from its own folder, not from this upload": students
            for member in self.members
            if member != self.request.name
            and (students := [s for s in self.course.students(member) if s in self.uploads])
        }

    def _unpack(self, upload: Upload) -> Unpacked:
        return Unpacked(self.own_files).add(upload.files(self.own_files))
