"""Transactions on the course's database. One that reads never creates, upgrades or locks it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy import Connection
from sqlalchemy.exc import ArgumentError, DBAPIError

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook.stock import COURSES, GRADES, THEIRS, ensure
from autograder.gradebook.tables import FORMAT, VERSION
from autograder.quick_import import nbgrader_ready

_PATIENCE_SECONDS = 60  # For SQLite's one writer to finish.


class Database:
    def __init__(self, course: Course) -> None:
        self.course = course
        try:
            self._engine = _engine(course.db_url)
        except (ArgumentError, ImportError) as error:
            raise UserError(f"CourseDirectory.db_url cannot be used: {error}") from error
        self._is_ready = False

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One moment's view. It may be in an earlier format: see `has_ours` and `has_marking`."""
        url = self._engine.url
        is_sqlite = url.get_backend_name() == "sqlite"
        file = Path(url.database or "")
        with _explained():
            # A new course has no file yet. One whose folder is missing too is a mistake to report.
            if not is_sqlite or file.exists() or not file.parent.is_dir():
                options = {} if is_sqlite else {"isolation_level": "REPEATABLE READ"}
                with self._engine.connect().execution_options(**options) as db:
                    if sql.inspect(db).has_table(GRADES.name):
                        db.info["format"] = _format(db)
                        yield db
                        return
            with sql.create_engine("sqlite://", poolclass=sql.NullPool).connect() as db:
                THEIRS.create_all(db)
                db.info["format"] = 0
                yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All of it is committed, or none. Our other writers wait until it ends."""
        with _explained(), self._engine.execution_options(writing=True).begin() as db:
            db.info["format"] = FORMAT
            if not self._is_ready:
                _prepare(db, self.course)
            db.execute(VERSION.select().with_for_update())
            yield db
        self._is_ready = True

    def upgrade(self) -> None:
        if not self._is_ready:
            with self.writing():
                pass


def has_ours(db: Connection) -> bool:
    """Whether it has the tables of records and decisions."""
    return bool(db.info["format"] >= 2)


def has_marking(db: Connection) -> bool:
    return bool(db.info["format"] >= 3)


def _engine(url: str) -> sql.Engine:
    if sql.make_url(url).get_backend_name() != "sqlite":
        return sql.create_engine(url)
    # Left to itself, the driver begins a transaction only at its first write, after our reads.
    engine = sql.create_engine(
        url, connect_args={"isolation_level": None, "timeout": _PATIENCE_SECONDS}
    )

    @sql.event.listens_for(engine, "begin")
    def begin(connection: sql.Connection) -> None:
        is_writer = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if is_writer else "BEGIN")

    return engine


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        cause = " ".join(str(error.orig).split())
        raise UserError(
            f"The gradebook could not be used: {cause}. What was saved before is intact."
        ) from error


def _format(db: Connection) -> int:
    is_stamped = sql.inspect(db).has_table(VERSION.name)
    stored = int(db.scalar(VERSION.select()) or 0) if is_stamped else 0
    if stored > FORMAT:
        raise UserError("This gradebook was written by a newer autograder. Upgrade the package.")
    return stored


def _prepare(db: Connection, course: Course) -> None:
    if _format(db) < FORMAT:
        _upgrade(db, course)
    # Unlike nbgrader, also for a course with no id: PostgreSQL holds us to the foreign key.
    ensure(db, COURSES, course.id)


def _upgrade(connection: Connection, course: Course) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    with nbgrader_ready():
        from nbgrader import api

    if not sql.inspect(connection).has_table(GRADES.name):
        theirs = ScriptDirectory(str(Path(api.__file__).with_name("alembic")))
        MigrationContext.configure(connection).stamp(theirs, "head")
    api.Base.metadata.create_all(connection)
    config = Config(attributes={"connection": connection, "course": course})
    config.set_main_option("script_location", "autograder.gradebook:migrations")
    command.upgrade(config, "head")
