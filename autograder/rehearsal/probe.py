"""Runs inside the kernel: makes it behave as grading does, and notes the files that it reads."""

import os
import sys
from functools import partial
from typing import Any

from IPython import get_ipython

from autograder.sandbox.guest.shell import Shell

holding_figures = False  # A script's figures stay open from one statement to the next.


def install(log: str, is_script: bool) -> None:
    shell: Any = get_ipython()
    shell.user_ns["__file__"] = "submission.py"
    shell.register_magic_function(partial(Shell._time_once, shell), "line_cell", "timeit")
    sys.addaudithook(partial(_note_reading, os.open(log, os.O_WRONLY | os.O_APPEND)))
    if is_script:
        from autograder.checks.figures import capture

        shell.events.trigger = partial(_trigger, shell.events.trigger)
        capture.latest = capture.described  # Its checks run at the end, when all is drawn.


def _note_reading(log: int, event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        kind = b"w" if arguments[2] & os.O_TRUNC else b"r"
        os.write(log, kind + os.fsencode(os.path.abspath(arguments[0])) + b"\0")  # noqa: PTH100


def _trigger(trigger: Any, event: str, *arguments: Any) -> None:
    if not (holding_figures and event == "post_execute"):
        trigger(event, *arguments)
