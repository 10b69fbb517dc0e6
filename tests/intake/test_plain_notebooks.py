"""A stranger's notebook reuses names and changes its data as it goes, in any form it arrives in."""

import nbconvert
import nbformat
import pytest

from tests.support.classes import GradedClass
from tests.support.courses import ScratchCourse, answer, cell, graded_test

pytestmark = pytest.mark.xdist_group("plain_notebooks")

ANSWERS = {
    "first": "result = 0\nfor i in data:\n    result += i",
    "second": "result = max(data)",
    "double": "def double(x):\n    return 2 * x",
    "third": "best = doubled[-1]",
    "why": "The list is sorted.",
    "when": "On an empty list.",
}
CELLS = [
    cell("code", "data = [1, 2, 3]", "setup"),
    answer("first", ANSWERS["first"]),
    graded_test("first_test", 1, "assert result > 0", "assert result == 6"),
    cell("code", "data = [10, 20]", "new_data"),
    answer("second", ANSWERS["second"]),
    graded_test("second_test", 2, "assert result > 1", "assert result == 20"),
    cell("code", f"TWO = 2\n{answer('', ANSWERS['double'])['source']}", "double", solution=True),
    graded_test("double_test", 4, "assert double(1) == 2"),
    cell("code", "doubled = [double(x) for x in data]", "uses_answer"),
    cell(
        "code",
        "import math\ndoubled.clear()\nLAST = -math.ceil(0.5)",
        "demonstration",
        tags=["skip-execution"],
    ),
    answer("third", ANSWERS["third"]),
    graded_test("third_test", 8, "assert best > 0", "assert best == 40"),
    cell("markdown", "Why does it work?"),
    cell("markdown", "?", "why", 1, solution=True),
    cell("markdown", "When does it fail?"),
    cell("markdown", "?", "when", 1, solution=True),
]
TIMED = {"second": "%time result = max(data)", "double": f"%%time\n{ANSWERS['double']}"}


def exported(notebook):
    return nbconvert.PythonExporter().from_notebook_node(nbformat.from_dict(notebook))[0]


def with_scratch(notebook, source):
    return notebook | {"cells": [*notebook["cells"], cell("code", source)]}


def moved_to_top(notebook, cell_id):
    others = [c for c in notebook["cells"] if c["id"] != cell_id]
    return notebook | {"cells": [cell("code", ANSWERS[cell_id]), *others]}


def reworded(notebook):
    return notebook | {"cells": [c | {"source": c["source"] + " # old"} for c in notebook["cells"]]}


FORMS = {
    "notebook.ipynb": lambda c: c.answered(ANSWERS),
    "loop_in_scratch.ipynb": lambda c: with_scratch(c.answered(ANSWERS), "for i in range(2):\n    data.pop()"),
    "timed.ipynb": lambda c: with_scratch(
        c.answered(ANSWERS, third="%time last = doubled[-1]\nbest = last"), "last = doubled = None"
    ),
    "older_wording.ipynb": lambda c: reworded(c.answered(ANSWERS)),
    "moved_and_untagged.ipynb": lambda c: moved_to_top(c.answered(ANSWERS), "third"),
    "leans_on_stub.ipynb": lambda c: with_scratch(
        c.answered({k: v for k, v in ANSWERS.items() if k != "double"}), "double = lambda x: TWO * x"
    ),
    "leans_on_skipped.ipynb": lambda c: c.answered(ANSWERS, third="best = doubled[LAST]"),
    "exported_leans_on_skipped.py": lambda c: exported(c.answered(ANSWERS, third="best = doubled[LAST]")),
    "exported.py": lambda c: exported(c.answered(ANSWERS)),
    "exported_timed.py": lambda c: exported(c.answered(ANSWERS | TIMED)),
    "answers_alone.py": lambda c: "\n".join(list(ANSWERS.values())[:4]),
}  # fmt: skip


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = ScratchCourse.create(tmp_path_factory.mktemp("stranger"), CELLS)
    for name, form in FORMS.items():
        student, suffix = name.split(".")
        course.hand_in(student, form(course), f"ps1.{suffix}")
    course.hand_in("skips_one", exported(course.answered(ANSWERS, first="pass")), "ps1.py")
    return GradedClass(course, course.autograder("grade"))


@pytest.mark.parametrize("name", FORMS)
def test_right_answers_get_full_marks(graded, name):
    assert graded.totals[name.partition(".")[0]] == 15


def test_a_skipped_question_costs_only_itself(graded):
    assert graded.totals["skips_one"] == 14


def test_only_a_script_that_leaves_a_reused_name_in_doubt_is_flagged(graded):
    [line] = graded.section("Needs a human look").splitlines()[1:]
    assert "answers_alone" in line
    assert "Several questions ask for result" in line


def test_written_answers_in_a_row_stay_under_their_own_questions(graded):
    texts = [
        each["source"].rpartition("guess.*\n\n")[2]
        for each in graded.course.autograded("exported")["cells"]
    ]
    assert texts[-3:] == [ANSWERS["why"], "When does it fail?", ANSWERS["when"]]
