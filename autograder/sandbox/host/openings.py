"""Running the instructor's opening cells once, in a process that then forks each student's sandbox.

A fork copies memory and nothing else. So an opening that leaves anything else behind is not shared,
since students would either lack that thing or reach each other through it.
"""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from autograder.assignment import Assignment
from autograder.files import within_reach
from autograder.model import Files
from autograder.sandbox.host.launcher import Launcher
from autograder.sandbox.host.process import Opened, SandboxProcess
from autograder.sandbox.host.supervisor import Budget, Stopped, members
from autograder.sandbox.step import Step

_FONTS = (".ttf", ".otf", ".ttc")  # Matplotlib keeps them open, and opens them anew after a fork.


class Openings:
    """Those of one assignment."""

    def __init__(self) -> None:
        self._opened: dict[Hashable, Opened | None] = {}

    def shared(
        self, launcher: Launcher, assignment: Assignment, files: Files, steps: list[Step]
    ) -> Opened | None:
        """None if this student's sandbox must run `steps` itself."""
        if not (steps and psutil.LINUX) or launcher.kernel.command:
            return None
        # The opening might list or import a student's file. It reads a notebook only by name.
        code = [step.source for step in steps]
        files = within_reach(files, code)
        given = assignment.files.keys() - assignment.editable
        if any(name not in given or data != assignment.files[name] for name, data in files.items()):
            return None
        key = (launcher, assignment.limits, assignment.confined, *sorted(files), *code)
        if key not in self._opened:
            self._opened[key] = _open(launcher, replace(assignment, draw=True), files, steps)
        return self._opened[key]


def _open(
    launcher: Launcher, assignment: Assignment, files: Files, steps: list[Step]
) -> Opened | None:
    process = SandboxProcess(launcher, assignment, files, Budget(), may_stay=True)
    with suppress(Stopped, OSError, psutil.Error):
        before = _beyond_memory(process)
        replies = [process.run(step) for step in steps]
        process.ask({"op": "stay"}, process.supervisor())
        if _beyond_memory(process) == before - {str(launcher.scratch.bookmark)}:
            return Opened(process.stay(), replies)
    process.close()
    return None


def _beyond_memory(sandbox: SandboxProcess) -> set[Hashable]:
    """Its processes and threads, what it holds open or mapped, and the state of its folder."""
    process, scratch = psutil.Process(sandbox.pid), sandbox.launcher.scratch
    held = (str(link.readlink()) for link in Path(f"/proc/{sandbox.pid}/fd").iterdir())
    mapped = process.memory_maps(grouped=False)
    return {
        *(("process", each.pid) for each in members(sandbox.pid)),
        *(("thread", each.id) for each in process.threads()),
        *(target for target in held if not target.endswith(_FONTS)),
        *(m.addr for m in mapped if m.perms.endswith("s") or m.path.startswith(str(scratch.root))),
        *(
            (path, path.is_dir() or path.lstat().st_mtime_ns)
            for path in scratch.root.rglob("*")
            if "__pycache__" not in path.parts and path not in scratch.records
        ),
    }
