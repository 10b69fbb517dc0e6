"""Fixtures that give a test its database: SQLite and, among the heavy tests, PostgreSQL."""

import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from uuid import uuid4

import pytest
import sqlalchemy as sql


@pytest.fixture(scope="session")
def postgresql():
    """A server of our own, on a socket in a scratch folder. Gives the URL of a new database."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    assert found, "These tests need PostgreSQL's server programs."
    programs, owner = Path(found).resolve().parent, "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, owner or os.geteuid())
        run = partial(subprocess.run, user=owner, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        run(
            [
                programs / "initdb",
                "-D",
                "data",
                "-U",
                "course",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-sync",
            ]
        )
        options = f"-c listen_addresses='' -c fsync=off -k {folder}"
        run([programs / "pg_ctl", "start", "-D", "data", "-l", "log", "-o", options])
        url = f"postgresql+psycopg://course@/{{}}?host={folder}"
        server = sql.create_engine(url.format("postgres"), isolation_level="AUTOCOMMIT")

        def new_database():
            with server.connect() as connection:
                connection.exec_driver_sql(f"create database {(name := f'db{uuid4().hex}')}")
            return url.format(name)

        yield new_database
        run([programs / "pg_ctl", "stop", "-D", "data", "-m", "immediate"])


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.heavy)])
def new_database(request):
    """Gives a URL, which is empty for the course's own SQLite file."""
    return request.getfixturevalue("postgresql") if request.param == "postgresql" else str
