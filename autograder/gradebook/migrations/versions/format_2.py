"""Decisions get a table, flags get codes, and what lay in marker files moves into the gradebook.

Marks and comments stay in nbgrader's tables. They become decisions as they are first noticed.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sql
from alembic import context, op

revision = "2"
down_revision = "1"

_CODES = {
    r"Canvas marks this as late|The time of submission is unknown": None,  # Receipts say these.
    r"Left out of the upload|The upload holds no": None,
    r"hold different answers\. The first": "several_versions",
    r"was not handed in\.$": "notebook_missing",
    r"Marks may have been lost to": "missing_module",
    r"own setup failed": "broken_setup",
    r"^The test \S+ broke": "broken_test",
    r"needs a marker\.|^Grading gave up": "undecided_test",
    r"^The grader failed": "grader_failed",
    r"^Several questions ask": "guessed_order",
    r"Write it like|time zone|the time of submission is unknown": "time_unknown",
    r"": "file_not_read",
}
_RESULTS = """
    select assignment.name, work.student_id, work.id, result.notebooks
    from autograder_result result
    join submitted_assignment work on work.id = result.submission_id
    join assignment on assignment.id = work.assignment_id
"""
_PENALTIES = """
    select saved.assignment_id, notebook.name, saved.late_submission_penalty
    from submitted_notebook saved join notebook on notebook.id = saved.notebook_id
    where saved.late_submission_penalty > 0
"""


def upgrade() -> None:
    course, results = context.config.attributes["course"], list(_results())
    op.drop_table("autograder_result")
    op.create_table("autograder_assignment", _key("assignment"), _text("content"))
    table = op.create_table(
        "autograder_result",
        *(_key("assignment"), _key("student"), sql.Column("format", sql.Integer, nullable=False)),
        *(sql.Column("content", sql.Text), sql.Column("mirror", sql.Text)),
    )
    op.bulk_insert(table, results)
    table = op.create_table("autograder_receipt", _key("folder"), _key("student"), _text("content"))
    op.bulk_insert(table, list(_receipts(course)))
    op.create_table("autograder_alias", _key("student"), _text("content"))
    op.create_table(
        "autograder_decision",
        sql.Column("id", sql.Integer, primary_key=True),
        sql.Column("assignment", sql.String(128), nullable=False),
        sql.Column("student", sql.String(128), nullable=False),
        sql.Column("matter", sql.String(16), nullable=False),
        _text("subject"),
        sql.Column("value", sql.JSON),
        sql.Column("basis", sql.String(64), nullable=False),
        _text("who"),
        sql.Column("at", sql.DateTime, nullable=False),
    )
    op.create_index("autograder_decision_owner", "autograder_decision", ["assignment", "student"])
    _remove_markers(course)


def _key(name: str) -> sql.Column[str]:
    return sql.Column(name, sql.String(128), primary_key=True)


def _text(name: str) -> sql.Column[str]:
    return sql.Column(name, sql.Text, nullable=False)


def _results() -> Iterator[dict[str, Any]]:
    penalties: dict[str, dict[str, float]] = {}
    for submission, notebook, penalty in op.get_bind().execute(sql.text(_PENALTIES)):
        penalties.setdefault(submission, {})[notebook] = penalty
    for assignment, student, submission, stored in op.get_bind().execute(sql.text(_RESULTS)).all():
        notebooks = json.loads(stored)
        # That release set these flags and penalties. A penalty of zero may be a person's waiver.
        flagged = [notebook["name"] for notebook in notebooks if notebook["flags"]]
        mirror = {"id": submission, "flagged": flagged, "penalties": penalties.get(submission, {})}
        for notebook in notebooks:
            del notebook["answers"]
            coded = ((_code(flag), flag) for flag in notebook.pop("flags"))
            notebook["reasons"] = [{"code": code, "text": text} for code, text in coded if code]
        record = {"result": {"student": student, "notebooks": notebooks}}
        row = {"assignment": assignment, "student": student, "format": 2}
        yield row | {"content": json.dumps(record), "mirror": json.dumps(mirror)}


def _code(flag: str) -> str | None:
    return next(code for pattern, code in _CODES.items() if re.search(pattern, flag))


def _receipts(course: Any) -> Iterator[dict[str, str]]:
    for name in (*course.assignments, *course.groups):
        ledger = course.folder("submitted", name, ".collected") / "receipts.json"
        for student, receipt in json.loads(ledger.read_bytes()).items() if ledger.exists() else ():
            receipt["problems"] = [p for p in receipt["problems"] if p.startswith("Left out")]
            yield {"folder": name, "student": student, "content": json.dumps(receipt)}
            (course.folder("submitted", name, student) / "attention.txt").unlink(missing_ok=True)


def _remove_markers(course: Any) -> None:
    markers = {"submitted": [".unsorted-*"], "autograded": [".fingerprint", ".superseded"]}
    for name in (*course.assignments, *course.groups):
        for step, patterns in markers.items():
            for student in course.students(name, step):
                folder = course.folder(step, name, student)
                for path in [path for pattern in patterns for path in folder.glob(pattern)]:
                    path.unlink()
