"""Our tables, beside nbgrader's in the same database."""

import sqlalchemy as sql

FORMAT = 3  # The newest revision in `migrations/`.

# Rows go by names, not by nbgrader's ids, so that they outlive whatever nbgrader deletes.
# Each `content` is the JSON of a typed structure.
OURS = sql.MetaData()
VERSION = sql.Table(
    "autograder_version", OURS, sql.Column("version_num", sql.String(32), primary_key=True)
)
HISTORIES = sql.Table(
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
    sql.Index("autograder_decision_time", "assignment", "at"),
)
PLANS = sql.Table(
    "autograder_plan",
    OURS,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("assignment", sql.String(128), nullable=False),
    sql.Column("question", sql.String(257), nullable=False),
    sql.Column("part", sql.String(16), nullable=False),
    sql.Column("content", sql.Text, nullable=False),
    sql.Column("who", sql.Text, nullable=False),
    sql.Column("at", sql.DateTime, nullable=False),
)
ANSWERS = sql.Table(
    "autograder_answer",
    OURS,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("question", sql.String(257), primary_key=True),
    sql.Column("handle", sql.String(16), nullable=False),
    sql.Column("work", sql.String(64), nullable=False),
    sql.Index("autograder_answer_order", "assignment", "question", "handle"),
    sql.Index("autograder_answer_work", "assignment", "question", "work"),
)
HOLDS = sql.Table(
    "autograder_hold",
    OURS,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("question", sql.String(257), primary_key=True),
    sql.Column("marker", sql.String(128), primary_key=True),
    sql.Column("work", sql.String(64), nullable=False),
    sql.Column("until", sql.DateTime, nullable=False),
)
ATTEMPTS = sql.Table(
    "autograder_attempt",
    OURS,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("number", sql.Integer, primary_key=True, autoincrement=False),
    sql.Column("at", sql.DateTime, nullable=False),
    sql.Column("title", sql.Text, nullable=False),
    sql.Column("digest", sql.String(64), nullable=False),
    sql.Column("follows_other_work", sql.Boolean, nullable=False),
    sql.Column("chosen", sql.DateTime),
    sql.Column("is_filed", sql.Boolean, nullable=False),
    sql.Column("verdict", sql.Text),
)
TOKENS = sql.Table(
    "autograder_token",
    OURS,
    sql.Column("digest", sql.String(64), primary_key=True),
    sql.Column("kind", sql.String(16), nullable=False),
    sql.Column("name", sql.String(128), nullable=False),
    sql.Column("role", sql.String(16), nullable=False),
    sql.Column("address", sql.Text, nullable=False),
    sql.Column("at", sql.DateTime, nullable=False),
)
