"""Who may sign in. A personal link opens a session, and only digests of either are stored."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

import sqlalchemy as sql
from sqlalchemy import Connection

from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook.connection import Database, has_marking
from autograder.gradebook.dossier import utc_now
from autograder.gradebook.tables import TOKENS

Role = Literal["instructor", "marker", "student"]
SESSION = timedelta(days=30)
_LONGEST_NAME = 128


@dataclass(frozen=True, order=True)
class Person:
    name: str
    role: Role


class Access:
    def __init__(self, database: Database) -> None:
        self._database = database

    def people(self) -> list[Person]:
        query = sql.select(TOKENS.c.name, TOKENS.c.role).filter_by(kind="link")
        with self._database.reading() as db:
            return sorted(Person(*row) for row in db.execute(query)) if has_marking(db) else []

    def address(self) -> str | None:
        """Where the latest link leads."""
        query = sql.select(TOKENS.c.address).filter_by(kind="link").order_by(TOKENS.c.at.desc())
        with self._database.reading() as db:
            return db.scalar(query.limit(1)) if has_marking(db) else None

    def invite(self, people: list[Person], address: str, sign_out: bool = True) -> list[str]:
        """For each, a link to the server at `address`, which replaces their last."""
        with self._database.writing() as db:
            return [f"{address}/enter/{_invite(db, each, address, sign_out)}" for each in people]

    def revoke(self, name: str) -> bool:
        """False if no one of that name could sign in."""
        with self._database.writing() as db:
            return db.execute(TOKENS.delete().filter_by(name=name)).rowcount > 0

    def sign_in(self, link: str) -> str | None:
        """The token of a new session."""
        if self.holder(link) is None:  # A stranger must not keep markers waiting.
            return None
        with self._database.writing() as db:
            person = _owner(db, "link", link)
            return _issue(db, "session", person, "") if person else None

    def sign_out(self, session: str) -> None:
        with self._database.writing() as db:
            db.execute(TOKENS.delete().filter_by(kind="session", digest=digest(session)))

    def holder(self, link: str) -> Person | None:
        with self._database.reading() as db:
            return _owner(db, "link", link)

    def signed_in(self, session: str) -> Person | None:
        with self._database.reading() as db:
            return _owner(db, "session", session)


def _invite(db: Connection, person: Person, address: str, sign_out: bool) -> str:
    name = person.name
    if not (name and name == name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise UserError(
            f"A name must be 1 to {_LONGEST_NAME} printable characters, "
            "with no space at either end."
        )
    # A student's id may be what a member of staff is called too.
    is_alike = (TOKENS.c.role == "student") == (person.role == "student")
    replaced = TOKENS.delete().filter_by(name=name).where(is_alike)
    db.execute(replaced if sign_out else replaced.filter_by(kind="link"))
    return _issue(db, "link", person, address)


def _issue(db: Connection, kind: str, person: Person, address: str) -> str:
    token = secrets.token_urlsafe(24)
    row = {"digest": digest(token), "kind": kind, "address": address, "at": utc_now()}
    db.execute(TOKENS.insert(), row | vars(person))
    return token


def _owner(db: Connection, kind: str, token: str) -> Person | None:
    query = TOKENS.select().filter_by(kind=kind, digest=digest(token))
    row = db.execute(query).first() if has_marking(db) else None
    if row is None or (kind == "session" and row.at < utc_now() - SESSION):
        return None
    return Person(row.name, row.role)
