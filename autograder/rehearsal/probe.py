"""Runs inside the kernel: makes it behave as grading does, and notes the files that it reads."""

import ast
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

from IPython import get_ipython

from autograder.sandbox.guest import manners
from autograder.sandbox.scratch import Bookmark, Scratch

# Reaches this module from a cell, and leaves no name behind.
REFERENCE = f"__import__('importlib').import_module({__name__!r})"


class Stepper:
    """Gives a kernel's cells what a sandbox's have: a bookmark, an early end, figures kept open."""

    def __init__(self, shell: Any, bookmark: Bookmark) -> None:
        self.bookmark = bookmark
        self.expect(stop_at=None, flush=True)
        self._is_step = False
        shell.events.register("pre_run_cell", self._begin)
        shell.events.trigger = partial(self._trigger, shell.events.trigger)
        shell.ast_transformers.append(self)

    def expect(self, stop_at: int | None, flush: bool) -> None:
        """Describe the next step. The cell that does so must not close the open figures."""
        self._stop_at, self._flush, self._holding_figures = stop_at, flush, True

    def visit(self, cell: ast.Module) -> ast.Module:
        if self._is_step:
            self._is_step = False  # Magics such as `%time` send their code through here too.
            statements, cell.body = cell.body[: self._stop_at], []
            for number, statement in enumerate(statements):
                note = ast.parse(f"{REFERENCE}.stepper.bookmark.move_to({number})")
                cell.body += [*note.body, statement]
        return cell

    def _begin(self, cell: Any) -> None:
        self._is_step = cell.store_history
        if self._is_step:
            self._holding_figures = not self._flush

    def _trigger(self, trigger: Any, event: str, *arguments: Any) -> None:
        if not (self._holding_figures and event == "post_execute"):
            trigger(event, *arguments)


stepper: Stepper


def install(root: str, is_script: bool) -> None:
    global stepper
    shell, scratch = get_ipython(), Scratch(Path(root))
    manners.adopt(shell)
    stepper = Stepper(shell, Bookmark(scratch))
    log = os.open(_log(scratch), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    sys.addaudithook(partial(_note_opening, log))
    if is_script:
        from autograder.checks.figures import capture

        capture.of_this_task = capture.described  # Its checks run at the end, when all is drawn.


def log_position(scratch: Scratch) -> int:
    return _log(scratch).stat().st_size


def files_read(scratch: Scratch, start: int = 0) -> set[str]:
    """The files of the working folder that a kernel read before it had written them."""
    first_use: dict[Path, bytes] = {}
    for entry in _log(scratch).read_bytes()[start:].split(b"\0"):
        first_use.setdefault(Path(os.fsdecode(entry[1:])), entry[:1])
    read = (path for path, use in first_use.items() if use == b"r")
    return {p.relative_to(scratch.work).as_posix() for p in read if scratch.work in p.parents}


def _log(scratch: Scratch) -> Path:
    return scratch.root / ".opened"


def _note_opening(log: int, event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        kind = b"w" if arguments[2] & os.O_TRUNC else b"r"
        os.write(log, kind + os.fsencode(os.path.abspath(arguments[0])) + b"\0")  # noqa: PTH100
