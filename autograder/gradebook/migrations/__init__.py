"""Alembic's revisions of our tables. Each is named by the stored format that it leads to."""
