"""Sorting a download's files by who handed them in, from the names that the LMS gave them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autograder.lms.archive import WORK, Entry, named
from autograder.lms.roster import PARTICIPANT, Origin, Person, split_name
from autograder.lms.sheets import squash

MOODLE = re.compile(r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.+)")
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:(?P<version>\d{1,18})_)?(?P<file>[^/]+)"
)
CANVAS = re.compile(
    r"(?P<name>[^\s/]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"(?:(?P<version>[1-9]\d{0,17})_|(?=(?:text|link)\.html$))(?P<file>[^/]+)"
)
RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")
BLIND = ("participant", "teilnehmer")  # How Moodle's stand-in for a name begins.


@dataclass
class Upload:
    """One person's files, under the names that they gave them."""

    kind: Origin
    labels: set[str] = field(default_factory=set)  # Its names in the download, for messages.
    versions: list[tuple[int, Entry]] = field(default_factory=list)  # Canvas numbers its files.
    late: bool | None = None  # What the LMS says, where it says anything.

    @property
    def version(self) -> int:
        return max(version for version, _ in self.versions)

    @property
    def holds_work(self) -> bool:
        return any(entry.path.suffix.lower() in (*WORK, ".zip") for _, entry in self.versions)

    def latest(self, expected: Collection[str]) -> list[Entry]:
        """The files, less those that a resubmission replaced: Canvas calls that hw-1.ipynb."""
        if self.kind != "canvas":
            return [entry for _, entry in self.versions]
        families = defaultdict(list)
        for _, entry in sorted(self.versions, key=lambda pair: pair[0]):
            name = entry.path.name
            families[name if name in expected else RESUBMITTED.sub("", name)].append(entry)
        return [e for name, family in families.items() for e in _newest(name, family, expected)]


def _newest(name: str, family: list[Entry], expected: Collection[str]) -> list[Entry]:
    """part-1.csv and part-2.csv are two files, unless something shows that part.csv was meant."""
    by_name = {entry.path.name: entry for entry in family}
    if name in expected or name in by_name or (len(by_name) == 1 and name.endswith(".py")):
        return [replace(family[-1], path=PurePosixPath(name))]
    return list(by_name.values())


@dataclass(frozen=True)
class Sorter:
    titles: Collection[str]  # What the assignment and its notebooks are called.
    is_student: Callable[[str], bool]

    def sort(self, entries: list[Entry]) -> dict[Person, Upload]:
        """Files that name nobody come under the empty Person."""
        uploads: dict[Person, Upload] = {}
        for entry in self._unwrap(entries):
            kind, person, parts = self._identify(entry.path)
            upload = uploads.setdefault(person, Upload(kind))
            upload.labels.add(entry.path.parts[0])
            own = named(parts["file"], entry.size, entry.read, entry.problem)
            upload.versions.append((int(parts.get("version") or 0), own))
            if kind == "canvas":
                upload.late = bool(upload.late or parts["late"])
        return uploads

    def _unwrap(self, entries: list[Entry]) -> list[Entry]:
        """Look inside a folder that holds the whole download."""
        paths = [entry.path for entry in entries]
        if len({path.parts[0] for path in paths}) != 1 or any(len(p.parts) == 1 for p in paths):
            return entries
        top = paths[0].parts[0]
        holds_answers = any(len(p.parts) == 2 and p.stem in self.titles for p in paths)
        if holds_answers or self.is_student(top) or MOODLE.fullmatch(str(paths[0])):
            return entries
        return self._unwrap([replace(e, path=e.path.relative_to(top)) for e in entries])

    def _identify(self, path: PurePosixPath) -> tuple[Origin, Person, dict[str, str]]:
        if found := MOODLE.fullmatch(str(path)):
            name = "" if squash(found["name"]).startswith(BLIND) else found["name"]
            person = Person((), PARTICIPANT + found["id"], "", *split_name(name))
            return "moodle", person, {"file": found["file"]}
        if found := CANVAS_ANONYMOUS.fullmatch(str(path)):
            return "canvas", Person(lms_id=f"anon-{found['id']}"), found.groupdict()
        if found := CANVAS.fullmatch(str(path)):
            return "canvas", Person(lms_id=found["id"], last=found["name"]), found.groupdict()
        top, *inside = path.parts
        handle = self._handle(top if inside else path.stem)
        person = Person((handle,), last=handle) if handle else Person()
        return "plain", person, {"file": "/".join(inside) or top}

    def _handle(self, stem: str) -> str:
        """The part of a name such as ada_hw1 or "hw1 - ada" that says whose it is."""
        if self.is_student(stem):
            return stem
        for title in sorted(self.titles, key=len, reverse=True):
            word = rf"(^|[\s_-]+){re.escape(title)}([\s_-]+|$)"
            stem = re.sub(word, " ", stem, flags=re.IGNORECASE).strip()
        return stem
