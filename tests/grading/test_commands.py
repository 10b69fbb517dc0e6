"""The two ways in, and what they say to bad input."""

import csv

import pytest

from tests.support.courses import WRONG_SQUARES, ScratchCourse, answer, graded_test

BUTTON = """
from nbgrader.apps import NbGrader, NbGraderAPI
app = NbGrader()
app.load_config_file()
outcome = NbGraderAPI(config=app.config).autograde("ps1", "script")
assert outcome["success"], outcome
"""


def test_nbgraders_command_and_button_use_the_judge(judged_course):
    course = judged_course
    course.hand_in("right")
    course.hand_in("cheats", course.answered(squares="from solutions.ps1 import squares"))
    course.nbgrader("autograde", "ps1")
    assert course.totals() == {"right": 7, "cheats": 5}

    course.hand_in("script", WRONG_SQUARES + "\ntotal = sum", "answers.py")
    course.write({"button.py": BUTTON})
    course.run("button")
    assert course.totals()["script"] == 1
    assert "0 graded, 3 up to date" in course.autograder("grade")


def test_the_plugin_names_an_unknown_assignment(judged_course):
    printed = judged_course.nbgrader("autograde", "ps2", fails=True)
    assert "no assignment 'ps2'" in printed and "Traceback" not in printed


@pytest.mark.parametrize(
    ("arguments", "damage", "message"),
    [
        (["ps11"], None, "Did you mean 'ps1'?"),
        (["ps1", "--student", "nobody"], None, "Nothing was handed in by nobody"),
        (["ps1"], lambda c: c.write({"source/ps1/ps1.ipynb": "{"}), "is not a notebook"),
        (["ps1"], lambda c: c.write({"gradebook.db": "x" * 999}), "not a database"),
        (["ps1"], lambda c: c.configure("c.Execute.timeout = '30'"), "Execute.timeout"),
        (["ps1"], lambda c: c.configure("1 / 0"), "nbgrader_config.py failed to load"),
        (["ps1"], lambda c: c.configure("c.Autograder.memory_mb = 'lots'"), "memory_mb"),
    ],
)
def test_bad_input_gets_one_clear_line(plain_course, arguments, damage, message):
    plain_course.hand_in("sample")
    if damage:
        damage(plain_course)
    [line] = plain_course.autograder("grade", *arguments, fails=True).splitlines()
    assert message in line


def test_a_folder_that_is_no_course(tmp_path):
    [line] = ScratchCourse(tmp_path).autograder("grade", "ps1", fails=True).splitlines()
    assert "is not a course" in line
    assert list(tmp_path.iterdir()) == []


def test_each_notebook_of_an_assignment_has_only_its_own_cells(plain_course):
    course = plain_course
    course.write_source(
        [answer("x", "x = 1"), graded_test("x_test", 8, "assert x == 1")], name="extra"
    )
    course.autograder("release")
    course.hand_in("both")
    course.hand_in("both", course.answered(name="extra", x="x = 1"), "extra.ipynb")
    course.hand_in("one")
    assert "extra.ipynb was not handed in" in course.autograder("grade")
    assert course.totals() == {"both": 15, "one": 7}
    assert len(course.sql("select * from grade")) == 2 * 5


def test_a_module_that_was_not_handed_in_is_pointed_out(plain_course):
    plain_course.hand_in("sample", plain_course.answered(squares="from my_tools import squares"))
    assert "No module named 'my_tools'" in plain_course.autograder("grade")
    assert plain_course.totals() == {"sample": 5}


def test_a_missing_attachment_does_not_break_nbgraders_pages(plain_course):
    plain_course.hand_in("sample", plain_course.answered(essay="See ![this](attachment:gone.png)"))
    plain_course.autograder("grade")
    plain_course.nbgrader("generate_feedback", "ps1")
    assert "attachment:gone.png" in (plain_course.root / "feedback/sample/ps1/ps1.html").read_text()


def test_a_group_has_no_total_until_its_projects_were_looked_for(plain_course):
    course = plain_course
    for name in ("double", "triple"):
        cells = [answer(name, f"{name} = 1"), graded_test("test", 3, f"assert {name} == 1")]
        course.write_source(cells, name)
    course.write_source([answer("one", "one = 1"), graded_test("test", 1, "assert one == 1")])
    course.configure(
        'c.Autograder.groups = {"all": {"all_of": ["ps1"], "best_of": ["double", "triple"]}}'
    )
    course.autograder("release")
    course.write({"uploads/sample.py": "one = 1\ndouble = 0"})
    course.autograder("collect", "all", "uploads")

    def exported():
        course.autograder("export", "all")
        [row] = csv.DictReader(
            (course.root / "reports/all.csv").read_text("utf-8-sig").splitlines()
        )
        return row["status"], row["total"]

    course.autograder("grade", "ps1")
    assert exported() == ("ungraded", "")
    course.autograder("grade", "all")
    assert exported() == ("marked", "1")
