"""Which mark, if any, is true for each row of an LMS's sheet."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.gradebook.receipts import Receipt
from autograder.gradebook.standings import GroupStanding, Standing
from autograder.lms.folders import lms_receipts
from autograder.lms.roster import Person, Roster
from autograder.lms.sheets import Row
from autograder.lms.students import Directory
from autograder.lms.tables import Totals
from autograder.lms.worksheet import WorkState, read_state

STATUSES = {
    "missing": "with nothing handed in",
    "not chosen": "having chosen another project",
    "ungraded": "until you run autograder grade",
    "held": "until a person has looked: see autograder attention",
    "unmarked": "until their marking is finished",
}
NO_MATCH = "matching no single student"
COLLECT_AGAIN = "collect a new download with this worksheet"
SUPERSEDED = "as Canvas has filed their group's newer upload under another member"
BLIND = "until you collect again with the names revealed, as blind work may be theirs"


@dataclass(frozen=True)
class Placement:
    who: str
    standing: Standing | GroupStanding | None = None  # None for a zero, or if there is an obstacle.
    obstacle: str = ""


class Unclaimed:
    """Blind work whose authors are unknown."""

    def __init__(self, members: list[str], marks: Totals, stand_ins: Iterable[str]) -> None:
        self.members = members
        self.assignments = {name for each in stand_ins for name in self._handed_in(marks[each])}

    def may_complete(self, one: Standing | GroupStanding) -> bool:
        return bool(self.assignments - self._handed_in(one))

    def _handed_in(self, one: Standing | GroupStanding) -> set[str]:
        parts = zip(self.members, _parts(one), strict=True)
        return {member for member, part in parts if part.handed_in}


class Placer:
    def __init__(self, gradebook: Gradebook, name: str, roster: Roster, marks: Totals) -> None:
        self.roster, self.marks, self.zone = roster, marks, gradebook.course.zone
        self.directory = directory = Directory(gradebook, name)
        self.students = directory.match(person for person, _ in roster.people).found
        self.authors = {
            person: author
            for person, _ in roster.people
            if (author := directory.stand_in(person.ticket) or self.students.get(person, ""))
            in marks
        }
        placed = set(self.authors.values())
        self.rowless = [
            s for s, one in marks.items() if one.status != "missing" and s not in placed
        ]
        if not self.authors:
            is_blind = any(map(directory.is_stand_in, self.rowless))
            raise UserError(
                f"No row of {roster.sheet.name} matches a student. "
                + ("Collect again with the names revealed." if is_blind else "Is it this course's?")
            )
        self.members = members = gradebook.course.select(name)
        self.deadline = max(filter(None, map(gradebook.deadline, members)), default=None)
        self.unclaimed = Unclaimed(members, marks, filter(directory.is_stand_in, self.rowless))
        self.receipts = lms_receipts(gradebook, name)
        self.team = self._canvas_team(gradebook, name)
        # The deadlines of those whom a stand-in could be standing for.
        self.idle_deadlines = {_due(one) for one in marks.values() if one.status == "missing"}

    def place(self, person: Person, row: Row, missing_as_zero: bool) -> Placement:
        said = read_state(self.roster.kind, row, self.zone)
        one = self.marks.get(self.authors.get(person, ""))
        who = one.student if one else str(person)
        if one is None and not (person.is_blind and said.handed_in is not None):
            return Placement(who, obstacle=NO_MATCH)
        if one is None or one.status == "missing":
            return Placement(who, obstacle=self._against_zero(one, said, missing_as_zero))
        if self.receipts.get(one.student, Receipt()).successor:  # Even if someone has settled it.
            return Placement(who, obstacle=SUPERSEDED)
        if obstacle := STATUSES.get(one.status) or self._against_mark(person, one, said):
            return Placement(who, obstacle=obstacle)
        return Placement(who, one)

    def _against_zero(
        self, one: Standing | GroupStanding | None, said: WorkState, is_wanted: bool
    ) -> str:
        if said.handed_in:
            return f"as Moodle has work of theirs: {COLLECT_AGAIN}"
        if self.unclaimed.assignments and said.handed_in is None:
            return BLIND
        if self.team:
            return f"as they may be in a group such as {self.team}, whose mark Canvas shares out"
        if not is_wanted:
            return STATUSES["missing"]
        if one is None and not all(map(self.directory.is_stand_in, self.rowless)):
            return "as work that has no row here may be theirs"
        now = datetime.now(UTC).replace(tzinfo=None)
        extended = _is_before(max(self.deadline or now, now), said.due, _due(one) if one else None)
        return "until their extension has run out" if self.deadline and extended else ""

    def _against_mark(self, person: Person, one: Standing | GroupStanding, said: WorkState) -> str:
        """What the sheet knows that was not known when the work was collected."""
        receipt = self.directory.receipts.get(one.student, Receipt())
        if person.ticket and not receipt.fits(person.ticket):
            return f"as their work came from another Moodle assignment: {COLLECT_AGAIN}"
        if _is_before(receipt.moment, said.time):
            return f"as they have handed in again: {COLLECT_AGAIN}"
        if said.draft and not receipt.draft:
            return f"as Moodle shows a draft: {COLLECT_AGAIN}"
        if one.penalty and _is_before(_due(one), said.due):
            return f"as Moodle gives them a later deadline: {COLLECT_AGAIN}"
        if self._is_cut_short(one, receipt, said):
            return f"as Moodle has taken back time that they used: {COLLECT_AGAIN}"
        if not self.directory.is_stand_in(one.student):
            return BLIND if self.unclaimed.may_complete(one) else ""
        named = None if person.is_blind else self.marks.get(self.students.get(person, ""))
        if named and named.status != "missing":
            return f"as they have work under their own name too: {COLLECT_AGAIN}"
        deadlines = [_due(named)] if named else self.idle_deadlines
        if one.penalty and _is_before(_due(one), *deadlines):
            return "until you collect again with the names revealed, as an extension may be theirs"
        return ""

    def _is_cut_short(
        self, one: Standing | GroupStanding, receipt: Receipt, said: WorkState
    ) -> bool:
        """Whether the sheet lacks an extension without which the work is late, or later."""
        if not (self.deadline and said.draft is not None):  # Only a status shows extensions.
            return False
        left = max(self.deadline, said.due or self.deadline)
        return _is_before(left, receipt.due) and any(
            part.due == receipt.due and _is_before(left, part.submitted) for part in _parts(one)
        )

    def _canvas_team(self, gradebook: Gradebook, name: str) -> str:
        """Canvas files a group's upload under the group's name and the id of just one member."""
        for folder in dict.fromkeys([name, *self.members]) if self.roster.kind == "canvas" else ():
            receipts = gradebook.receipts(folder)
            for person, student in self.authors.items():
                sender = receipts.get(student, Receipt()).sender
                if sender and not person.is_called(sender):
                    return sender
        return ""


def _parts(one: Standing | GroupStanding) -> list[Standing]:
    return [one] if isinstance(one, Standing) else [one.parts[n] for n in one.group.members]


def _due(one: Standing | GroupStanding) -> datetime | None:
    return max((part.due for part in _parts(one) if part.due), default=None)


def _is_before(moment: datetime | None, *others: datetime | None) -> bool:
    """Before any of `others`. An unknown time is neither before nor after."""
    return bool(moment and any(other and other > moment for other in others))
