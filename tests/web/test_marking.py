"""The rules of marking, through the pages."""

from datetime import timedelta

import pytest

from tests.reports.reading import feedback_for, rows, words
from tests.support.courses import RIGHT, WRONG_SQUARES, answer, cell, graded_test
from tests.support.office import Office
from tests.web.classes import NOTE, SCHEME, TESTS, author_of, cells, essay_scores, graded, numbered

QUESTION = "Why prefer the median"


def on_show(visitor):
    return author_of(visitor.text("#answer"))


class TestOnEachDatabase:
    @pytest.fixture
    def office(self, tmp_path, graders, new_database):
        return Office.open(tmp_path / "course", graders, cells(), db_url=new_database())

    def test_a_mark_reaches_every_reader_and_the_note_no_student(self, office, sign_in):
        graded(office, **numbered(1))
        marker = sign_in("first").press("Mark")
        assert NOTE in marker.text("#marking") and "only on the order" in marker.text("#model")
        assert "sample" not in str(marker.page) and "\\bar" not in marker.text()
        assert "sample00" in marker.press("Show names").text("#answer")
        assert marker.save().status == 409  # A stray Enter gives no zero.

        marker.save(1, 3, points="−0,5", comment="Say *why*.")
        assert "Every answer to this question is marked" in marker.text()
        assert office.exported() == {"sample00": TESTS + 4.5}
        with office.tables() as book:
            assert book.find_grade("essay", "ps1", "ps1", "sample00").score == 4.5
            assert book.find_comment("essay", "ps1", "ps1", "sample00").comment == "Say *why*."
        assert NOTE not in office.page("sample00")
        assert list(map(words, feedback_for(office, "sample00").select(".applied li"))) == [
            "+4Says that it resists outliers.",
            "+1Gives an example.",
            "−0.5The marker's adjustment.",
        ]

    def test_markers_are_kept_apart_and_a_stale_save_is_refused(self, office, sign_in, monkeypatch):
        graded(office, **numbered(2))
        first, second = sign_in("first").press("Mark"), sign_in("second").press("Mark")
        assert on_show(first) != on_show(second)
        assert "Other markers have the rest in hand" in second.save(1).text()

        monkeypatch.setattr("autograder.gradebook.pile.HOLD", timedelta(0))
        student = on_show(first.open().press("Mark"))  # And walks away.
        assert on_show(second.open().press("Mark")) == student
        second.save(2)
        first.save(1, 2, comment="Typed with care.")
        assert first.status == 409 and "given 2 by second" in first.text("#problem")
        assert first.text("#comment") == "Typed with care." and essay_scores(office)[student] == 2
        first.press("Save")
        assert essay_scores(office)[student] == 6

    def test_changing_an_item_rescores_after_saying_how_many(self, office, sign_in):
        graded(office, **numbered(3))
        marker = sign_in("first").press("Mark").save(1).save(1, 2).save(3)
        points = ["5", "2", "1", "", ""]
        marker.follow("Edit the rubric").press("Save the rubric", points=points)
        assert "changes the score of 2 answers" in marker.text()
        assert sorted(essay_scores(office).values()) == [1, 4, 6]
        marker.press("Save and re-score")
        assert sorted(essay_scores(office).values()) == [1, 5, 7]

        marker.follow("Edit the rubric").follow("Fill the form").press("Save the rubric")
        marker.press("Save and re-score")
        assert sorted(essay_scores(office).values()) == [1, 4, 6]

    def test_identical_answers_are_marked_and_undone_together(self, office, sign_in):
        graded(office, one="The same.", two="The same.", three="The same.")
        marker = sign_in("first").press("Mark")
        assert "2 identical answers" in marker.text()
        marker.save(2)
        assert essay_scores(office) == {"one": 2, "two": 2, "three": 2}
        assert "Undo" not in sign_in("second").open("/changes/ps1").text()
        marker.press("Undo")
        assert essay_scores(office) == {}
        marker.save(1, together=[])
        assert list(essay_scores(office).values()) == [4]
        assert "undone by first" in marker.open("/changes/ps1").text()


def test_a_save_is_refused_if_the_work_changed_meanwhile(office, sign_in):
    graded(office, sample="At first.")
    marker = sign_in("first").press("Mark")
    graded(office, sample="On second thoughts.")
    assert marker.save(1).status == 409 and "On second thoughts" in marker.text("#answer")
    assert office.exported() == {"sample": "unmarked"}


def test_the_instructor_gives_out_a_question_and_compares_markers(office, sign_in):
    graded(office, **numbered(3))
    first, second, lead = sign_in("first"), sign_in("second"), sign_in("lead", "instructor")
    lead.press("Mark")
    first.press("Mark").save(1).save(1, 2)
    lead.save(3)
    lead.press("Give it", marker="second")
    assert first.open(first.address).status == 403

    table = rows(lead.page.select_one("#agreement"))
    assert [row[2:] for row in table[:3]] == [
        ["67%", "100%", "0%"],
        ["33%", "50%", "0%"],
        ["33%", "0%", "100%"],
    ]
    assert [row[3] for row in rows(lead.follow("50%").page.select_one("#answers"))] == ["6"]
    assert [row[2] for row in rows(lead.follow("Score 1").page.select_one("#answers"))] == ["lead"]
    assert "first" not in second.open().follow(QUESTION).text("#agreement")


def test_a_course_graded_by_stock_nbgrader_builds_its_rubric_as_it_goes(office, sign_in):
    office.revise(cells("It resists outliers."))
    for student, essay in numbered(2).items():
        office.hand_in(student, office.answered(essay=essay))
    office.nbgrader("autograde", "ps1")
    marker = sign_in("first").press("Mark")
    assert "from 0 to 8" in marker.save(points="9").text("#problem")
    marker.save(points="3").press("Add", new_text="Gives no reason.", new_points="-2")
    marker.press("Save")
    assert sorted(office.exported().values()) == [TESTS + 3, TESTS + 6]


def test_code_tasks_and_undecided_tests_are_marked_the_same_way(office, sign_in):
    code = "### BEGIN SOLUTION\nprint('model')\n### END SOLUTION"
    office.revise(
        [
            cell("markdown", "## Print $\\alpha$"),
            cell("code", code, "printing", 1, solution=True),
            cell("markdown", "## Add up"),
            answer("total", RIGHT["total"]),
            graded_test("slipped", 2, "assert total([1]) == 9"),
            cell("markdown", "## Explore\nAdd cells below.", "exploring", 4, task=True),
        ]
    )
    work = office.answered(printing="print('own' + ' words')")
    work["cells"].append(cell("markdown", "What I found.") | {"id": "added"})
    office.hand_in("sample", work)
    office.autograder("grade")
    marker = sign_in("first")
    assert "does not pass “Add up”" in marker.open("/attention").text()
    assert "own words" in marker.open().press("Mark").text("#answer")
    assert "total([1]) == 9" in marker.save(points="1").press("Go on").text()
    assert "What I found." in marker.save(points="2").press("Go on").text("#answer")
    marker.save(points="4")
    assert office.exported() == {"sample": 7}


def report_on_total(office, printing, **totals):
    """A manually graded cell, whose output depends on each student's `total`."""
    shown = cell("code", "### BEGIN SOLUTION\n1\n### END SOLUTION", "shown", 2, solution=True)
    office.revise([answer("total", RIGHT["total"]), cell("markdown", "## Show it"), shown])
    for student, body in totals.items():
        office.hand_in(student, office.answered(total=f"total = lambda v: {body}", shown=printing))


@pytest.mark.parametrize("grader", ["ours", "stock"])
def test_the_same_code_is_marked_together_only_if_it_gave_the_same(office, sign_in, grader):
    report_on_total(office, "total([1, 2]), object()", one="sum(v)", two="3", wrong="0")
    office.autograder("grade") if grader == "ours" else office.nbgrader("autograde", "ps1")
    marker = sign_in("first").press("Mark")
    for _ in range(2):
        marker.save(points="2" if "(3," in marker.text("#answer") else "0")
    assert office.exported() == {"one": 2, "two": 2, "wrong": 0}
    office.autograder("grade", "--force")
    assert office.exported() == {"one": 2, "two": 2, "wrong": 0}


def test_a_mark_on_code_goes_back_when_earlier_work_changes_its_output(office, sign_in):
    printing, chance = "print(total([1, 2]))", "__import__('uuid').uuid4()"
    report_on_total(office, printing, mends="1 / 0", tidies="3", draws=chance)
    office.autograder("grade")
    sign_in("first").press("Mark").save(points="1").save(points="1").save(points="1")
    report_on_total(office, printing, mends="sum(v)", tidies="sum(v)")
    assert "and then its output changed" in office.autograder("grade", "--force")
    assert office.exported() == {"mends": "unmarked", "tidies": 1, "draws": 1}


def test_the_queue_shows_real_files_and_lets_staff_choose_or_settle(office, sign_in):
    for student in ("chooses", "settles"):
        office.hand_in(student, name="one.ipynb")
        office.hand_in(student, office.answered(squares=WRONG_SQUARES), "two.ipynb")
    office.autograder("grade")
    marker = sign_in("first").open("/attention").follow("settles").press("Settle")
    marker.open("/attention").follow("chooses")
    assert "return [1, 4]" in marker.text(".diff")
    case = marker.address
    assert "return [1, 4]" in marker.follow("two.ipynb").text()
    marker.open(case).press("Use this one: two.ipynb")
    assert office.totals() == {"chooses": 5, "settles": 7}
    assert "No submission needs a look" in marker.open("/attention").text()
    assert (office.root / "submitted/chooses/ps1/one.ipynb").exists()


def test_the_pages_say_what_has_become_of_the_source(office, sign_in):
    graded(office, **numbered(1))
    lead = sign_in("lead", "instructor").press("Mark").save(1)
    office.write_source(cells(SCHEME.replace("1 point: Gives", "2 points: Gives")))
    lead.open().follow(QUESTION).follow("Fill the rubric from it").press("Save the rubric")
    assert "+2" in rows(lead.page.select_one("#agreement"))[2] and "has changed" not in lead.text()
    assert list(essay_scores(office).values()) == [4]
    office.write({"source/ps1/ps1.ipynb": "{"})
    assert "ps1.ipynb is not a notebook" in lead.open().text()


def test_a_bold_question_number_serves_as_a_title(office, sign_in):
    *first, _, essay = cells()
    office.revise([*first, cell("markdown", "**Question 18:** Why the median?"), essay])
    graded(office, **numbered(1))
    assert sign_in("first").press("Mark").text("h1") == "Question 18"
