"""Grading one version of a student's notebook, and choosing among several."""

from copy import copy
from dataclasses import dataclass, replace

from autograder.assignment import Assignment
from autograder.grading import marking, saved_figures
from autograder.grading.bench import Bench
from autograder.grading.haste import Haste
from autograder.grading.mending import kept_rest
from autograder.grading.plain_tests import undecided
from autograder.grading.second_chance import give_second_chance
from autograder.grading.weighing import Weighing
from autograder.intake.finding import Found
from autograder.intake.work import Work
from autograder.model import Earlier, Files, Mark, NotebookResult
from autograder.notebooks import Master, Slot
from autograder.reasons import Reason
from autograder.text import number, printable, squeezed


@dataclass
class Version:
    found: Found
    work: Work
    result: NotebookResult
    files: Files  # The folder as the run left it.

    @property
    def scores(self) -> list[float | None]:
        return [mark.score for mark in self.result.marks if mark.is_test]

    @property
    def score(self) -> float:
        return sum(score or 0 for score in self.scores)

    @property
    def written(self) -> dict[Slot, str]:
        """The answers that a marker will mark."""
        cells = (cell for cell in self.work.cells if cell.own)
        return {c.slot: squeezed(c.text) for c in cells if c.slot and c.slot.points is not None}


def grade_version(
    bench: Bench,
    assignment: Assignment,
    master: Master,
    found: Found,
    files: Files,
    gather: bool,
    earlier: Earlier | None,
    may_hurry: bool = True,
) -> Version:
    assert found.work
    work, budget = found.work, copy(bench.budget)
    if not assignment.execute:
        return Version(found, work, _not_run(master, work, found.reasons), files)
    saved_figures.offer(master, work)
    rest = kept_rest(master, work, None if gather else earlier, assignment.baseline)
    statements = work.statements[: -rest.statements or None]
    haste = Haste.before_a_second_chance(assignment, master) if may_hurry else Haste()
    sitting = bench.run(assignment, master, statements, files, gather, haste)
    if sitting.transcript.killed:  # Something on the machine may have done that, so try again.
        haste = Haste()
        sitting = bench.run(assignment, master, statements, files, gather)
    weighed = Weighing(assignment, master, sitting.transcript)
    weighed.marks |= rest.marks
    for cell, outputs in sitting.transcript.outputs.items():
        # What a prying student saw could come out in any form, through any cell that they see.
        cell.outputs = outputs if cell.role == "test" or not weighed.has_pried else []
    for order in work.earlier_orders:
        if lost := [slot for slot, mark in weighed.marks.items() if _is_lost(mark)]:
            last = max(n for n, statement in enumerate(order) if statement.cell.slot in lost)
            again = bench.run(replace(assignment, draw=False), master, order[: last + 1], files)
            _keep_the_better(master, work, weighed, Weighing(assignment, master, again.transcript))
    if not assignment.stop_early:
        give_second_chance(bench, weighed, work, files, haste.overran)
    if haste.may_have_cost(weighed.marks, sitting.transcript.gave_up):
        bench.budget = budget  # The student does not pay for the attempt.
        return grade_version(bench, assignment, master, found, files, gather, earlier, False)
    result = marking.result_of(master, work, weighed.marks, [*found.reasons, *weighed.reasons])
    return Version(found, work, result, files if weighed.has_pried else sitting.files)


def best_of(versions: list[Version]) -> Version:
    """The first of the best. A person decides only if another could earn different marks."""
    best = max(versions, key=lambda each: (each.score, not each.work.script, len(each.written)))
    others = [each for each in versions if each is not best]
    names = " and ".join(printable(each.found.name) for each in others)
    if not any(_differs(each, best) for each in others):
        repairs = [f"{names} earned the same marks."] if others else []
        best.result = replace(best.result, repairs=(*best.result.repairs, *repairs))
        return best
    scores = ", ".join(
        f"{printable(v.found.name)} earns {number(v.score)}" for v in [best, *others]
    )
    detail = f"{printable(best.found.name)} was graded."
    text = f"Several files hold different answers. In the tests, {scores}. {detail}"
    reason = Reason(
        "several_versions", f"{text} To use another, choose it or remove the rest.", detail
    )
    best.result = replace(best.result, reasons=(reason, *best.result.reasons))
    return best


def _differs(other: Version, best: Version) -> bool:
    # A script's comments are laid out by guess, so they only count where nothing else is.
    ours = best.written
    new = (
        s
        for s, text in other.written.items()
        if s not in ours or not (other.work.script or text == ours[s])
    )
    return other.scores != best.scores or any(new)


def _is_lost(mark: Mark) -> bool:
    return mark.status in ("failed", "partial")


def _keep_the_better(master: Master, work: Work, weighed: Weighing, again: Weighing) -> None:
    for slot, mark in again.marks.items():
        earlier, question = weighed.marks.get(slot, mark), master.question_of[slot]
        if not (_is_lost(earlier) and (mark.score or 0) > (earlier.score or 0)):
            continue
        # A fresh value may be a change of mind, where one made from the first is only a use.
        if twice := min(master.asked[question] & work.given_twice if question else (), default=""):
            title = master.quoted(slot.grade_id)
            text = f"The script sets `{twice}` twice, and only the first passes {title}."
            weighed.doubts[slot] = Reason("guessed_order", text)
            mark = undecided(slot, f"You set `{twice}` more than once. A marker will look.")
        weighed.marks[slot] = mark


def _not_run(master: Master, work: Work, reasons: list[Reason]) -> NotebookResult:
    for cell in work.cells:
        cell.runs = False  # Markers then see the outputs that it was saved with.
    tests = {s: undecided(s, "This test was not run.") for s in master.graded if s.role == "test"}
    not_run = [Reason("not_run", "Execution is switched off, so the tests need a marker.")]
    return marking.result_of(master, work, tests, reasons + not_run * bool(tests))
