"""Courses that are set up as nbgrader allows, and `autograder compare`."""

import shutil

from tests.support.courses import PLUGIN, RIGHT, WRONG_SQUARES, ScratchCourse, notebook, plain_cells


def test_settings_may_be_in_json(teach):
    office = teach(plain_cells())
    office.write({"nbgrader_config.json": {"CourseDirectory": {"submitted_directory": "inbox"}}})
    office.write({"inbox/sample/ps1/ps1.ipynb": office.answered()})
    office.autograder("grade")
    assert office.totals() == {"sample": 7}


def test_a_relative_database_is_the_one_that_nbgrader_grades_into(plain_course, tmp_path):
    home = ScratchCourse(tmp_path / "home")
    config = f"c.CourseDirectory.root = {str(plain_course.root)!r}\nc.CourseDirectory.db_url = 'sqlite:///gradebook.db'"
    home.write({"nbgrader_config.py": config})
    plain_course.hand_in("sample")
    home.autograder("grade")
    assert plain_course.totals() == {"sample": 7} and not (home.root / "gradebook.db").exists()
    home.write({"gradebook.db": ""})
    assert "could mean" in home.autograder("export", fails=True)


def test_no_release_is_needed(teach):
    office = teach(plain_cells(), right=RIGHT, blank={})
    shutil.rmtree(office.root / "release")
    office.autograder("grade", "--force")
    assert office.exported() == {"blank": 0, "right": "unmarked"}
    assert "31, 11" not in office.page("blank") and not (office.root / "release").exists()


def test_no_execute_keeps_the_saved_outputs_and_believes_none(plain_course):
    plain_course.configure(PLUGIN)
    work = plain_course.answered(total="print('ran')")
    work["cells"][3]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "saved"}]
    plain_course.hand_in("sample", work)
    plain_course.nbgrader("autograde", "ps1", "--no-execute")
    outputs = str(plain_course.autograded("sample")["cells"][3]["outputs"])
    assert "saved" in outputs and "ran" not in outputs
    assert {row["auto_score"] for row in plain_course.grades()["sample"].values()} == {None}


def test_an_assignment_that_cannot_be_graded_stops_no_other(teach):
    office = teach(plain_cells())
    in_r = notebook(plain_cells(), "retired", "R")
    office.write({"source/a_in_r/r.ipynb": in_r, "source/b_damaged/b.ipynb": "{"})
    for name in ("a_in_r", "b_damaged", "ps1"):
        office.hand_in("sample", assignment=name)
    said = office.autograder("grade", fails=True)
    assert "kernel retired is not installed" in said and "b.ipynb is not a notebook" in said
    assert office.totals() == {"sample": 7}
    assert office.export("")["sample"]["b_damaged status"] == "ungraded"


def test_compare_explains_each_difference_and_writes_nothing(plain_course):
    course = plain_course
    course.hand_in("same", course.answered(squares=WRONG_SQUARES))
    course.hand_in(
        "warns",
        course.answered(total="import warnings\ntotal = lambda v: warnings.warn('hm') or sum(v)"),
    )
    skipping = course.answered(squares=WRONG_SQUARES)
    skipping["cells"][7]["metadata"]["tags"] = ["skip-execution"]
    course.hand_in("skips", skipping)
    course.nbgrader("autograde", "ps1")
    course.hand_in("newcomer")

    def files():
        return {path: path.read_bytes() for path in course.root.rglob("*") if path.is_file()}

    before, lines = files(), course.autograder("compare").splitlines()
    assert files() == before
    assert (
        lines[0] == "ps1: 1 of 3 submissions get the same automatic scores"
        and "newcomer" in lines[1]
    )
    assert lines[2::2] == ["  skips  ps1/squares_test  2 → 0", "  warns  ps1/total_test  0 → 1"]
    assert "tag kept it from running" in lines[3] and "stderr counted as a failure" in lines[5]
