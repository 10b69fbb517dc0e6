"""What makes a total final, and what takes that back. `test_terms.py` mixes these at random."""

import re
import shutil
import subprocess
import sys
import threading
from getpass import getuser

import pytest

from autograder.course import Course
from autograder.gradebook import open_gradebook
from tests.support.courses import RIGHT, WRONG_SQUARES, answer, cell, graded_test, plain_cells
from tests.support.office import Office

ZERO_IF_LATE = "c.LateSubmissionPlugin.penalty_method = 'zero'"
NO_MODULE = "from at_home import squares"


@pytest.fixture
def marked(office):
    """One student with all 7 automatic points, and 6 of 8 for the essay."""
    office.hand_in("sample")
    office.autograder("grade")
    office.mark("sample", "essay", 6)
    assert office.exported() == {"sample": 13}
    return office


def only_id(office):
    [found] = re.findall(r"(?m)^  ([0-9a-f]{6})  ", office.autograder("attention"))
    return found


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda o: o.write({"submitted/sample/ps1/helper.py": ""}), "the work handed in"),
        (lambda o: o.write({"submitted/sample/ps1/timestamp.txt": "2030-01-01 10:00"}), "the time"),
        (
            lambda o: o.write_source([*plain_cells(), cell("code", "x = 1", "new")]),
            "the source notebook",
        ),
        (lambda o: o.write({"source/ps1/data.txt": "1"}), "the data"),
        (lambda o: o.configure("c.Execute.timeout = 99"), "the settings"),
        (lambda o: o.configure("c.Autograder.readable = ['library']"), "the settings"),
    ],
)
def test_a_change_blanks_the_total_until_the_next_run(marked, change, named):
    change(marked)
    row = marked.export()["sample"]
    assert (row["total"], row["status"]) == ("", "ungraded") and named in row["attention"]
    marked.autograder("grade")
    assert marked.exported() == {"sample": 13}


def test_so_does_another_version_of_the_grader(marked, monkeypatch):
    monkeypatch.setattr("autograder.course.inputs.__version__", "99")
    assert "version" in marked.export()["sample"]["attention"]


def test_so_does_a_file_in_a_readable_folder(office):
    office.configure("c.Autograder.readable = ['library']")
    office.write({"library/at_home.py": WRONG_SQUARES})
    office.hand_in("sample", office.answered(squares=NO_MODULE, essay="YOUR ANSWER HERE"))
    office.autograder("grade")
    assert office.exported() == {"sample": 5}
    office.write({"library/at_home.py": RIGHT["squares"]})
    assert office.exported() == {"sample": "ungraded"}


def test_commands_that_read_write_nothing_and_need_no_lock(marked):
    marked.configure(ZERO_IF_LATE)
    before = {path: path.read_bytes() for path in marked.root.rglob("*") if path.is_file()}
    with Course.load(marked.root).locked():
        for command in ("export", "feedback", "report", "attention"):
            marked.autograder(command)
    assert all(path.read_bytes() == content for path, content in before.items())


def test_reading_makes_no_gradebook(tmp_path, graders):
    office = Office.open(tmp_path, graders, plain_cells())
    (tmp_path / "gradebook.db").unlink()
    office.hand_in("sample")
    assert office.exported() == {"sample": "ungraded"}
    assert not (tmp_path / "gradebook.db").exists()


def test_deleted_notebooks_cost_no_total_and_are_made_again(marked):
    shutil.rmtree(marked.root / "autograded")
    assert marked.exported() == {"sample": 13}
    assert "No page until you run autograder grade" in marked.autograder("feedback")
    assert "1 graded" in marked.autograder("grade")
    assert marked.exported() == {"sample": 13}


@pytest.mark.parametrize("way", ["pasted", "linked", "elsewhere"])
def test_a_mark_is_for_the_pictures_too(office, way):
    def hand_in(content):
        texts = {"pasted": "![](attachment:a.png)", "linked": "![](a.png)"}
        notebook = office.answered(essay=texts.get(way, "YOUR ANSWER HERE"))
        if way == "pasted":
            notebook["cells"][-1]["attachments"] = {"a.png": {"image/png": content}}
        else:
            office.hand_in("sample", content, "a.png")
        office.hand_in("sample", notebook)
        office.autograder("grade")
        return office.exported()["sample"]

    hand_in("AAAA")
    office.mark("sample", "essay", 6)
    assert [hand_in("BBBB"), hand_in("AAAA")] == ["held" if way == "elsewhere" else "unmarked", 13]


def test_a_mark_on_a_task_is_for_all_that_follows_it(office):
    office.revise(
        [cell("markdown", "Write it all neatly.", "style", 2, task=True), *plain_cells()[:-2]]
    )
    office.hand_in("sample")
    office.autograder("grade")
    office.mark("sample", "style", 2)
    office.hand_in("sample", office.answered(middle=RIGHT["middle"] + "  # untidy"))
    office.autograder("grade")
    assert office.exported() == {"sample": "unmarked"}


def test_rewording_a_stub_or_a_locked_cell_leaves_a_blank_answer_blank(office):
    def cells(word):
        *others, essay = plain_cells()
        stub = f"{word} it.\n### BEGIN SOLUTION\nSo.\n### END SOLUTION"
        return [*others, cell("markdown", f"{word} well.", "advice"), essay | {"source": stub}]

    office.revise(cells("Expalin"))
    office.hand_in(
        "sample", office.answered({name: RIGHT[name] for name in RIGHT.keys() - {"essay"}})
    )
    office.revise(cells("Explain"))
    assert "Repaired" not in office.autograder("grade")
    assert office.exported() == {"sample": 7}


def test_an_outdated_mark_is_confirmed_or_dropped(marked):
    marked.mark("sample", "squares_test", 1)
    marked.hand_in("sample", marked.answered(squares=WRONG_SQUARES))
    marked.autograder("grade")
    assert "total of 12" in marked.autograder("attention", "--settle", only_id(marked))
    marked.hand_in("sample", marked.answered(squares=RIGHT["squares"] + "  # mended"))
    marked.autograder("grade")
    assert "total of 13" in marked.autograder("attention", "--discard", only_id(marked))


def test_a_mark_above_the_new_points_cannot_be_confirmed(marked):
    marked.revise([*plain_cells()[:-1], cell("markdown", "So.", "essay", 4, solution=True)])
    marked.autograder("grade")
    assert "above the cell's points" in marked.autograder(
        "attention", "--settle", only_id(marked), fails=True
    )


def test_a_settled_reason_stays_so_until_the_work_changes(office):
    def hand_in(total):
        office.hand_in(
            "sample", office.answered(squares=NO_MODULE, total=total, essay="YOUR ANSWER HERE")
        )
        office.autograder("grade", "--force")
        return office.exported()["sample"]

    assert hand_in(RIGHT["total"]) == "held"
    office.autograder("report")
    assert "at_home" in (office.root / "reports/course.html").read_text()
    office.autograder("attention", "--settle", settled := only_id(office))
    office.autograder("report")
    assert (
        "at_home" not in (office.root / "reports/course.html").read_text().partition("Who needs")[2]
    )
    assert [hand_in(RIGHT["total"]), hand_in("total = sum")] == [5, "held"]
    assert "No open reason" in office.autograder("attention", "--settle", settled, fails=True)


@pytest.mark.parametrize(
    "look",
    [
        lambda o: o.mark("sample", "squares_test", 0),
        lambda o: o.set_on_notebook("sample", flagged=False),
    ],
)
def test_a_marker_closes_a_reason_from_formgrader(office, look):
    office.hand_in("sample", office.answered(squares=NO_MODULE, essay="YOUR ANSWER HERE"))
    office.autograder("grade")
    look(office)
    assert office.exported() == {"sample": 5}
    assert "0 graded" in office.autograder("grade")
    assert office.autograder("attention") == "Nothing needs a look.\n"


def test_unknown_lateness_holds_a_total_only_where_lateness_costs(marked):
    marked.write({"inbox/sample/ps1.ipynb": marked.answered()})
    marked.autograder("collect", "ps1", "inbox", "--due", "2030-01-31 23:59")
    assert marked.exported() == {"sample": 13}
    assert "cannot change the total" in marked.autograder("attention")
    marked.configure(ZERO_IF_LATE)
    assert marked.exported() == {"sample": "held"}


@pytest.mark.parametrize(("choice", "outcome"), [("--settle", 13), ("--discard", "missing")])
def test_marks_whose_work_has_gone_wait_for_a_person(marked, choice, outcome):
    shutil.rmtree(marked.root / "submitted/sample")
    assert marked.exported() == {"sample": "held"}
    marked.autograder("attention", choice, "work_gone")
    assert marked.exported() == {"sample": outcome}


def test_a_student_removed_through_nbgrader_stays_removed(marked):
    marked.autograder("grade")
    shutil.rmtree(marked.root / "submitted/sample")
    with marked.tables() as book:
        book.remove_student("sample")
    marked.hand_in("other")
    marked.autograder("grade")
    assert marked.exported().keys() == {"other"}


def test_a_student_reads_no_advice_for_staff(office):
    office.hand_in("sample", name="one.ipynb")
    office.hand_in("sample", office.answered(squares=WRONG_SQUARES), "two.ipynb")
    assert "remove the rest" in office.autograder("grade")
    office.autograder("feedback")
    page = (office.root / "feedback/sample/ps1/ps1.html").read_text()
    assert "one.ipynb was graded" in page and "remove" not in page


def test_a_held_project_holds_its_group_only_if_it_could_win(office):
    for name, points in {"small": 2, "large": 9}.items():
        office.write_source(
            [answer(name, f"{name} = 1"), graded_test("t", points, f"assert {name} == 1")], name
        )
    office.configure("c.Autograder.groups = {'all': {'best_of': ['small', 'large']}}")
    office.autograder("release")
    for student, (good, bad) in {"safe": ("large", "small"), "open": ("small", "large")}.items():
        office.hand_in(student, f"{good} = 1", "mine.py", good)
        office.hand_in(student, f"from at_home import {bad}\n{bad} = {bad} + 0", "mine.py", bad)
    office.autograder("grade", "all")
    assert office.exported("all") == {"open": "held", "safe": 9}


def test_marks_of_stock_nbgrader_are_final_while_their_work_is(office):
    for student in ("same", "replaced"):
        office.hand_in(student)
    office.nbgrader("autograde", "ps1")
    for student in ("same", "replaced"):
        office.mark(student, "essay", 6)
    office.hand_in("replaced", office.answered(essay="Something else."))
    assert office.exported() == {"same": 13, "replaced": "ungraded"}
    office.write_source(
        [c | {"source": c["source"].replace("== 42", "> 0")} for c in plain_cells()]
    )
    assert office.exported()["same"] == "ungraded"
    office.autograder("grade")
    assert office.exported() == {"same": 13, "replaced": "unmarked"}


@pytest.mark.parametrize("course_id", ["", "spring"])
def test_no_mark_is_lost_while_a_regrade_runs(tmp_path, graders, new_database, course_id):
    config = f"c.CourseDirectory.course_id = {course_id!r}"
    office = Office.open(tmp_path, graders, plain_cells(), config, new_database())
    given = dict.fromkeys(f"sample{number}" for number in range(8))
    for student in given:
        office.hand_in(student)
    office.autograder("grade")
    done, rounds = threading.Event(), []

    def keep_marking():
        while not done.is_set():
            for student in given:
                with office.tables() as book:
                    grade = book.find_grade("essay", "ps1", "ps1", student)
                    rounds.append(grade.manual_score == given[student])
                    grade.manual_score = given[student] = len(rounds) % 7
                    grade.needs_manual_grade = False

    (marker := threading.Thread(target=keep_marking)).start()
    try:
        for points in (1, 2, 3):
            office.write_source([*plain_cells(), graded_test(f"new{points}", points, "pass")])
            office.fork("autograder", "grade", "--jobs", 1)
        assert marker.is_alive()
    finally:
        done.set()
        marker.join()
    assert all(rounds) and len(rounds) > len(given)
    assert office.exported() == {student: 10 + score for student, score in given.items()}


def test_decisions_keep_their_author_and_time(marked):
    marked.set_on_notebook("sample", flagged=True)
    marked.autograder("attention", "--settle", "flagged")
    with open_gradebook(Course.load(marked.root)) as gradebook:
        mark, flag, settled = gradebook.decisions("ps1")["sample"]
    assert (mark.choice.value, flag.choice.value, settled.choice.value) == ([6, None], True, False)
    assert mark.at <= settled.at and settled.who == getuser()


def test_a_groups_upload_gives_each_member_its_own_notebook(office):
    for name in ("core", "left", "right"):
        shared = [cell("code", "import math", "setup"), cell("markdown", "Discuss.")]
        office.write_source(
            [*shared, answer(name, f"{name} = 1"), graded_test("t", 2, "", f"assert {name} == 1")],
            name,
        )
    office.configure(
        "c.Autograder.groups = {'all': {'all_of': ['core'], 'best_of': ['left', 'right']}}"
    )
    office.autograder("release")
    uploads = {
        "both": {"core": "core", "left": "left"},
        "renamed": {"core": "a", "left": "b"},
        "one": {"right": "right"},
    }
    for student, files in uploads.items():
        for name, file in files.items():
            office.hand_in(
                student, office.answered({name: f"{name} = 1"}, name), f"{file}.ipynb", "all"
            )
    office.autograder("grade", "all")
    assert office.exported("all") == {"both": 4, "renamed": 4, "one": 2}


def test_rewording_before_the_first_run_of_ours_unmarks_nobody(office):
    def cells(word):
        text = f"{word} it.\n=== BEGIN MARK SCHEME ===\nTwo points.\n=== END MARK SCHEME ==="
        return [*plain_cells()[:-2], cell("markdown", text, "task", 2, task=True)]

    office.revise(cells("Prnit"))
    office.hand_in("sample")
    office.nbgrader("autograde", "ps1")
    office.mark("sample", "task", 2)
    office.revise(cells("Print"))
    office.autograder("grade")
    assert office.exported() == {"sample": 9}


def test_a_page_whose_marks_are_stale_is_taken_away(marked):
    marked.autograder("feedback")
    marked.hand_in("sample", marked.answered(squares=WRONG_SQUARES))
    marked.autograder("feedback")
    assert list(marked.root.glob("feedback/*/*/*.html")) == []


def test_a_database_that_cannot_be_is_no_ungraded_class(office):
    office.configure(f"c.CourseDirectory.db_url = 'sqlite:///{office.root}/misspelt/marks.db'")
    assert "could not be used" in office.autograder("export", fails=True)


def test_cells_that_were_changed_in_nbgraders_tables_are_put_back(marked):
    with marked.tables() as book:
        row = book.find_source_cell("essay", "ps1", "ps1")
        recorded, row.source = row.source, "overwritten"
    marked.autograder("grade")
    with marked.tables() as book:
        assert book.find_source_cell("essay", "ps1", "ps1").source == recorded


def test_grading_does_not_wait_for_the_import_of_nbgrader(marked):
    script = "from autograder.cli import main; main(['grade', '--force'], standalone_mode=False)"
    script += "; import sys; sys.exit('nbgrader' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=marked.root, check=True)
