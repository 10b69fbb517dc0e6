"""How each question is to be marked: by which rubric, and by whom. Every version is kept."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection

from autograder.gradebook.connection import has_marking
from autograder.gradebook.dossier import utc_now
from autograder.gradebook.rubrics import Rubric
from autograder.gradebook.tables import PLANS

Part = Literal["rubric", "markers"]
_TYPES: dict[Part, Any] = {"rubric": Rubric, "markers": tuple[str, ...]}


@dataclass(frozen=True)
class Version:
    value: Any
    who: str
    at: datetime  # Naive UTC.


def read_versions(db: Connection, assignment: str, part: Part) -> dict[str, list[Version]]:
    """By question, oldest first."""
    query = PLANS.select().filter_by(assignment=assignment, part=part).order_by(PLANS.c.id)
    versions: dict[str, list[Version]] = {}
    for row in db.execute(query) if has_marking(db) else ():
        value = msgspec.json.decode(row.content, type=_TYPES[part])
        versions.setdefault(row.question, []).append(Version(value, row.who, row.at))
    return versions


def read_latest(db: Connection, assignment: str, part: Part) -> dict[str, Any]:
    return {key: each[-1].value for key, each in read_versions(db, assignment, part).items()}


def add_version(
    db: Connection, assignment: str, key: str, part: Part, value: Any, who: str
) -> None:
    content = msgspec.json.encode(value).decode()
    row = {"assignment": assignment, "question": key, "part": part, "content": content}
    db.execute(PLANS.insert().values(**row, who=who, at=utc_now()))


def follow_renaming(db: Connection, assignment: str, names: dict[str, str]) -> None:
    """The old name keeps its own, as it keeps its marks, in case it comes back."""
    query = PLANS.select().filter_by(assignment=assignment).where(PLANS.c.question.in_(names))
    for row in db.execute(query.order_by(PLANS.c.id)).mappings().all():
        kept = {column: row[column] for column in row.keys() - {"id", "question"}}
        db.execute(PLANS.insert().values(**kept, question=names[row["question"]]))
