"""Deciding whose each upload is, and whose the work was that came in blind."""

from collections import Counter, defaultdict
from dataclasses import replace

from autograder.lms.roster import Person, Roster
from autograder.lms.sheets import squash
from autograder.lms.students import Directory
from autograder.lms.uploads import Upload

AMBIGUOUS = "more than one student, group or upload has this name or id"


class Owners:
    def __init__(self, directory: Directory, roster: Roster | None) -> None:
        self.directory, self.roster = directory, roster
        self.uploads: dict[str, Upload] = {}  # By student.
        self.unmatched: list[str] = []
        self.revealed: dict[str, str] = {}  # Students, by their stand-in.
        self.listed = directory.admit(roster) if roster else {}
        self._teams: dict[str, list[Person]] = defaultdict(list)
        self._participants = {person.ticket: person for person in self.listed if person.ticket}
        for person, row in roster.people if roster and roster.kind == "moodle" else ():
            self._reveal(directory.stand_in(person.ticket), self.listed[person])
            if row["group"]:
                self._teams[row["group"]].append(person)

    def assign(self, uploads: dict[Person, Upload]) -> None:
        if nameless := uploads.pop(Person(), None):
            self._reject(nameless, "the name does not say whose it is")
        self._match(self._less_strangers(self._less_teams(uploads)))
        # Canvas hides who sent a file, but not the file's own number.
        stand_ins = {
            receipt.version: student
            for student, receipt in self.directory.receipts.items()
            if receipt.version and self.directory.is_stand_in(student)
        }
        for student, upload in self.uploads.items():
            stand_in = stand_ins.get(upload.version) or self.directory.stand_in(upload.ticket)
            self._reveal(stand_in, student)

    def spare_stand_ins(self) -> set[str]:
        """Those who would hold no work."""
        idle = set(self.directory.added) - self.uploads.keys()
        return set(filter(self.directory.is_stand_in, idle)) | self.revealed.keys()

    def _reveal(self, stand_in: str | None, student: str) -> None:
        if stand_in and not self.directory.is_stand_in(student):
            self.revealed[stand_in] = student

    def _less_teams(self, uploads: dict[Person, Upload]) -> dict[Person, Upload]:
        """Give a Moodle group's upload to each of its members, and return the other uploads."""
        alike = defaultdict(list)
        for team in self._teams:
            alike[squash(team)].append(team)
        claims = {
            person: [t for t in teams if t.replace("_", " ") == upload.sender] or teams
            for person, upload in uploads.items()
            if upload.kind == "moodle" and (teams := alike.get(squash(upload.sender)))
        }
        times_claimed = Counter(team for teams in claims.values() for team in teams)
        for person, (team, *rivals) in claims.items():
            if rivals or times_claimed[team] > 1:
                self._reject(uploads[person], AMBIGUOUS)
                continue
            for member in self._teams[team]:
                copy = replace(uploads[person], ticket=member.ticket, is_shared=True)
                self.uploads[self.listed[member]] = copy
        return {person: upload for person, upload in uploads.items() if person not in claims}

    def _less_strangers(self, uploads: dict[Person, Upload]) -> dict[Person, Upload]:
        teams = {receipt.sender for receipt in self.directory.receipts.values()} - {""}
        known = {}
        for person, upload in uploads.items():
            if upload.kind == "moodle" and (objection := self._objection(upload, teams)):
                self._reject(upload, objection)
            else:
                known[person] = upload
        return known

    def _objection(self, upload: Upload, teams: set[str]) -> str:
        """Moodle numbers groups apart from people, so a number can seem to be a stranger's."""
        if not (self.roster and self.roster.kind == "moodle"):
            is_teams = upload.sender in teams or not upload.ticket
            return "only the worksheet says who is in this group" if is_teams else ""
        listed = self._participants.get(upload.ticket)
        if listed and (not self._teams or _is_members_copy(upload, listed)):
            return ""
        # A worksheet has every number of its assignment, so no name makes up for another.
        return f"not in {self.roster.sheet.name}, which may be another assignment's"

    def _match(self, uploads: dict[Person, Upload]) -> None:
        directory = self.directory
        # Any stray file looks like an id, so plain names only enrol a course's first class.
        first_class = not directory.people and all(u.kind == "plain" for u in uploads.values())
        matches = directory.match(uploads)
        for person in matches.namesakes + matches.clashing:
            self._reject(uploads[person], AMBIGUOUS)
        for person, student in matches.found.items():
            self.uploads[student] = uploads[person]
            if person.lms_id and not (
                person.is_blind or person.is_garbled or directory.is_stand_in(student)
            ):
                directory.learn(student, person)
        for person in matches.unknown:
            upload = uploads[person]
            if self.roster and not person.is_blind:
                self._reject(upload, f"no such student in {self.roster.sheet.name}")
            elif person.is_garbled:
                self._reject(upload, "letters were lost from the name when it was zipped")
            elif upload.kind != "plain":
                self.uploads[directory.enrol(person)] = upload
            elif first_class and upload.holds_work:
                self.uploads[directory.enrol(Person(person.ids))] = upload
            else:
                self._reject(upload, "the course has no such student")

    def _reject(self, upload: Upload, reason: str) -> None:
        self.unmatched += [f"{label!r}: {reason}" for label in sorted(upload.labels)]


def _is_members_copy(upload: Upload, member: Person) -> bool:
    """Older Moodles give each member a copy, under the group's name and then their own."""
    return squash(upload.sender).endswith((*member.spellings, "participant", "participante"))
