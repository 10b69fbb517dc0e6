"""Our one table in the gradebook: each submission's result, saved with its marks in one commit."""

import json
from typing import Any

import sqlalchemy as sql

from autograder.errors import UserError
from autograder.gradebook.connection import api
from autograder.model import Finding, Json, Mark, NotebookResult, Result

FORMAT = 1

RESULTS = sql.Table(
    "autograder_result",
    sql.MetaData(),
    sql.Column("submission_id", sql.String(32), primary_key=True),
    sql.Column("format", sql.Integer, nullable=False),
    sql.Column("fingerprint", sql.String(64), nullable=False),  # Of all that the result came from.
    sql.Column("notebooks", sql.Text, nullable=False),
)


def load_results(gradebook: api.Gradebook, assignment: str) -> dict[str, Result]:
    """What grading found, by student. The executed notebooks are in `autograded/`."""
    return {
        student: Result(student, parse(text))
        for student, text in _select(gradebook, assignment, RESULTS.c.notebooks)
    }


def load_flags(gradebook: api.Gradebook, assignment: str) -> dict[str, list[str]]:
    """Why a person should look, for each student where there is a reason."""
    rows = _select(gradebook, assignment, RESULTS.c.notebooks)
    flags = (
        (student, [flag for n in json.loads(text) for flag in n["flags"]]) for student, text in rows
    )
    return {student: reasons for student, reasons in flags if reasons}


def load_fingerprints(gradebook: api.Gradebook, assignment: str) -> dict[str, str]:
    return dict(_select(gradebook, assignment, RESULTS.c.fingerprint))


def _select(gradebook: api.Gradebook, assignment: str, column: Any) -> Any:
    RESULTS.create(gradebook.db.connection(), checkfirst=True)
    gradebook.db.commit()
    if (gradebook.db.scalar(sql.select(sql.func.max(RESULTS.c.format))) or FORMAT) > FORMAT:
        raise UserError("This gradebook was written by a newer autograder. Upgrade the package.")
    submission = api.SubmittedAssignment
    query = (
        sql.select(submission.student_id, column)
        .join(RESULTS, RESULTS.c.submission_id == submission.id)
        .join(submission.assignment)
        .where(api.Assignment.name == assignment)
    )
    return map(tuple, gradebook.db.execute(query))


def row_for(submission_id: str, result: Result, fingerprint: str) -> Json:
    return {
        "submission_id": submission_id,
        "format": FORMAT,
        "fingerprint": fingerprint if result.complete else "",
        "notebooks": json.dumps(result.notebooks, default=vars),
    }


def parse(text: str) -> tuple[NotebookResult, ...]:
    return tuple(
        NotebookResult(
            **notebook
            | {"marks": tuple(map(_mark, notebook["marks"]))}
            | {key: tuple(notebook[key]) for key in ("repairs", "flags")}
        )
        for notebook in json.loads(text)
    )


def _mark(mark: Json) -> Mark:
    findings = tuple(Finding(**finding) for finding in mark.pop("findings"))
    return Mark(**mark, findings=findings)
