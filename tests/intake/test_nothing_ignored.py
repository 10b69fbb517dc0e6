"""All that a student hands in is graded, or shown to a person."""

import base64

import pytest

from tests.support.courses import (
    REFERENCE,
    RIGHT,
    WRONG_SQUARES,
    answer,
    cell,
    graded_test,
    plain_cells,
)
from tests.support.office import Office

CODE = {name: RIGHT[name] for name in ("total", "squares", "middle")}


@pytest.fixture
def office(tmp_path, graders):
    return Office.open(tmp_path, graders, plain_cells())


def totals(office):
    office.said = office.autograder("grade")
    return office.exported()


def test_additions_to_a_locked_cell_are_kept_and_changes_are_not(office):
    setup = "import numpy as np\nLIMIT = 3"
    office.revise(
        [
            cell("code", setup, "setup"),
            answer("x", "x = 2"),
            graded_test("test", 1, "assert 1 < x < LIMIT"),
        ]
    )
    additions = {
        "constant": ("ONE = 1\nTWO = ONE + 1", "x = TWO"),
        "effect": ("np.set_printoptions(precision=2)", "x = np.get_printoptions()['precision']"),
        "override": ("LIMIT = 99", "x = 50"),
    }
    for student, (added, source) in additions.items():
        office.hand_in(student, office.answered({"setup": f"{setup}\n{added}", "x": source}))
    assert totals(office) == {"constant": 1, "effect": 1, "override": 0}


def test_two_versions_need_a_person_only_if_their_marks_differ(office):
    others = {
        "same_marks": ("draft.ipynb", office.answered(CODE, total="total = sum")),
        "exported": ("ps1.py", REFERENCE),
        "worse": ("draft.ipynb", office.answered(CODE, squares=WRONG_SQUARES)),
        "more_written": ("final.ipynb", office.answered()),
    }
    for student, (name, content) in others.items():
        office.hand_in(student, office.answered(CODE))
        office.hand_in(student, content, name)
    office.hand_in("abandoned", office.answered({"total": RIGHT["total"]}))
    office.hand_in("abandoned", REFERENCE, "finished.py")
    office.hand_in("imports", office.answered(CODE, squares="from mine import squares"))
    office.hand_in("imports", RIGHT["squares"], "mine.py")
    assert totals(office) == {
        **{"same_marks": 7, "exported": 7, "imports": 7},
        **{"worse": "held", "more_written": "unmarked", "abandoned": "held"},
    }
    assert "finished.py earns 7, ps1.ipynb earns 1" in office.said
    assert RIGHT["essay"] in str(office.autograded("more_written"))


def test_a_script_keeps_an_answer_that_it_uses_afterwards(office):
    office.revise([
        answer("a", "row = [1, 2]"), graded_test("a_test", 1, "for n in row:\n    assert n\nassert row == [1, 2]"),
        answer("b", "n = 12"), graded_test("b_test", 2, "assert n == 12"),
    ])  # fmt: skip
    scripts = {
        "plain": "row = [1, 2]\nn = 12",
        "built_up": "row = []\nrow += [1]\nrow.append(2)\nn = 12\nrow.clear()",
        "reworked": "row = [1, 2]\nrow = row[::-1]\nn = 12\nn = n + 1",
        "wrong": "row = [2, 1]\nn = 11",
        "changed_mind": "row = [1, 2]\nn = 12\nn = 13",
    }
    for student, script in scripts.items():
        office.hand_in(student, script, "mine.py")
    assert totals(office) == {
        "plain": 3,
        "built_up": 3,
        "reworked": 3,
        "wrong": 0,
        "changed_mind": "held",
    }


def test_a_blank_answer_beside_a_document_goes_to_a_marker(office):
    extra = {
        "pdf": "answers.pdf",
        "photo": "scans/IMG_1.JPG",
        "data": "more.csv",
        "drawn": "plot.png",
    }
    for student, name in extra.items():
        office.hand_in(
            student, office.answered(CODE, total=RIGHT["total"] + "\n# savefig('plot.png')")
        )
        office.hand_in(student, "x", name)
    work = office.answered(CODE)
    work["cells"].append(cell("code", "%run -m autograder check ps1.ipynb"))
    office.hand_in("checked", work)
    assert totals(office) == {"pdf": "held", "photo": "held", "data": 7, "drawn": 7, "checked": 7}
    office.mark("pdf", "essay", 5)
    assert office.exported()["pdf"] == 12


def test_work_that_may_lie_in_another_file_is_no_zero(office):
    office.revise([answer("x", "x = 2"), graded_test("test", 1, "assert x == 2")])
    uploads = {
        "zipped": ({}, "final.zip"),
        "typed": ({}, "solution.txt"),
        "draft_and_zip": ({"x": "x = 3"}, "final.zip"),
        "right_and_zip": ({"x": "x = 2"}, "final.zip"),
        "wrong_and_notes": ({"x": "x = 3"}, "notes.txt"),
    }
    for student, (answers, name) in uploads.items():
        office.hand_in(student, office.answered(answers))
        office.hand_in(student, "x = 2", name)
    assert totals(office) == {
        **dict.fromkeys(["zipped", "typed", "draft_and_zip"], "held"),
        **{"right_and_zip": 1, "wrong_and_notes": 0},
    }
    assert "final.zip may hold answers" in office.said


def test_a_plot_for_a_marker_may_be_handed_in_as_a_picture(office):
    plot = answer("plot", "plt.plot([1])")
    plot["metadata"]["nbgrader"] |= {"grade": True, "points": 2}
    office.revise([plot])
    office.hand_in("sample", office.answered({}))
    office.hand_in("sample", "x", "plot.png")
    assert totals(office) == {"sample": "held"}
    office.mark("sample", "plot", 2)
    assert office.exported() == {"sample": 2}


def test_linked_pictures_reach_markers_and_feedback(office):
    essay = "![](my%20sketch.png) ![](drawn.png)"
    work = office.answered(
        essay=essay, total=RIGHT["total"] + "\nopen('drawn.png', 'w').write('drawn')"
    )
    office.hand_in("sample", work, "week/ps1.ipynb")
    office.hand_in("sample", "sketch", "week/my sketch.png")
    office.autograder("grade")
    for name, content in {"my sketch.png": b"sketch", "drawn.png": b"drawn"}.items():
        assert (office.root / "autograded/sample/ps1" / name).read_bytes() == content
        assert base64.b64encode(content).decode() in office.page("sample")


def test_a_comment_placed_by_a_guess_says_so(office):
    office.hand_in("guessed", REFERENCE + "# Outliers barely move it.", "mine.py")
    office.hand_in("named", REFERENCE + "# essay: Outliers barely move it.", "mine.py")
    office.autograder("grade")
    assert ["by a guess" in str(office.autograded(s)) for s in ("guessed", "named")] == [
        True,
        False,
    ]


def test_another_weeks_notebook_under_this_name_is_no_zero(office):
    office.write_source([cell("markdown", "# Last week"), answer("total", "old = 1")], "ps0", "ps1")
    office.autograder("release")
    office.hand_in("sample", office.answered({"total": "old = 1"}, "ps0", "ps1"))
    assert totals(office) == {"sample": "held"}
