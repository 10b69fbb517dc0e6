"""The life of one sandbox: shut itself in, then serve requests until the judge hangs up."""

import builtins
import os
import socket
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from autograder.model import Json
from autograder.sandbox.guest import confinement, habitat
from autograder.sandbox.guest.outputs import Stream, drain
from autograder.sandbox.guest.pictures import figures_forgotten
from autograder.sandbox.guest.shell import CellRunner, outputs
from autograder.sandbox.scratch import Bookmark, Scratch
from autograder.wire import messages


def serve(channel: socket.socket, runner: CellRunner, order: Json) -> None:
    scratch = Scratch(Path(order["scratch"]))
    bookmark = Bookmark(scratch)
    exposed = _move_in(scratch, order)
    channel.sendall(messages.frame({"exposed": exposed}))
    server = _Server(runner, bookmark, order["draw"], order["checks"])
    requests = channel.makefile("rb")
    pid = os.getpid()
    while request := messages.read(requests):
        reply = server.answer(request)
        if os.getpid() != pid:  # A cell forked; only the original may speak.
            return
        channel.sendall(reply)


def _move_in(scratch: Scratch, order: Json) -> str | None:
    """Returns a secret path that is readable in spite of the confinement, if there is one."""
    os.chdir(scratch.work)
    sys.path += [*order["readable"], str(scratch.work)]  # Last: a stray numpy.py shadows nothing.
    printed = os.open(scratch.printed, os.O_RDWR | os.O_CREAT | os.O_APPEND)
    for descriptor in (1, 2):
        os.dup2(printed, descriptor)
    outputs.text_limit = order["output_bytes"]
    outputs.clear()
    sys.stdout, sys.stderr = Stream(outputs, "stdout", 1), Stream(outputs, "stderr", 2)
    builtins.input = _no_input
    habitat.seed_everything()
    confinement.limit_resources(order["memory_bytes"], order["file_bytes"])
    if not order["confined"]:
        return None
    confinement.confine(scratch.root, order["readable"])
    habitat.adapt_to_confinement()
    return confinement.first_readable(order["secrets"])


def _no_input(prompt: object = "") -> str:
    raise EOFError("nobody is there to answer input() while a notebook is graded")


class _Server:
    def __init__(self, runner: CellRunner, bookmark: Bookmark, draw: bool, checks: bool) -> None:
        self.runner, self.bookmark, self.checks = runner, bookmark, checks
        self.agent: Any = None
        if not draw:
            runner.shell.display_formatter.active_types = ["text/plain"]

    def answer(self, request: Json) -> bytes:
        if request["op"] == "run":
            return messages.frame(self._run(request))
        if self.agent is None:
            from autograder.sandbox.guest.agent import Agent

            self.agent = Agent(self.runner.shell.user_ns)
        reply = self.agent.answer(request)
        drain(1, outputs)
        outputs.clear()
        return reply

    def _run(self, request: Json) -> Json:
        with figures_forgotten() if self.checks and not request["own"] else nullcontext():
            error = self.runner.run(
                request["source"], request["stop_at"], self.bookmark.move_to, request["flush"]
            )
        with suppress(OSError):
            drain(1, outputs)
        return {"outputs": outputs.take(), "raised": type(error).__name__ if error else None}
