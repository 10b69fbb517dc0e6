"""The judge's link to the student whose work is being tested."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

from autograder.checks.program import Program
from autograder.model import Json
from autograder.wire import messages


@dataclass
class Session:
    send: Callable[[Json], Json]
    cpu_time: Callable[[], float]
    program: Callable[[], Program]
    printed: Callable[[], str]  # By the current question's answer cells.
    data_folder: Path
    # Shares of the current cell lost in `judge.part`. With None, those failures are raised.
    lost: list[tuple[float, AssertionError]] | None = field(default_factory=list)
    questions: int = 0
    in_scenario: bool = False

    def ask(self, request: Json) -> Json:
        self.questions += 1
        return self.send(request)

    @contextmanager
    def scenario(self) -> Iterator[io.StringIO]:
        """For steps that the reference takes too. Gives what they print, on either side."""
        before, self.in_scenario = self.in_scenario, True
        try:
            with redirect_stdout(io.StringIO()) as printed:
                yield printed
        finally:
            self.in_scenario = before


_active: list[Session] = []


@contextmanager
def judging(session: Session) -> Iterator[None]:
    _active.append(session)
    try:
        yield
    finally:
        _active.pop()


def current() -> Session:
    if not _active:
        _active.append(_in_this_notebook())
    return _active[-1]


def questions_asked() -> int:
    return sum(session.questions for session in _active)


def _in_this_notebook() -> Session:
    """For Run All on a source notebook, where the model answer plays the student."""
    from IPython.core.getipython import get_ipython

    from autograder.sandbox.guest.agent import Agent

    if (shell := get_ipython()) is None:
        raise RuntimeError("The judge works in a hidden region of a notebook only.")
    agent = Agent(shell.user_ns)

    def ask(request: Json) -> Json:
        return messages.unpack(agent.answer(request)[messages.HEADER.size :])

    def program() -> Program:
        return Program([(cell, "BEGIN SOLUTION" in cell) for cell in shell.user_ns["In"]])

    def printed() -> str:
        """A kernel keeps no output, so the answer runs once more."""
        answer = next(cell for cell in shell.user_ns["In"][::-1] if "BEGIN SOLUTION" in cell)
        with redirect_stdout(io.StringIO()) as output:
            exec(answer, dict(shell.user_ns))
        return output.getvalue()

    return Session(ask, time.process_time, program, printed, Path.cwd(), lost=None)
