"""`check.figure` in a shell whose cells are run as students run them."""

import json
import subprocess
import sys

import pytest

from autograder.checks.hints import fingerprint
from autograder.checks.verdicts import Failure

DRAW = "Figure().subplots().plot([1, 2])"
CELLS = {
    "shown": DRAW + "  # An example.",
    "first": DRAW + "  # One.",
    "first_test": "assert True\ncheck.figure(lines=1)",
    "second": DRAW + "  # Two.",
    "second_test": "check.figure(lines=1)",
    "third_test": "draw()\ncheck.figure(lines=1)",
}
UNSAVED = {
    "second:blank": "pass",
    "second:edited": DRAW + "  # Again.",
    "first_test:stops": CELLS["first_test"].replace("True", "False"),
    "scratch": "Figure().subplots().imshow([[1]]);",
    "added": DRAW + "  # In a new cell.",
    "define:draws": f"def draw(): {DRAW}",
    "define:dots": "def draw(): Figure().subplots().imshow([[1]])",
    "second_test:right": "check.figure(check.Line([0, 1], [1, 2]))",
    "second_test:other": "check.figure(check.Line([0, 1], [1, 3]))",
}
# The cells that are run, and whether the last one passes.
ORDERS = {
    "first first_test second second_test": True,
    "first first_test second:edited second_test second_test": True,
    "second:edited scratch second_test": True,
    "second first first_test second_test": True,
    "second second_test scratch first first_test second_test": True,
    "second:blank added second_test": True,
    "define:draws third_test third_test": True,
    "first first_test second:blank second_test": False,
    "first first_test:stops second:blank second_test": False,
    "first second:blank second_test": False,
    "second:blank first second_test": False,
    "first first_test second_test": False,
    "shown first_test": False,
    "second second_test:right": True,
    "second second_test:other": False,
    "added define:dots third_test": False,
}
NEED_IDS = {
    "second second_test second:blank second_test": False,
    "second:edited first_test second_test": True,
    "second:edited first_test": False,
}
SESSION = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
shell = InteractiveShell.instance()
from autograder import check
from autograder.checks.figures import capture
shell.user_ns.update(check=check, Figure=Figure)
passed = []
for order in json.load(sys.stdin):
    capture.forget(0)
    passed.append([shell.run_cell(source, cell_id=name).success for name, source in order][-1])
print("\\n", json.dumps(passed))
"""


@pytest.mark.parametrize("sends_ids", [True, False])
def test_a_check_sees_the_figures_of_its_own_task_only(tmp_path, sends_ids):
    def saved(name, source):
        role = {"solution": name in ("first", "second"), "grade_id": name}
        return {"cell_type": "code", "id": name, "source": source, "metadata": {"nbgrader": role}}

    cells = [saved(*each) for each in CELLS.items()]
    (tmp_path / "work.ipynb").write_text(json.dumps({"cells": cells}))
    (tmp_path / "damaged.ipynb").write_text("{")
    expected, sources = ORDERS | (NEED_IDS if sends_ids else {}), CELLS | UNSAVED
    orders = [
        [(run.split(":")[0] if sends_ids else None, sources[run]) for run in order.split()]
        for order in expected
    ]
    said = subprocess.check_output(
        [sys.executable, "-c", SESSION], input=json.dumps(orders), cwd=tmp_path, text=True
    )
    assert dict(zip(expected, json.loads(said.splitlines()[-1]), strict=True)) == expected


def test_each_missing_label_has_a_fingerprint_of_its_own():
    lacks = [Failure("", code="figure.labels", about=[what]) for what in ("title", "legend")]
    assert len({fingerprint("check.figure()", 1, failure) for failure in lacks}) == 2
