"""The people in a Canvas gradebook, a Moodle worksheet or a plain class list."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.errors import UserError
from autograder.lms.sheets import Row, Sheet, read_sheet, squash

# How a ticket begins: the id that Moodle, or Canvas in blind marking, gives for one assignment.
PARTICIPANT, ANONYMOUS = "participant-", "anon-"
HEADERS = {
    "id": ("id", "student id"),
    "student": ("student",),
    "login": ("username", "SIS Login ID", "login", "login id", "netid"),
    "number": ("ID number", "SIS User ID", "student number", "Número de identificação"),
    "lms_id": ("lms_user_id", "Canvas ID", "canvas_user_id"),
    "email": ("email", "email address", "Endereço de email", "Adresse de courriel",
              "E-Mail-Adresse", "Dirección de correo"),
    "name": ("name", "full name", "student name", "Nome completo", "Nom complet",
             "Vollständiger Name", "Nombre completo"),
    "first": ("first name", "given name"),
    "last": ("last name", "surname", "family name"),
    "section": ("section",),
    "group": ("group", "Grupo", "Groupe", "Gruppe"),
    "time": ("submitted", "submitted at", "timestamp", "Last modified (submission)",
             "Última modificação (envio)", "Dernière modification (travail remis)",
             "Zuletzt geändert (Abgabe)", "Última modificación (entrega)",
             "Última atualização (submissão)"),
    "status": ("Status", "Statut", "Estado", "Estatus"),
    "due": ("Due date", "Data de entrega", "Date limite", "Fälligkeitsdatum", "Fecha de entrega"),
    "participant": ("Identifier", "Identificador", "Identifiant"),
    "grade": ("Grade", "Nota", "Note", "Bewertung", "Calificación"),
    "maximum": ("Maximum grade", "Nota máxima", "Note maximale", "Bestwertung",
                "Calificación máxima"),
    "scale": ("Scale", "Escala", "Barème", "Skala"),
    "editable": ("Grade can be changed",),
    "feedback": ("Feedback comments", "Comentários de feedback", "Feedback par commentaires",
                 "Commentaires de feedback",
                 "Feedback als Kommentar", "Comentarios de retroalimentación"),
}  # fmt: skip
PLAIN_IDENTITY = ("id", "student", "login", "number", "email", "name", "last")
ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
FAILED_FORMULA = re.compile(r"#(N/A|[A-Z/0]+[!?])")
WHOLE = re.compile(r"(\d+)[.,]0+")
MOODLE_IDENTIFIER = re.compile(r"\D+?(\d+)")
CANVAS_EXTRA_ROWS = ("", "pointspossible")

Origin = Literal["canvas", "moodle", "plain"]


@dataclass(frozen=True)
class Person:
    """Whatever one row or file name tells of who someone is."""

    ids: tuple[str, ...] = ()  # The one best suited as a folder name comes first.
    lms_id: str = ""
    email: str = ""
    first: str = ""
    last: str = ""

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    @property
    def spellings(self) -> set[str]:
        return {squash(self.first + self.last), squash(self.last + self.first)} - {""}

    @property
    def canvas_id(self) -> str:
        return self.lms_id if self.lms_id.isdigit() else ""

    @property
    def ticket(self) -> str:
        return self.lms_id if self.lms_id.startswith((PARTICIPANT, ANONYMOUS)) else ""

    @property
    def is_blind(self) -> bool:
        return bool(self.ticket) and not (self.ids or self.email or self.name)

    @property
    def is_garbled(self) -> bool:
        """Whether a program has replaced letters that it lacked, or misread UTF-8: "ZoÃ«"."""
        for misreading in ("cp1252", "latin-1", "mac-roman"):
            with suppress(UnicodeError):
                if self.name.encode(misreading).decode() != self.name:
                    return True
        return "?" in self.name or "\ufffd" in str(self)

    def is_called(self, name: str) -> bool:
        return squash(name) in self.spellings

    def __str__(self) -> str:
        handle = next(filter(None, (*self.ids, self.email, self.lms_id)), "")
        return f"{self.name} ({handle})" if self.name and handle else self.name or handle


@dataclass(frozen=True)
class Roster:
    kind: Origin
    sheet: Sheet
    people: list[tuple[Person, Row]]


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, HEADERS, (*PLAIN_IDENTITY, "participant"))
    if (kind := _kind(sheet)) == "moodle":
        _find_moodle_columns(sheet.columns)
    read = {"canvas": _canvas_person, "moodle": _moodle_person, "plain": plain_person}[kind]
    people = [(read(row), row) for row in sheet.rows if kind != "canvas" or _names_someone(row)]
    if not people:
        raise UserError(f"{sheet.name} lists no students.")
    _refuse_shared_ids(people)
    return Roster(kind, sheet, people)


def split_name(name: str) -> tuple[str, str]:
    """The first and last name in "Last, First" or "First Last"."""
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def plain_person(row: Row) -> Person:
    ids = _ids(row, "id", "login", "number")
    name = row["name"] or row["student"]
    if not ids and row["student"]:  # The column may hold either an id or a name.
        is_name = " " in row["student"]
        ids, name = ((), name) if is_name else (_ids(row, "student"), row["name"])
    parts = (row["first"], row["last"]) if row["last"] else split_name(name)
    person = Person(ids, "".join(_ids(row, "lms_id")), row["email"], *parts)
    if not str(person):
        raise row.error("the row names no student.")
    return person


def _kind(sheet: Sheet) -> Origin:
    roles = sheet.columns.keys()
    named = "student" in roles or {"last", "login"} <= roles  # Canvas can split the name in two.
    if named and {"id", "section"} <= roles and _has_canvas_ids(sheet):
        return "canvas"
    # A German worksheet calls its first column ID.
    return "moodle" if "participant" in roles or {"id", "grade", "maximum"} <= roles else "plain"


def _find_moodle_columns(columns: dict[str, int]) -> None:
    if "participant" not in columns:
        columns["participant"] = columns.pop("id")
    if "status" in columns and "due" not in columns:
        # Overrides put three dates after the status. Translations of their titles keep changing.
        opens, due, closes = (columns["status"] + step for step in (1, 2, 3))
        if closes < columns.get("grade", 0) and {opens, due, closes}.isdisjoint(columns.values()):
            columns["due"] = due


def _has_canvas_ids(sheet: Sheet) -> bool:
    titled = sheet.header[sheet.columns["id"]]
    return squash(titled) == "id" and any(row["id"][:1].isdigit() for row in sheet.rows)


def _names_someone(row: Row) -> bool:
    return bool(row["id"]) or squash(row["student"] or row["last"]) not in CANVAS_EXTRA_ROWS


def _canvas_person(row: Row) -> Person:
    canvas_id = "".join(_ids(row, "id"))
    if not canvas_id.isdigit():
        raise row.error(f"{row['id']!r} is not a Canvas ID. Download the gradebook again.")
    named = plain_person(row)
    ids = _ids(row, "login", "number")
    return Person(ids, canvas_id.lstrip("0"), named.email, named.first, named.last)


def _moodle_person(row: Row) -> Person:
    if not (number := MOODLE_IDENTIFIER.fullmatch(row["participant"])):
        raise row.error(f"{row['participant']!r} is not an identifier like 'Participant 123'.")
    # In blind marking the name is "Participant 7", or for some staff "Participant 7 (Ada Sample)".
    label, _, shown = row["name"].partition(" (")
    name = shown.removesuffix(")") if squash(label) == squash(number[0]) else row["name"]
    ids = _ids(row, "login", "number")
    return Person(ids, PARTICIPANT + number[1], row["email"], *split_name(name))


def _ids(row: Row, *roles: str) -> tuple[str, ...]:
    ids = [row[role] for role in roles if row[role]]
    if rounded := next(filter(ROUNDED.fullmatch, ids), None):
        raise row.error(f"a spreadsheet has rounded the id {rounded}. Format its column as text.")
    if failed := next(filter(FAILED_FORMULA.fullmatch, ids), None):
        raise row.error(f"a formula has left {failed} in place of an id.")
    return tuple(whole[1] if (whole := WHOLE.fullmatch(text)) else text for text in ids)


def _refuse_shared_ids(people: list[tuple[Person, Row]]) -> None:
    owners: dict[str, Person] = {}
    for person, row in people:
        key = (person.lms_id or next(iter(person.ids), person.email)).casefold()
        if key and owners.setdefault(key, person) != person:
            raise row.error(f"{key} was given to {owners[key]} further up.")
