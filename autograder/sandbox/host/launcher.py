"""The judge's end of a warm parent."""

import os
import site
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.model import Json
from autograder.sandbox.levels import CAP_VARIABLE
from autograder.sandbox.scratch import Scratch
from autograder.wire import messages

# Libraries that start threads do not survive a fork, and each core has a student of its own.
SINGLE_THREADED = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "2",
    "NUMBA_THREADING_LAYER": "workqueue",
}
# The later ones choose how numbers are computed, on which a judge and its sandbox must agree.
_PASSED_ON = f"""{CAP_VARIABLE} LD_LIBRARY_PATH TZ OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
    NPY_DISABLE_CPU_FEATURES NUMBA_CPU_NAME NUMBA_CPU_FEATURES ATEN_CPU_CAPABILITY GLIBC_TUNABLES"""


class Launcher:
    """Starts a warm parent at once. It owns `folder`, which goes when this process does."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self.scratch = Scratch(self.folder / "sandbox")
        self.scratch.tmp.mkdir(parents=True)
        self.status: Json = {}
        self._modules: set[str] | None = None
        self.checks = False  # Whether the parent has loaded them, and so watches figures.
        self._warming = 0
        self._control, theirs = socket.socketpair()
        self._replies = self._control.makefile("rb")
        with theirs:
            command = ["-P", "-m", "autograder.sandbox.guest.parent", str(theirs.fileno())]
            self._process = subprocess.Popen(
                [sys.executable, *command, str(self.folder)],
                cwd=self.folder,
                env=_environment(self.scratch),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # It outlives a Ctrl-C, to clear up.
            )

    def warm(self, assignment: Assignment) -> None:
        """Have the parent load the assignment's libraries, without waiting for it."""
        modules = {name for master in assignment.masters for name in master.libraries}
        self.checks |= any(master.uses_checks for master in assignment.masters)
        if self._modules is None or not modules <= self._modules:
            self._modules = modules | (self._modules or set())
            order = {"op": "warm", "modules": sorted(modules), "checks": self.checks}
            self._control.sendall(messages.frame(order))
            self._warming += 1

    def wait_until_warm(self) -> None:
        while self._warming:
            self.status = self._reply()
            self._warming -= 1

    def fork(self, order: Json) -> tuple[int, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(
                self._control, [messages.frame(order | {"op": "fork"})], [theirs.fileno()]
            )
        return self._reply()["pid"], ours

    def end(self) -> int:
        """End the sandbox and all its processes. Returns its exit status."""
        self._control.sendall(messages.frame({"op": "end"}))
        return int(self._reply()["status"])

    def close(self) -> None:
        self._control.shutdown(socket.SHUT_RDWR)
        self._process.wait()

    def _reply(self) -> Json:
        if (reply := messages.read(self._replies)) is None:
            raise UserError(
                "The process that starts sandboxes has died. It uses only the packages that are "
                "installed inside this Python's own folders, and none from PYTHONPATH."
            )
        return reply


def _environment(scratch: Scratch) -> dict[str, str]:
    fonts = user_cache_path("course-autograder") / "matplotlib"
    return {
        **{name: os.environ[name] for name in _PASSED_ON.split() if name in os.environ},
        **SINGLE_THREADED,
        "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
        "HOME": str(scratch.root),
        "TMPDIR": str(scratch.tmp),
        "IPYTHONDIR": str(scratch.root / ".ipython"),
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "NBGRADER_EXECUTION": "autograde",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(fonts),
        "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs` then runs in the one process.
        "PIP_NO_INDEX": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_ROOT_USER_ACTION": "ignore",
    }
