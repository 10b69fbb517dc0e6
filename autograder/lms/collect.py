"""One run of `autograder collect`: check everything first, then change the course."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.lms import deadlines
from autograder.lms.archive import UNSAFE, Entry, Unpacked, check_size, open_download
from autograder.lms.folders import Arrival, Folders
from autograder.lms.roster import Person, read_roster
from autograder.lms.sheets import squash
from autograder.lms.students import Directory
from autograder.lms.uploads import Sorter, Upload
from autograder.times import parse_moodle_time, parse_time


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
    due: dict[str, datetime] = field(default_factory=dict)
    extended: int | None = None


def collect(course: Course, gradebook: Gradebook, request: CollectRequest) -> Summary:
    with ExitStack() as stack:
        run = _Run(course, gradebook, request)
        if request.roster:
            run.read_roster(request.roster)
        if request.download:
            run.assign(stack.enter_context(open_download(request.download)))
            run.measure(request.download)
        return run.apply()


class _Run:
    def __init__(self, course: Course, gradebook: Gradebook, request: CollectRequest) -> None:
        self.course, self.gradebook, self.request = course, gradebook, request
        self.members = course.select(request.name)
        self.folders = Folders(course, request.name, gradebook)
        self.directory = Directory(gradebook, course.students(request.name))
        self.own_files = {
            path.name for name in self.members for path in course.folder("source", name).iterdir()
        }
        self.summary = Summary(enrolled=self.directory.added)
        self.summary.due = deadlines.deadlines(gradebook, self.members)
        if request.due is not None:
            moment = parse_time(request.due, course.zone)
            self.summary.due = dict.fromkeys(self.members, moment)
        self.uploads: dict[str, Upload] = {}
        self.times: dict[str, datetime] = {}
        self.teams: dict[str, list[str]] = defaultdict(list)

    def read_roster(self, path: Path) -> None:
        roster = read_roster(path)
        students = self.directory.admit(roster)
        for person, row in roster.people:
            student = students[person]
            if roster.kind == "moodle" and row["group"]:
                self.teams[squash(row["group"])].append(student)
            if row["time"] not in ("", "-"):
                try:
                    time = parse_moodle_time(row["time"], self.course.zone)
                except UserError as error:
                    self.summary.flagged[f"{row.place}: {error}"] = [student]
                else:
                    self.times[student] = max(time, self.times.get(student, time))

    def assign(self, entries: list[Entry]) -> None:
        """Decide whose upload each file is part of."""
        if not entries:
            raise UserError(f"{self.request.download} holds no files.")
        unsafe = [entry for entry in entries if entry.problem == UNSAFE]
        self.summary.unmatched += [f"{str(entry.path)!r}: {UNSAFE}" for entry in unsafe]
        notebooks = {name.removesuffix(".ipynb") for name in self.own_files if ".ipynb" in name}
        sorter = Sorter({self.request.name, *self.members, *notebooks}, self.directory.knows)
        uploads = sorter.sort([entry for entry in entries if entry.problem != UNSAFE])
        if nameless := uploads.pop(Person(), None):
            self._reject(nameless, "the name does not say whose it is")
        self._match(self._less_teams(uploads))

    def measure(self, download: Path) -> None:
        """The zips inside count towards the limits too, and before anything is written."""
        size = files = 0
        for upload in self.uploads.values():
            unpacked = self._unpack(upload)
            size, files = size + unpacked.size, files + unpacked.files
            check_size(download, size, files)

    def apply(self) -> Summary:
        request, summary = self.request, self.summary
        extensions: deadlines.Extensions = {}
        if request.extensions:
            extensions = deadlines.read_extensions(
                request.extensions, self.course, request.name, summary.due, self.directory
            )
            summary.extended = len({student for _, student in extensions})
        self.directory.save(self.gradebook)
        deadlines.record(self.gradebook, summary.due, extensions)
        with self.folders.receiving(self.uploads):
            for student, upload in sorted(self.uploads.items()):
                time = self.times.get(student)
                outcome = self.folders.store(student, upload, self._unpack(upload), time)
                summary.outcomes[outcome].append(student)
        for assignment in self.members:
            self.gradebook.catch_up(assignment)
        summary.flagged |= self.folders.doubts(has_deadline=bool(summary.due)) | self._shadowed()
        return summary

    def _shadowed(self) -> dict[str, list[str]]:
        """Grading prefers a member's own folder to the group's, even when that is older."""
        return {
            f"{member} is graded from its own folder, not from this upload": students
            for member in self.members
            if member != self.request.name
            and (students := [s for s in self.course.students(member) if s in self.uploads])
        }

    def _less_teams(self, uploads: dict[Person, Upload]) -> dict[Person, Upload]:
        """Give a Moodle group's upload to each of its members, and return the other uploads."""
        others = {}
        for person, upload in uploads.items():
            if upload.kind == "moodle" and (team := self.teams.get(squash(person.name))):
                self.uploads |= dict.fromkeys(team, upload)
            else:
                others[person] = upload
        return others

    def _match(self, uploads: dict[Person, Upload]) -> None:
        # Any stray file looks like an id, so plain names only enrol a course's first class.
        first_class = not self.directory.people and all(u.kind == "plain" for u in uploads.values())
        matches = self.directory.match(uploads)
        for person in matches.namesakes + matches.clashing:
            self._reject(uploads[person], "more than one student or upload has this name or id")
        for person, student in matches.found.items():
            self.uploads[student] = uploads[person]
            if person.lms_id:
                self.directory.learn(student, person)
        for person in matches.unknown:
            upload = uploads[person]
            if self.request.roster:
                self._reject(upload, f"no such student in {self.request.roster.name}")
            elif upload.kind != "plain":
                self.uploads[self.directory.enrol(person)] = upload
            elif first_class and upload.holds_work:
                self.uploads[self.directory.enrol(Person(person.ids))] = upload
            else:
                self._reject(upload, "the course has no such student")

    def _reject(self, upload: Upload, reason: str) -> None:
        self.summary.unmatched += [f"{label!r}: {reason}" for label in sorted(upload.labels)]

    def _unpack(self, upload: Upload) -> Unpacked:
        return Unpacked(self.own_files).add(upload.latest(self.own_files))
