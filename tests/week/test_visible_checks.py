"""What a cell of visible checks shows in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.xdist_group("visible")

SQUARES = "def squares(n):\n    {}"
HINTED = "check.equal(squares(2), [1, 4])"
# An answer, a cell of checks, and what the student reads.
SEEN = {
    "known mistake": (SQUARES.format("return np.arange(n) ** 2.0"), HINTED, "Hint: Start from 1."),
    "unwritten": (SQUARES.format("raise NotImplementedError()"), HINTED, "`squares` is not written yet"),
    "no return": (SQUARES.format("print(n)"), "check.equal(np.sort(squares(2)), [1, 4])", "`squares` returns nothing"),
    "undefined": ("mean_vale = 1", "check.equal(mean_value, 1)", "You defined `mean_vale`"),
    "none": ("table = None", "check.holds(len(table) > 1, 'it has rows')", "`table` is None"),
    "dots": ("table = ...", "check.equal(table[0], 1)", "`table` is still `...`"),
    "misshapen": ("row = np.ones(3)", "check.equal(row[0, 1], 1)", "an array of shape (3,)"),
    "ambiguous": ("row = np.ones(3)", "check.holds(row > 0, 'it is positive')", "could not work with your answer"),
    "printed": (SQUARES.format("print(n)"), "check.prints('1 4', squares, 2)", "printed something else"),
    "accepts": (SQUARES.format("return n"), "check.raises(ValueError, squares, -1)", "should raise ValueError"),
    "nameless": ("twice = lambda x: [2 * i for i in x]", "check.no_loops(twice)", "`twice`"),
    "no method": ("class Book:\n    def total(self): return 1", "check.equal(Book().totals(), 1)", "It has `total`"),
    "typed": ("row = [1]", "check.equal(row, [1], of_type=np.ndarray)", "its type is list"),
}  # fmt: skip
UNKNOWN = (SQUARES.format("return [7, 7]"), HINTED)
OWN_ERROR = (SQUARES.format("return [][n]"), HINTED)
OWN_CELL = ("pass", "len(None)")


@pytest.fixture(scope="module")
def shown(released, tmp_path_factory):
    """The traceback that each pair of cells ends in."""
    course = released["judged"].copy(tmp_path_factory.mktemp("visible") / "course")
    assert "for 1 mistake" in course.autograder("hints", "--jobs", 1)
    course.autograder("release")
    pairs = [*(each[:2] for each in SEEN.values()), UNKNOWN, OWN_ERROR, OWN_CELL]
    sources = ["import numpy as np\nfrom autograder import check", *(s for p in pairs for s in p)]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute(cwd=course.root / "release/ps1")
    ends = ("\n".join(cell.outputs[-1].traceback) for cell in notebook.cells[2::2])
    return dict(zip(pairs, ends, strict=True))


@pytest.mark.parametrize("case", SEEN)
def test_a_failed_check_is_a_sentence(shown, case):
    text = shown[SEEN[case][:2]]
    assert text.startswith("✗") and SEEN[case][2] in text and "Traceback" not in text


def test_another_wrong_result_gets_no_hint_that_is_not_its_own(shown):
    assert shown[UNKNOWN].startswith("✗") and "Hint" not in shown[UNKNOWN]


def test_an_error_in_the_students_own_code_keeps_its_traceback(shown):
    assert "Traceback" in shown[OWN_ERROR] and "Traceback" in shown[OWN_CELL]


def test_the_audit_counts_what_the_checks_catch_and_miss(judged_course):
    missed = 'MORE = [Mistake("capped", cell="squares", edit={"n + 1": "min(n, 3) + 1"}, hint="?")]'
    path = judged_course.root / "solutions/mistakes/ps1.py"
    path.write_text(path.read_text() + missed)
    judged_course.write({"source/ps1/.ps1.hints.json": '{"0": ["An old hint."]}'})
    printed = judged_course.autograder("audit", "--visible", "--jobs", 1)
    assert "in functions: 2" in printed and "caught visibly: 1" in printed
    assert "not caught visibly: squares: capped" in printed and "Run: autograder hints" in printed


def test_hints_are_for_the_checks_of_the_next_release(judged_course):
    source = judged_course.root / "source/ps1/ps1.ipynb"
    source.write_text(source.read_text().replace("squares(2), [1, 4]", "squares(3), [1, 4, 9]"))
    judged_course.autograder("hints", "--jobs", 1)
    judged_course.autograder("release")
    assert "outdated" not in judged_course.autograder("audit", "--visible", "--jobs", 1)
