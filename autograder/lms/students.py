"""Telling which of the gradebook's students a row or an upload belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from autograder.gradebook import Gradebook
from autograder.gradebook.people import Enrolment
from autograder.lms.roster import PARTICIPANT, Person, Roster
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
    """The course's students. Changes stay in memory until `save`."""

    def __init__(self, gradebook: Gradebook, with_folders: Iterable[str] = ()) -> None:
        self.people: dict[str, Person] = {}
        self.added: list[str] = []
        self._index: dict[Key, set[str]] = defaultdict(set)
        self._listed: dict[str, str] = {}  # By LMS id, from the roster at hand.
        for student in with_folders:
            self._file(student, Person())
        for student, known in gradebook.people().items():
            if not NOT_A_FOLDER_NAME.search(student):
                details = known.lms_user_id, known.email, known.first_name, known.last_name
                self._file(student, Person((), *details))

    def knows(self, handle: str) -> bool:
        return bool(self._by_id(Person((handle,))))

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
        for person, row in roster.people:
            only_a_name = not (person.ids or person.email or person.lms_id)
            if person in matches.clashing or (only_a_name and person in matches.namesakes):
                raise row.error(f"{person} cannot be told apart from another student.")
        for person, student in matches.found.items():
            self.learn(student, person)
        new = {person: self.enrol(person) for person in matches.unknown + matches.namesakes}
        students = matches.found | new
        self._listed = {person.lms_id: s for person, s in students.items() if person.lms_id}
        return students

    def enrol(self, person: Person) -> str:
        student = next(
            name for name in map(_folder_name, _possible_ids(person)) if self._is_free(name)
        )
        self._file(student, person)
        self.added.append(student)
        return student

    def learn(self, student: str, person: Person) -> None:
        """Fill in what the gradebook lacks. Only Moodle's passing numbers are ever replaced."""
        known = self.people[student]
        lasting = "" if known.lms_id.startswith(PARTICIPANT) else known.lms_id
        named = person if (person.first and not known.first) or not known.name else known
        lms_id, email = lasting or person.lms_id or known.lms_id, known.email or person.email
        self._file(student, Person(person.ids, lms_id, email, named.first, named.last))

    def save(self, gradebook: Gradebook) -> None:
        gradebook.save_people(
            {s: Enrolment(p.lms_id, p.email, p.first, p.last) for s, p in self.people.items()}
        )

    def _file(self, student: str, person: Person) -> None:
        self.people[student] = person
        keys = [("lms", person.lms_id), ("id", _plain(student)), ("email", _plain(person.email))]
        keys += [("alias", _plain(alias)) for alias in person.ids]
        keys += [("name", squash(name)) for name in (person.name, person.last + person.first)]
        for key in keys:
            self._index[key].add(student)

    def _by_id(self, person: Person) -> set[str]:
        if person.lms_id in self._listed:
            return {self._listed[person.lms_id]}
        keys = [] if person.lms_id.startswith(PARTICIPANT) else [("lms", person.lms_id)]
        for handle in (*person.ids, person.email):
            keys += [(kind, _plain(handle)) for kind in ("id", "email", "alias")]
            keys.append(("id", _plain(_folder_name(handle))))
        for key in keys:
            if students := self._find(key, person):
                return students.intersection(person.ids) or students
        # These may be someone else's: a number from another Moodle assignment, or a student
        # number that happens to equal a Canvas id. So the names must agree, where both have one.
        students = self._find(("lms", person.lms_id), person)
        students = students or self._find(("id", person.lms_id), person)
        namesakes = self._by_name(person)
        return {s for s in students if s in namesakes or not (person.name and self.people[s].name)}

    def _by_name(self, person: Person) -> set[str]:
        students = self._find(("name", squash(person.name)), person)
        return {s for s in students if not _differ(self.people[s].email, person.email)}

    def _find(self, key: Key, person: Person) -> set[str]:
        """Those filed under `key`, less any whom the LMS knows to be someone else."""
        students = self._index.get(key, set()) if key[1] else set()
        if not person.lms_id.isdigit():
            return students
        return {s for s in students if not _differ(_canvas_id(self.people[s]), person.lms_id)}

    def _is_free(self, student: str) -> bool:
        return bool(student) and ("id", _plain(student)) not in self._index


def _possible_ids(person: Person) -> Iterator[str]:
    yield from person.ids
    yield person.email.partition("@")[0].lower()
    yield person.email.lower()
    if not person.lms_id.isdigit():
        yield person.name.lower()
    yield person.lms_id
    yield from (f"{person.lms_id or 'student'}-{number}" for number in count(2))


def _folder_name(handle: str) -> str:
    return UNSAFE_IN_ID.sub("-", handle)[:LONGEST_ID].strip(".-@")


def _plain(handle: str) -> str:
    """An id without what a spreadsheet or a typist may change: case and leading zeros."""
    return handle.lstrip("0") or "0" if handle.isdigit() else handle.casefold()


def _canvas_id(person: Person) -> str:
    return person.lms_id if person.lms_id.isdigit() else ""


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one.casefold() != other.casefold()
