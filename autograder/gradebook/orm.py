"""nbgrader's tables, and ours beside them in the same database."""

import sqlalchemy as sql

from autograder.quick_import import nbgrader_ready

with nbgrader_ready():
    from nbgrader import api

__all__ = ["ALIASES", "ASSIGNMENTS", "DECISIONS", "FORMAT", "RECEIPTS", "RESULTS", "VERSION", "api"]

FORMAT = 2  # The newest revision in `migrations/`.

# Rows go by names, not by nbgrader's ids, so that they outlive whatever nbgrader deletes.
# Each `content` is the JSON of a typed structure.
OURS = sql.MetaData()
VERSION = sql.Table(
    "autograder_version", OURS, sql.Column("version_num", sql.String(32), primary_key=True)
)
ASSIGNMENTS = sql.Table(
    "autograder_assignment",
    OURS,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("content", sql.Text, nullable=False),
)
RESULTS = sql.Table(
    "autograder_result",
    OURS,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    # The first release reads this column, and so refuses a gradebook that is too new for it.
    sql.Column("format", sql.Integer, nullable=False),
    sql.Column("content", sql.Text),
    sql.Column("mirror", sql.Text),
)
RECEIPTS = sql.Table(
    "autograder_receipt",
    OURS,
    sql.Column("folder", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("content", sql.Text, nullable=False),
)
ALIASES = sql.Table(
    "autograder_alias",
    OURS,
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("content", sql.Text, nullable=False),
)
DECISIONS = sql.Table(
    "autograder_decision",
    OURS,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("assignment", sql.String(128), nullable=False),
    sql.Column("student", sql.String(128), nullable=False),
    sql.Column("matter", sql.String(16), nullable=False),
    sql.Column("subject", sql.Text, nullable=False),
    sql.Column("value", sql.JSON),
    sql.Column("basis", sql.String(64), nullable=False),
    sql.Column("who", sql.Text, nullable=False),
    sql.Column("at", sql.DateTime, nullable=False),
    sql.Index("autograder_decision_owner", "assignment", "student"),
)
