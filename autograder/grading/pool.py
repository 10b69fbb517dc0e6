"""Judges' processes on this machine, and the one function that every way of grading calls."""

import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from typing import Protocol, TypeVar

from autograder.assignment import Assignment
from autograder.baseline import Baseline
from autograder.errors import UserError
from autograder.model import Result, Submission
from autograder.sandbox.host.launcher import TUNING

Task = TypeVar("Task")
Done = TypeVar("Done")


class Graders(Protocol):
    slots: int

    def prepare(self, assignment: Assignment, jobs: int) -> None:
        """Start getting ready for that many submissions, without waiting."""

    def grade(self, assignment: Assignment, submission: Submission) -> Result:
        """Grade one submission. Many threads call this at once."""

    def close(self) -> None: ...


class _Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.loaded: Assignment | None = None

    def load(self, assignment: Assignment) -> None:
        if self.process is None:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "autograder.grading.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | TUNING | {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0"},
                start_new_session=True,  # Ctrl-C reaches it as the end of its input.
                pipesize=2**18,
            )
        if self.loaded is not assignment:
            self._send(assignment)
            self.loaded = assignment

    def grade(self, assignment: Assignment, submission: Submission) -> Result | Exception | None:
        """None if the process died."""
        try:
            self.load(assignment)
            self._send(submission)
            return pickle.load(self.process.stdout)  # type: ignore[union-attr,arg-type]
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            self.stop()
            self.process = self.loaded = None
            return None

    def _send(self, order: Assignment | Submission) -> None:
        assert self.process and self.process.stdin
        pickle.dump(order, self.process.stdin)
        self.process.stdin.flush()

    def stop(self) -> None:
        if (process := self.process) and process.stdin:
            with suppress(BrokenPipeError):
                process.stdin.close()
            process.wait()


class LocalGraders:
    """Each slot is a judge with its own warm parent, started when first needed."""

    def __init__(self, slots: int | None = None) -> None:
        if os.name != "posix":
            raise UserError(
                "On Windows, grade in WSL 2 or a container, as docs/platforms.md shows."
            )
        self.slots = slots or cores()
        self._workers = [_Worker() for _ in range(self.slots)]
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()  # Warm ones first.
        self._closed = False
        for worker in reversed(self._workers):
            self._idle.put(worker)

    def prepare(self, assignment: Assignment, jobs: int) -> None:
        for worker in self._workers[:jobs]:
            worker.load(assignment)

    def grade(self, assignment: Assignment, submission: Submission) -> Result:
        worker = self._idle.get()
        try:
            for _ in range(2):
                if self._closed:
                    raise RuntimeError("Grading was stopped.")
                if isinstance(outcome := worker.grade(assignment, submission), Exception):
                    raise outcome
                if outcome:
                    return outcome
        finally:
            self._idle.put(worker)
        from autograder.grading.grader import broken

        return broken(assignment.masters, submission, "its process died")

    def close(self) -> None:
        self._closed = True
        with ThreadPoolExecutor(self.slots) as together:
            list(together.map(_Worker.stop, self._workers))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_parallel(
    work: Callable[[Task], Done], jobs: Iterable[Task], graders: Graders
) -> Generator[Done]:
    """Results as they come. Only a few jobs are in hand at once, so memory stays flat."""
    threads = 2 * graders.slots  # One reads and writes files while the other's student is graded.
    waiting = iter(jobs)
    running: set[Future[Done]] = set()
    executor = ThreadPoolExecutor(threads)
    try:
        while running := running | {
            executor.submit(work, job) for job in islice(waiting, 8 * threads - len(running))
        }:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    except BaseException:
        executor.shutdown(wait=False, cancel_futures=True)
        graders.close()
        raise
    finally:
        executor.shutdown()


def run_the_model(assignment: Assignment, graders: Graders) -> Baseline:
    result = graders.grade(assignment, Submission("", {}, is_model=True))
    if result.baseline is None:
        raise UserError(f"The model run of {assignment.name} failed. {result.reasons[0].text}")
    return result.baseline
