"""Running a rebuilt submission in a fresh Jupyter kernel, in a scratch copy of its folder."""

import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from autograder.errors import UserError
from autograder.files import write_files
from autograder.intake.work import Statement, Work
from autograder.model import Files
from autograder.quick_import import nbgrader_ready
from autograder.sandbox.host.supervisor import POLL_SECONDS, WAITING_FACTOR

with nbgrader_ready():
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import DeadKernelError
    from nbformat.v4 import new_code_cell, new_notebook

MAX_STOPS = 3  # Each costs a time limit and a new start.
_DOWNLOAD_SECONDS = 300  # Further waiting for the instructor's cells, which may fetch data.
_PROBE = "__import__('importlib').import_module('autograder.rehearsal.probe')"
_AS_IN_GRADING = {
    "NBGRADER_EXECUTION": "autograde",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Outcome:
    statement: Statement
    seconds: float = 0
    error: str = ""  # The class of the exception,
    message: str = ""  # and what it says.
    stopped: str = ""  # Why the kernel had to be started again, as in "crashed Python".


@dataclass
class Run:
    outcomes: list[Outcome] = field(default_factory=list)
    read: set[str] = field(default_factory=set)  # The files of the folder that the code needed.


def run(work: Work, files: Files, cpu_seconds: float) -> Run:
    """As in grading, a statement that hangs or crashes is left out, and the rest run anew."""
    statements = [statement for statement in work.statements if statement.cell.runs]
    stops: dict[int, Outcome] = {}
    while True:
        result, known = Run(), len(stops)
        with _started(files, work.script is not None, cpu_seconds) as kernel:
            for number, statement in enumerate(statements):
                result.outcomes.append(outcome := stops.get(number) or kernel.run(statement))
                if outcome.stopped and number not in stops:
                    stops[number] = outcome
                    break
            result.read = kernel.files_read() & files.keys()
        if len(stops) in (known, MAX_STOPS):
            return result


class _Kernel:
    def __init__(self, client: NotebookClient, scratch: Path, cpu_seconds: float) -> None:
        self.client, self.scratch, self.cpu_seconds = client, scratch, cpu_seconds
        self.process = psutil.Process(client.km.provisioner.pid)  # type: ignore[union-attr]
        self.holding_figures = False
        self.overrun = ""

    def execute(self, source: str) -> tuple[str, str]:
        """The class and the message of the error, if there is one."""
        self.client.nb.cells = [cell := new_code_cell(source)]
        self.client.execute_cell(cell, 0)
        errors = (output for output in cell.outputs if output.output_type == "error")
        return next(((error.ename, error.evalue) for error in errors), ("", ""))

    def run(self, statement: Statement) -> Outcome:
        before = self._cpu_time()
        try:
            if self.holding_figures == statement.flush:
                self.holding_figures = not statement.flush
                self.execute(f"{_PROBE}.holding_figures = {self.holding_figures}")
            with self._watched(grace=0 if statement.cell.own else _DOWNLOAD_SECONDS):
                error = self.execute(statement.source)
        except DeadKernelError:
            return Outcome(statement, stopped=self.overrun or "ended or crashed Python")
        return Outcome(statement, self._cpu_time() - before, *error, stopped=self.overrun)

    def files_read(self) -> set[str]:
        """Those that were read before the code had written them."""
        first_use: dict[Path, bytes] = {}
        for entry in (self.scratch / "opened").read_bytes().split(b"\0"):
            first_use.setdefault(Path(os.fsdecode(entry[1:])), entry[:1])
        folder = self.scratch / "work"
        read = (path for path, use in first_use.items() if use == b"r")
        return {path.relative_to(folder).as_posix() for path in read if folder in path.parents}

    @contextmanager
    def _watched(self, grace: float) -> Iterator[None]:
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(grace, done))
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _watch(self, grace: float, done: threading.Event) -> None:
        """Kill rather than interrupt, which compiled code would not notice."""
        start = latest = self._cpu_time()
        waited = -grace
        while not self.overrun and not done.wait(POLL_SECONDS):
            earlier, latest = latest, self._cpu_time()
            waited += POLL_SECONDS if latest == earlier else 0
            if latest - start > self.cpu_seconds or waited > WAITING_FACTOR * self.cpu_seconds:
                self.overrun = f"ran over the time limit of {self.cpu_seconds:g} s"
                for process in self._family():
                    with suppress(psutil.Error):
                        process.kill()

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def _cpu_time(self) -> float:
        total = 0.0
        for process in self._family():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total


@contextmanager
def _started(files: Files, is_script: bool, cpu_seconds: float) -> Iterator[_Kernel]:
    # With no folders to search, the only kernel is this very Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        new_notebook(), km=manager, allow_errors=True, shutdown_kernel="immediate"
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        (folder := scratch / "work").mkdir()
        (log := scratch / "opened").touch()
        write_files(folder, files)
        environment = os.environ | _AS_IN_GRADING | {"IPYTHONDIR": str(scratch / "ipython")}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with client.setup_kernel(cleanup_kc=True, cwd=str(folder), env=environment, **quiet):
            kernel = _Kernel(client, scratch, cpu_seconds)
            if any(error := kernel.execute(f"{_PROBE}.install({str(log)!r}, {is_script})")):
                raise UserError(f"The trial run could not start: {': '.join(error)}")
            yield kernel
