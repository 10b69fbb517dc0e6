"""Tables for the web app: rubrics and markers, the pile of answers, attempts, and signing in."""

import hashlib
import json
from collections.abc import Iterator

import sqlalchemy as sql
from alembic import op

revision = "3"
down_revision = "2"

_RESULTS = "select assignment, student, content from autograder_result where content is not null"


def upgrade() -> None:
    op.create_table(
        "autograder_plan",
        sql.Column("id", sql.Integer, primary_key=True),
        *(_text("assignment", 128), _text("question", 257), _text("part", 16)),
        *(_text("content"), _text("who"), _time("at")),
    )
    answers = op.create_table(
        "autograder_answer",
        *(_key("assignment", 128), _key("student", 128), _key("question", 257)),
        *(_text("handle", 16), _text("work", 64)),
    )
    op.create_index("autograder_answer_order", answers.name, ["assignment", "question", "handle"])
    op.create_index("autograder_answer_work", answers.name, ["assignment", "question", "work"])
    op.bulk_insert(answers, list(_answers()))
    op.create_table(
        "autograder_hold",
        *(_key("assignment", 128), _key("question", 257), _key("marker", 128)),
        *(_text("work", 64), _time("until")),
    )
    op.create_table(
        "autograder_attempt",
        *(_key("assignment", 128), _key("student", 128)),
        sql.Column("number", sql.Integer, primary_key=True, autoincrement=False),
        *(_time("at"), _text("title"), _text("digest", 64)),
        sql.Column("follows_other_work", sql.Boolean, nullable=False),
        sql.Column("chosen", sql.DateTime),
        sql.Column("is_filed", sql.Boolean, nullable=False),
        sql.Column("verdict", sql.Text),
    )
    op.create_table(
        "autograder_token",
        *(_key("digest", 64), _text("kind", 16), _text("name", 128), _text("role", 16)),
        *(_text("address"), _time("at")),
    )
    op.create_index("autograder_decision_time", "autograder_decision", ["assignment", "at"])


def _key(name: str, length: int) -> sql.Column[str]:
    return sql.Column(name, sql.String(length), primary_key=True)


def _text(name: str, length: int | None = None) -> sql.Column[str]:
    return sql.Column(name, sql.String(length) if length else sql.Text, nullable=False)


def _time(name: str) -> sql.Column:
    return sql.Column(name, sql.DateTime, nullable=False)


def _answers() -> Iterator[dict[str, str]]:
    for assignment, student, content in op.get_bind().execute(sql.text(_RESULTS)).all():
        result = json.loads(content)["result"]
        for notebook in () if result.get("absent") else result["notebooks"]:
            for cell, work in notebook.get("work", {}).items():
                names = [assignment, f"{notebook['name']}/{cell}", student]
                handle = hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]
                row = dict(zip(("assignment", "question", "student"), names, strict=True))
                yield row | {"handle": handle, "work": work}
