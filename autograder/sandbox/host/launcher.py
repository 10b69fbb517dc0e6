"""The judge's end of a warm parent."""

import importlib.util
import json
import os
import site
import socket
import subprocess
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from autograder.errors import UserError
from autograder.model import Json
from autograder.notebooks import Master
from autograder.sandbox.host.kernels import Kernel
from autograder.sandbox.levels import CAP_VARIABLE
from autograder.sandbox.scratch import Scratch
from autograder.wire import messages

TUNING = {
    # Otherwise glibc hands each large array back to the system, and faults in the next afresh.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
    # Libraries that start threads do not survive a fork, and each core has a student of its own.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "2",
    "NUMBA_THREADING_LAYER": "workqueue",
}
# The later ones choose how numbers are computed, on which a judge and its sandbox must agree.
_PASSED_ON = f"""{CAP_VARIABLE} LD_LIBRARY_PATH TZ OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
    NPY_DISABLE_CPU_FEATURES NUMBA_CPU_NAME NUMBA_CPU_FEATURES ATEN_CPU_CAPABILITY GLIBC_TUNABLES"""
_ENTRY = Path(__file__).parents[1] / "guest" / "entry.py"
_LENT = ("msgpack", "wrapt", "py_landlock", "pyseccomp")  # Each works without compiled code.


class Forker:
    """The judge's end of a process that forks sandboxes, one at a time."""

    def __init__(self, control: socket.socket, kernel: Kernel) -> None:
        control.setblocking(True)
        self._control, self._replies, self.kernel = control, control.makefile("rb"), kernel

    def fork(self, order: Json) -> tuple[int, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(
                self._control, [messages.frame(order | {"op": "fork"})], [theirs.fileno()]
            )
        return self._reply()["pid"], ours

    def end(self) -> int:
        """End the sandbox and all its processes. Returns its exit status."""
        return int(self._order("end")["status"])

    def close(self) -> None:
        self._control.shutdown(socket.SHUT_RDWR)

    def _order(self, operation: str) -> Json:
        self._control.sendall(messages.frame({"op": operation}))
        return self._reply()

    def _reply(self) -> Json:
        if (reply := messages.read(self._replies)) is None:
            raise UserError(
                "The process that starts sandboxes has died. It uses only the packages that are "
                f"installed for {self.kernel.python}, and none from your PYTHONPATH."
            )
        return reply


class Launcher(Forker):
    """Starts a warm parent at once. It owns `folder`, which goes when this process does."""

    def __init__(self, kernel: Kernel) -> None:
        ours, theirs = socket.socketpair()
        super().__init__(ours, kernel)
        self.folder = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self.scratch = Scratch(self.folder / "seat" / "sandbox")
        self.scratch.tmp.mkdir(parents=True)
        self.status: Json = {}
        self._modules: set[str] | None = None
        self.checks = False  # Whether the parent has loaded them, and so watches figures.
        self._warming = 0
        self._staying: list[Forker] = []
        with theirs:
            arguments = [str(theirs.fileno()), str(self.folder), json.dumps(_homes_of(_LENT))]
            self._process = subprocess.Popen(
                [kernel.python, "-P", str(_ENTRY), *arguments],
                cwd=self.folder,
                env=_environment(self.scratch, kernel),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # It outlives a Ctrl-C, to clear up.
            )

    def warm(self, masters: list[Master]) -> None:
        """Have the parent load their libraries, without waiting for it."""
        modules = {name for master in masters for name in master.libraries} | {"numpy.random"}
        modules = {"autograder.sandbox.guest.bridge"} if self.kernel.command else modules
        self.checks |= any(master.uses_checks for master in masters)
        if self._modules is None or not modules <= self._modules:
            self._modules = modules | (self._modules or set())
            order = {"op": "warm", "modules": sorted(modules), "checks": self.checks}
            self._control.sendall(messages.frame(order))
            self._warming += 1

    def wait_until_warm(self) -> None:
        while self._warming:
            self.status = self._reply()
            self._warming -= 1

    def let_stay(self, channel: socket.socket) -> Forker:
        """Make a parent of the present sandbox, which is at the other end of `channel`."""
        self._order("let_stay")
        self._staying.append(Forker(channel, self.kernel))
        return self._staying[-1]

    def dismiss(self) -> None:
        """End all those that stayed."""
        if self._staying:
            self.wait_until_warm()
            while self._staying:
                self._staying.pop().close()
            self._order("outlive")

    def close(self) -> None:
        for forker in self._staying:
            forker.close()
        super().close()
        self._process.wait()


def _homes_of(libraries: tuple[str, ...]) -> dict[str, str]:
    """The folder from which this Python imports each."""
    specs = filter(None, map(importlib.util.find_spec, libraries))
    return {s.name: str(Path(str(s.origin)).parents[bool(s.parent)]) for s in specs}


def _environment(scratch: Scratch, kernel: Kernel) -> dict[str, str]:
    fonts = user_cache_path("course-autograder") / "matplotlib"
    return {
        **{name: os.environ[name] for name in _PASSED_ON.split() if name in os.environ},
        "PATH": f"{Path(kernel.python).parent}:/usr/local/bin:/usr/bin:/bin",
        "PYTHONUSERBASE": site.getuserbase(),
        **({} if kernel.command else dict(kernel.variables)),  # A foreign kernel gets its own.
        **TUNING,
        "HOME": str(scratch.root),
        "TMPDIR": str(scratch.tmp),
        "IPYTHONDIR": str(scratch.root / ".ipython"),
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "NBGRADER_EXECUTION": "autograde",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(fonts),
        "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs` then runs in the one process.
        "PIP_NO_INDEX": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_ROOT_USER_ACTION": "ignore",
    }
