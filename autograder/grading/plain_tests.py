"""Scoring an ordinary nbgrader test cell from its outputs."""

import math
import re

from autograder import syntax
from autograder.model import Finding, Json, Mark, Status
from autograder.notebooks import Slot

# A number or truth value as Python, NumPy or torch prints it, or as text.
_SCALAR = re.compile(
    r"(?:(?:np\.\w+|array|tensor|Decimal)\(|np\.)?'?([\w.+-]+?)_?'?(?:, \w+=.*\))?\)?"
)
_UNITTEST_FAILURE = re.compile(r"^FAILED \(.*\)$", re.MULTILINE)


def mark_for(slot: Slot, share: float, findings: tuple[Finding, ...] = ()) -> Mark:
    points = slot.points or 0
    status: Status = "passed" if share == 1 else "failed" if share == 0 else "partial"
    return Mark(slot.grade_id, points, round(points * share, 10), status, findings)


def undecided(slot: Slot, message: str) -> Mark:
    return Mark(slot.grade_id, slot.points or 0, None, "unclear", (Finding(message),))


def score(slot: Slot, outputs: list[Json], modules: set[str]) -> Mark:
    """`modules` names the Python files that belong beside the notebook."""
    if error := next((item for item in outputs if item["output_type"] == "error"), None):
        return _failed(slot, error, modules)
    # Warnings cost nothing, but some tests have no other way than stderr to report a failure.
    complaints = "".join(item["text"] for item in outputs if item.get("name") == "stderr")
    if verdict := _UNITTEST_FAILURE.search(complaints):
        return mark_for(slot, 0, (Finding(f"The unit tests ended with {verdict[0]}."),))
    if complaints and re.search(r"file ?= ?(sys\.)?stderr|stderr\.write", slot.source):
        return undecided(slot, "This test wrote to stderr, which may be how it reports a failure.")
    results = [
        item["data"]["text/plain"] for item in outputs if item["output_type"] == "execute_result"
    ]
    points = slot.points or 0
    earned = _earned(results[0]) if results else None
    if earned is None or earned == points:
        return mark_for(slot, 1)
    if earned > points * (1 + 1e-9):
        return undecided(slot, f"This test awarded {earned:g} points out of {points:g}.")
    return mark_for(
        slot, min(earned / points, 1), (Finding(f"The test awarded {earned:g} points."),)
    )


def _earned(result: str) -> float | None:
    """The partial credit that a cell's result stands for, or None if it is not a score."""
    text = found[1] if (found := _SCALAR.fullmatch(result[:200])) else ""
    try:
        number = 0.0 if text == "False" else float(text)
    except ValueError:
        return None
    return 0.0 if math.isnan(number) else max(number, 0.0)


def _failed(slot: Slot, error: Json, modules: set[str]) -> Mark:
    name, message = error["ename"], error["evalue"]
    if name in ("SyntaxError", "IndentationError", "TabError") and not syntax.parse(slot.source):
        return undecided(slot, "This test has a syntax error.")
    missing = re.fullmatch(r"No module named '([\w.]+)'", message)
    if missing and missing[1] in syntax.imported_modules(slot.source) - modules:
        return undecided(slot, f"This test needs the module {missing[1]}, which is not there.")
    if name == "NotImplementedError":
        finding = Finding("The answer is not written yet.", mistake="not attempted")
        return Mark(slot.grade_id, slot.points or 0, 0, "blank", (finding,))
    line = error["traceback"][0].partition(": ")[2] if len(error["traceback"]) > 1 else ""
    where = f"`{line}`" if line and line in slot.stub else "A hidden test"
    return mark_for(slot, 0, (Finding(f"{where} failed with {name}: {message}".rstrip(": ")),))
