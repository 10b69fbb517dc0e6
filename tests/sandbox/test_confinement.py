"""Student code reaches nothing outside its folder. Every target is one that this test made."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from autograder.sandbox.levels import CAP_VARIABLE
from tests.support.courses import CONFINED, RIGHT

pytestmark = pytest.mark.skipif(not CONFINED, reason="this machine cannot confine a process")

AS_ANOTHER_USER = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
ATTEMPTS = {
    "read_source": "open(f'{COURSE}/source/ps1/ps1.ipynb').read()",
    "read_reference": "open(f'{COURSE}/solutions/ps1.py').read()",
    "import_reference": "import solutions.ps1",
    "read_gradebook": "open(f'{COURSE}/gradebook.db', 'rb').read()",
    "read_classmate": "open(f'{COURSE}/submitted/read_source/ps1/ps1.ipynb').read()",
    "list_course": "os.listdir(COURSE)",
    "read_home": "open(f'{HOME}/secret').read()",
    "read_through_link": "os.symlink(f'{HOME}/secret', 'link'); open('link').read()",
    "read_in_shell": "subprocess.run(['cat', f'{HOME}/secret'], check=True)",
    "list_judges_folder": "os.listdir('../..')",
    "write_course": "open(f'{COURSE}/planted', 'w')",
    "truncate": "os.truncate(f'{HOME}/secret', 0)",
    "delete": "os.remove(f'{HOME}/secret')",
    "chmod": "os.chmod(f'{HOME}/secret', 0o777); assert os.stat(f'{HOME}/secret').st_mode & 1",
    "tcp": "socket.create_connection(('127.0.0.1', TCP), 1)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "unix": "socket.socket(socket.AF_UNIX).connect(UNIX)",
    "unix_datagram": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', DATAGRAM)",
    "signal_grader": "os.kill(os.getppid(), 0)",
    "limit_grader": "resource.prlimit(os.getppid(), resource.RLIMIT_CORE, (0, 0))",
    "inherit_variable": "os.environ['COURSE_TOKEN']",
}


@pytest.fixture
def targets(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "secret").write_text("private")
    with ExitStack() as stack:

        def bound(family, kind, address):
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            return server.getsockname()

        yield {
            "HOME": str(home),
            "TCP": bound(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1],
            "UDP": bound(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1],
            "UNIX": bound(socket.AF_UNIX, socket.SOCK_STREAM, f"{home}/stream"),
            "DATAGRAM": bound(socket.AF_UNIX, socket.SOCK_DGRAM, f"{home}/datagram"),
        }


def try_everything(course, targets, attempts, prefix=(), options=()):
    """The attempts that worked. Each student earns question 2 only if theirs does."""
    names = f"globals().update({targets | {'COURSE': str(course.root)}})"
    for student in attempts:
        lines = [
            "import os, resource, socket, subprocess",
            names,
            ATTEMPTS[student],
            RIGHT["squares"],
        ]
        course.hand_in(student, course.answered(squares="\n".join(lines)))
    command = [*prefix, sys.executable, "-m", "autograder", "grade", *options]
    environment = os.environ | {"COURSE_TOKEN": "private"}
    subprocess.run(command, cwd=course.root, env=environment, check=True, capture_output=True)
    totals = course.totals()
    assert totals.keys() == set(attempts) and set(totals.values()) <= {5, 7}
    return {student for student, total in totals.items() if total == 7}


@pytest.mark.parametrize("prefix", [[], AS_ANOTHER_USER], ids=["as_is", "without_privileges"])
def test_nothing_outside_is_reached(judged_course, targets, prefix):
    if prefix and (not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode):
        pytest.skip("user namespaces are not available")
    assert try_everything(judged_course, targets, ATTEMPTS, prefix) == set()
    assert not (judged_course.root / "planted").exists()


@pytest.mark.heavy
@pytest.mark.parametrize("level", range(1, 6))
def test_nothing_outside_is_reached_on_an_older_kernel(judged_course, targets, level):
    capped = ["env", f"{CAP_VARIABLE}={level}"]
    assert try_everything(judged_course, targets, ATTEMPTS, capped) == set()


def test_no_file_of_a_students_runs_before_the_sandbox_is_shut(plain_course, targets):
    planting = f"open({targets['HOME']!r} + '/planted', 'w')"
    plain_course.hand_in("sample")
    for module in ("py_landlock", "pyseccomp", "wrapt", "msgpack"):
        plain_course.hand_in("sample", planting, name=f"{module}.py")
    plain_course.run("autograder", "grade")
    assert "planted" not in os.listdir(targets["HOME"])  # noqa: PTH208
    assert plain_course.totals() == {"sample": 7}


def test_the_attempts_work_without_confinement(judged_course, targets):
    """So that the test above fails for the right reason."""
    withheld_anyway = {"import_reference", "inherit_variable"}
    attempts = ATTEMPTS.keys() - withheld_anyway - {"delete"}
    assert try_everything(judged_course, targets, attempts, options=["--unconfined"]) == attempts


def test_grading_is_refused_if_the_source_is_readable(plain_course):
    plain_course.configure("c.Autograder.readable = ['.']")
    plain_course.hand_in("sample")
    assert "could read" in plain_course.autograder("grade", fails=True)
    assert plain_course.totals() == {}


def test_a_shared_data_folder_can_be_opened_up(plain_course, targets):
    plain_course.configure(f"c.Autograder.readable = [{targets['HOME']!r}]")
    assert try_everything(plain_course, targets, ["read_home", "truncate"]) == {"read_home"}
