"""The warm parent: a process that has loaded libraries, has read nothing else, and forks sandboxes.

It has one sandbox at a time. When the judge goes, for whatever reason, it clears up and exits.
A sandbox that has run the instructor's opening cells may stay on, as a parent of the same kind.
"""

import ctypes
import gc
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.files import remove_tree
from autograder.model import Json
from autograder.sandbox.guest import confinement, pictures, warmup
from autograder.sandbox.guest.child import Child
from autograder.sandbox.guest.relay import Relay
from autograder.sandbox.guest.runner import CellRunner
from autograder.sandbox.guest.shell import Shell
from autograder.wire import messages

_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER


class Parent:
    def __init__(self, control: socket.socket) -> None:
        self.control = control
        pictures.install()
        self.runner = CellRunner(Shell.start())
        self.child = Child(self.runner)
        self.sandbox: int | None = None
        self.staying: list[int] = []
        self.relay = Relay()

    def serve(self) -> None:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
        try:
            with suppress(ConnectionError):
                self._obey()
        finally:
            self.end({})
            self.outlive({})

    def _obey(self) -> None:
        while True:
            self._relay_until_ordered()
            header, descriptors, *_ = socket.recv_fds(self.control, messages.HEADER.size, 1)
            if not header:
                return
            (size,) = messages.HEADER.unpack(header)
            order = messages.unpack(self.control.recv(size, socket.MSG_WAITALL))
            self.control.sendall(messages.frame(getattr(self, order["op"])(order, *descriptors)))

    def _relay_until_ordered(self) -> None:
        while self.sandbox:
            both = [self.control.fileno(), self.relay.requests]
            if self.control.fileno() in select.select(both, [], [])[0]:
                return
            self.relay.pass_on(self.sandbox)

    def warm(self, order: Json) -> Json:
        warmup.warm(order["modules"], order["checks"], self.runner)
        confinement.prepare()
        gc.freeze()  # The collector would otherwise touch, and so copy, every inherited page.
        gc.enable()
        memory = psutil.Process().memory_info()
        reserved = getattr(memory, "data", 0)
        return {"obstacle": confinement.obstacle(), "reserved": reserved, "resident": memory.rss}

    def fork(self, order: Json, descriptor: int) -> Json:
        self.relay.close()  # With whatever the last sandbox left in it.
        self.relay = Relay()
        with socket.socket(fileno=descriptor) as channel:
            os.set_inheritable(descriptor, False)
            if not (pid := os.fork()):
                try:
                    os.setpgid(0, 0)
                    self.control.close()
                    if self.child.serve(channel, self.relay, order):
                        self._stay(channel)
                finally:
                    os._exit(0)
        self.sandbox = pid
        with suppress(OSError):
            os.setpgid(pid, pid)
        return {"pid": pid}

    def _stay(self, channel: socket.socket) -> None:
        self.control, self.sandbox, self.staying = channel, None, []
        gc.freeze()
        channel.sendall(messages.frame({}))
        self.serve()

    def let_stay(self, order: Json) -> Json:
        self.staying += [self.sandbox] if self.sandbox else []
        self.sandbox = None
        return {}

    def outlive(self, order: Json) -> Json:
        """Wait for those that stayed. Each exits once the judge has hung up on it."""
        while self.staying:
            os.waitpid(self.staying.pop(), 0)
        return {}

    def end(self, order: Json) -> Json:
        """End the sandbox with all that it started, and say which signal it had died of."""
        status = 0
        if self.sandbox:
            with suppress(OSError):
                os.killpg(self.sandbox, signal.SIGKILL)
            status = os.waitpid(self.sandbox, 0)[1]
            with suppress(ChildProcessError):
                while True:
                    os.waitpid(-self.sandbox, 0)
        self.sandbox = None
        return {"status": os.waitstatus_to_exitcode(status)}


def main(descriptor: int, folder: Path) -> None:
    python = confinement.python_folders()
    sys.path[:] = [p for p in sys.path if any(map(Path(p).resolve().is_relative_to, python))]
    parent = Parent(socket.socket(fileno=descriptor))
    try:
        parent.serve()
    finally:
        remove_tree(folder)
        os._exit(0)
