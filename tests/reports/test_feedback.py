import json
import shutil

import pytest

from tests.reports.reading import active_parts, feedback_for, rows, words
from tests.support.courses import (
    PLUGIN,
    WRONG_SQUARES,
    ScratchCourse,
    cell,
    graded_test,
    plain_cells,
)

pytestmark = pytest.mark.xdist_group("reports")

TASK = """Draw it.

=== BEGIN MARK SCHEME ===
One point for the axes.
=== END MARK SCHEME ==="""
SECRETS = ["31, 11", "9, 16", "77", "HIDDEN", "for the axes", "robustness", "sorted(values)"]
PIXEL = "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkwBADs="


def test_success_is_acknowledged_with_the_markers_comment(graded):
    page = feedback_for(graded, "right")
    assert words(page.select_one(".total")) == "15 / 15 Full marks. Well done!"
    assert words(page.select_one(".comment strong")) == "neat"


def test_the_students_code_figures_and_formulas_are_shown(graded):
    page = feedback_for(graded, "right")
    assert "return sum(values)" in words(page.select_one(".answer .code"))
    assert page.select_one(".answer img")["src"].startswith("data:image/png;base64,")
    assert words(page.select_one(".written math mfrac")) == "1n"


def test_the_table_tells_wrong_from_blank_from_unmarked(graded):
    page = feedback_for(graded, "slip1")
    assert [row[1:] for row in rows(page.table)] == [
        ["✓ Correct", "1 / 1"],
        ["✗ Not right", "0 / 2"],
        ["Not attempted", "0 / 4"],
        ["Waiting for a marker", "… / 8"],
    ]
    assert "1 / 15 so far 8 more points are waiting" in words(page.select_one(".total"))


def test_a_row_links_to_the_finding_and_its_hint(graded):
    page = feedback_for(graded, "slip1")
    verdict = page.select_one(page.table("a")[1]["href"])
    assert words(verdict.select_one(".finding code")) == "squares"
    assert "expected: [1] got: [0]" in words(verdict)
    assert words(verdict.select_one(".hint")) == "Hint. Start from 1."


def test_unreadable_work_gets_the_cause_once_and_no_zero(graded):
    page = feedback_for(graded, "damaged")
    assert words(page.select_one(".total")) == "Not marked yet"
    assert words(page.body).count("could not be graded automatically") == 1
    assert page.select(".answer") == []


def test_judged_pages_hold_no_secret(graded):
    for student in ("slip1", "damaged"):
        text = words(feedback_for(graded, student))
        assert "check.equal(middle([3, 1, 2]), 2)" in text
        assert [s for s in [*SECRETS, "judge.", "reference", "n + 1"] if s in text] == []


def test_markup_from_a_student_is_inert(graded):
    page = feedback_for(graded, "markup")
    assert active_parts(page) == []
    assert words(page.select_one(".output td")) == "a cell"
    assert all(f"<script>alert({n})</script>" in words(page.body) for n in (1, 8, 9))
    assert "default-src 'none'" in page.select_one("meta[http-equiv]")["content"]


def test_nbgrader_writes_the_same_page_and_returns_it(course, tmp_path):
    ours = (course.root / "feedback/right/ps1/ps1.html").read_bytes()
    shutil.rmtree(course.root / "feedback")
    (exchange := tmp_path / "exchange").mkdir()
    course.configure(f"c.Exchange.root = {str(exchange)!r}")
    course.nbgrader("generate_feedback", "ps1")
    course.nbgrader("release_feedback", "ps1")

    from nbgrader.utils import notebook_hash

    returned = exchange / "scratch/feedback"
    address = notebook_hash(secret="a secret", notebook_id="ps1")
    assert (returned / f"{address}.html").read_bytes() == ours
    assert len(list(returned.iterdir())) == 11  # Those with no secret do not share an address.


def test_a_late_penalty_follows_the_manual_marks(course):
    course.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    course.sql("update assignment set duedate = '2026-02-01 00:00:00.000000'")
    course.mark_by_hand("right", "middle_test", 3)
    shutil.rmtree(course.root / "feedback")
    course.autograder("feedback", "ps1", "--student", "right")
    page = feedback_for(course, "right")
    assert words(page.select_one(".total")) == "0 / 15 This is after a late penalty of 14."
    assert "3 / 4 A marker changed" in words(page.select_one("#q-middle_test"))
    assert [folder.name for folder in (course.root / "feedback").iterdir()] == ["right"]


def test_ungraded_and_unknown_students_are_named(course):
    course.hand_in("newcomer")
    assert "autograder grade: newcomer" in course.autograder("feedback")
    refusal = course.autograder("feedback", "--student", "nobody", fails=True)
    assert "Nothing was handed in by nobody." in refusal


def test_a_class_large_enough_for_several_processes_gets_its_own_pages(course):
    students = [f"sample{number}" for number in range(50)]
    for student in students:
        course.hand_in(student, f"not a notebook, from {student}", f"{student}.txt")
    course.autograder("grade")
    assert "61 pages" in course.autograder("feedback")
    assert all(f"has: {s}.txt." in words(feedback_for(course, s)) for s in students)


@pytest.fixture(scope="module", params=["autograder", "nbgrader"])
def plain_page(request, tmp_path_factory, markup_answers):
    """`nbgrader generate_feedback`'s page with the plugin, after grading by either program."""
    illustrated = cell("markdown", "![](dot.gif) ![](attachment:dot.gif)")
    cells = [
        *plain_cells(),
        cell("markdown", TASK, "drawing", 1, task=True),
        illustrated | {"attachments": {"dot.gif": {"image/gif": PIXEL}}},
        graded_test("further", 0, "assert squares(0) == []"),
    ]
    root = tmp_path_factory.mktemp("plain")
    course = ScratchCourse.create(root, cells, files={"source/ps1/dot.gif": b"GIF89a"})
    work = course.answered(markup_answers, squares=WRONG_SQUARES, middle="middle = lambda _: 2")
    course.hand_in("sample", work)
    course.fork(request.param, "grade" if request.param == "autograder" else "autograde", "ps1")
    assert "9, 16" in json.dumps(course.autograded("sample"))
    course.configure(PLUGIN)
    course.nbgrader("generate_feedback", "ps1")
    return feedback_for(course, "sample")


def test_plain_pages_hold_no_secret(plain_page):
    text = words(plain_page)
    assert "assert squares(2) == [1, 4]" in text
    assert "Draw it." in text
    assert [secret for secret in SECRETS if secret in text] == []


def test_plain_pages_are_inert(plain_page):
    assert words(plain_page.select_one(".output td")) == "a cell"
    assert active_parts(plain_page) == []


def test_a_step_without_points_is_optional(plain_page):
    assert rows(plain_page.table)[-1][1:] == ["Optional", "no points"]


def test_the_instructors_pictures_are_embedded(plain_page):
    pictures = [picture["src"] for picture in plain_page.select(".prose img")]
    assert pictures == ["data:image/gif;base64,R0lGODlh", f"data:image/gif;base64,{PIXEL}"]


def test_a_page_stays_under_five_megabytes_and_keeps_its_figures(plain_course):
    noise = """import io, numpy as np, matplotlib.pyplot as plt
from IPython.display import HTML, Image, display
for _ in range(6):
    plt.imsave(png := io.BytesIO(), np.random.rand(500, 500, 3))
    display(Image(png.getvalue()))"""
    work = plain_course.answered()
    work["cells"] += [cell("code", noise), cell("code", "print('the end')")]
    work["cells"] += [cell("code", f"print('<' * 60_000) # {n}") for n in range(30)]
    plain_course.hand_in("noisy", work)
    plain_course.autograder("grade")
    plain_course.autograder("feedback")
    assert (plain_course.root / "feedback/noisy/ps1/ps1.html").stat().st_size < 5_000_000
    page = feedback_for(plain_course, "noisy")
    assert [each["src"][:11] for each in page.select(".output img")] == ["data:image/"] * 6
    assert "the end" in [words(each) for each in page.select(".output")]
    assert "the rest is left out" in words(page.body)
