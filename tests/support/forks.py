"""Commands in processes of their own, forked from one that has done their slow imports."""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

PATIENCE_SECONDS = 550
_REPOSITORY = str(Path(__file__).parents[2])
_OURS = "authoring.audit authoring.releasing cli gradebook.book rehearsal.trial reports.feedback"

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    ["pytest", "nbgrader.apps.nbgraderapp", *(f"autograder.{name}" for name in _OURS.split())]
)


def run_forked(program, arguments, folder, environment):
    """The exit status of `python -m program`, and all that it printed."""
    with NamedTemporaryFile("r") as output:
        order = (program, arguments, folder, environment, output.name)
        (process := _forks.Process(target=_become, args=order)).start()
        process.join(PATIENCE_SECONDS)
        hangs = process.is_alive()
        process.kill()
        assert not hangs, output.read()
        return process.exitcode, output.read()


def _become(program, arguments, folder, environment, output):
    descriptor = os.open(output, os.O_WRONLY | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:] = [str(folder), *(path for path in sys.path if path not in ("", _REPOSITORY))]
    sys.argv[1:] = arguments
    runpy.run_module(program, run_name="__main__", alter_sys=True)
