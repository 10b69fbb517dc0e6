"""`grade --scheduler`, against a real scheduler and real workers on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from tests.support.courses import CONFINED, WRONG_SQUARES

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
pytestmark = pytest.mark.xdist_group("cluster")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "2s"}
# Left to itself, Dask finds its own address by aiming a socket at a public one.
LOOPBACK_ONLY = """
import sys

def watch(event, arguments):
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        with open(__file__ + ".hosts", "a") as hosts:
            print(repr(arguments[1][0]), file=hosts)
        assert arguments[1][0] in ("127.0.0.1", "::1")

sys.addaudithook(watch)
"""
SLOW_TOTAL = "import time\ntime.sleep(0.5)\ntotal = sum"
PRYING = """
try:
    open({path!r}).close()
    print("the file was", "opened")
except PermissionError:
    print("the file was", "refused")"""


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Cluster:
    """Dask's own commands, started in a folder that holds nothing of the course."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        (folder / "sitecustomize.py").write_text(LOOPBACK_ONLY)
        self.env = {"PYTHONPATH": str(folder), "DASK_TEMPORARY_DIRECTORY": str(folder)}
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "address")

    @property
    def address(self):
        return until(self._announced)

    def _announced(self):
        with suppress(FileNotFoundError, ValueError):
            return json.loads((self.folder / "address").read_text())["address"]

    def add_worker(self):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny")

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=os.environ | self.env))
        return self.processes[-1]

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        hosts = set((self.folder / "sitecustomize.py.hosts").read_text().split())
        assert hosts - {"'::1'"} == {"'127.0.0.1'"}


@pytest.fixture
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    started.close()


def scores(course):
    return {
        (student, cell): (row["auto_score"], row["needs_manual_grade"], row["flagged"])
        for student, rows in course.grades().items()
        for cell, row in rows.items()
    }


@pytest.mark.heavy
def test_a_cluster_gives_the_local_scores_and_outlives_a_worker(cluster, judged_course, tmp_path):
    course = judged_course
    for number in range(8):
        mistake = {"squares": WRONG_SQUARES} if number % 2 else {}
        course.hand_in(f"sample{number}", course.answered(total=SLOW_TOTAL, **mistake))
    prying = PRYING.format(path=str(cluster.folder / "address"))
    course.hand_in("prying", course.answered(total=prying))
    local, interrupted = course.copy(tmp_path / "local"), course.copy(tmp_path / "interrupted")
    victim, _ = cluster.add_worker(), cluster.add_worker()
    local.autograder("grade")
    assert set(local.totals().values()) == {5, 6, 7}

    with distributed.Client(cluster.address) as client:
        client.wait_for_workers(2, timeout=120)
        course.autograder("grade", "--scheduler", cluster.address, env=cluster.env)
        assert scores(course) == scores(local)
        assert ("the file was refused" in str(course.autograded("prying"))) == CONFINED
        held = client.run(lambda dask_worker: list(dask_worker.plugins))
        assert "autograder" not in str(held)

        address_of = {pid: address for address, pid in client.run(os.getpid).items()}
        run = interrupted.start(
            "autograder", "grade", "--scheduler", cluster.address, env=cluster.env
        )
        until((interrupted.root / "autograded").exists)
        until(lambda: client.processing()[address_of[victim.pid]])
        victim.kill()
        printed = run.communicate(timeout=300)[0]
    assert run.returncode == 0, printed
    assert scores(interrupted) == scores(local)
    assert not list(cluster.folder.rglob("*.db"))


def test_a_cluster_with_no_workers_is_named(cluster, judged_course):
    judged_course.hand_in("sample")
    address = cluster.address
    printed = judged_course.autograder("grade", "--scheduler", address, fails=True, env=IMPATIENT)
    assert (
        printed == f"Error: The cluster at {address} has no workers. Run: dask worker {address}\n"
    )


def test_an_unreachable_scheduler_is_named(judged_course):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        printed = judged_course.autograder(
            "grade", "--scheduler", address, fails=True, env=IMPATIENT
        )
    assert printed == f"Error: No Dask scheduler answers at {address}.\n"


def test_a_missing_extra_is_named(judged_course):
    judged_course.write({"hide/sitecustomize.py": "import sys\nsys.modules['dask'] = None"})
    hidden = {"PYTHONPATH": str(judged_course.root / "hide")}
    printed = judged_course.autograder(
        "grade", "--scheduler", "127.0.0.1:0", fails=True, env=hidden
    )
    assert (
        printed == "Error: --scheduler needs Dask. Run: pip install 'course-autograder[cluster]'\n"
    )
