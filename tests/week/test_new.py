import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.courses import CONFINED, REPOSITORY, ScratchCourse

LIBRARIES = sysconfig.get_path("purelib")
ANSWER = """\
def moving_average(values, width):
    return np.convolve(values, np.ones(width) / width, "valid")
"""


def run(*command, cwd=None):
    environment = {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python_with(folder, *requirements, cwd=None):
    """A new environment. It borrows our libraries, but not the link to the checkout."""
    venv.create(folder, symlinks=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": folder})
    for library in Path(LIBRARIES).iterdir():
        if "autograder" not in library.name and library.name != "__pycache__":
            Path(packages, library.name).symlink_to(library)
    python = folder / "bin/python"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    run(python, "-m", "pip", "install", *offline, *requirements, cwd=cwd)
    return python


def as_wheel(project):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=project)
    return next(project.glob("dist/*.whl"))


def as_git_url(project):
    author = ["-c", "user.name=sample", "-c", "user.email=sample@example.invalid"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "Start"]):
        run("git", *command, cwd=project)
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("packaged", [as_wheel, pytest.param(as_git_url, marks=pytest.mark.heavy)])
def test_an_installed_copy_starts_hands_out_and_grades_a_course(packaged, tmp_path):
    project, course = tmp_path / "project", ScratchCourse(tmp_path / "my course")
    for name in ("autograder", "solutions"):
        shutil.copytree(REPOSITORY / name, project / name, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "LICENSE", ".gitignore", "README.md"):
        if (REPOSITORY / name).exists():
            shutil.copy(REPOSITORY / name, project)
    command = python_with(tmp_path / "teacher", packaged(project)).with_name("autograder")
    shutil.rmtree(project)

    course.root.mkdir()
    run(command, "new", "week_1", cwd=course.root)
    course.configure(f"c.Autograder.readable = [{LIBRARIES!r}]")
    course.configure(f"c.Autograder.unconfined = {not CONFINED}")
    run(command, "release", cwd=course.root)
    work = course.answered({"moving_average": ANSWER}, "week_1")
    course.hand_in("sample", work, "week_1.ipynb", "week_1")
    run(command, "grade", "--jobs", "1", cwd=course.root)
    assert course.totals("week_1") == {"sample": 3}

    shutil.unpack_archive(course.root / "handouts/week_1.zip", tmp_path)
    desk = ScratchCourse(tmp_path / "week_1")
    desk.write({"week_1.ipynb": work})
    wheel = (desk.root / "requirements.txt").read_text().splitlines()[-1]
    python = python_with(tmp_path / "student", wheel, cwd=desk.root)
    said = run(python, "-m", "autograder", "check", "week_1.ipynb", cwd=desk.root)
    assert "1 of 1 visible checks pass" in said
    look = "import autograder, importlib.util as u; print(u.find_spec('solutions'), autograder)"
    found = run(python, "-c", look, cwd=desk.root)
    assert found.startswith("None") and str(tmp_path / "student") in found


def test_a_new_assignment_joins_a_course_and_passes_its_audit(plain_course):
    config = (plain_course.root / "nbgrader_config.py").read_bytes()
    assert "install(c" in plain_course.autograder("new", "week_2")
    assert (plain_course.root / "nbgrader_config.py").read_bytes() == config
    plain_course.autograder("sync", "week_2", "--check")
    plain_course.autograder("release", "week_2")
    unconfined = [] if CONFINED else ["--unconfined"]
    said = plain_course.autograder("audit", "week_2", "--jobs", "1", *unconfined)
    assert "passed" in said and "known mistakes: 2" in said and "gap" not in said


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ps1", "exists already"),
        ("week-2", "cannot name an assignment"),
        ("../up", "cannot name an assignment"),
        ("class", "cannot name an assignment"),
        ("mistakes", "is kept for"),
    ],
)
def test_a_name_that_will_not_do_changes_nothing(judged_course, name, cause):
    before = sorted(judged_course.root.rglob("*"))
    assert cause in judged_course.autograder("new", name, fails=True)
    assert sorted(judged_course.root.rglob("*")) == before


def test_a_folder_of_other_things_does_not_become_a_course(tmp_path):
    (folder := ScratchCourse(tmp_path)).write({"thesis.tex": ""})
    assert "empty folder" in folder.autograder("new", "week_1", fails=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]
