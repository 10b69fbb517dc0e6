import os

import pytest
from hypothesis import settings

from autograder.grading.pool import LocalGraders
from tests.support.courses import ScratchCourse
from tests.support.judges import shared_graders

pytest_plugins = ["tests.support.databases"]

# The suite runs one process on each core.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A plain and a judged course, released once. Tests work on copies."""
    return {
        "plain": ScratchCourse.plain(tmp_path_factory.mktemp("plain")),
        "judged": ScratchCourse.judged(tmp_path_factory.mktemp("judged")),
    }


@pytest.fixture
def plain_course(released, tmp_path):
    return released["plain"].copy(tmp_path / "course")


@pytest.fixture
def judged_course(released, tmp_path):
    return released["judged"].copy(tmp_path / "course")


@pytest.fixture(scope="session", autouse=True)
def graders():
    yield shared_graders()
    LocalGraders.close(shared_graders())
