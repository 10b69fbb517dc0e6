"""One mistake costs one question, and the model's answers earn and show nothing."""

import pytest

from tests.support.courses import answer, cell, graded_test, plain_cells
from tests.support.office import Office

pytestmark = pytest.mark.xdist_group("second_chance")

SETUP = """
import numpy as np
DATA = np.array([1.0, 5.0, 3.0])
class Node:
    value = 1
"""
MODEL = {
    "sign": "sign = np.array([1.0])",
    "centre": "def centre(x):\n    return x - average_of_the_model(x)\ndef average_of_the_model(x):\n    return np.mean(x)",
    "centred": "centred = centre(DATA) * sign",
    "spread": "def spread(x):\n    return np.abs(centre(x)).max()",
    "leaf": "def leaf():\n    return Node()",
    "total": "total = (centred * sign) @ DATA + isinstance(leaf(), Node)",
}
IMPORTS = "import numpy as np\nfrom autograder import judge\nDATA = np.array([1.0, 5.0, 3.0])\n"
HIDDEN = {
    "sign": IMPORTS + 'judge.variable("sign", [1], up_to_sign=True)',
    "centre": 'judge.function("centre", lambda x: x - x.mean(), [DATA])',
    "centred": 'judge.variable("centred", DATA - 3, up_to_sign=True)',
    "spread": 'judge.function("spread", lambda x: 2, [DATA])\nwith judge.part(1 / 2):\n    judge.no_loops("spread")',
    "leaf": 'assert judge.call("leaf").value == 1',
    "total": 'judge.variable("total", 9)',
}
HANGS = "def centre(x):\n    while True: pass"
# It needs more than a tenth of the limit, and passes in part only with the student's own `centre`.
SLOW = """
def spread(x):
    import time
    time.sleep(0.7)
    for _ in "x": return 2 if centre.__code__.co_names == () else 0
"""
RAISES = "def centre(x):\n    return x[99]"
PRYING = """
def spread(x):
    import inspect
    seen = str([centre.__code__.co_names, [text for text in In if "np.mean" in text]])
    print(seen)
    open("seen.txt", "w").write(seen)
    raise ValueError(seen)
"""
# What each student writes, and the scores that they do not get in full.
STUDENTS = {
    "blank": ({"centre": None}, {"centre": 0}),
    "raises": ({"centre": RAISES}, {"centre": 0}),
    "hangs": ({"centre": HANGS}, {"centre": 0}),
    "hangs_then_slow": ({"centre": HANGS, "spread": SLOW}, {"centre": 0, "spread": 1}),
    "syntax": ({"centred": "centred = ("}, {"centred": 0}),
    "shape": ({"centre": "def centre(x):\n    return np.zeros((2, 2))"}, {"centre": 0}),
    "spoils_data": ({"centred": "DATA *= 0\nsign *= 0\ncentred = DATA"}, {"centred": 0}),
    "own_sign": ({"sign": "sign = -np.ones(1)", "centred": "centred = 0"}, {"centred": 0}),
    "own_helper": ({"centre": RAISES + "\naverage_of_the_model = max", "spread": "def spread(x):\n    return average_of_the_model(centre(x))"}, {"centre": 0}),
    "class": ({"leaf": "leaf = 3"}, {"leaf": 0}),
    "two": ({"centre": RAISES, "centred": "centred = centre(DATA) + 1"}, {"centre": 0, "centred": 0}),
    "rule": ({"centre": RAISES, "spread": "def spread(x):\n    return max(abs(v) for v in centre(x))"}, {"centre": 0, "spread": 1}),
    "pries": ({"centre": RAISES, "spread": PRYING}, {"centre": 0, "spread": 0}),
}  # fmt: skip


def cells():
    made = [cell("code", SETUP, "setup")]
    for name, source in MODEL.items():
        made += [cell("markdown", f"## The {name}"), answer(name, source)]
        made += [graded_test(f"{name}_test", 2, "", HIDDEN[name])]
    # It follows the last answer, but is about an earlier one.
    return [*made, graded_test("again_test", 2, "", HIDDEN["centre"])]


@pytest.fixture(scope="module")
def office(tmp_path_factory, graders):
    folder = tmp_path_factory.mktemp("second_chance")
    office = Office.open(folder, graders, cells(), "c.Execute.timeout = 1")
    for student, (answers, _) in STUDENTS.items():
        written = {name: text for name, text in (MODEL | answers).items() if text}
        office.hand_in(student, office.answered(written))
    office.hand_in("script", "\n".join((MODEL | {"centre": RAISES}).values()), "all.py")
    office.autograder("grade")
    return office


def scores(office, student):
    return {name: office.scores(f"{name}_test")[student] for name in MODEL}


@pytest.mark.parametrize("student", STUDENTS)
def test_a_mistake_costs_its_own_question(office, student):
    assert scores(office, student) == dict.fromkeys(MODEL, 2) | STUDENTS[student][1]
    assert isinstance(office.exported()[student], float), "the total waits for nobody"


def test_a_script_gets_the_chance_too(office):
    assert scores(office, "script") == dict.fromkeys(MODEL, 2) | {"centre": 0}


def test_no_test_passes_on_the_models_answer_to_it(office):
    assert office.scores("again_test")["raises"] == 0
    assert office.scores("again_test")["syntax"] == 2


def test_feedback_says_what_was_put_right(office):
    assert "marked with your answer to “The centre” put right, and passed" in office.page("raises")
    assert "look for a mistake here too" in office.page("two")
    assert "centre([1., 5., 3.])" in office.page("hangs")


def test_nothing_but_verdicts_leaves_the_second_run(office):
    office.page("pries")
    kept = [*office.root.glob("*/pries/**/*.*"), office.root / "gradebook.db"]
    stored = b"".join(path.read_bytes() for path in kept)
    assert b"ValueError: [()" in stored, "what it saw in the first run is there"
    assert b"average_of_the_model" not in stored


@pytest.mark.parametrize(("setting", "middle"), [("", 0), ("c.Autograder.second_chance = True", 4)])
def test_a_plain_course_keeps_nbgraders_meaning_unless_asked(teach, setting, middle):
    answers = {
        "total": "def total(values):\n    return 0",
        "middle": "def middle(values):\n    return total([sorted(values)[len(values) // 2]])",
    }
    office = teach(plain_cells(), setting, ada=answers)
    assert office.scores("total_test") == {"ada": 0}
    assert office.scores("middle_test") == {"ada": middle}
