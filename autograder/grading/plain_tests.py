"""Scoring an ordinary nbgrader test cell from its outputs."""

import math
import re
from dataclasses import replace
from typing import Literal

from autograder import syntax
from autograder.baseline import Normal
from autograder.checks.codes import FindingCode
from autograder.checks.verdicts import Unclear
from autograder.grading.replies import StepReport
from autograder.model import Finding, Json, Mark, Status
from autograder.notebooks import Slot

# A number or truth value as Python, NumPy or torch prints it, or as text.
_SCALAR = re.compile(
    r"(?:(?:np\.\w+|array|tensor|Decimal)\(|np\.)?'?([\w.+-]+?)_?'?(?:, \w+=.*\))?\)?"
)


def mark_for(slot: Slot, share: float, findings: tuple[Finding, ...] = ()) -> Mark:
    points = slot.points or 0
    status: Status = "passed" if share == 1 else "failed" if share == 0 else "partial"
    return Mark(slot.grade_id, points, round(points * share, 10), status, findings)


def undecided(slot: Slot, message: str, code: FindingCode = "marker.unclear") -> Mark:
    """A test worth nothing needs no marker."""
    score = 0 if slot.role == "test" and not slot.points else None
    finding = Finding(message.strip(), code=code)
    return Mark(slot.grade_id, slot.points or 0, score, "unclear", (finding,))


def score(slot: Slot, report: StepReport, normal: Normal, modules: set[str]) -> Mark:
    """`modules` names the Python files that belong beside the notebook."""
    mark = _verdict(slot, report, normal, modules)
    if mark.status in ("failed", "partial") and (printed := report.printed.strip()):
        explanation = Finding(f"The test printed:\n{printed}", code="custom")
        return replace(mark, findings=(*mark.findings, explanation))
    return mark


def unquoted(mark: Mark) -> Mark:
    """For a hidden test in another language. R's messages quote the code that caused them."""
    if mark.status != "failed":
        return replace(mark, findings=mark.findings[:1])
    text = "This test failed. Its message is left out, since it may quote the hidden part."
    return replace(mark, findings=(Finding(text, code="assertion"),))


def meaning_of_last_value(slot: Slot, shown: str | None) -> Literal["unknown", "score", "display"]:
    """From what the model answer showed."""
    if shown is None:
        return "unknown"
    points = slot.points or 0
    is_credit = _as_nbgrader_reads(shown) is not None and 0 <= float(shown) <= points
    return "score" if is_credit or _number(shown, points) == points else "display"


def _verdict(slot: Slot, report: StepReport, normal: Normal, modules: set[str]) -> Mark:
    if report.error:
        return _failed(slot, report.error, modules)
    if report.suite:
        return mark_for(slot, 0, (Finding("Some of the unit tests failed.", code="assertion"),))
    if report.complaint:
        text = f"The test reported:\n{report.complaint.strip()}"
        return mark_for(slot, 0, (Finding(text, code="assertion"),))
    if report.stray and not normal.has_stray_output:
        return undecided(slot, "Something wrote to stderr, which may be how a failure is reported.")
    points, earned = slot.points or 0, _earned(slot, report.last_value, normal)
    if earned is None or not points or math.isclose(earned, points):
        return mark_for(slot, 1)
    if earned > points:
        return undecided(slot, f"This test awarded {earned:g} points out of {points:g}.")
    finding = Finding(f"The test awarded {earned:g} points.", code="custom")
    return mark_for(slot, earned / points, (finding,))


def _earned(slot: Slot, shown: str | None, normal: Normal) -> float | None:
    """The credit that a cell's last value stands for, or None if it is only a display."""
    if shown is None or normal.last_value == "display":
        return None
    if normal.last_value == "unknown":
        return _as_nbgrader_reads(shown)
    number = _number(shown, slot.points or 0)
    return None if number is None else 0.0 if math.isnan(number) else max(number, 0.0)


def _as_nbgrader_reads(shown: str) -> float | None:
    try:
        return number if (number := float(shown)) >= 0 else None
    except ValueError:
        return None


def _number(shown: str, points: float) -> float | None:
    text = found[1] if (found := _SCALAR.fullmatch(shown[:200])) else ""
    try:
        return {"True": points, "False": 0.0}[text] if text in ("True", "False") else float(text)
    except ValueError:
        return None


def _failed(slot: Slot, error: Json, modules: set[str]) -> Mark:
    name, message = error["ename"], error["evalue"]
    if name in ("SyntaxError", "IndentationError", "TabError") and not syntax.parse(slot.source):
        return undecided(slot, "This test has a syntax error.")
    if name == Unclear.__name__ and "check.figure" in slot.source:
        return undecided(slot, message)
    missing = re.fullmatch(r"No module named '([\w.]+)'", message)
    if missing and missing[1] in syntax.imported_modules(slot.source) - modules:
        return undecided(slot, f"This test needs the module {missing[1]}, which is not there.")
    if name == "NotImplementedError":
        finding = Finding(
            "The answer is not written yet.", mistake="not attempted", code="blank.stub"
        )
        return Mark(slot.grade_id, slot.points or 0, 0, "blank", (finding,))
    line = error["traceback"][0].partition(": ")[2] if len(error["traceback"]) > 1 else ""
    where = f"`{line}`" if line and line in slot.stub else _some_test(slot)
    text = f"{where} failed with {name}: {message}".rstrip(": ")
    code = "assertion" if name == "AssertionError" else "raised"
    return mark_for(slot, 0, (Finding(text, code=code, about=(name,)),))


def _some_test(slot: Slot) -> str:
    return "A hidden test" if slot.hidden else "The test"
