"""Telling which of the gradebook's students a row or an upload belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice

from autograder.gradebook import Gradebook
from autograder.gradebook.people import Enrolment
from autograder.gradebook.receipts import Receipt
from autograder.lms.roster import Person, Roster
from autograder.lms.sheets import squash

UNSAFE_IN_ID = re.compile(r"[^\w.@-]+")
NOT_A_FOLDER_NAME = re.compile(r"^\.|[/\\]")
LONGEST_ID = 60

Key = tuple[str, str]


@dataclass
class Identities:
    found: dict[Person, str] = field(default_factory=dict)
    namesakes: list[Person] = field(default_factory=list)  # Their name is not theirs alone.
    clashing: list[Person] = field(default_factory=list)  # Nor is their id.
    unknown: list[Person] = field(default_factory=list)


class Directory:
    """The course's students, as one assignment or group knows them, if one is named.

    Changes stay in memory until `save`.
    """

    def __init__(self, gradebook: Gradebook, name: str) -> None:
        self.people: dict[str, Person] = {}
        self.added: list[str] = []
        self.receipts = gradebook.receipts(name)
        self._index: dict[Key, set[str]] = defaultdict(set)
        self._listed: dict[str, str] = {}  # By LMS id, from the roster at hand.
        self._tickets: dict[str, str] = {}  # Of the work collected so far, by student.
        course, enrolled = gradebook.course, gradebook.people()
        folders = {name, *course.select(name)} if name else ()
        with_work = (student for folder in folders for student in course.students(folder))
        for student, known in (dict.fromkeys(with_work, Enrolment()) | enrolled).items():
            if not NOT_A_FOLDER_NAME.search(student):
                self._file(student, _as_person(student, known))
        for student in self.receipts.keys() & self.people.keys():
            self._file_ticket(student, self.receipts[student])

    def knows(self, person: Person) -> bool:
        return bool(self._by_id(person))

    def is_stand_in(self, student: str) -> bool:
        return student in self.people and self.people[student].is_blind

    def stand_in(self, ticket: str) -> str | None:
        """Under whom the work with this ticket is kept, while its author is unknown."""
        return next(filter(self.is_stand_in, self._find(("ticket", ticket), Person())), None)

    def with_canvas_id(self, person: Person) -> set[str]:
        """Those whose Canvas ID is all that `person` goes by, unless a name speaks against it."""
        if len(person.ids) != 1 or person.email or person.lms_id:
            return set()
        students = self._find(("lms", _plain(person.ids[0])), person)
        return students & self._called(person) if person.name else students

    def match(self, people: Iterable[Person]) -> Identities:
        """Match by id, else by a name that only one student and only one of `people` has."""
        by_id = {person: self._by_id(person) for person in people}
        options = {person: ids or self._by_name(person) for person, ids in by_id.items()}
        id_claims = Counter(student for ids in by_id.values() for student in ids)
        all_claims = Counter(student for students in options.values() for student in students)
        matches = Identities()
        for person, students in options.items():
            claims = id_claims if by_id[person] else all_claims
            if not students:
                matches.unknown.append(person)
            elif len(students) == 1 and claims[student := min(students)] == 1:
                matches.found[person] = student
            else:
                (matches.clashing if by_id[person] else matches.namesakes).append(person)
        return matches

    def admit(self, roster: Roster) -> dict[Person, str]:
        """Match everyone in `roster`, and enrol those who are new."""
        matches = self.match(person for person, _ in roster.people)
        self._check(roster, matches)
        for person, student in matches.found.items():
            self.learn(student, person)
        new = {person: self.enrol(person) for person in matches.unknown + matches.namesakes}
        students = matches.found | new
        self._listed = {person.lms_id: s for person, s in students.items() if person.lms_id}
        return students

    def enrol(self, person: Person) -> str:
        student = next(filter(self._is_free, _possible_ids(person)))
        self._file(student, person)
        self.added.append(student)
        return student

    def dismiss(self, students: set[str]) -> None:
        """Leave these out of what is saved."""
        self.added[:] = [student for student in self.added if student not in students]
        for student in students:
            del self.people[student]
        for filed in self._index.values():
            filed -= filed & students

    def learn(self, student: str, person: Person) -> None:
        """Fill in what the gradebook lacks. Only a ticket is ever replaced."""
        known = self.people[student]
        named = person if (person.first and not known.first) or not known.name else known
        lasting = "" if known.ticket else known.lms_id
        lms_id, email = lasting or person.lms_id or known.lms_id, known.email or person.email
        ids = tuple(dict.fromkeys(known.ids + person.ids))
        self._file(student, Person(ids, lms_id, email, named.first, named.last))

    def save(self, gradebook: Gradebook) -> None:
        gradebook.save_people(
            {
                student: Enrolment(p.lms_id, p.email, p.first, p.last, p.ids)
                for student, p in self.people.items()
            }
        )

    def _check(self, roster: Roster, matches: Identities) -> None:
        clashing, namesakes = set(matches.clashing), set(matches.namesakes)
        unknown, doubles = set(matches.unknown), []
        for person, row in roster.people:
            only_a_name = not (person.ids or person.email or person.lms_id)
            if person in clashing or (only_a_name and person in namesakes):
                raise row.error(f"{person} cannot be told apart from another student.")
            known = self.people.get(matches.found.get(person, ""), Person())
            if not known.first and person.is_garbled:
                raise row.error(f"letters were lost from {person} when the file was saved.")
            if person in unknown and (others := self._called(person)):
                doubles.append((person, row, min(others)))
        # One is a namesake. Several, and no familiar id, are the same class under other ids.
        if len(doubles) > 1 and not any(map(self.knows, matches.found)):
            person, row, other = doubles[0]
            raise row.error(
                f"{person} has the name of {other} but another id, as do {len(doubles) - 1:,} "
                "more. First collect a class list that shows who is who: with both ids in one "
                "row (as id and login) for one student, or in a row each for two."
            )

    def _file(self, student: str, person: Person) -> None:
        self.people[student] = person
        keys = [("lms", person.lms_id), ("id", _plain(student)), ("email", _plain(person.email))]
        keys += [("alias", _plain(alias)) for alias in person.ids]
        for key in (*keys, *(("name", spelling) for spelling in person.spellings)):
            self._index[key].add(student)

    def _file_ticket(self, student: str, receipt: Receipt) -> None:
        ticket = self.people[student].ticket if self.is_stand_in(student) else receipt.ticket
        self._index["ticket", ticket].add(student)
        if receipt.digest:
            self._tickets[student] = ticket

    def _by_id(self, person: Person) -> set[str]:
        if person.lms_id in self._listed:
            return {self._listed[person.lms_id]}
        if person.is_blind:
            # Without an address, the number that a named upload came under may be a group's.
            holders = self._find(("ticket", person.ticket), person)
            return {s for s in holders if self.is_stand_in(s) or self.receipts[s].address}
        keys = [] if person.ticket else [("lms", person.lms_id)]
        for handle in (*person.ids, person.email):
            keys += [(kind, _plain(handle)) for kind in ("alias", "id", "email")]
            keys.append(("id", _plain(_folder_name(handle))))
        for key in keys:
            if students := self._find(key, person):
                return students.intersection(person.ids) or students
        # These may be someone else's: a number that Moodle gave a group or gave in another
        # assignment, or a student number that equals a Canvas id. So the names must agree.
        namesakes = self._by_name(person)
        for kind in ("ticket", "lms", "id"):
            students = self._find((kind, person.lms_id), person)
            nameless = {s for s in students if not (self.people[s].name or self.is_stand_in(s))}
            if found := nameless | (students & namesakes):
                return found
        return set()

    def _called(self, person: Person) -> set[str]:
        return self._find(("name", squash(person.name)), person)

    def _by_name(self, person: Person) -> set[str]:
        """Those of this name, less any whom an id shows to be someone else."""
        ids = {_plain(each) for each in person.ids if each != person.name}
        return {
            student
            for student in self._called(person)
            if not _differ(self.people[student].email, person.email)
            and not _differ(self._tickets.get(student, ""), person.ticket)
            and not (ids and (own := self.people[student].ids) and ids.isdisjoint(map(_plain, own)))
        }

    def _find(self, key: Key, person: Person) -> set[str]:
        """Those filed under `key`, less any whom Canvas knows to be someone else."""
        students = self._index.get(key, set()) if key[1] else set()
        return {s for s in students if not _differ(self.people[s].canvas_id, person.canvas_id)}

    def _is_free(self, student: str) -> bool:
        return bool(student) and not self._index.get(("id", _plain(student)))


def _as_person(student: str, known: Enrolment) -> Person:
    """Their id in the course is one of their own, unless it had to be made up."""
    person = Person(known.ids, known.lms_user_id, known.email, known.first_name, known.last_name)
    if person.ids or student in islice(_possible_ids(person), 20):
        return person
    return replace(person, ids=(student,))


def _possible_ids(person: Person) -> Iterator[str]:
    email, name = person.email.lower(), "" if person.canvas_id else person.name.lower()
    yield from map(_folder_name, (*person.ids, email.partition("@")[0], email, name, person.lms_id))
    yield from (_folder_name(person.lms_id or "student") + f"-{number}" for number in count(2))


def _folder_name(handle: str) -> str:
    return UNSAFE_IN_ID.sub("-", handle)[:LONGEST_ID].strip(".-@")


def _plain(handle: str) -> str:
    """An id without what a spreadsheet or a typist may change: case and leading zeros."""
    return handle.lstrip("0") or "0" if handle.isdigit() else handle.casefold()


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one.casefold() != other.casefold()
