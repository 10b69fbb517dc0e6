"""Sync, release and audit, as an author meets them."""

import json

import pytest

from tests.support.courses import (
    MISTAKES,
    REFERENCE,
    ScratchCourse,
    answer,
    cell,
    graded_test,
    judged_cells,
)


def source_of(course, step, cell_id):
    cells = json.loads((course.root / step / "ps1/ps1.ipynb").read_text())["cells"]
    return "".join(next(cell for cell in cells if cell["id"] == cell_id)["source"])


def test_sync_fills_a_definition_and_release_hides_its_body(judged_course):
    course = judged_course
    body = '    """Add up."""\n    # Exactly.\n    return sum(values, start=0)'
    course.write({"solutions/ps1.py": REFERENCE.replace("    return sum(values)", body)})
    assert "drifted" in course.autograder("sync", "--check", fails=True)
    course.autograder("sync")
    assert "start=0" in source_of(course, "source", "total")
    assert "outdated" in course.autograder("release", "--check", fails=True)
    course.autograder("release")
    stub = '    """Add up."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
    assert source_of(course, "release", "total") == f"def total(values):\n{stub}"


def test_the_release_is_the_one_that_nbgrader_generates(judged_course):
    ours = (path := judged_course.root / "release/ps1/ps1.ipynb").read_text()
    judged_course.nbgrader("generate_assignment", "ps1", "--force")
    assert json.loads(path.read_text())["cells"] == json.loads(ours)["cells"]


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (graded_test("bad", 1, "", "judge.equal(total([1]), 1, 'it')"), "uses `total`"),
        (graded_test("bad", 1, "assert True"), "no hidden region"),
        (graded_test("bad", 1, "import solutions", "pass"), "outside a hidden region"),
        (graded_test("bad", 1, "### BEGIN SOLUTION", "pass"), "no end solution"),
    ],
)
def test_a_faulty_source_is_refused_and_the_old_release_stays(judged_course, faulty, message):
    before = (path := judged_course.root / "release/ps1/ps1.ipynb").read_bytes()
    judged_course.write_source([*judged_cells(), faulty])
    [line] = judged_course.autograder("release", fails=True).splitlines()
    assert message in line and path.read_bytes() == before


def test_a_sound_assignment_passes_the_audit_and_is_told_its_gaps(judged_course):
    printed = judged_course.autograder("audit", "--mutations")
    assert (
        "caught: 6" in printed
        and "mishaps: 12" in printed
        and "gap: total has 0 of 2 known mistakes" in printed
    )


def test_the_audit_finds_each_kind_of_fault(judged_course):
    more = """
MORE = [
    Mistake("unseen", cell="middle", edit={"// 2": "// 2 - 0"}, hint="?"),
    Mistake("spills", cell="total", edit={"return sum(values)": "global len; len = 0"}, hint="?"),
    Mistake("stale", cell="total", edit={"gone": ""}, hint="?"),
]"""
    other = REFERENCE.replace("sum(values)", "str(sum(values))")
    judged_course.write({"solutions/mistakes/ps1.py": MISTAKES + more})
    judged_course.write({"solutions/others/ps1/terse.py": other})
    printed = judged_course.autograder("audit", "--jobs", 1, fails=True)
    for fault in (
        "terse.py is right, but was rejected by total_test",
        "'unseen' is wrong, but was accepted",
        "'spills' also lost points in another question",
        "'spills' did not earn its hint",
        "'stale': its edit does not fit",
    ):
        assert fault in printed


def test_the_audit_reports_a_broken_test_once(judged_course):
    judged_course.write({"solutions/ps1.py": REFERENCE.replace("sum(values)", "sum(vals)")})
    printed = judged_course.autograder("audit", "--jobs", 1, fails=True)
    assert printed.count("failure:") == printed.count("broke: NameError") == 1


def test_mutations_find_a_weak_test_in_a_plain_course(plain_course):
    cells = json.loads((plain_course.root / "source/ps1/ps1.ipynb").read_text())["cells"]
    weak = graded_test("squares_test", 2, "assert len(squares(3)) == 3")
    plain_course.write_source([weak if c["id"] == "squares_test" else c for c in cells])
    printed = plain_course.autograder("audit", "--mutations", "--jobs", 1, fails=True)
    assert "survivor: squares: i * i → i / i" in printed


def test_the_demo_leaves_the_real_course_alone(judged_course):
    judged_course.configure(
        f"c.CourseDirectory.db_url = 'sqlite:///{judged_course.root}/gradebook.db'"
    )
    shown = cell("code", "print(total([40, 2]), 'it is')", "shown", tags=["skip-execution"])
    judged_course.write_source([*judged_cells(), shown])
    printed = judged_course.autograder("demo")
    demo = ScratchCourse(judged_course.root / "demo")
    assert "42 it is" in str(demo.autograded("sample01")["cells"][-1]["outputs"])
    assert "Class report" in printed
    assert len(list(judged_course.root.glob("demo/feedback/*/ps1/ps1.html"))) == 30
    assert judged_course.totals() == {} and not (judged_course.root / "submitted").exists()
    assert "sample30" in demo.nbgrader("db", "student", "list")


def test_the_audit_tells_which_code_replaces_a_quotation_of_the_grader(judged_course):
    judged_course.write(
        {"solutions/mistakes/ps1.py": MISTAKES.replace("hint=", "says='wrong', hint=")}
    )
    printed = judged_course.autograder("audit", "--jobs", 1)
    assert "grader's wording. Use its code instead: code='value.content'" in printed


def test_the_audit_refuses_an_unknown_code_by_name(judged_course):
    judged_course.write(
        {"solutions/mistakes/ps1.py": MISTAKES.replace("hint=", "code='valu', hint=")}
    )
    assert "No finding has the code 'valu'" in judged_course.autograder(
        "audit", "--jobs", 1, fails=True
    )


def test_a_slow_model_answer_is_audited_like_any_other(tmp_path):
    slow = "from time import process_time\nwhile process_time() < 3.5:\n    pass"
    cells = [
        cell("code", slow, "setup"),
        answer("two", "two = len('ab') + 1"),
        graded_test("two_test", 1, "assert two > 1"),
    ]
    course = ScratchCourse.create(tmp_path, cells)
    printed = course.autograder("audit", "--mutations", "--jobs", 1, fails=True)
    assert "survivor: two: len('ab') + 1 → len('ab') + 0" in printed and "failure:" not in printed
