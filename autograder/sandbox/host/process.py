"""The judge's end of one sandbox process. Nothing that comes back from it is trusted."""

import re
import signal
import sys
from contextlib import closing, suppress

import psutil

from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.files import remove_tree
from autograder.model import Files, Json
from autograder.sandbox.host.launcher import Launcher
from autograder.sandbox.host.supervisor import (
    POLL_SECONDS,
    Killed,
    Stopped,
    Supervisor,
    out_of_memory,
)
from autograder.sandbox.scratch import Bookmark
from autograder.sandbox.step import Step
from autograder.wire import messages

_MODULE = re.compile(r"(\w+)(?:/__init__)?\.py")
_OURS = {"autograder", "IPython", "numpy"}
_REMEDY = (
    "Grade in a container, as docs/platforms.md shows under Containers, or pass --unconfined "
    "if you trust every submission with all your files."
)


class SandboxProcess:
    def __init__(self, launcher: Launcher, assignment: Assignment, files: Files) -> None:
        self.launcher, self.limits = launcher, assignment.limits
        launcher.wait_until_warm()
        if assignment.confined and (obstacle := launcher.status["obstacle"]):
            raise UserError(f"Student code cannot be confined here: {obstacle}. {_REMEDY}")
        remove_tree(launcher.scratch.root)
        launcher.scratch.lay_out(files)
        self._baseline = (launcher.status["resident"], sum(map(len, files.values())))
        self.bookmark = Bookmark(launcher.scratch)
        self.pid, self._channel = launcher.fork(self._order(assignment, files))
        self._channel.settimeout(POLL_SECONDS)
        self._require_confinement()

    def _order(self, assignment: Assignment, files: Files) -> Json:
        return {
            "scratch": str(self.launcher.scratch.root),
            "confined": assignment.confined,
            "readable": assignment.readable,
            "closed": [str(self.launcher.folder)] if assignment.confined else [],
            "given": [
                n for n in assignment.files.keys() - assignment.editable if n.endswith(".py")
            ],
            "shadowed": _shadowed(assignment, files),
            "draw": assignment.draw,
            "checks": self.launcher.checks,
            "memory_bytes": self.launcher.status["reserved"] + self.limits.memory_mb * 2**20,
            "file_bytes": self.limits.disk_mb * 2**20,
            "output_bytes": self.limits.output_kb * 1024,
        }

    def _require_confinement(self) -> None:
        """The greeting comes before any student code has run, so it can be believed."""
        try:
            exposed = self._receive(self.supervisor())["exposed"]
        except Stopped as stop:
            self.close()
            raise UserError(f"A sandbox failed to start: it {stop}. {_REMEDY}") from None
        if exposed:
            self.close()
            raise _exposure(exposed)

    def supervisor(self) -> Supervisor:
        return Supervisor(self.pid, self.limits, self.launcher.scratch, self._baseline)

    def run(self, step: Step) -> Json:
        supervisor = self.supervisor()
        reply = self.ask({"op": "run", "step": vars(step)}, supervisor)
        supervisor.finish()
        return reply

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
        status = self.launcher.end()
        if -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP):
            return Killed(f"was ended by a signal ({signal.strsignal(-status)})")
        return Stopped(
            f"crashed Python ({signal.strsignal(-status)})" if status < 0 else "ended Python"
        )

    def close(self) -> None:
        self.launcher.end()
        self._channel.close()
        self.bookmark.close()


def prove_closed(launcher: Launcher, assignment: Assignment) -> None:
    """Try the course's secrets from a sandbox that runs no student code, and so may know them."""
    with closing(SandboxProcess(launcher, assignment, {})) as process:
        reply = process.ask({"op": "probe", "paths": assignment.secrets}, process.supervisor())
    if reply["exposed"]:
        raise _exposure(reply["exposed"])


def _exposure(path: str) -> UserError:
    return UserError(
        f"Student code could read {path}. Keep the course out of Python's folders, "
        "the system's and those in Autograder.readable."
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
