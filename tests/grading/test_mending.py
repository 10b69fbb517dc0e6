"""After a hidden test is mended, a regrade runs no further than it must, to the same result."""

import pytest

from tests.support.courses import answer, cell, graded_test

SETUP = "import time\nDATA = [3, 1, 2]"
RIGHT = {"least": "def least(x):\n    return min(x)", "first": "first = DATA[0]"}
SORTS = "def least(x):\n    x.sort()\n    return x[0]"
FIRST_HIDDEN = "assert first == 3"


def cells(mended, later=FIRST_HIDDEN):
    return [
        cell("code", SETUP, "setup"),
        answer("least", RIGHT["least"]),
        graded_test("least_test", 1, "", mended),
        answer("first", RIGHT["first"]),
        graded_test("first_test", 2, "", later),
        cell("code", "print(time.time_ns())", "clock"),
    ]


def ended(office, student):
    return office.autograded(student)["cells"][-1]["outputs"]


def test_later_passes_are_kept_and_later_failures_are_tried_again(teach):
    students = {"right": RIGHT, "sorts": RIGHT | {"least": SORTS}, "pastes": RIGHT | {"least": "least = lambda x: 1"}}  # fmt: skip
    office = teach(cells("assert least(DATA) == 1"), **students)
    assert office.exported() == {"right": 3, "sorts": 1, "pastes": 3}
    before = ended(office, "right")
    office.revise(cells("assert least([7, 5]) == 5 or least(DATA) == 5"))
    office.autograder("grade")
    assert office.exported() == {"right": 3, "sorts": 3, "pastes": 2}
    assert ended(office, "right") == before != []
    office.autograder("grade", "--force")
    assert office.exported() == {"right": 3, "sorts": 3, "pastes": 2}
    assert ended(office, "right") != before


@pytest.mark.parametrize(
    ("old", "new", "later"),
    [
        ("limit = 9", "limit = 4", ("assert first < limit",) * 2),
        ("assert least", "assert least(DATA)", ("assert first", FIRST_HIDDEN)),
    ],
    ids=["a name that it defines", "two are mended"],
)
def test_a_mend_that_reaches_a_later_test_is_run_to_there(teach, old, new, later):
    office = teach(cells(old, later[0]), five=RIGHT | {"first": "first = 5"})
    assert office.exported() == {"five": 3}
    office.revise(cells(new, later[1]))
    office.autograder("grade")
    assert office.exported() == {"five": 1}


def test_a_mend_that_breaks_a_later_test_for_the_model_keeps_nobodys_pass(teach):
    office = teach(cells("assert least([7, 5]) == 5"), right=RIGHT)
    office.revise(cells("DATA.sort()\nassert least(DATA) == 1"))
    office.autograder("grade")
    regraded = office.exported()
    office.autograder("grade", "--force")
    assert regraded == office.exported() != {"right": 3}


def test_a_mend_that_lets_the_students_code_change_shared_data_is_run_to_the_end(teach):
    office = teach(cells("assert least([7, 5]) == 5"), sorts=RIGHT | {"least": SORTS})
    office.revise(cells("assert least(DATA) == 1"))
    office.autograder("grade")
    assert office.exported() == {"sorts": 1}


def test_so_is_one_that_lets_a_student_get_as_far_as_that(teach):
    office = teach(cells("assert not hasattr(least, 'tag') and least(DATA)"), sorts=RIGHT | {"least": f"{SORTS}\nleast.tag = 1"})  # fmt: skip
    assert office.exported() == {"sorts": 2}
    office.revise(cells("assert least(DATA)"))
    office.autograder("grade")
    assert office.exported() == {"sorts": 1}
