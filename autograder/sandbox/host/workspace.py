"""A student's namespace in a sandbox, which the judge can question."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from autograder.assignment import Assignment
from autograder.model import Files, Json
from autograder.sandbox.host.launcher import Launcher
from autograder.sandbox.host.process import Opened, SandboxProcess
from autograder.sandbox.host.replay import Replay
from autograder.sandbox.host.supervisor import Budget, Stopped, TimeLimit, cpu_time


class Workspace(Replay[SandboxProcess]):
    """The first steps to be run must be those that `opened` has run, if it is given."""

    def __init__(
        self,
        launcher: Launcher,
        assignment: Assignment,
        files: Files,
        budget: Budget,
        opened: Opened | None,
    ) -> None:
        super().__init__(
            lambda: SandboxProcess(launcher, assignment, files, budget, opened), budget
        )
        self._scratch, self._files = launcher.scratch, files

    def left_behind(self) -> tuple[Files, set[str]]:
        """End the sandbox, and give its folder as `Scratch.gather` does."""
        self._alive()  # Otherwise the folder may still be the last student's.
        self.close()
        return self._scratch.gather(self._files)

    @contextmanager
    def questioning(self, share: float = 1) -> Iterator[Callable[[Json], Json]]:
        """Gives a way to send requests, which together are held to the limits of one cell.

        They have `share` of its time.
        """
        process = self._alive()
        supervisor = process.supervisor()
        supervisor.time_limit = TimeLimit(share * supervisor.limits.cpu_seconds)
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
