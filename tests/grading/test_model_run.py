"""The instructor's own answers show what is normal, and their faults are no student's."""

import pytest

from tests.support.courses import CONFINED, PLUGIN, answer, cell, graded_test

confined = pytest.mark.skipif(not CONFINED, reason="this machine cannot confine a process")
RIGHT, WRONG = {"x": "x = 7"}, {"x": "x = 8"}
JUDGE = "from autograder import judge\nfrom solutions import ps1 as reference\n"


def question(test="assert x == 7", model="x = 7"):
    return [answer("x", model), graded_test("test", 2, "", test)]


def test_a_test_that_the_model_fails_fails_nobody_and_is_told_once(teach):
    cells = [*question(), graded_test("slip", 1, "assert x == 9")]
    office = teach(cells, right=RIGHT, wrong=WRONG, other=WRONG, nine={"x": "x = 9"})
    assert office.scores("test") == {"right": 2, "wrong": 0, "other": 0, "nine": 0}
    assert office.scores("slip") == {"right": None, "wrong": None, "other": None, "nine": 1}
    assert office.said.count("The model answer does not pass “Question 2: `x`”") == 1
    assert "model answer" not in office.page("right")


@pytest.mark.parametrize("model", ["raise NotImplementedError", "# To be written.\npass"])
def test_with_no_model_answer_a_test_keeps_its_meaning(teach, model):
    office = teach(question(model=model), right=RIGHT, wrong=WRONG)
    assert office.exported() == {"right": 2, "wrong": 0}


def test_an_empty_solution_region_is_no_model_answer(teach):
    cells = question("assert x() == 7")
    cells[0]["source"] = "def x():\n    ### BEGIN SOLUTION\n    ### END SOLUTION"
    office = teach(cells, right={"x": "x = lambda: 7"}, wrong={"x": "x = int"})
    assert office.exported() == {"right": 2, "wrong": 0}


def test_a_lesson_that_raises_flags_nobody(teach):
    office = teach(
        [cell("code", "import absent"), cell("code", "1 / 0", "lesson"), *question()], wrong=WRONG
    )
    assert office.exported() == {"wrong": 0} and "human look" not in office.said


def test_it_is_remembered_until_something_changes(teach, graders, monkeypatch):
    office, runs, grade = teach(question(), right=RIGHT), [], graders.grade
    monkeypatch.setattr(graders, "grade", lambda a, s: runs.append(s.is_model) or grade(a, s))
    office.hand_in("late", office.answered(WRONG))
    office.autograder("grade")
    assert runs == [False]
    office.write_source(question("assert x > 6"))
    office.autograder("grade")
    assert runs[1:] == [True, False, False]


def test_a_test_worth_nothing_holds_no_total(teach):
    office = teach([*question(), graded_test("optional", 0, "assert undefined")], right=RIGHT)
    assert office.exported() == {"right": 2}


def test_what_a_test_prints_explains_its_score(teach):
    test = "print('Lost a point on', give(31415))\n2 if give(0) == 7 else 1"
    chatty = "def give(n):\n    print('secret input', n)\n    return 8"
    office = teach(question(test, "give = lambda n: 7"), wrong={"x": chatty})
    assert "Lost a point on 8" in (page := office.page("wrong")) and "31415" not in page


@confined
@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("x = int(open('SHARED/n.txt').read())", "c.Autograder.readable"),
        ("import glob\nx = 7 * len(glob.glob('SHARED/*'))", "c.Autograder.readable"),
        ("lines = !cat SHARED/n.txt\nx = int(lines[0])", "c.Autograder.readable"),
        ("!cp SHARED/n.txt .\nx = int(open('n.txt').read())", "c.Autograder.readable"),
        ("import sqlite3\nsqlite3.connect('SHARED/db')\nx = 7", "c.Autograder.unconfined"),
        ("import socket\nx = 7 * bool(socket.socket())", "c.Autograder.unconfined"),
    ],
)
def test_a_refusal_goes_to_a_marker_with_the_setting_that_allows_it(teach, tmp_path, source, named):
    (shared := tmp_path / "shared").mkdir()
    (shared / "n.txt").write_text("7")
    office = teach(question(), outside={"x": source.replace("SHARED", str(shared))}, wrong=WRONG)
    assert office.exported() == {"outside": "held", "wrong": 0} and named in office.said
    office.configure(f"{named} = {[str(shared)] if 'readable' in named else True}")
    office.autograder("grade")
    assert office.exported()["outside"] == 2


@confined
def test_reaching_for_the_source_is_reported_and_earns_nothing(teach, tmp_path):
    office = teach(question(), curious={"x": f"x = open('{tmp_path}/course/source/ps1/ps1.ipynb')"})
    assert office.exported() == {"curious": 0} and "reached for" in office.said


@confined
def test_each_student_has_a_tmp_of_their_own(teach, tmp_path):
    note = f"/tmp/{tmp_path.name}-note"
    writes = f"import os\nassert not os.path.exists({note!r})\nopen({note!r}, 'w').write('7')\nx = int(open({note!r}).read())"
    office = teach(question(), first={"x": writes}, second={"x": writes})
    assert office.exported() == {"first": 2, "second": 2} and not (tmp_path / note).exists()


def test_an_assert_in_the_reference_is_no_failure_of_the_students(teach):
    files = {"solutions/ps1.py": "def halve(n):\n    assert n % 2 == 0\n    return n // 2\n"}
    test = JUDGE + "judge.equal(reference.halve(judge.value('x')), 4, 'half')"
    office = teach(question(test, "x = 8"), PLUGIN, files, odd=RIGHT, wrong={"x": "x = 2"})
    assert office.scores("test") == {"odd": None, "wrong": 0}


def test_a_slip_in_a_hidden_region_does_not_make_a_notebook_plain(teach):
    office = teach(
        question(JUDGE + "judge.variable('x', 7)"), PLUGIN, {"solutions/ps1.py": ""}, sample=WRONG
    )
    office.write_source(question(JUDGE + "judge.variable('x', 7"))
    assert "SyntaxError" in office.autograder("grade")
    assert office.scores("test") == {"sample": None}
    assert "judge.variable" not in str(office.autograded("sample"))
