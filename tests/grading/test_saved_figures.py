"""A figure that the student's file already holds is not drawn again, and nobody loses one."""

import json
from copy import deepcopy
from itertools import pairwise

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.grading.saved_figures import CAPTION
from tests.support.courses import answer, cell, graded_test
from tests.support.office import Office

pytestmark = pytest.mark.xdist_group("saved_figures")

SETUP = "import matplotlib.pyplot as plt\nimport numpy as np\nfrom autograder import check"
PLOT = "plt.plot([1, 2, 3], np.array([1, 4, 9]) * 0.1)\nplt.xlabel('side');"
HIDDEN = "from autograder import judge\njudge.figure(judge.Line([1, 2, 3], [0.1, 0.4, 0.9]))"
CELLS = [
    cell("code", SETUP, "setup"),
    answer("plot", PLOT),
    graded_test("plot_test", 1, "", HIDDEN),
    cell("markdown", "It grows.", "why", 2, solution=True),
    cell("markdown", "Draw it again, for a marker."),
    cell("code", PLOT, "by_hand", 4, solution=True),
]
EDITS = {
    "as_saved": {},
    "last_digit": {"* 0.1": "/ 10 * (1 + 1e-15)"},
    "other_data": {"9]": "8]"},
    "other_label": {"side": "length"},
    "other_view": {";": "\nplt.xlim(0, 4);"},
    "no_axes": {";": "\nplt.axis('off');"},
    "other_ground": {";": "\nplt.gca().set_facecolor('gold');"},
    "an_arrow": {";": "\nplt.arrow(1.5, 0.2, 0.1, 0.1);"},
    "unreadable": {";": "\nplt.gca().add_patch(plt.Circle((2, 0.5), 0.1));"},
}
SAVED_AS = {
    "no_picture": {"text/plain": "<Figure>"},
    "damaged": {"image/png": "<<<<<<< HEAD"},
    "svg": {"image/svg+xml": "<svg></svg>"},
    "jpeg": {"image/jpeg": "AAAA"},
}


def of(notebook, grade_id):
    cells = notebook["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id)


@pytest.fixture(scope="module")
def office(tmp_path_factory, graders):
    office = Office.open(tmp_path_factory.mktemp("saved") / "course", graders, CELLS)
    typed = office.answered({"plot": PLOT, "by_hand": PLOT, "why": "It grows."})
    saved = NotebookClient(nbformat.reads(json.dumps(typed), 4)).execute()
    for student, edits in EDITS.items():
        edited = deepcopy(saved)
        for old, new in edits.items():
            of(edited, "plot").source = PLOT.replace(old, new)
        office.hand_in(student, edited)
    office.hand_in("cleared", typed)
    one_more = deepcopy(saved)
    of(one_more, "plot").source = f"plt.plot([5, 6])\nplt.figure()\n{PLOT}\nprint('end')"
    office.hand_in("one_more", one_more)
    for student, data in SAVED_AS.items():
        of(saved, "plot").outputs[0].data = data
        office.hand_in(student, saved)
    office.autograder("grade")
    return office


def outputs_of(office, student, grade_id="plot"):
    return of(office.autograded(student), grade_id)["outputs"]


def pictures(office, student, grade_id):
    """How many were drawn in grading, and how many are shown as saved."""
    outputs = outputs_of(office, student, grade_id)
    shown = [
        bool(output["metadata"]) or CAPTION in str(before)
        for before, output in pairwise([None, *outputs])
        if "image/" in str(output.get("data"))
    ]
    return shown.count(False), shown.count(True)


@pytest.mark.parametrize("student", ["as_saved", "last_digit"])
def test_the_same_figure_is_shown_as_submitted_and_is_still_tested(office, student):
    assert pictures(office, student, "plot") == (0, 1)
    assert len(outputs_of(office, student)) == 2
    assert office.totals()[student] == 1


@pytest.mark.parametrize("student", list(EDITS)[2:])
def test_a_figure_that_differs_from_the_saved_one_is_drawn(office, student):
    assert pictures(office, student, "plot") == (1, 1)


@pytest.mark.parametrize("student", ["cleared", "no_picture", "damaged"])
def test_a_figure_that_was_not_saved_is_drawn(office, student):
    assert pictures(office, student, "plot") == (1, 0)


@pytest.mark.parametrize("student", ["svg", "jpeg"])
def test_a_marker_sees_a_figure_that_was_saved_in_another_format(office, student):
    assert pictures(office, student, "plot") == (1, 1)


def test_a_saved_figure_stands_in_its_place_among_those_that_are_drawn(office):
    printed, drawn, caption, saved = outputs_of(office, "one_more")
    assert (printed["text"], caption["data"]["text/plain"]) == ("end\n", CAPTION)
    assert drawn["data"] != saved["data"] == outputs_of(office, "as_saved")[1]["data"]


def test_a_saved_right_figure_earns_nothing_for_wrong_code(office):
    assert office.totals()["other_data"] == 0


def test_code_that_a_marker_marks_is_always_drawn(office):
    assert pictures(office, "as_saved", "by_hand") == (1, 1)


def test_a_plain_test_sees_what_drawing_settles_in_the_model_run_too(teach):
    plot = "dots = plt.scatter([1, 2], [1, 2], c=[0, 1])\nplt.show()"
    cells = [
        cell("code", "import matplotlib.pyplot as plt", "setup"),
        answer("plot", plot),
        graded_test("plot_test", 1, "assert len(dots.get_facecolors()) == 2"),
    ]
    office = teach(cells, right={"plot": plot}, grey={"plot": plot.replace(", c=[0, 1]", "")})
    assert office.scores("plot_test") == {"right": 1, "grey": 0}
