"""The judge's end of one sandbox process. Nothing that comes back from it is trusted."""

import os
import re
import signal
import sys
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.files import remove_tree
from autograder.model import Files, Json
from autograder.sandbox.host.kernels import START_SECONDS
from autograder.sandbox.host.launcher import Forker, Launcher
from autograder.sandbox.host.supervisor import (
    POLL_SECONDS,
    Budget,
    Interrupted,
    Killed,
    Overtime,
    Stopped,
    Supervisor,
    out_of_memory,
)
from autograder.sandbox.scratch import Bookmark
from autograder.sandbox.step import Step
from autograder.wire import messages

_MODULE = re.compile(r"(\w+)(?:/__init__)?\.py")
_OURS = {"autograder", "IPython", "numpy"}
_INTERRUPT_SECONDS = 2
_REMEDY = (
    "Grade in a container, as docs/platforms.md shows under Containers, or pass --unconfined "
    "if you trust every submission with all your files."
)


@dataclass(frozen=True)
class Opened:
    """A parent that has run a notebook's first steps, and its reply to each."""

    parent: Forker
    replies: list[Json]


class SandboxProcess:
    """`may_stay` is for one that will run no student's code. It is forked from `opened`, if any."""

    def __init__(
        self,
        launcher: Launcher,
        assignment: Assignment,
        files: Files,
        budget: Budget,
        opened: Opened | None = None,
        may_stay: bool = False,
    ) -> None:
        self.launcher, self.limits, self._budget = launcher, assignment.limits, budget
        self._parent = opened.parent if opened else launcher
        self._replies_to_opening = list(opened.replies) if opened else []
        launcher.wait_until_warm()
        if assignment.confined and (obstacle := launcher.status["obstacle"]):
            raise UserError(f"Student code cannot be confined here: {obstacle}. {_REMEDY}")
        remove_tree(launcher.scratch.root)
        # A kernel may run a file as it starts, such as .Rprofile, so the student's come later.
        given = {name: data for name, data in files.items() if data == assignment.files.get(name)}
        # Unconfined code could also change a file's permissions, for those who come after.
        launcher.scratch.lay_out(given, launcher.folder if assignment.confined else None)
        self._baseline = (launcher.status["resident"], sum(map(len, files.values())))
        self.bookmark = Bookmark(launcher.scratch)
        order = self._order(assignment, files) | {"may_stay": may_stay}
        self.pid, self._channel = self._parent.fork(order)
        self._channel.settimeout(POLL_SECONDS)
        self._require_confinement()
        launcher.scratch.add({name: files[name] for name in files.keys() - given.keys()})

    def _order(self, assignment: Assignment, files: Files) -> Json:
        kernel = self.launcher.kernel
        return {
            "command": kernel.command,
            "variables": kernel.variables,
            "scratch": str(self.launcher.scratch.root),
            "confined": assignment.confined,
            "readable": assignment.readable + kernel.folders,
            "closed": [str(self.launcher.folder)] if assignment.confined else [],
            "given": [
                n for n in assignment.files.keys() - assignment.editable if n.endswith(".py")
            ],
            "shadowed": _shadowed(assignment, files),
            # A plain test may read what drawing settles, such as the colours of points.
            "draw": assignment.draw or not all(master.judged for master in assignment.masters),
            "checks": self.launcher.checks,
            "memory_bytes": self.launcher.status["reserved"] + self.limits.memory_mb * 2**20,
            "file_bytes": self.limits.disk_mb * 2**20,
            "output_bytes": self.limits.output_kb * 1024,
        }

    def _require_confinement(self) -> None:
        """The greeting comes before any student code has run, so it can be believed."""
        try:
            exposed = self._receive(self.supervisor(START_SECONDS))["exposed"]
        except Stopped as stop:
            self.close()
            raise self._failure_to_start(stop) from None
        if exposed:
            self.close()
            raise _exposure(exposed)

    def _failure_to_start(self, stop: Stopped) -> UserError:
        if not (kernel := self.launcher.kernel).command:
            return UserError(f"A sandbox failed to start: it {stop}. {_REMEDY}")
        said = Path(f"{self.launcher.scratch.printed}2").read_text(errors="replace").strip()
        return UserError(
            f"The kernel {kernel.name} failed to start in a sandbox. If it needs a folder outside "
            f"the system's, list that in c.Autograder.readable.\n{said[-1000:] or f'It {stop}.'}"
        )

    def supervisor(self, seconds: float | None = None) -> Supervisor:
        limits = replace(self.limits, cpu_seconds=seconds) if seconds else self.limits
        supervisor = Supervisor(self.pid, limits, self.launcher.scratch, self._baseline)
        return supervisor if seconds else self._budget.charge(supervisor)

    def run(self, step: Step) -> Json:
        if self._replies_to_opening:
            return deepcopy(self._replies_to_opening.pop(0))
        supervisor = self.supervisor()
        try:
            reply = self.ask({"op": "run", "step": vars(step)}, supervisor)
        except Overtime as stop:
            if self.launcher.kernel.command and self._heeds_an_interrupt():
                raise Interrupted(str(stop)) from None
            raise
        supervisor.finish()
        return reply

    def _heeds_an_interrupt(self) -> bool:
        """A foreign cell cannot be replayed in part, so this is how its first lines are kept."""
        with suppress(Stopped, ProcessLookupError):
            os.killpg(self.pid, signal.SIGINT)
            self._receive(self.supervisor(_INTERRUPT_SECONDS))
            return True
        return False

    def ask(self, request: Json, supervisor: Supervisor) -> Json:
        unsent = memoryview(messages.frame(request))
        try:
            while unsent:
                supervisor.poll_if_due()
                with suppress(TimeoutError):
                    unsent = unsent[self._channel.send(unsent) :]
        except ConnectionError:
            raise self._death() from None
        reply = self._receive(supervisor)
        if reply.get("raised") in ("MemoryError", "_ArrayMemoryError"):
            raise out_of_memory(self.limits)  # What it hoarded would starve the next cells.
        return reply

    def _receive(self, supervisor: Supervisor) -> Json:
        try:
            (size,) = messages.HEADER.unpack(self._read(messages.HEADER.size, supervisor))
            messages.check_size(size)
            supervisor.count_reply(size)
            return messages.unpack(self._read(size, supervisor))
        except messages.WireError as error:
            raise Stopped(f"sent the grader a reply that was refused ({error})") from None

    def _read(self, size: int, supervisor: Supervisor) -> bytes:
        pieces = []
        while size:
            supervisor.poll_if_due()
            try:
                piece = self._channel.recv(min(size, 2**18))
            except TimeoutError:
                if psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE:
                    continue
                piece = b""  # It is dead, but a child of its own holds the channel open.
            except ConnectionError:
                piece = b""
            if not piece:
                raise self._death()
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)

    def _death(self) -> Stopped:
        status = self._parent.end()
        if -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP):
            return Killed(f"was ended by a signal ({signal.strsignal(-status)})")
        language = self.launcher.kernel.language
        if status < 0:
            return Stopped(f"crashed {language} ({signal.strsignal(-status)})")
        return Stopped(f"ended {language}")

    def stay(self) -> Forker:
        """Call it once the process has been asked to stay, in place of `close`."""
        self.bookmark.close()
        return self.launcher.let_stay(self._channel)

    def close(self) -> None:
        self._parent.end()
        self._channel.close()
        self.bookmark.close()


def prove_closed(launcher: Launcher, assignment: Assignment) -> None:
    """Try the course's secrets from a sandbox that runs no student code, and so may know them."""
    with closing(SandboxProcess(launcher, assignment, {}, Budget())) as process:
        reply = process.ask({"op": "probe", "paths": assignment.secrets}, process.supervisor())
    if reply["exposed"]:
        raise _exposure(reply["exposed"])


def _exposure(path: str) -> UserError:
    return UserError(
        f"Student code could read {path}. Keep the course out of the folders that its kernel "
        "imports from, the system's and those in Autograder.readable."
    )


def _shadowed(assignment: Assignment, files: Files) -> list[str]:
    """The modules in the folder that must win over any that the warm parent has loaded.

    A student's stray numpy.py does not, so that it breaks no import of the instructor's.
    """
    libraries = {name.partition(".")[0] for m in assignment.masters for name in m.libraries}
    modules = {m[1]: name for name in files if (m := _MODULE.fullmatch(name))}
    return [
        module
        for module, name in modules.items()
        if module not in sys.stdlib_module_names | _OURS
        and (name in assignment.files or module not in libraries)
    ]
