"""What editors and students do to a notebook costs no marks, and ambiguity is never a zero."""

import codecs
import copy
import json

import nbformat
import pytest

from tests.support.classes import KINDS, GradedClass
from tests.support.courses import RIGHT, WRONG_SQUARES, ScratchCourse, cell, notebook

STUB = "def squares(n):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
USES_HELPER = "def squares(n):\n    return [square(i + 1) for i in range(n)]"
HELPER = "def square(i):\n    return i * i"


class Copy:
    """One student's notebook, answered rightly and about to be damaged."""

    def __init__(self, course):
        self.notebook = course.answered()
        self.cells = self.notebook["cells"]
        self.blank = course.answered({})

    def __getitem__(self, cell_id):
        return next(each for each in self.cells if each.get("id") == cell_id)

    def type(self, cell_id, source):
        self[cell_id]["source"] = source
        return self

    def add(self, new, before=None):
        new = cell("code", new) if isinstance(new, str) else new
        self.cells.insert(self.cells.index(self[before]) if before else len(self.cells), new)
        return self

    def duplicate(self, cell_id, source, before):
        return self.add(copy.deepcopy(self[cell_id]) | {"id": "pasted", "source": source}, before)

    def delete(self, *cell_ids):
        for cell_id in cell_ids:
            self.cells.remove(self[cell_id])
        return self

    def move(self, cell_id, before=None):
        moved = self[cell_id]
        return self.delete(cell_id).add(moved, before)

    def change(self, cell_id, **fields):
        self[cell_id].update(fields)
        return self

    def each(self, fields):
        for number, each in enumerate(self.cells):
            each.update(fields(number, each))
        return self

    def stripped(self):
        return self.each(lambda number, _: {"metadata": {}, "id": f"x{number}"})

    def swap_tags(self, first, second):
        a, b = self[first], self[second]
        a["metadata"], b["metadata"] = b["metadata"], a["metadata"]
        return self

    def version_3(self):
        return nbformat.writes(nbformat.from_dict(self.notebook), version=3)

    def text(self):
        return json.dumps(self.notebook)


SKIPPED = {"metadata": {"tags": ["skip-execution"]}}
COSTS_NOTHING = {
    "stub_pasted_after": lambda c: c.duplicate("squares", STUB, before="squares_test"),
    "test_pasted_twice": lambda c: c.duplicate("total_test", c["total_test"]["source"], "middle"),
    "answer_in_copied_test": lambda c: c.type("squares", STUB).duplicate("total_test", RIGHT["squares"], "squares_test"),
    "split_in_two": lambda c: c.type("squares", HELPER).duplicate("squares", USES_HELPER, "squares_test"),
    "split_mid_function": lambda c: c.type("squares", "def squares(n):\n    m = n + 1").duplicate(
        "squares", "    return [i * i for i in range(1, m)]", "squares_test"
    ),
    "tag_on_second_half": lambda c: c.type("squares", "    return [i * i for i in range(1, n + 1)]").add("def squares(n):", "squares"),
    "split_before_percent": lambda c: c.type("squares", "def squares(n):\n    m = n + 1").duplicate(
        "squares", "    return [i * i % 1000 for i in range(1, m)]", "squares_test"
    ),
    "draft_made_raw": lambda c: c.duplicate("squares", WRONG_SQUARES, "squares_test").change("pasted", cell_type="raw"),
    "merged_with_test": lambda c: c.type("squares_test", f"{RIGHT['squares']}\n\n{c['squares_test']['source']}").delete("squares"),
    "locked_cells_deleted": lambda c: c.delete("setup", "total_test", "middle_test"),
    "answer_above_stub": lambda c: c.type("squares", STUB).add(RIGHT["squares"], before="squares"),
    "answer_at_the_end": lambda c: c.type("squares", STUB).add(RIGHT["squares"]),
    "two_answers_in_one_cell": lambda c: c.type("total", f"{RIGHT['total']}\n{RIGHT['squares']}").type("squares", STUB),
    "helper_at_the_end": lambda c: c.type("squares", USES_HELPER).add(HELPER),
    "import_added_to_setup": lambda c: c.type("setup", c["setup"]["source"] + "\nimport math").type("total", "def total(v):\n    return math.fsum(v)"),
    "test_before_answer": lambda c: c.move("squares_test", before="total"),
    "later_answer_moved_up": lambda c: c.move("middle", before="total").type("total", "def total(v):\n    return sum(v) * middle([1])"),
    "answer_as_markdown": lambda c: c.change("squares", cell_type="markdown"),
    "essay_as_code": lambda c: c.change("essay", cell_type="code"),
    "tags_swapped": lambda c: c.swap_tags("squares", "squares_test"),
    "metadata_of_wrong_type": lambda c: c.each(lambda *_: {"metadata": {"nbgrader": "gone"}}),
    "ids_shifted": lambda c: c.each(lambda n, _: {"id": f"text-{n + 3}"}),
    "stripped_and_reordered": lambda c: c.move("total").stripped(),
    "colab": lambda c: c.each(lambda _, each: {"metadata": {"id": each.pop("id")}}),
    "windows_line_ends": lambda c: c.each(lambda _, each: {"source": each["source"].replace("\n", "\r\n")}).stripped(),
    "told_to_skip": lambda c: c.change("squares", **SKIPPED),
    "version_3": lambda c: {"ps1.ipynb": c.version_3()},
    "utf16": lambda c: {"ps1.ipynb": c.text().encode("utf-16")},
    "bom_and_odd_name": lambda c: {"Devoir n°1 (final).IPYNB": codecs.BOM_UTF8 + c.text().encode()},
    "saved_as_text": lambda c: {"ps1.ipynb.txt": c.text()},
    "beside_untouched": lambda c: {"ps1.ipynb": c.blank, "ps1-Copy1.ipynb": c.text()},
    "beside_named_blank": lambda c: {"ps1-Copy1.ipynb": c.text(), "ps1.ipynb": json.dumps(c.blank).replace("A problem set", "By a sample")},
    "identical_twice": lambda c: {"a.ipynb": c.text(), "b/a.ipynb": c.text()},
    "with_litter": lambda c: {"x/ps1.ipynb": c.text(), "__MACOSX/._ps1.ipynb": b"\0", ".ipynb_checkpoints/ps1.ipynb": c.blank},
    "helper_in_subfolder": lambda c: {"x/ps1.ipynb": c.type("squares", "from mine import squares").text(), "x/mine.py": RIGHT["squares"]},
    "from_scratch": lambda c: {"mine.ipynb": notebook([cell("code", RIGHT[n]) for n in ("middle", "total", "squares")])},
}  # fmt: skip
GOES_TO_A_PERSON = {
    "cut_short": (lambda c: {"ps1.ipynb": c.text()[:900]}, "not valid JSON"),
    "damaged_beside_blank": (lambda c: {"ps1.ipynb": c.blank, "mine.ipynb": c.text()[:900]}, "mine.ipynb is not valid"),
    "nested_deeply": (lambda c: {"ps1.ipynb": "[" * 100_000}, "not valid JSON"),
    "too_many_cells": (lambda c: {"ps1.ipynb": notebook([cell("code", "1")] * 3001)}, "more than 3000"),
    "only_a_pdf": (lambda c: {"ps1.pdf": b"%PDF"}, "ps1.pdf"),
    "another_assignment": (lambda c: {"ps1.ipynb": notebook([cell("code", "x = 1")])}, "No notebook or script"),
}  # fmt: skip
ESSAYS = {
    "essay_untouched": (lambda c: c.type("essay", "YOUR ANSWER HERE"), 0),
    "essay_below_stub": (lambda c: c.type("essay", "YOUR ANSWER HERE").add(cell("markdown", "Robust.")), None),
    "essay_deleted": (lambda c: c.delete("essay"), None),
}  # fmt: skip


@pytest.fixture(scope="module", params=KINDS)
def graded(request, released, tmp_path_factory):
    course = released[request.param].copy(tmp_path_factory.mktemp("damaged") / "course")
    edits = COSTS_NOTHING | {name: case[0] for name, case in (GOES_TO_A_PERSON | ESSAYS).items()}
    for student, edit in edits.items():
        result = edit(Copy(course))
        for name, content in (
            result if isinstance(result, dict) else {"ps1.ipynb": result.text()}
        ).items():
            course.hand_in(student, content, name)
    course.hand_in("essay_and_script", course.answered({"essay": RIGHT["essay"]}))
    course.hand_in("essay_and_script", RIGHT["total"], "report.py")
    return GradedClass(course, course.autograder("grade", "ps1"))


@pytest.mark.parametrize("student", COSTS_NOTHING)
def test_damage_costs_nothing(graded, student):
    assert graded.totals[student] == 7
    assert graded.grades[student]["essay"]["auto_score"] is None
    assert student not in graded.section("Needs a human look")
    nbformat.validate(graded.course.autograded(student))


@pytest.mark.parametrize("student", GOES_TO_A_PERSON)
def test_ambiguity_is_flagged_with_its_cause(graded, student):
    [line] = [line for line in graded.section("Needs a human look").splitlines() if student in line]
    assert GOES_TO_A_PERSON[student][1] in line
    for row in graded.grades[student].values():
        assert (row["auto_score"], row["needs_manual_grade"], row["flagged"]) == (None, 1, 1)


@pytest.mark.parametrize("student", ESSAYS)
def test_only_an_untouched_written_answer_is_a_zero(graded, student):
    assert graded.grades[student]["essay"]["auto_score"] == ESSAYS[student][1]


def test_an_answer_typed_under_a_locked_prompt_is_kept(tmp_path):
    prompt = "Say in a sentence why the median is often a better summary than the mean."
    cells = [cell("markdown", prompt, "prompt"), cell("markdown", "?", "essay", 1, solution=True)]
    course = ScratchCourse.create(tmp_path, cells)
    course.hand_in("sample", course.answered({"prompt": f"{prompt}\n\nOutliers."}))
    course.autograder("grade")
    assert course.grades()["sample"]["essay"]["auto_score"] is None
    assert "Outliers." in str(course.autograded("sample"))


def test_a_script_beside_a_notebook_without_code_is_not_overlooked(graded):
    assert "report.py" in graded.section("Needs a human look")


def test_repairs_are_shown(graded):
    repairs = graded.section("Repaired")
    for repair in ("copied or split", "was missing", "lost their tags", "graded as ps1.ipynb"):
        assert repair in repairs


def test_the_written_answer_is_found_without_its_tags(graded):
    cells = graded.course.autograded("stripped_and_reordered")["cells"]
    [essay] = [c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == "essay"]
    assert essay["source"] == RIGHT["essay"]
