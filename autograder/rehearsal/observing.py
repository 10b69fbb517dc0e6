"""Running a rebuilt submission as grading would, and noting what each piece of it did."""

from contextlib import closing
from dataclasses import dataclass

from autograder.intake.work import Statement, Work
from autograder.model import Files
from autograder.rehearsal.kernel import Kernel
from autograder.rehearsal.manifest import Manifest
from autograder.sandbox.host.replay import Replay
from autograder.sandbox.host.supervisor import Stopped
from autograder.sandbox.step import Step


@dataclass(frozen=True)
class Observation:
    statement: Statement
    seconds: float | None = None  # None if that says nothing about grading.
    error: str = ""  # The class of the exception,
    message: str = ""  # and what it says.
    stopped: str = ""  # Why the kernel had to be started again, as in "crashed Python".


def observe(work: Work, files: Files, manifest: Manifest) -> tuple[list[Observation], set[str]]:
    """What each statement did, and which of the files the code read."""
    read: set[str] = set()
    with closing(Replay(lambda: Kernel(work, files, manifest, read))) as replay:
        seen = [_run(replay, s) for s in work.statements if s.cell.runs and not replay.exhausted]
    return seen, read


def _run(replay: Replay[Kernel], statement: Statement) -> Observation:
    try:
        reply = replay.run(Step(statement.source, statement.cell.own, statement.flush))
    except Stopped as stop:
        return Observation(statement, stopped=str(stop))
    return Observation(statement, **reply)
