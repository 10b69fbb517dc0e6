"""Less time for the tests that follow an endless loop, since most of them call it again.

A test that is cut short proves nothing. Unless its second chance earns full marks, the notebook is
graded again without haste.
"""

from dataclasses import dataclass, field

from autograder.assignment import Assignment
from autograder.grading.problems import problem_of
from autograder.model import Mark
from autograder.notebooks import Master, Slot

SHARE = 0.1  # Of the time limit.


@dataclass
class Haste:
    """For one run. By default, every test has the whole limit."""

    known: frozenset[Slot] = frozenset()  # They will overrun, and their marks are not used.
    retried: frozenset[Slot] = frozenset()  # They get a second chance if they fail.
    overran: list[Slot] = field(default_factory=list)  # With the whole limit.
    cut_short: list[Slot] = field(default_factory=list)

    @classmethod
    def before_a_second_chance(cls, assignment: Assignment, master: Master) -> "Haste":
        if assignment.stop_early or not assignment.gives_second_chance(master):
            return cls()
        tests = (slot for slot in problem_of(master) if slot.role == "test")
        normals = {test: assignment.baseline.normal(master.name, test.grade_id) for test in tests}
        return cls(retried=frozenset(test for test in normals if normals[test].needs_own_answer))

    def share_for(self, test: Slot, master: Master) -> float:
        problems = problem_of(master)
        looping = [problems.get(each) for each in self.overran]
        follows = test in self.retried and looping and problems[test] not in looping
        return SHARE if follows or test in self.known else 1

    def note_overtime(self, test: Slot, share: float) -> None:
        (self.overran if share == 1 else self.cut_short).append(test)

    def may_have_cost(self, marks: dict[Slot, Mark], gave_up: bool) -> bool:
        return any(gave_up or marks[test].status != "passed" for test in self.cut_short)
