"""The life of one sandbox: shut itself in, then serve requests until the judge hangs up."""

import builtins
import os
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from autograder.model import Json
from autograder.sandbox.guest import confinement, habitat, paths, stopgaps, tricks
from autograder.sandbox.guest.authorship import authorship
from autograder.sandbox.guest.outputs import Stream, drain
from autograder.sandbox.guest.pictures import figures_forgotten
from autograder.sandbox.guest.relay import Relay
from autograder.sandbox.guest.runner import CellRunner
from autograder.sandbox.guest.shell import outputs
from autograder.sandbox.guest.witness import witness
from autograder.sandbox.levels import SCOPES_SIGNALS
from autograder.sandbox.scratch import Bookmark, Scratch
from autograder.sandbox.step import Step
from autograder.wire import messages


class Child:
    """One that has run only the instructor's opening cells may stay, to be forked in its turn."""

    def __init__(self, runner: CellRunner) -> None:
        self.runner = runner
        self._folder = ""  # Where the opening cells left off, once they have run.
        self._stderr = sys.stderr

    def serve(self, channel: socket.socket, relay: Relay, order: Json) -> bool:
        """Returns whether it is to stay."""
        scratch = Scratch(Path(order["scratch"]))
        os.chdir(self._folder or scratch.work)
        for descriptor in (1, 2):
            file = os.open(f"{scratch.printed}{descriptor}", os.O_RDWR | os.O_CREAT | os.O_APPEND)
            os.dup2(file, descriptor)
            os.close(file)
        confinement.limit_resources(order["memory_bytes"], order["file_bytes"])
        if order["command"]:
            from autograder.sandbox.guest.bridge import Bridge

            return _converse(channel, Bridge(scratch, order).answer, order)
        self._shut_in(scratch, relay, order)
        with closing(Bookmark(scratch)) as bookmark:
            server = _Server(self.runner, bookmark, self._stderr, order)
            if stays := _converse(channel, server.answer, order):
                self._folder, self._stderr = str(Path.cwd()), server.stderr
                self.runner.close_loop()
                habitat.keep_draws_across_forks()
        return stays

    def _shut_in(self, scratch: Scratch, relay: Relay, order: Json) -> None:
        if order["confined"] and order["may_stay"]:
            confinement.confine_a_parent(scratch.root.parent, order["readable"])
        elif order["confined"]:
            confinement.confine(scratch.root, order["readable"])
            if confinement.level() < SCOPES_SIGNALS:
                relay.take_over_kill()
        if not self._folder:
            _move_in(scratch, order, self.runner.shell.user_ns)
            self._stderr = sys.stderr


def _converse(channel: socket.socket, answer: Callable[[Json], bytes], order: Json) -> bool:
    channel.sendall(_probe(order["closed"]))
    witness.take()
    pid = os.getpid()
    with channel.makefile("rb") as requests:
        while request := messages.read(requests):
            if request["op"] == "stay":
                return True
            reply = _probe(request["paths"]) if request["op"] == "probe" else answer(request)
            if os.getpid() != pid:  # A cell forked; only the original may speak.
                break
            channel.sendall(reply)
    return False


def _probe(paths: list[str]) -> bytes:
    return messages.frame({"exposed": confinement.first_readable(paths)})


def _move_in(scratch: Scratch, order: Json, namespace: dict[str, Any]) -> None:
    authorship.move_in(namespace, str(scratch.work), order["given"])
    outputs.text_limit = order["output_bytes"]
    outputs.clear()
    sys.stdout, sys.stderr = Stream(outputs, "stdout", 1), Stream(outputs, "stderr", 2)
    builtins.input = _no_input
    habitat.seed_everything()
    if order["confined"]:
        habitat.adapt_to_confinement()
        stopgaps.install(confinement.level())
        paths.redirect(str(scratch.tmp))
        namespace["open"] = open  # IPython keeps a wrapper of the original there.
    _find_modules_here(order["shadowed"], order["readable"])  # Last, so that we import none.


def _find_modules_here(shadowed: list[str], readable: list[str]) -> None:
    """As in a kernel, the folder comes after the standard library and before what is installed."""
    installed = (n for n, entry in enumerate(sys.path) if entry.endswith("-packages"))
    sys.path.insert(next(installed, len(sys.path)), "")
    sys.path += readable
    for name in list(sys.modules) if shadowed else []:
        if name.partition(".")[0] in shadowed:
            del sys.modules[name]


def _no_input(prompt: object = "") -> str:
    raise EOFError("nobody is there to answer input() while a notebook is graded")


class _Server:
    def __init__(self, runner: CellRunner, bookmark: Bookmark, stderr: Any, order: Json) -> None:
        self.runner, self.bookmark, self.checks = runner, bookmark, order["checks"]
        self.agent: Any = None
        self.stderr = stderr  # The instructor's.
        if not order["draw"]:
            runner.shell.display_formatter.active_types = ["text/plain"]

    def answer(self, request: Json) -> bytes:
        if request["op"] == "run":
            return messages.frame(self._run(Step(**request["step"])))
        if self.agent is None:
            from autograder.sandbox.guest.agent import Agent

            self.agent = Agent(self.runner.shell.user_ns)
        reply = self.runner.context.run(self.agent.answer, request)
        drain(outputs)
        outputs.clear()
        return reply

    def _run(self, step: Step) -> Json:
        witness.is_test = step.is_test
        self.runner.shell.display_formatter.saved_figures = step.saved_figures
        if step.is_test:  # It may report a failure there.
            sys.stderr = self.stderr
        pliant: set[str] = set()
        with ExitStack() as watching:
            if step.try_comparisons:
                pliant = watching.enter_context(tricks.pliant_methods_used())
            if self.checks and not step.own:
                watching.enter_context(figures_forgotten())
            if step.public is not None:
                watching.enter_context(tricks.lookout.posted())
            error = self.runner.run(step, self.bookmark.move_to)
        if not step.own and "stderr" in step.source:
            self.stderr = sys.stderr
        drain(outputs)
        witness.is_test = False
        reply = {"outputs": outputs.take(), "raised": type(error).__name__ if error else None}
        return (
            reply
            | {"unseeded": habitat.unseeded}
            | witness.take()
            | {"tools": tricks.describe_tools(list(step.tools)), "pliant": sorted(pliant)}
        )
