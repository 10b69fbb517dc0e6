"""A sandbox for a foreign kernel: it starts the real one, and passes cells and outputs along.

Each of the two is confined before any student code runs, and neither can then connect to anything.
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from queue import Empty
from secrets import token_hex
from typing import Any

import zmq
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.connect import write_connection_file

from autograder.model import Json
from autograder.sandbox.guest import confinement
from autograder.sandbox.guest.outputs import Outputs, drain
from autograder.sandbox.guest.witness import witness
from autograder.sandbox.scratch import Scratch
from autograder.sandbox.step import Step
from autograder.wire import messages

_SOCKETS = "../kernel"  # From the working folder, since the path of a socket must be short.
_POLL_SECONDS = 0.1
# Errors that bear on how a failure is weighed, under the names that grading knows them by.
_KNOWN_ERRORS = {
    "ModuleNotFoundError": re.compile("there is no package called"),
    "NotImplementedError": re.compile('could not find function "fail"|No Answer Given!'),
}


class Bridge:
    def __init__(self, scratch: Scratch, order: Json) -> None:
        self._outputs = Outputs()
        self._outputs.text_limit = order["output_bytes"]
        signal.signal(signal.SIGINT, lambda *_: None)  # The judge interrupts the whole group.
        file, connection = write_connection_file(
            str(scratch.root / "kernel.json"),
            ip=_SOCKETS,
            transport="ipc",
            key=token_hex().encode(),
        )
        self._kernel = subprocess.Popen(
            [word.replace("{connection_file}", file) for word in order["command"]],
            env=os.environ | dict(order["variables"]),
            preexec_fn=partial(_confine_the_kernel, scratch, order) if order["confined"] else None,
        )
        if order["confined"]:  # Before ZeroMQ starts threads, which Landlock would not reach.
            confinement.confine(scratch.root, order["readable"], unix_sockets=True)
        self._connect(connection)
        if order["confined"]:
            confinement.forbid_connecting()
        drain(self._outputs)

    def _connect(self, connection: Any) -> None:
        context = zmq.Context()
        context.setsockopt(zmq.RCVHWM, 0)  # A kernel drops the outputs that we have no room for.
        self._client = BlockingKernelClient(context=context)
        self._client.load_connection_info(connection)
        self._client.start_channels(stdin=False, hb=False, control=False)
        while True:  # Until we have subscribed, outputs are lost.
            self._client.kernel_info()
            self._next(self._client.shell_channel)
            with suppress(Empty):
                self._client.iopub_channel.get_msg(timeout=_POLL_SECONDS)
                return

    def answer(self, request: Json) -> bytes:
        step = Step(**request["step"])
        self._outputs.clear()
        raised = self._run(step) if step.source.strip() else None
        reply = {"outputs": self._outputs.take(), "raised": raised}
        drain(self._outputs)  # Jupyter shows none of that, but it may tell of a refusal.
        return messages.frame(reply | witness.take())

    def _run(self, step: Step) -> str | None:
        """The name of the error, if there is one."""
        sent = self._client.execute(
            step.source, store_history=step.public is None, allow_stdin=False, stop_on_error=False
        )
        while True:
            message = self._next(self._client.iopub_channel, sent)
            if message["content"].get("execution_state") == "idle":
                break
            self._keep(message["msg_type"], message["content"], step)
        reply = self._next(self._client.shell_channel, sent)["content"]
        return None if reply["status"] == "ok" else str(reply.get("ename", "Error"))

    def _keep(self, kind: str, content: Json, step: Step) -> None:
        if kind == "stream":
            self._outputs.write(content["name"], text := content["text"])
            is_stderr = content["name"] == "stderr"
            witness.overhear(text if is_stderr else "")
            if step.is_test:  # Nothing tells whose it is, so all of it counts, as in nbgrader.
                witness.note("complaint" if is_stderr else "printed", text)
        elif kind in ("display_data", "execute_result"):
            self._outputs.display(content["data"], kind)
        elif kind == "error":
            witness.overhear(text := str(content["evalue"]).strip())
            known = (name for name, words in _KNOWN_ERRORS.items() if words.search(text))
            self._outputs.error(next(known, content["ename"]), text, content["traceback"][:30])
        elif kind == "clear_output":
            self._outputs.wipe()

    def _next(self, channel: Any, answering: str | None = None) -> Json:
        while (status := self._kernel.poll()) is None:
            with suppress(Empty):
                message: Json = channel.get_msg(timeout=_POLL_SECONDS)
                if answering in (None, message["parent_header"].get("msg_id")):
                    return message
        if status < 0:  # End as the kernel did, which is how the judge learns of it.
            with suppress(OSError):
                signal.signal(-status, signal.SIG_DFL)
            signal.raise_signal(-status)
        sys.exit(status)


def _confine_the_kernel(scratch: Scratch, order: Json) -> None:
    confinement.confine(scratch.root, order["readable"], unix_sockets=True)
    confinement.forbid_connecting()
