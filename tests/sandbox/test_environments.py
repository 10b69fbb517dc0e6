"""A notebook runs in the Python environment that its kernel names."""

import shlex
import subprocess
import sys

import pytest

from tests.support.courses import CONFINED, RIGHT, WRONG_SQUARES
from tests.support.environments import Environment, naming


@pytest.fixture
def other(tmp_path):
    return Environment(tmp_path / "other")


def hand_in(course, **lines):
    """Each student earns 7 if their line runs, and otherwise 5."""
    for student, line in lines.items():
        course.hand_in(student, course.answered(squares=f"{line}\n{RIGHT['squares']}"))


def in_one_line(said):
    return " ".join(said.split())


@pytest.mark.skipif(not CONFINED, reason="this machine cannot confine a process")
@pytest.mark.parametrize("kind", ["plain_course", "judged_course"])
def test_the_sandbox_starts_there_warm_and_confined(request, kind, other):
    course = naming(request.getfixturevalue(kind), "course")
    (other.layered_on().packages / "only_there.py").touch()
    other.register("env", "WRAPPED=yes", other.python, env={"DECLARED": "yes"})
    hand_in(
        course,
        imports="import only_there",
        variables="import os; os.environ['WRAPPED'], os.environ['DECLARED']",
        warm="import os, sys; assert os.getpid() != sys.modules['numpy'].loaded_in",
        reads_source=f"open('{course.root}/source/ps1/ps1.ipynb')",
        inherits="import os; os.environ['JUPYTER_PATH']",
    )
    (other.packages / "sitecustomize.py").write_text(
        "import os, wrapt\n"
        "wrapt.register_post_import_hook(lambda m: setattr(m, 'loaded_in', os.getpid()), 'numpy')"
    )
    course.hand_in("wrong", course.answered(squares=WRONG_SQUARES))
    course.autograder("grade", env=other.variables)
    passing, failing = ["imports", "variables", "warm"], ["reads_source", "inherits", "wrong"]
    assert course.totals() == dict.fromkeys(passing, 7) | dict.fromkeys(failing, 5)


def test_the_error_names_what_to_install(judged_course, other):
    other.register()
    naming(judged_course, "course").hand_in("sample")
    said = in_one_line(judged_course.autograder("grade", env=other.variables, fails=True))
    assert f"{shlex.quote(other.python)} -m pip install ipykernel numpy matplotlib" in said
    assert judged_course.totals() == {}


def test_a_setting_stands_in_for_a_kernel_that_is_not_there(plain_course):
    naming(plain_course, "conda-base-py").hand_in("sample")
    said = in_one_line(plain_course.autograder("grade", fails=True))
    assert "conda-base-py is not installed" in said and "c.Execute.kernel_name" in said
    plain_course.configure("c.Execute.kernel_name = 'python3'")
    plain_course.autograder("grade")
    assert plain_course.totals() == {"sample": 7}


def test_naming_another_kernel_regrades(plain_course, other):
    (other.layered_on().packages / "only_there.py").touch()
    other.register()
    hand_in(plain_course, sample="import only_there")
    plain_course.autograder("grade", env=other.variables)
    assert plain_course.totals() == {"sample": 5}
    naming(plain_course, "course").autograder("grade", env=other.variables)
    assert plain_course.totals() == {"sample": 7}


@pytest.mark.skipif(not CONFINED, reason="this machine cannot confine a process")
def test_a_layered_environment_grades_but_never_lends_the_course(judged_course, other, tmp_path):
    course = judged_course
    (library := tmp_path / "library").mkdir()
    (library / "shared_tools.py").touch()
    course.write({"tools/answers.py": ""})
    other.layered_on(library, course.root, course.root / "tools")
    hand_in(
        course,
        layer="import shared_tools, scipy.linalg",
        reference="import solutions.ps1",
        in_the_course="import answers",
    )
    subprocess.run([other.python, "-m", "autograder", "grade"], cwd=course.root, check=True)
    assert course.totals() == {"layer": 7, "reference": 5, "in_the_course": 5}


def test_a_kernel_that_does_not_start_is_named(plain_course, other):
    other.register(sys.executable, "-c", "exit('No such environment.')")
    naming(plain_course, "course").hand_in("sample")
    said = in_one_line(plain_course.autograder("grade", env=other.variables, fails=True))
    assert "The kernel course does not start: No such environment." in said
