"""One result for each submission. The first release made this table without Alembic."""

import sqlalchemy as sql
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "autograder_result",
        sql.Column("submission_id", sql.String(32), primary_key=True),
        sql.Column("format", sql.Integer, nullable=False),
        sql.Column("fingerprint", sql.String(64), nullable=False),
        sql.Column("notebooks", sql.Text, nullable=False),
        if_not_exists=True,
    )
