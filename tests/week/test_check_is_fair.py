"""A student's own tools complain only of what grading would hold against them, in plain words."""

import shutil

import pytest

from tests.support.courses import (
    PLUGIN,
    RIGHT,
    ScratchCourse,
    answer,
    cell,
    graded_test,
    judged_cells,
)

JUDGED = "from autograder import judge\njudge.variable('ratio', 0.5)"
DATASET = """
from autograder.datasets import Dataset

def sample(folder):
    (folder / "rain.csv").write_text("sample")

def cut(paths):
    return {"rain.csv": b"s"}

DATASETS = [Dataset("rain", ("rain.csv",), ("ps1",), "", print, sample, lambda path: None, cut)]
"""
WORK = """import time
def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    cells = [
        *judged_cells(),
        cell("markdown", r"## Beyond $\alpha$ (no points)"),
        answer("half", "def half(x):\n    return x / 2"),
        graded_test("half_q", 0, "with check.optional():\n    check.equal(half(2), 1)", JUDGED),
        answer("ratio", "ratio = 0.5"),
        graded_test("ratio_q", 0, "with check.optional('ratio'):\n    assert ratio", JUDGED),
    ]
    config = PLUGIN + "c.Execute.timeout = 2\nc.Autograder.datasets = 'sets'\n"
    files = {"sets/rain.py": DATASET, "data/rain.csv": "real"}
    return ScratchCourse.create(tmp_path_factory.mktemp("course"), cells, config, files)


@pytest.fixture
def desk(course, tmp_path):
    shutil.unpack_archive(course.root / "handouts/ps1.zip", tmp_path)
    return ScratchCourse(tmp_path / "ps1")


def test_a_skipped_optional_step_is_no_failure(course, desk):
    desk.write({"ps1.ipynb": course.answered()})
    assert "Success!" in desk.nbgrader("validate", "ps1.ipynb")
    desk.write({"ps1.ipynb": course.answered(half="def half(x):\n    pass", ratio="")})
    said = desk.autograder("check", "ps1.ipynb")
    assert "skipped Beyond α: `half`\nskipped Beyond α: `ratio`" in said
    assert "3 of 3 visible checks pass" in said


def test_a_script_may_skip_one_too(desk):
    desk.write({"work.py": "\n".join(RIGHT[name] for name in ("total", "squares", "middle"))})
    assert desk.autograder("check", "work.py").count("skipped Beyond") == 2


def test_an_optional_step_that_is_wrong_is_told(course, desk):
    desk.write({"ps1.ipynb": course.answered(half="def half(x):\n    return y / 2")})
    assert "name 'y' is not defined" in desk.nbgrader("validate", "ps1.ipynb")
    assert "FAILED  Beyond α: `half`" in desk.autograder("check", "ps1.ipynb", fails=True)


def test_time_counts_only_where_grading_does_the_same_work(course, desk):
    slow_when_checked = f"{WORK}def total(values):\n    work(1.1)\n    return sum(values)"
    notebook = course.answered(total=slow_when_checked)
    extra = ["rain = open('rain.csv').read(); work(1.1)", "len(rain); work(2.3)", "work(1.1)"]
    notebook["cells"] += [cell("code", text) for text in extra]
    desk.write({"ps1.ipynb": notebook})
    [warning] = desk.autograder("check", "ps1.ipynb").split("\n  - ")[1:]
    assert warning.startswith("The cell that begins `work(1.1)` took 1.")
