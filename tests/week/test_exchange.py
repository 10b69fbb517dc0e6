from tests.support.courses import WRONG_SQUARES, ScratchCourse, cell


def test_work_goes_out_and_feedback_comes_back_through_the_exchange(configured_course, tmp_path):
    course, student = configured_course, ScratchCourse(tmp_path / "student")
    exchange = f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n"
    exchange += f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    course.configure(exchange)
    student.write({"nbgrader_config.py": exchange + "c.CourseDirectory.course_id = 'data-science'"})

    course.nbgrader("release_assignment", "ps1")
    student.nbgrader("fetch_assignment", "ps1")
    work = course.answered(squares=WRONG_SQUARES)
    work["cells"].append(cell("code", "%run -m autograder check ps1.ipynb"))
    student.write({"ps1/ps1.ipynb": work})
    said = student.autograder("check", "ps1/ps1.ipynb")
    assert "3 of 3 visible checks pass" in said and "Before you hand in" not in said
    student.nbgrader("submit", "ps1", "--student", "sample")

    course.nbgrader("collect", "ps1", "--ExchangeCollect.check_owner=False")
    course.autograder("grade", "ps1")
    assert course.totals() == {"sample": 5}
    assert not course.grades()["sample"]["total_test"]["flagged"]
    assert course.autograded("sample")["cells"][-1]["outputs"] == []
    course.run("autograder", "feedback", "ps1")
    course.nbgrader("release_feedback", "ps1")

    student.nbgrader("fetch_feedback", "ps1", "--student", "sample")
    [page] = student.root.glob("ps1/feedback/*/ps1.html")
    assert page.read_bytes() == (course.root / "feedback/sample/ps1/ps1.html").read_bytes()
