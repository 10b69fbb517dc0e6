"""Sorting a download's files by who handed them in, from the names that the LMS gave them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autograder.lms.archive import WORK, Entry, named
from autograder.lms.roster import ANONYMOUS, PARTICIPANT, Origin, Person, split_name
from autograder.lms.sheets import squash

MOODLE = re.compile(  # The default group has no number.
    r"(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.+)"
)
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:(?P<version>\d{1,18})_)?(?P<file>[^/]+)"
)
AFTER_NAME = (
    r"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"(?:(?P<version>[1-9]\d{0,17})_|(?=(?:text|link)\.html$))(?P<file>[^/]+)"
)
CANVAS = re.compile(r"(?P<name>[^\s/]*?)" + AFTER_NAME)
CANVAS_NUMBERED = re.compile(r"(?P<name>[^\s/]*?_\d+)" + AFTER_NAME)  # A group such as team_1.
# What Canvas adds to a file's name when it is used again: a number, and in the end a UUID.
UUID = re.compile(r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.|$)", re.IGNORECASE)
RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")
BLIND = re.compile(r"(participante?|teilnehmer(in)?)\d*")  # What Moodle puts for a name.
PACKED_WORK = (*WORK, ".zip")


@dataclass
class Upload:
    """One person's files, under the names that they gave them."""

    kind: Origin
    sender: str = ""  # The student's or the group's name, as the LMS wrote it.
    ticket: str = ""
    is_shared: bool = False  # A worksheet has shown it to be a group's.
    labels: set[str] = field(default_factory=set)  # Its names in the download, for messages.
    versions: list[tuple[int, Entry]] = field(default_factory=list)  # Canvas numbers its files.
    late: bool | None = None  # What the LMS says, where it says anything.
    addresses: list[str] = field(default_factory=list)  # For Canvas's feedback, one for each file.

    @property
    def version(self) -> int:
        return max(version for version, _ in self.versions)

    @property
    def holds_work(self) -> bool:
        return any(entry.path.suffix.lower() in PACKED_WORK for _, entry in self.versions)

    @property
    def is_blind(self) -> bool:
        return bool(BLIND.fullmatch(squash(self.sender)))

    @property
    def address(self) -> str:
        """Feedback takes the name of the file that it answers, which had best be a notebook's."""
        by_kind = (a for kind in (".ipynb", ".zip", "") for a in self.addresses if a.endswith(kind))
        return next(by_kind, "")

    def files(self, expected: Collection[str]) -> list[Entry]:
        """Every file, less what Canvas has added to a name that was used before: hw-1.ipynb."""
        if self.kind != "canvas":
            return [entry for _, entry in self.versions]
        families = defaultdict(list)
        taken = {entry.path.name for _, entry in self.versions}
        for _, entry in sorted(self.versions, key=lambda pair: pair[0], reverse=True):
            name = UUID.sub("", entry.path.name)
            family = name if name in expected else RESUBMITTED.sub("", name)
            families[family].append(entry if name in taken else _renamed(entry, name))
            taken.add(name)
        return [e for name, family in families.items() for e in _restored(name, family, expected)]


def _restored(name: str, family: list[Entry], expected: Collection[str]) -> list[Entry]:
    """A download holds one attempt, so lab.ipynb and lab-2.ipynb are two pieces of work."""
    newest, *others = family
    if any(entry.path.name == name for entry in family):
        return family
    if others:  # Grading knows a notebook by its contents, but code opens a file by its name.
        is_opened = name in expected and not name.endswith(".ipynb")
        return [_renamed(newest, name), *others] if is_opened else family
    if name in expected or name.endswith(".py"):
        return [_renamed(newest, name)]
    # Nothing shows which of the two names the code opens.
    return family if name.endswith(PACKED_WORK) else [newest, _renamed(newest, name)]


def _renamed(entry: Entry, name: str) -> Entry:
    return replace(entry, path=PurePosixPath(name))


@dataclass(frozen=True)
class Sorter:
    titles: Collection[str]  # What the assignment and its notebooks are called.
    knows: Callable[[Person], bool]

    def sort(self, entries: list[Entry]) -> dict[Person, Upload]:
        """Files that name nobody come under the empty Person."""
        uploads: dict[Person, Upload] = {}
        for entry in self._unwrap(entries):
            kind, person, parts = self._identify(entry.path)
            upload = uploads.setdefault(person, Upload(kind, parts.get("name", ""), person.ticket))
            upload.labels.add(entry.path.parts[0])
            own = named(parts["file"], entry.size, entry.read, entry.problem)
            upload.versions.append((int(parts.get("version") or 0), own))
            if kind == "canvas":
                upload.late = bool(upload.late or parts["late"])
            if parts.get("version"):
                prefix = entry.path.name.removesuffix(parts["file"])
                upload.addresses.append(f"{prefix}feedback{own.path.suffix.lower()}")
        return uploads

    def _unwrap(self, entries: list[Entry]) -> list[Entry]:
        """Look inside a folder that holds the whole download."""
        paths = [entry.path for entry in entries]
        if len({path.parts[0] for path in paths}) != 1 or any(len(p.parts) == 1 for p in paths):
            return entries
        top = paths[0].parts[0]
        holds_answers = any(len(p.parts) == 2 and p.stem in self.titles for p in paths)
        if holds_answers or self.knows(Person((top,))) or MOODLE.fullmatch(str(paths[0])):
            return entries
        return self._unwrap([replace(e, path=e.path.relative_to(top)) for e in entries])

    def _identify(self, path: PurePosixPath) -> tuple[Origin, Person, dict[str, str]]:
        if found := MOODLE.fullmatch(str(path)):
            name = "" if BLIND.fullmatch(squash(found["name"])) else found["name"]
            ticket = PARTICIPANT + found["id"] if found["id"] else ""
            return "moodle", Person((), ticket, "", *split_name(name)), found.groupdict()
        if found := CANVAS_ANONYMOUS.fullmatch(str(path)):
            return "canvas", Person(lms_id=ANONYMOUS + found["id"]), found.groupdict()
        if readings := [
            f for form in (CANVAS, CANVAS_NUMBERED) if (f := form.fullmatch(str(path)))
        ]:
            found = max(readings, key=lambda reading: self.knows(Person(lms_id=reading["id"])))
            return "canvas", Person(lms_id=found["id"], last=found["name"]), found.groupdict()
        top, *inside = path.parts
        handle = self._handle(top if inside else path.stem)
        person = Person((handle,), last=handle) if handle else Person()
        return "plain", person, {"file": "/".join(inside) or top}

    def _handle(self, stem: str) -> str:
        """The part of a name such as ada_hw1 or "hw1 - ada" that says whose it is."""
        if self.knows(Person((stem,))):
            return stem
        for title in sorted(self.titles, key=len, reverse=True):
            word = rf"(^|[\s_-]+){re.escape(title)}([\s_-]+|$)"
            stem = re.sub(word, " ", stem, flags=re.IGNORECASE).strip()
        return stem
