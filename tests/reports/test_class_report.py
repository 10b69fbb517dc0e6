import pytest

from tests.reports.reading import active_parts, page_at, rows, words

pytestmark = pytest.mark.xdist_group("reports")


@pytest.fixture(scope="module")
def report(graded):
    return page_at(graded.root / "reports/ps1.html")


def table_under(page, heading):
    return rows(page.find("h2", string=heading).find_next("table"))


def test_the_distribution_leaves_out_work_that_has_no_mark(report):
    bars = [list(bar.stripped_strings) for bar in report.select(".histogram div")]
    assert [bar for bar in bars if len(bar) == 2] == [["8", "1"], ["1", "6"], ["1", "15"]]


def test_each_question_has_its_success_rate_and_what_is_left_to_mark(report):
    assert [row[-2:] for row in table_under(report, "Questions")] == [
        ["90%", "1"],
        ["20%", "1"],
        ["20%", "1"],
        ["…", "10"],
    ]


def test_mistakes_are_counted_by_name(report):
    count, mistake, _ = table_under(report, "Most common mistakes")[0]
    assert count == "8"
    assert mistake.startswith("starts at zero in Write squares")


def test_flags_and_repairs_name_their_students(report):
    [(reason, who)] = table_under(report, "Who needs a look")
    assert (reason.split()[0], who) == ("ps1.ipynb", "damaged")
    [(repair, who)] = table_under(report, "Repaired, at no cost to the student")
    assert "Copy of ps1.ipynb" in repair
    assert who.startswith("8 students")


def test_links_lead_to_every_feedback_page(graded, report):
    targets = {(graded.root / "reports" / link["href"]).resolve() for link in report("a")}
    assert targets == set(graded.root.resolve().glob("feedback/*/ps1/ps1.html"))


def test_names_stay_text(report):
    assert "<script>alert(9)</script>" in words(report.body)
    assert active_parts(report) == []


def test_a_question_is_singled_out_once_nearly_everyone_fails_it(course, report):
    assert "Nearly everyone fails" not in words(report.body)
    course.mark_by_hand("damaged", "squares_test", 0)
    course.autograder("report")
    [warning] = page_at(course.root / "reports/course.html").select("p.card")
    assert "Nearly everyone fails Write squares, for 2 points. 9 of 11" in words(warning)


def test_a_group_report_lists_changed_answers_and_ungraded_work(course):
    course.configure("c.Autograder.groups = {'term': {'all_of': ['ps1']}}")
    course.hand_in("right", course.answered(essay="On second thoughts."))
    course.autograder("grade")
    course.hand_in("newcomer")
    course.autograder("report", "term")
    page = page_at(course.root / "reports/term.html")
    reasons = {who: reason for reason, who in table_under(page, "Who needs a look")}
    assert reasons["right"].startswith("“Why prefer the median to the mean?” was marked by hand")
    assert reasons["newcomer"].startswith("Not graded yet")
    assert page.find("h2", string="Totals for the group")


def test_there_is_no_report_before_anything_is_handed_in(plain_course):
    refusal = plain_course.autograder("report", "ps1", fails=True)
    assert "Nothing has been handed in for ps1." in refusal
