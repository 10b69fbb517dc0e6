"""An attempt's verdict, laid out for a page or a terminal."""

from dataclasses import dataclass
from math import fsum

from autograder.gradebook.standings import Question
from autograder.model import Finding, Mark, Result
from autograder.notebooks import Master
from autograder.reports.feedback_page import State, state_of


@dataclass(frozen=True)
class Row:
    title: str
    state: State
    score: float | None
    points: float
    findings: tuple[Finding, ...]


class Sheet:
    """`verdict` must be the withheld form."""

    def __init__(self, verdict: Result, masters: list[Master]) -> None:
        tests = [mark for mark in verdict.marks if mark.is_test]
        self.score = fsum(mark.score or 0 for mark in tests)
        self.points = fsum(mark.points for mark in tests)
        self.undecided = fsum(mark.points for mark in tests if mark.score is None)
        self.for_markers = fsum(
            m.points for m in verdict.marks if not m.is_test and m.score is None
        )
        told = (each.told for each in verdict.reasons if each.code != "reached_for_secrets")
        self.notices = list(dict.fromkeys(told))
        self.is_unread = all(mark.status == "unclear" for mark in verdict.marks)
        by_name = {master.name: master for master in masters}
        self.rows = [
            _row(by_name[notebook.name], mark, len(masters) > 1)
            for notebook in verdict.notebooks
            for mark in notebook.marks
            if notebook.name in by_name and not self.is_unread
        ]


def title_in(master: Master, cell: str, is_one_of_several: bool) -> str:
    return f"`{master.name}`: " * is_one_of_several + master.title_of(cell)


def _row(master: Master, mark: Mark, is_one_of_several: bool) -> Row:
    state = state_of(Question(master.name, mark.grade_id, mark.points, mark.score), mark)
    title = title_in(master, mark.grade_id, is_one_of_several)
    findings = () if state in ("blank", "optional") and mark.status == "blank" else mark.findings
    return Row(title, state, mark.score, mark.points, findings)
