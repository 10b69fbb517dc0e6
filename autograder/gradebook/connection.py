"""Opening nbgrader's gradebook."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from autograder.course import Course
from autograder.errors import UserError
from autograder.quick_import import nbgrader_ready

with nbgrader_ready():
    from alembic.script import ScriptDirectory
    from nbgrader import api
    from sqlalchemy.exc import DBAPIError


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    """The course's gradebook, created if need be. What is not committed is rolled back."""
    try:
        with mock.patch.object(api, "get_alembic_version", _schema_version):
            gradebook = api.Gradebook(course.db_url, course.id)
        with gradebook:
            yield gradebook
    except DBAPIError as error:
        raise UserError(
            f"The gradebook could not be used: {error.orig}. What was saved before is intact."
        ) from error


def _schema_version() -> str | None:
    """nbgrader asks the `alembic` program for this, which is slow and need not be on the PATH."""
    return ScriptDirectory(str(Path(api.__file__).with_name("alembic"))).get_current_head()
