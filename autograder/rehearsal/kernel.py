"""A fresh Jupyter kernel in a scratch copy of a student's folder, standing in for a sandbox."""

import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from autograder.errors import UserError
from autograder.intake.work import Work
from autograder.model import Files, Json
from autograder.quick_import import nbgrader_ready
from autograder.rehearsal import probe
from autograder.rehearsal.full_data import PATIENCE, FullData
from autograder.rehearsal.manifest import Manifest
from autograder.sandbox.host.supervisor import POLL_SECONDS, Stopped, TimeLimit
from autograder.sandbox.scratch import Bookmark, Scratch
from autograder.sandbox.step import Step

with nbgrader_ready():
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import DeadKernelError
    from nbformat.v4 import new_code_cell, new_notebook

_DOWNLOAD_SECONDS = 300  # Further waiting for the instructor's cells, which may fetch data.
_AS_IN_GRADING = {
    "NBGRADER_EXECUTION": "autograde",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class Kernel:
    def __init__(self, work: Work, files: Files, manifest: Manifest, read: set[str]) -> None:
        """When it is closed, it adds to `read` the files that the code needed."""
        self._cpu_seconds = manifest.cpu_seconds
        self._may_download = {c.text for c in work.cells if not c.own and c.role != "test"}
        with ExitStack() as stack:
            root = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            scratch = Scratch(Path(root).resolve())
            scratch.lay_out(files)
            self._full_data = FullData(manifest.cut_down, scratch)
            self.bookmark = stack.enter_context(closing(Bookmark(scratch)))
            self._client = stack.enter_context(started(scratch))
            self._process = psutil.Process(self._client.km.provisioner.pid)  # type: ignore[union-attr]
            if error := self._tell_probe(f"install({str(scratch.root)!r}, {bool(work.script)})"):
                raise UserError("The trial run could not start: {error}: {message}".format(**error))
            stack.callback(lambda: read.update(probe.files_read(scratch) & files.keys()))
            self._resources = stack.pop_all()

    def run(self, step: Step) -> Json:
        """The step's CPU `seconds`, unless grading has less data, and its `error` and `message`."""
        grace = _DOWNLOAD_SECONDS if step.source in self._may_download else 0
        limit, on_full_data = (
            TimeLimit(self._cpu_seconds, grace),
            self._full_data.watch(step.source),
        )
        with self._held_to(limit, on_full_data):
            self._tell_probe(f"stepper.expect({step.stop_at}, {step.flush})")
            error = self._execute(step.source, store_history=True)
        return {"seconds": None if on_full_data() else limit.worked, **error}

    def close(self) -> None:
        self._resources.close()

    def _tell_probe(self, call: str) -> Json:
        return self._execute(f"{probe.REFERENCE}.{call}", store_history=False)

    def _execute(self, source: str, store_history: bool) -> Json:
        self._client.nb.cells = [cell := new_code_cell(source)]
        self._client.execute_cell(cell, 0, store_history=store_history)
        errors = (output for output in cell.outputs if output.output_type == "error")
        return next(({"error": error.ename, "message": error.evalue} for error in errors), {})

    @contextmanager
    def _held_to(self, limit: TimeLimit, on_full_data: Callable[[], bool]) -> Iterator[None]:
        done = threading.Event()
        stops: list[Stopped] = []

        def watch() -> None:
            try:
                while not done.wait(POLL_SECONDS):
                    if on_full_data():
                        limit.may_work = PATIENCE * self._cpu_seconds
                    limit.poll(self._family())
            except Stopped as stop:
                stops.append(stop)
                self._kill()

        limit.poll(self._family())
        (watcher := threading.Thread(target=watch)).start()
        try:
            yield
        except DeadKernelError:
            stops.append(Stopped("ended or crashed Python"))
        finally:
            done.set()
            watcher.join()
        if stops:
            raise stops[0]

    def _kill(self) -> None:
        """Compiled code would not notice an interrupt."""
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self._process, *self._process.children(recursive=True)]
        return []


@contextmanager
def started(scratch: Scratch) -> Iterator[NotebookClient]:
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # Or importing ipykernel 6 prints a warning.
    # With no folders to search, the only kernel is this very Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        new_notebook(), km=manager, allow_errors=True, shutdown_kernel="immediate"
    )
    environment = os.environ | _AS_IN_GRADING | {"IPYTHONDIR": str(scratch.root / "ipython")}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with client.setup_kernel(cleanup_kc=True, cwd=str(scratch.work), env=environment, **quiet):
        yield client
