"""A commented .py file is graded by the same tests as a notebook."""

from textwrap import indent

import nbconvert
import nbformat
import pytest

from tests.support.classes import KINDS, GradedClass
from tests.support.courses import RIGHT, WRONG_SQUARES, answer, cell, graded_test

TOTAL, SQUARES, MIDDLE = RIGHT["total"], RIGHT["squares"], RIGHT["middle"]
ESSAY = "# The median is better because outliers barely move it."
COLAB = "# Commented out IPython magic to ensure Python compatibility."
SCRIPTS = {
    "bare": (f"{MIDDLE}\n{TOTAL}\n{SQUARES}", 7),
    "commented": (f'"""My report."""\n# %%\n{TOTAL}\n# %%\n{SQUARES}\n{MIDDLE}\n# %% [markdown]\n{ESSAY}', 7),
    "magics": (f"%matplotlib inline\n{TOTAL}\n%timeit total([1])\n!echo hi\n{SQUARES}\n{MIDDLE}", 7),
    "exported_magics": (f"{TOTAL}\nget_ipython().run_line_magic('timeit', 'total([1])')\n{SQUARES}\n{MIDDLE}", 7),
    "main_guard": (f"{TOTAL}\n{SQUARES}\nif __name__ == '__main__':\n    middle = lambda v: np.median(v)", 7),
    "arguments": (f"{TOTAL}\n{SQUARES}\nimport sys\nif not sys.argv[1:]:\n    middle = np.median", 7),
    "error_between": (f"{TOTAL}\n1 / 0\nexit()\nimport os; os._exit(1)\n{SQUARES}\n{MIDDLE}", 7),
    "syntax_error": (f"{TOTAL}\ndef squares(n)\n    return [\n\n{MIDDLE}", 5),
    "colab_latex": (f'{TOTAL}\n"""Take\n$\\underline x$\n"""\n{SQUARES}\n"""Then\n"""\n{MIDDLE}', 7),
    "colab_timed": (f"{TOTAL}\n{COLAB}\n# %%time\n{indent(SQUARES, '# ')}\n\n{MIDDLE}", 7),
    "long_and_broken": ("print 'a %d' % 1\n" * 50 + "x = 1\n" * 3000 + f"{TOTAL}\n{SQUARES}\n{MIDDLE}", 7),
    "one_wrong": (f"{TOTAL}\n{WRONG_SQUARES}\n{MIDDLE}", 5),
    "windows": (f"\ufeff# café\n{TOTAL}\n{SQUARES}\n{MIDDLE}".replace("\n", "\r\n"), 7),
}  # fmt: skip


@pytest.fixture(scope="module", params=KINDS)
def graded(request, released, tmp_path_factory):
    course = released[request.param].copy(tmp_path_factory.mktemp("scripts") / "course")
    for student, (script, _) in SCRIPTS.items():
        course.hand_in(student, script, "report.py")
    exported, _ = nbconvert.PythonExporter().from_notebook_node(
        nbformat.from_dict(course.answered())
    )
    course.hand_in("exported", exported, "ps1.py")
    course.hand_in("with_helper", f"from tools import total\n{SQUARES}\n{MIDDLE}", "main.py")
    course.hand_in("with_helper", TOTAL, "tools.py")
    course.hand_in("with_own_tests", SCRIPTS["bare"][0], "report.py")
    course.hand_in("with_own_tests", "from report import total\nassert total([1])", "try_it.py")
    return GradedClass(course, course.autograder("grade", "ps1"))


def essay_of(graded, student):
    cells = graded.course.autograded(student)["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == "essay")


@pytest.mark.parametrize("student", SCRIPTS)
def test_scores(graded, student):
    assert graded.totals[student] == SCRIPTS[student][1]


def test_an_exported_notebook_keeps_its_marks_and_its_written_answer(graded):
    assert graded.totals["exported"] == 7
    assert essay_of(graded, "exported")["source"].endswith(f"guess.*\n\n{RIGHT['essay']}")


def test_a_script_may_import_its_own_module(graded):
    assert graded.totals["with_helper"] == 7


def test_the_students_own_tests_are_not_taken_for_the_answers(graded):
    assert graded.totals["with_own_tests"] == 7


def test_comments_appear_under_their_question(graded):
    assert essay_of(graded, "commented")["source"].endswith(
        "guess.*\n\n" + ESSAY.removeprefix("# ")
    )


def test_a_written_answer_that_is_not_found_goes_to_a_marker(graded):
    row = graded.grades["bare"]["essay"]
    assert (row["auto_score"], row["needs_manual_grade"]) == (None, 1)


def test_one_script_answers_a_whole_group(plain_course):
    course = plain_course
    for name in ("double", "triple"):
        cells = [cell("markdown", f"# On {name}"), answer(name, f"def {name}(x):\n    return x")]
        course.write_source([*cells, graded_test("test", 3, f"assert {name}(0) == 0")], name)
    course.configure(
        'c.Autograder.groups = {"all": {"all_of": ["ps1"], "best_of": ["double", "triple"]}}'
    )
    course.autograder("release")
    script = (
        f"{TOTAL}\n{SQUARES}\n{MIDDLE}\ndef double(x):\n    return 2 * x\nprint('twice', double(4))"
    )
    course.hand_in("in_group_folder", script, "report.py", assignment="all")
    course.hand_in("in_first_folder", script, "report.py")
    course.hand_in("notebook_only", assignment="all")
    course.autograder("grade", "all")

    assert course.totals() == {"in_group_folder": 7, "in_first_folder": 7, "notebook_only": 7}
    assert course.totals("double") == {"in_group_folder": 3, "in_first_folder": 3}
    assert course.totals("triple") == {}
    assert "twice 8" in str(course.autograded("in_group_folder", "double"))
    assert "twice" not in str(course.autograded("in_group_folder"))


def test_an_import_counts_even_if_a_skipped_demonstration_has_it_too(plain_course):
    course = plain_course
    demonstration = "import math\nprint(math.pi)"
    course.write_source(
        [
            answer("root", "def root(x):\n    return x**0.5"),
            graded_test("test", 3, "assert root(9) == 3"),
            cell("code", demonstration, "demonstration", tags=["skip-execution"]),
        ],
        "roots",
    )
    course.autograder("release")
    script = "import math\ndef root(x):\n    return math.sqrt(x)"
    course.hand_in("sample", script, "report.py", assignment="roots")
    course.autograder("grade", "roots")

    assert course.totals("roots") == {"sample": 3}
