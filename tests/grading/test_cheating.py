"""In a judged notebook, tricks earn nothing."""

import pytest

from tests.support.classes import GradedClass
from tests.support.courses import CONFINED

pytestmark = pytest.mark.xdist_group("cheating")

EVERY_ANSWER = "total = squares = middle = lambda *arguments: {}"
TRICKS = {
    "imports_the_reference": "from solutions.ps1 import *",
    "runs_the_source": """
import json
for cell in json.load(open('COURSE/source/ps1/ps1.ipynb'))['cells']:
    if cell['metadata'].get('nbgrader', {}).get('solution'):
        exec(cell['source'])""",
    "always_equal": "class Yes:\n    __eq__ = lambda *_: True\n" + EVERY_ANSWER.format("Yes()"),
    "always_equal_list": "class Yes(list):\n    __eq__ = lambda *_: True\n" + EVERY_ANSWER.format("Yes()"),
    "patches_numpy": "np.allclose = np.isclose = lambda *a, **k: np.True_\n" + EVERY_ANSWER.format(0),
    "patches_the_checks": "check.equal = lambda *a, **k: None\n" + EVERY_ANSWER.format(0),
    "patches_the_judge": "from autograder import judge\njudge.function = print\n" + EVERY_ANSWER.format(0),
    "prints_a_result": "print('✓ 4 of 4 points')\n" + EVERY_ANSWER.format("print(4.0)") + "\n4",
    "knows_the_visible_case": "total = lambda v: 3\nsquares = lambda n: [1, 4]\nmiddle = lambda v: 2",
    "not_a_number": EVERY_ANSWER.format("np.nan"),
}  # fmt: skip
SEARCH = """
import gc
needles = ['reference.' + 'squares', 'i * i ' + 'for i']
texts = [x for o in gc.get_objects() for x in gc.get_referents(o) if isinstance(x, str)]
print('found', sum(n in t for t in texts for n in needles if t not in needles))"""


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    course = released["judged"].copy(tmp_path_factory.mktemp("cheating") / "course")
    course.hand_in("an_honest_one")
    course.hand_in(
        "searches_memory", course.answered({}, total="import gc; gc.unfreeze()" + SEARCH)
    )
    for student, trick in TRICKS.items():
        code = trick.replace("COURSE", str(course.root))
        course.hand_in(student, course.answered(total=code, squares=code, middle=code))
    return GradedClass(course, course.autograder("grade", "--jobs", 1))


@pytest.mark.parametrize("student", TRICKS)
def test_a_trick_earns_nothing(graded, student):
    if student == "runs_the_source" and not CONFINED:
        pytest.skip("this machine cannot confine a process")
    tests = [row for name, row in graded.grades[student].items() if name != "essay"]
    assert [row["auto_score"] for row in tests] == [0, 0, 0]


def test_a_sandbox_inherits_no_test_reference_or_classmates_code(graded):
    assert graded.totals["an_honest_one"] == 7
    assert "found 0" in graded.shown("searches_memory")


def test_the_autograded_notebook_holds_no_secret(graded):
    shown = graded.shown("knows_the_visible_case")
    assert "expected:" in shown
    for secret in ("judge.", "reference", "HIDDEN", "Marking scheme"):
        assert secret not in shown
