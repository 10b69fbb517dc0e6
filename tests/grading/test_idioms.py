"""Every idiom gets the scores that stock nbgrader gives in a real kernel, or a stated other."""

import pytest

from tests.grading.idioms import FILES, KINDS
from tests.support.courses import ScratchCourse, cell, graded_test

STUDENTS = {"right": "7", "wrong": "8"}


def graded(root, idioms, *command):
    """Each idiom is a notebook of one assignment. Gives each one's pair of scores."""
    course = ScratchCourse.create(
        root, [], files={f"source/ps1/{n}": text for n, text in FILES.items()}
    )
    titles = {name: f"a{number:02}_{name}" for number, name in enumerate(idioms)}
    (root / "source/ps1/ps1.ipynb").unlink()
    for name, idiom in idioms.items():
        model = cell("code", "", "answer", solution=True) | {
            "source": idiom.answer.replace("SEVEN", "7")
        }
        cells = [cell("code", idiom.setup, "setup"), model, graded_test(name, 2, idiom.test)]
        course.write_source(cells, name=titles[name])
    course.autograder("release")
    for name, idiom in idioms.items():
        for student, number in STUDENTS.items():
            work = course.answered(name=titles[name], answer=idiom.answer.replace("SEVEN", number))
            course.hand_in(student, work, f"{titles[name]}.ipynb")
    course.run(*command, "ps1", env={"IPYTHONDIR": str(root / "ipython")})
    grades = course.grades()
    return {
        name: tuple(grades[student][name]["auto_score"] for student in STUDENTS) for name in idioms
    }


@pytest.mark.parametrize("kind", KINDS)
def test_our_scores(tmp_path, kind):
    expected = {name: idiom.ours for name, idiom in KINDS[kind].items()}
    assert graded(tmp_path, KINDS[kind], "autograder", "grade", "--jobs", 1) == expected


@pytest.mark.heavy
@pytest.mark.parametrize("kind", KINDS)
def test_stock_nbgraders_scores(tmp_path, kind):
    expected = {name: idiom.stock or idiom.ours for name, idiom in KINDS[kind].items()}
    assert graded(tmp_path, KINDS[kind], "nbgrader", "autograde") == expected
