"""When, in a second run, the model's answers take the place of the student's failed ones."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from autograder import syntax
from autograder.grading.problems import Problem, problem_of
from autograder.notebooks import Master, Slot, without_markers

_UNDERSTUDY = "__import__('importlib').import_module('autograder.sandbox.guest.understudy')"


@dataclass(frozen=True)
class Cue:
    """A cell of the model notebook, and the function of the understudy that runs it."""

    action: str
    source: str
    names: frozenset[str] = frozenset()

    @property
    def code(self) -> str:
        return f"{_UNDERSTUDY}.{self.action}(globals(), {self.source!r}, {sorted(self.names)!r})"


class Corrections:
    """The model follows the student's run, and never gets to an answer before its tests do."""

    def __init__(self, master: Master) -> None:
        self.master, self.problem_of = master, problem_of(master)
        self.made: list[Problem] = []
        self._ahead = deque(s for s in master.slots if s.kind == "code" and not s.skipped)
        self._reached = -1

    def after(self, ran: Slot, passed: Mapping[Slot, bool]) -> Iterator[Cue]:
        """`ran` is a cell of the instructor's, and `passed` has the tests so far."""
        self._reached = max(self._reached, ran.position)
        while self._ahead and self._ahead[0].position <= self._reached:
            problem = self.problem_of.get(slot := self._ahead[0])
            if problem and not passed.keys() >= set(problem.tests):
                return
            self._ahead.popleft()
            if not problem or slot.role != "answer":
                yield self._given(slot)
            else:
                is_right = all(passed[test] for test in problem.tests)
                action = "follow_accepted" if is_right else "put_right"
                yield Cue(action, without_markers(slot.source), self.master.asked[slot])
            if problem and slot is problem.tests[-1] and not all(map(passed.get, problem.tests)):
                self.made.append(problem)
                yield Cue("put_right", "")  # For the cells since the answer, which relied on it.

    @staticmethod
    def _given(slot: Slot) -> Cue:
        if slot.role == "test":
            return Cue("follow_given", slot.preparation, syntax.names_in(slot.preparation).defines)
        names = slot.defines if slot.role == "locked" else frozenset()
        return Cue("follow_given", slot.source, names)
