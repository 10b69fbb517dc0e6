"""What a student may be told while answers can still be handed in.

It is built anew from what is allowed, never by taking things out. Code that has seen a hidden
input can put it into any message, name or picture, so every text here is one that existed before
that code ran. Of a finding, only which of those texts applies gets through.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace

from autograder import syntax
from autograder.checks import slips
from autograder.checks.codes import lineage
from autograder.gradebook.standings import Standing
from autograder.model import Files, Finding, Mark, NotebookResult, Result
from autograder.notebooks import Master
from autograder.reasons import Reason

_FAILED = "A test was not passed."
_KINDS = {  # By the code of a finding, or its family.
    "assertion": "A hidden test was not passed.",
    "blank": "{It} is not written yet, or its cell stops before the end.",
    "blank.figure": "No figure was drawn.",
    "misspelt": "{It} is not defined. Look at how you spelt its name.",
    "raised": "{It} raised an error.",
    "not-raised": "{It} does not raise the error that it should.",
    "modified": "{It} changes its input.",
    "printed": "{It} prints something else than it should.",
    "stopped": "{It} crashed or passed a limit on time or memory, and was stopped.",
    "unreadable": "{It} gives something that the tests cannot read.",
    "value": "{It} gives a wrong result.",
    "value.type": "{It} gives the wrong type of result.",
    "value.shape": "{It} gives a result of the wrong shape or length.",
    "value.lacks": "{It} gives a result with something missing.",
    "value.extra": "{It} gives a result with something extra.",
    "value.not-finite": "{It} gives NaN or infinity.",
    "chance": "The random outcomes do not occur as often as they should.",
    "rule": "{It} is not written in the way that the task asks for.",
    "rule.speed": "{It} is too slow.",
    "figure": "The figure is not drawn in the way that the task asks for.",
    "figure.count": "A figure, a panel or a series is missing.",
    "figure.labels": "The figure lacks a label, a legend or a scale that the task asks for.",
    "figure.entry": "The legend lacks an entry.",
    "figure.untrue": "A label does not fit what the figure shows.",
    "figure.data": "The figure does not show the right data.",
    "second-chance": "This was also tried with your earlier answers put right.",
    "marker": "A marker will look at your answer.",
}
_SLIPS = {name: hint for hint, name in slips.FIXED}
_TOLD_BY_INTAKE = ("unreadable", "file_not_read", "several_versions")  # Of files, before they ran.


class Withholding:
    """For one assignment. `reference` is as in `Assignment`."""

    def __init__(self, masters: list[Master], reference: Files) -> None:
        self._masters = {master.name: master for master in masters}
        sources = [slot.hidden for master in masters for slot in master.slots]
        sources += [code.decode() for name, code in reference.items() if name.endswith(".py")]
        self._hints = {text for source in sources for text in _literals(source)}

    def result(self, whole: Result) -> Result:
        notebooks = (
            NotebookResult(
                each.name,
                self.marks(each.name, each.marks),
                reasons=tuple(dict.fromkeys(map(_reason, each.reasons))),
            )
            for each in whole.notebooks
        )
        return Result(whole.student, tuple(notebooks))

    def standing(self, whole: Standing) -> Standing:
        """A rubric's items are the model answer in other words."""
        concerns = tuple(replace(each, reason=_reason(each.reason)) for each in whole.concerns)
        return replace(whole, concerns=concerns, breakdowns={}, result=None)

    def marks(self, notebook: str, whole: tuple[Mark, ...]) -> tuple[Mark, ...]:
        return tuple(self._mark(self._masters[notebook], mark) for mark in whole)

    def _mark(self, master: Master, mark: Mark) -> Mark:
        findings = dict.fromkeys(self._finding(master, mark, each) for each in mark.findings)
        # The later digits of partial credit can be the student's own.
        score = round(mark.score, 2) if mark.score and mark.score != mark.points else mark.score
        return Mark(mark.grade_id, mark.points, score, mark.status, tuple(findings), mark.is_test)

    def _finding(self, master: Master, mark: Mark, whole: Finding) -> Finding:
        hint = whole.hint if whole.hint in self._hints else _SLIPS.get(whole.mistake, "")
        return Finding(_visible_check(master, mark, whole) or _kind(master, whole), hint)


def _reason(whole: Reason) -> Reason:
    return Reason(whole.code, "", whole.detail if whole.code in _TOLD_BY_INTAKE else "")


def _kind(master: Master, finding: Finding) -> str:
    sentence = next((_KINDS[c] for c in reversed(lineage(finding.code)) if c in _KINDS), _FAILED)
    # In a plain notebook a finding is about an exception's class, which the student can name.
    names = master.all_asked.intersection(finding.about[:1]) if master.judged else ()
    return sentence.format(It=next((f"`{name}`" for name in names), "Your answer"))


def _visible_check(master: Master, mark: Mark, finding: Finding) -> str:
    stub = next((slot.stub for slot in master.graded if slot.grade_id == mark.grade_id), "")
    lines = (f"`{line.strip()}`" for line in stub.splitlines())
    failed = (line for line in lines if finding.message.startswith(f"{line} failed with"))
    return next((f"This check in your notebook fails: {line}" for line in failed), "")


def _literals(source: str) -> Iterator[str]:
    for statement in syntax.statements(source):
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
