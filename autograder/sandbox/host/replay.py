"""A student's namespace that outlives its process: after a stop, it is rebuilt by replay.

Grading and `autograder check` both run code this way, so nothing here needs Unix.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, Protocol, TypeVar

from autograder.model import Json
from autograder.sandbox.host.supervisor import Budget, Interrupted, Killed, Overtime, Stopped
from autograder.sandbox.scratch import Bookmark
from autograder.sandbox.step import Step

MAX_STOPS = 10  # Each costs a time limit and a replay.


class Interpreter(Protocol):
    """A process that moves its bookmark to each statement before running it."""

    bookmark: Bookmark

    def run(self, step: Step) -> Json:
        """Run a step within the limits, or raise `Stopped`."""

    def close(self) -> None: ...


Process = TypeVar("Process", bound=Interpreter)


class Replay(Generic[Process]):
    def __init__(self, start: Callable[[], Process], budget: Budget | None = None) -> None:
        self._start, self.budget = start, budget or Budget()
        self._process: Process | None = None
        self._history: list[Step] = []
        self.stops = self.overtimes = 0
        self.killed = False

    @property
    def exhausted(self) -> bool:
        """Whether the code has been stopped too often to go on."""
        return self.stops > MAX_STOPS

    def run(self, step: Step) -> Json:
        """Run a step and return the process's reply, or raise `Stopped`."""
        process = self._alive()
        self._history.append(step)
        with self._closing_if_stopped():
            return _run_or_cut_short(process, step)

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _alive(self) -> Process:
        while self._process is None:
            self._process = process = self._start()
            # Each stop cuts a step shorter, and one that is cut to nothing is left out.
            try:
                with self._closing_if_stopped():
                    for step in self._history:
                        if step.stop_at != 0 and not self.budget.refuses_more():
                            _run_or_cut_short(process, step)
            except Stopped:
                self.close()
        return self._process

    @contextmanager
    def _closing_if_stopped(self) -> Iterator[None]:
        try:
            yield
        except Stopped as stop:
            self.stops += 1
            self.overtimes += isinstance(stop, Overtime)
            self.killed |= isinstance(stop, Killed)
            if not isinstance(stop, Interrupted):
                self.close()
            raise


def _run_or_cut_short(process: Interpreter, step: Step) -> Json:
    process.bookmark.move_to(0)
    try:
        return process.run(step)
    except Stopped:
        step.stop_at = process.bookmark.statement() if step.stop_at is None else 0
        raise
