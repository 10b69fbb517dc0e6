"""Runs the revisions inside the transaction of the command that needs them."""

from alembic import context

from autograder.gradebook.tables import VERSION

context.configure(connection=context.config.attributes["connection"], version_table=VERSION.name)
context.run_migrations()
