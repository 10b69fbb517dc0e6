import shutil

import pytest

from tests.lms.classroom import Classroom


@pytest.fixture(scope="session")
def empty_classroom(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("classroom"))
    room.lay_out()
    return room.root


@pytest.fixture
def room(empty_classroom, tmp_path, monkeypatch):
    root = shutil.copytree(empty_classroom, tmp_path / "course")
    monkeypatch.chdir(root)
    return Classroom(root)
