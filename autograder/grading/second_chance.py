"""Running a notebook once more with its failed answers put right, so a mistake costs only once.

That sandbox holds model code, so nothing but verdicts may leave it.
"""

from dataclasses import replace

from autograder import syntax
from autograder.grading.bench import Bench
from autograder.grading.haste import Haste
from autograder.grading.plain_tests import undecided
from autograder.grading.problems import Problem, problem_of
from autograder.grading.weighing import Weighing
from autograder.intake.work import Statement, Work
from autograder.model import Files, Finding, Mark
from autograder.notebooks import Master, Slot
from autograder.reasons import Reason

# An earlier answer can break a test, make a figure unreadable, or be what the sandbox refused.
_MAY_BE_INHERITED = ("broken_test", "undecided_test", "refused")


def give_second_chance(
    bench: Bench, first: Weighing, work: Work, files: Files, overran: list[Slot]
) -> None:
    """Improves the marks in `first`, where the tests `overran` had used up their time."""
    assignment, master = first.assignment, first.master
    # A script is tested at its end, which is too late to put anything right.
    order = next(iter(work.earlier_orders), work.statements)
    if not (assignment.gives_second_chance(master) and (tests := _worth_retrying(first, order))):
        return
    last = max(n for n, statement in enumerate(order) if statement.cell.slot in tests)
    correcting = replace(assignment, draw=False, corrects=True)
    # Nothing is put right before the first failure, so its endless loop would come again.
    problems = problem_of(master)
    earliest = problems[_failed(first)[0]]
    haste = Haste(known=frozenset(test for test in overran if problems.get(test) is earliest))
    transcript = bench.run(correcting, master, order[: last + 1], files, haste=haste).transcript
    second = Weighing(assignment, master, transcript)
    for test in tests:
        if (reading := transcript.readings.get(test)) and reading.corrected:
            relied_on = _relied_on(master, test, reading.corrected, order)
            earlier = _in_words(master, relied_on or reading.corrected)
            _keep_the_better(first, test, second.marks[test], earlier, bool(relied_on))


def _failed(first: Weighing) -> list[Slot]:
    passed = {test for test, mark in first.marks.items() if mark.status == "passed"}
    return [slot for slot in problem_of(first.master) if slot.role == "test" and slot not in passed]


def _worth_retrying(first: Weighing, order: list[Statement]) -> list[Slot]:
    """The tests that failed after another question had, and that the student tried to pass."""
    master, problems = first.master, problem_of(first.master)
    failed = _failed(first)
    written = {statement.cell.slot for statement in order if statement.cell.own}

    def is_worth_it(test: Slot) -> bool:
        mark, doubt = first.marks.get(test), first.doubts.get(test)
        normal = first.assignment.baseline.normal(master.name, test.grade_id)
        is_untouched = written.isdisjoint([*problems[test].answers, None])
        return (
            normal.needs_own_answer
            and problems[test] is not problems[failed[0]]
            and (not doubt or doubt.code in _MAY_BE_INHERITED)
            and not (mark and mark.status == "blank" and is_untouched)
        )

    return [] if first.has_pried else list(filter(is_worth_it, failed))


def _keep_the_better(first: Weighing, test: Slot, new: Mark, earlier: str, relies: bool) -> None:
    """`earlier` names what was put right, and `relies` says whether the student's code uses it."""
    old = first.marks.get(test)
    if new.status == "unclear" and not (old and old.status == "unclear"):
        title = first.master.quoted(test.grade_id)
        text = f"{title} needs a marker. It was undecided with {earlier} put right."
        first.revise(test, undecided(test, "A marker will look at your answer."))
        first.doubts |= {test: Reason("undecided_test", text)} if test.points else {}
    elif not old or _is_better(new, old):
        verdict = "passed" if new.status == "passed" else "still did not pass in full"
        note = f"This was marked with {earlier} put right, and {verdict}."
        first.revise(test, replace(new, findings=(Finding(note, code="second-chance"),)))
    elif relies and old.status != "unclear":
        note = f"It does no better with {earlier} put right, so look for a mistake here too."
        findings = (*old.findings, Finding(note, code="second-chance"))
        first.revise(test, replace(old, findings=findings))


def _is_better(new: Mark, old: Mark) -> bool:
    """Only full marks are sure to beat what a marker might give."""
    return new.status == "passed" or (old.score is not None and (new.score or 0) > old.score)


def _relied_on(
    master: Master, test: Slot, corrected: list[Problem], order: list[Statement]
) -> list[Problem]:
    """Those whose names the student's answer to `test` uses, directly or not."""
    own, needs = problem_of(master)[test].answers, set[str]()
    for statement in reversed(order):
        names = syntax.names_in(statement.source)
        if statement.cell.slot in own or (statement.cell.own and names.defines & needs):
            needs |= names.needs
    return [p for p in corrected if any(master.asked[answer] & needs for answer in p.answers)]


def _in_words(master: Master, problems: list[Problem]) -> str:
    *others, last = dict.fromkeys(master.quoted(p.tests[0].grade_id) for p in problems)
    return f"your answers to {', '.join(others)} and {last}" if others else f"your answer to {last}"
