"""A notebook as a row of problems: code answers, each with the tests that follow."""

from dataclasses import dataclass, field
from functools import cache

from autograder.notebooks import Master, Slot


@dataclass(eq=False)
class Problem:
    """Answer cells with no test between them pass or fail together."""

    answers: list[Slot] = field(default_factory=list)
    tests: list[Slot] = field(default_factory=list)


@cache
def problem_of(master: Master) -> dict[Slot, Problem]:
    """For each code answer and test that runs. Answers after the last test are in no problem."""
    problems = [Problem()]
    for slot in (slot for slot in master.slots if slot.kind == "code" and not slot.skipped):
        if slot.role == "answer":
            problems += [Problem()] if problems[-1].tests else []
            problems[-1].answers.append(slot)
        elif slot.role == "test":
            problems[-1].tests.append(slot)
    return {slot: each for each in problems if each.tests for slot in each.answers + each.tests}
