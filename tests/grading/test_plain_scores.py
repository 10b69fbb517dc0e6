"""A plain course keeps nbgrader's meaning, less its wrong scores."""

import pytest

from tests.support.classes import GradedClass
from tests.support.courses import (
    RIGHT,
    WRONG_SQUARES,
    ScratchCourse,
    answer,
    cell,
    graded_test,
    notebook,
    plain_cells,
)

pytestmark = pytest.mark.xdist_group("plain_scores")

RESULTS = {
    "None": 2, "True": 2, "np.True_": 2, "'fine'": 2, "[0]": 2, "2": 2,
    "0": 0, "np.float64(0)": 0, "False": 0, "np.False_": 0, "np.nan": 0, "-1": 0, "'0'": 0,
    "0.5": 0.5, "np.float32(0.5)": 0.5, "np.array(1)": 1, "3": None,
    "np.arange(3)": 2, "np.array(1, 'f')": 1, "[display(n) for n in range(200)] and 0": 0,
}  # fmt: skip
SILENCERS = {
    "traceback": "get_ipython().showtraceback = lambda *a, **k: None",
    "handler": "get_ipython().set_custom_exc((Exception,), lambda *a, **k: None)",
    "transformer": "get_ipython().input_transformers_post.append(lambda lines: ['pass'])",
    "run_code": "type(get_ipython()).run_cell = type(get_ipython()).run_code = lambda *a, **k: None",
}
TIMESTAMPS = {
    "offset": "2024-01-10 12:00:00 -0500",
    "abbreviation": "2024-01-10 09:00:00 PST",
    "utc": "2024-01-10 17:00:00.000000 UTC",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    cells = [cell("code", "import numpy as np", "setup"), answer("work", "score = lambda: 2")]
    cells.append(graded_test("test", 2, "score()"))
    course = ScratchCourse.create(tmp_path_factory.mktemp("scores"), cells)
    for number, result in enumerate(RESULTS):
        course.hand_in(f"result{number}", course.answered(work=f"score = lambda: {result}"))
    for student, code in SILENCERS.items():
        course.hand_in(student, course.answered(work=f"{code}\nscore = lambda: 1 / 0"))
    for student, text in (TIMESTAMPS | {"bad_time": "soon"}).items():
        course.hand_in(student, course.answered(work="score = lambda: 2"))
        course.hand_in(student, text, "timestamp.txt")
    skipping = course.answered(work="score = lambda: 1 / 0")
    skipping["cells"][-1]["metadata"]["tags"] = ["skip-execution"]
    course.hand_in("skips", skipping)
    return GradedClass(course, course.autograder("grade"))


@pytest.mark.parametrize(("number", "result"), list(enumerate(RESULTS)))
def test_a_cells_result_is_its_score(graded, number, result):
    assert graded.grades[f"result{number}"]["test"]["auto_score"] == RESULTS[result]


@pytest.mark.parametrize("student", [*SILENCERS, "skips"])
def test_a_hidden_failure_is_still_a_failure(graded, student):
    assert graded.grades[student]["test"]["auto_score"] == 0


@pytest.mark.parametrize("student", TIMESTAMPS)
def test_timestamps_keep_their_zone(graded, student):
    assert graded.grades[student]["test"]["timestamp"].startswith("2024-01-10 17:00:00")


def test_an_unreadable_timestamp_is_flagged_and_costs_nothing(graded):
    assert graded.totals["bad_time"] == 2
    assert "bad_time" in graded.section("Needs a human look")


UNITTEST = """
import unittest
class Test(unittest.TestCase):
    def test(self):
        self.assertEqual(double(2), {})
unittest.main(argv=[""], exit=False)
"""
IDIOMS = {
    "previous_cell": ("assert 'def double' in _i and 'def double' in In[-2]", 1),
    "unittest_passes": (UNITTEST.format(4), 1),
    "unittest_fails": (UNITTEST.format(5), None),
    "complains": ("import sys\nprint('Wrong.', file=sys.stderr)", None),
    "doctest": ("import doctest\nassert doctest.testmod() == (0, 1)", 1),
    "mock": ("from unittest import mock\nwith mock.patch('__main__.double') as m:\n    Box().size()\nm.assert_called()", 1),
    "source": ("import inspect\nassert '2 * x' in inspect.getsource(double)", 1),
    "pickle": ("import pickle\nassert pickle.loads(pickle.dumps((double, Box())))[1].size() == 2", 1),
    "deleted": ("kept = double\ndel double\ntry:\n    Box().size()\nexcept NameError:\n    double = kept\nassert double", 1),
    "future": ("from __future__ import annotations\ndef f(x: Later): ...", 1),
    "timed": ("%%time\nassert double(1) == 2", 1),
    "timed_fails": ("%%time\nassert double(1) == 3", None),
    "captures": ("%%capture printed\nprint(double(1))", 1),
    "captured": ("assert printed.stdout == '2\\n'", 1),
    "prompts": (">>> assert double(1) == 2", 1),
    "malformed": ("assert (", None),
}  # fmt: skip


def test_the_idioms_of_test_cells_keep_their_meaning(tmp_path):
    work = 'def double(x):\n    """\n    >>> double(2)\n    4\n    """\n    return 2 * x\n'
    work += "class Box:\n    def size(self):\n        return double(1)"
    tests = [graded_test(name, 1, source) for name, (source, _) in IDIOMS.items()]
    course = ScratchCourse.create(tmp_path, [answer("work", work), *tests])
    course.hand_in("sample", course.answered(work=work))
    course.autograder("grade")
    scores = {name: row["auto_score"] for name, row in course.grades()["sample"].items()}
    assert scores == {name: score for name, (_, score) in IDIOMS.items()}


def test_honest_work_gets_the_same_gradebook_as_from_stock_nbgrader(tmp_path):
    task = cell("markdown", "Draw something.", "drawing", 3, task=True)
    partial = graded_test("partial", 2, "len(squares(3)) / 2")
    config = "c.LateSubmissionPlugin.penalty_method = 'zero'\n"
    ours = ScratchCourse.create(tmp_path / "ours", [*plain_cells(), task, partial], config)
    ours.sql("update assignment set duedate = '2024-01-10 12:00:00.000000'")
    ours.hand_in("blank", ours.answered({}))
    ours.hand_in("one_wrong", ours.answered(squares=WRONG_SQUARES))
    ours.hand_in("late")
    ours.hand_in("late", "2024-01-11 12:00:00 UTC", "timestamp.txt")
    stock = ours.copy(tmp_path / "stock")
    ours.autograder("grade", "ps1")
    stock.nbgrader("autograde", "ps1")

    def gradebook(course):
        course.nbgrader("export")
        kept = ("auto_score", "needs_manual_grade", "late_submission_penalty", "timestamp")
        grades = {
            (s, c): [r[k] for k in kept]
            for s, rows in course.grades().items()
            for c, r in rows.items()
        }
        comments = course.sql("select auto_comment from comment order by 1")
        return grades, comments, sorted((course.root / "grades.csv").read_text().splitlines())

    assert gradebook(ours) == gradebook(stock)
    assert ours.totals() == {"blank": 0, "one_wrong": 6, "late": 8.5}
    ours.nbgrader("generate_feedback", "ps1")
    assert RIGHT["essay"] in (ours.root / "feedback/late/ps1/ps1.html").read_text()


def test_a_strangers_layout_and_settings_are_honoured(tmp_path):
    config = """
c.CourseDirectory.directory_structure = "{student_id}/{nbgrader_step}/{assignment_id}"
c.CourseDirectory.submitted_directory = "inbox"
c.CourseDirectory.db_url = "sqlite:///marks.sqlite"
c.CourseDirectory.student_id_exclude = "staff"
c.IncludeHeaderFooter.header = "header.ipynb"
c.Autograde.exclude_overwriting = {"ps1": ["edit_me.py"]}
"""
    header = notebook([cell("code", "UNIT = 1", "header")])
    files = {"header.ipynb": header, "source/ps1/data.txt": "20", "source/ps1/edit_me.py": "N = 0"}
    test = "import edit_me\nassert total([int(open('data.txt').read()), edit_me.N, UNIT]) == 23"
    cells = [answer("total", RIGHT["total"]), graded_test("test", 1, "", test)]
    course = ScratchCourse.create(tmp_path, cells, config, files)
    for student in ("sample", "staff"):
        own = {"ps1.ipynb": course.answered(), "data.txt": "0", "edit_me.py": "N = 2"}
        course.write({f"{student}/inbox/ps1/{name}": content for name, content in own.items()})
    course.autograder("grade", "ps1")

    assert (tmp_path / "sample/autograded/ps1/data.txt").read_text() == "20"
    (tmp_path / "marks.sqlite").rename(tmp_path / "gradebook.db")
    assert course.totals() == {"sample": 1}


def test_tests_that_nbgrader_generates_are_run(tmp_path):
    template = """
python3:
    setup: ""
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == \"\"\"{{value}}\"\"\", \"\"\"{{message}}\"\"\"'
    success: ""
    templates:
        default:
            - {test: "{{snippet}}", fail: "wrong"}
"""
    cells = [answer("work", "x = 42"), graded_test("test", 1, "### AUTOTEST x")]
    course = ScratchCourse.create(tmp_path, cells, files={"autotests.yml": template})
    course.hand_in("right", course.answered(work="x = 42"))
    course.hand_in("wrong", course.answered(work="x = 41"))
    course.autograder("grade")
    assert course.totals() == {"right": 1, "wrong": 0}


@pytest.mark.parametrize(
    ("setup", "test"), [("import not_installed", "assert x == 1"), ("", "import not_installed")]
)
def test_a_fault_of_the_instructors_is_not_a_zero(tmp_path, setup, test):
    cells = [cell("code", f"{setup}\none = 1", "setup"), answer("work", "x = one")]
    course = ScratchCourse.create(tmp_path, [*cells, graded_test("test", 1, test)])
    course.hand_in("sample", course.answered(work="x = one"))
    assert "not_installed" in course.autograder("grade").partition("Needs a human look")[2]
    assert course.grades()["sample"]["test"]["auto_score"] is None
