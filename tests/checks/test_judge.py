"""Hidden checks, in a judged notebook that is really graded."""

import pytest

from tests.support.classes import GradedClass
from tests.support.courses import ScratchCourse, answer, cell, graded_test

pytestmark = pytest.mark.xdist_group("judge")

MODEL = {
    "centre": "def centre(x):\n    return x - np.mean(x)",
    "spread": "def spread(x):\n    return np.abs(centre(x)).max()",
    "first": "shifted = DATA + 1",
    "second": "doubled = 2 * shifted",
    "counter": "class Counter:\n    n = 0\n\n    def add(self, f):\n        self.n += f(1)\n        return self",
    "picture": "plt.plot(DATA)\nplt.xlabel('day')",
}
REFERENCE = "\n\n".join(
    [
        "import numpy as np\nDATA = np.array([1.0, 5.0, 2.0])",
        "CASES = [np.array([9.0, 1, 4, 4, 0]), DATA]",
        *(MODEL[name] for name in ("centre", "spread", "counter")),
        "def double(x):\n    return 2 * x",
        "def by_own_count():\n    from autograder import judge\n    return judge.value('shifted')",
    ]
)
IMPORTS = """
from autograder import judge
from autograder.checks.mistakes import Mistake
from solutions import ps1 as reference
MEDIAN = [Mistake("median", cell="centre", edit={"mean": "median"}, hint="Not the median.")]
"""
HIDDEN = {
    "centre": IMPORTS
    + 'judge.function("centre", reference.centre, reference.CASES, mistakes=MEDIAN)',
    "spread": 'judge.function("spread", reference.spread, reference.CASES, after=["centre"])',
    "first": 'judge.variable("shifted", reference.DATA + 1)\nassert (judge.once(reference.by_own_count) == judge.value("shifted")).all()',
    "second": 'judge.variable("doubled", reference.double, given={"shifted": reference.DATA + 1})',
    "counter": 'judge.function("Counter", reference.Counter, [judge.code("lambda x: 3 * x")], through=lambda C, f: C().add(f).add(f).n)\n1 / (judge.call("Counter").n + 1)',
    "picture": "with judge.part(1 / 4):\n    judge.figure(judge.Line(None, reference.DATA, color='blue'), xlabel=True)\njudge.figure(judge.Line(None, reference.DATA))",
}
# What each student writes, the scores that they do not get in full, and what they are told.
STUDENTS = {
    "median": ({"centre": "def centre(x):\n    return x - np.median(x)"}, {"centre": 0}, "Not the median."),
    "doubles": ({"centre": "def centre(x):\n    return 2 * (x - x.mean())"}, {"centre": 0}, "2 times the right one"),
    "doubles_once": ({"centre": "def centre(x):\n    return 2 * (x - x.mean()) + len(x) - 3"}, {"centre": 0}, "centre([1., 5., 2.])"),
    "trivial": ({"centre": "def centre(x):\n    return 0 * x"}, {"centre": 0}, "centre([1., 5., 2.])"),
    "in_place": ({"centre": "def centre(x):\n    x -= x.mean()\n    return x", "spread": "spread = lambda x: abs(x - x.mean()).max()"}, {"centre": 0}, "modified its input"),
    "prints": ({"spread": "def spread(x):\n    print(abs(centre(x)).max())"}, {"spread": 0}, "does not return it"),
    "misspelt": ({"spread": "def Spread(x):\n    return 1"}, {"spread": 0}, "You defined `Spread`"),
    "raises": ({"spread": "def spread(x):\n    return x[99]"}, {"spread": 0}, "return x[99]"),
    "follows": ({"first": "shifted = DATA - 1"}, {"first": 0}, "its entry [0] is 0.0, not 2.0"),
    "zeros": ({"first": "shifted = 0 * DATA"}, {"first": 0}, "put right, and passed"),
    "cell_error": ({"second": "doubled = 2 * shfted"}, {"second": 0}, "Your cell stopped with NameError"),
    "no_label": ({"picture": "plt.plot(DATA); plt.savefig('a.png'); plt.close()"}, {"picture": 3}, "no label"),
    "other_data": ({"picture": "plt.plot(DATA**2)"}, {"picture": 0}, "blue line"),
    "no_figure": ({"picture": "pass"}, {"picture": 0}, "No figure"),
    "breaks_the_test": ({"counter": "class Counter:\n    n = -1\n    def add(self, f):\n        self.n = 6\n        return self"}, {"counter": None}, "could not be run"),
    "model": ({}, {}, "4 of 4 points"),
}  # fmt: skip


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    setup = "import matplotlib.pyplot as plt, numpy as np\nDATA = np.array([1.0, 5.0, 2.0])\nplt.plot(DATA); plt.xlabel('given')"
    cells = [cell("code", setup, "setup")]
    for name, source in MODEL.items():
        cells += [answer(name, source), graded_test(f"{name}_test", 4, "", HIDDEN[name])]
    folder = tmp_path_factory.mktemp("judge")
    course = ScratchCourse.create(folder, cells, files={"solutions/ps1.py": REFERENCE})
    for student, (answers, _, _) in STUDENTS.items():
        course.hand_in(student, course.answered(MODEL | answers))
    course.hand_in("script", "\n".join(MODEL.values()), "all.py")
    return GradedClass(course, course.autograder("grade", "--jobs", 1))


@pytest.mark.parametrize("student", STUDENTS)
def test_scores_and_messages(graded, student):
    _, lost, message = STUDENTS[student]
    scores = {name: graded.grades[student][f"{name}_test"]["auto_score"] for name in MODEL}
    assert scores == dict.fromkeys(MODEL, 4) | lost
    assert message in graded.shown(student)


def test_a_fault_that_two_checks_of_a_figure_find_is_told_once(graded):
    assert graded.shown("other_data").count("wrong values") == 1


def test_a_slip_that_fits_only_the_smallest_case_is_not_hinted(graded):
    assert "times the right one" not in graded.shown("doubles_once")


def test_a_script_keeps_its_figures(graded):
    assert graded.totals["script"] == 24


def test_a_broken_test_is_reported_and_waits_for_a_marker(graded):
    assert "” broke: ZeroDivisionError" in graded.section("Needs a human look")
    assert graded.grades["breaks_the_test"]["counter_test"]["needs_manual_grade"]
    assert graded.course.sql("select 1 from comment where auto_comment like '%marker will look%'")
