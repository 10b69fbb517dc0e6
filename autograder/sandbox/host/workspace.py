"""A student's namespace that outlives its process: after a crash, it is rebuilt by replay."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from autograder.assignment import Assignment
from autograder.model import Files, Json
from autograder.sandbox.host.launcher import Launcher
from autograder.sandbox.host.process import SandboxProcess, Step
from autograder.sandbox.host.supervisor import Stopped, cpu_time


class Workspace:
    def __init__(self, launcher: Launcher, assignment: Assignment, files: Files) -> None:
        self._start = lambda: SandboxProcess(launcher, assignment, files)
        self._process: SandboxProcess | None = None
        self._history: list[Step] = []
        self.stops = 0

    def run(self, step: Step) -> Json:
        """Run a step and return the sandbox's reply, or raise `Stopped`."""
        process = self._alive()
        self._history.append(step)
        with self._closing_if_stopped():
            return process.run(step)

    @contextmanager
    def questioning(self) -> Iterator[Callable[[Json], Json]]:
        """Gives a way to send requests, which together are held to the limits of one cell."""
        process = self._alive()
        supervisor = process.supervisor()
        stops: list[Stopped] = []

        def ask(request: Json) -> Json:
            try:
                if not stops:
                    with self._closing_if_stopped():
                        return process.ask(request, supervisor)
            except Stopped as stop:
                stops.append(stop)
            raise stops[0]

        try:
            yield ask
        finally:
            if not stops:
                with suppress(Stopped), self._closing_if_stopped():
                    supervisor.finish()

    def cpu_time(self) -> float:
        return cpu_time(self._process.pid) if self._process else 0

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _alive(self) -> SandboxProcess:
        while self._process is None:
            self._process = process = self._start()
            # Each stop cuts a step shorter, and one that is cut to nothing is left out.
            with suppress(Stopped), self._closing_if_stopped():
                for step in self._history:
                    if step.stop_at != 0:
                        process.run(step)
        return self._process

    @contextmanager
    def _closing_if_stopped(self) -> Iterator[None]:
        try:
            yield
        except Stopped:
            self.stops += 1
            self.close()
            raise
