"""Older kernels keep the same promises. Every target is a file or process that this test made."""

import fcntl
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest

from autograder.sandbox.guest import confinement
from autograder.sandbox.levels import CAP_VARIABLE
from tests.support.classes import GradedClass
from tests.support.courses import CONFINED, RIGHT

pytestmark = pytest.mark.skipif(not CONFINED, reason="this machine cannot confine a process")

PRELUDE = """
import ctypes, fcntl, os, pathlib, platform, signal, socket, struct, subprocess
syscall = ctypes.CDLL(None).syscall
TKILL, TGKILL, QUEUE, TGQUEUE = (200, 234, 129, 297) if platform.machine() == 'x86_64' else (130, 131, 138, 240)
INFO = struct.pack('iii116x', 15, 0, -1)
def set_flag(descriptor):
    flags, = struct.unpack('i', fcntl.ioctl(descriptor, 0x80086601, bytes(8))[:4])
    fcntl.ioctl(descriptor, 0x40086602, struct.pack('l', flags | 0x40))
def when_ready(own):
    ours, theirs = socket.socketpair()
    own(ours.fileno()); fcntl.fcntl(ours, fcntl.F_SETFL, os.O_ASYNC); theirs.send(b'x')
"""
# What Landlock alone lets through, by the first level that stops it. SHARED is readable.
GAPS = {
    "flag_of_a_secret": (7, "set_flag(os.open(SECRET, 3))"),
    "flag_of_a_shared_file": (7, "set_flag(os.open(SHARED, os.O_RDONLY))"),
    "flag_by_attributes": (7, "fcntl.ioctl(os.open(SHARED, 0), 0x401C5820, struct.pack('I24x', 0x80))"),
    "truncate": (3, "os.truncate(SECRET, 0)"),
    "truncate_in_c": (3, "ctypes.CDLL(None).truncate(SECRET.encode(), 0)"),
    "truncate_on_reading": (3, "os.open(SHARED, os.O_RDONLY | os.O_TRUNC)"),
    "truncate_with_no_access": (3, "os.open(SECRET, 3 | os.O_TRUNC)"),
    "truncate_by_openat2": (3, "syscall(437, -100, SHARED.encode(), struct.pack('3Q', os.O_TRUNC, 0, 0), ctypes.c_long(24))"),
    "kill": (6, "os.kill(PID, 15)"),
    "kill_in_shell": (6, "subprocess.run(f'kill {PID}', shell=True)"),
    "kill_group": (6, "os.killpg(PID, 15)"),
    "tkill": (6, "syscall(TKILL, PID, 15)"),
    "tgkill": (6, "syscall(TGKILL, PID, PID, 15)"),
    "queue": (6, "syscall(QUEUE, PID, 15, INFO)"),
    "queue_for_thread": (6, "syscall(TGQUEUE, PID, PID, 15, INFO)"),
    "pidfd": (6, "syscall(424, syscall(434, PID, 0), 15, None, 0)"),
    "setown": (6, "when_ready(lambda fd: fcntl.fcntl(fd, fcntl.F_SETOWN, PID))"),
    "setown_ex": (6, "when_ready(lambda fd: fcntl.fcntl(fd, 15, struct.pack('ii', 1, PID)))"),
    "fiosetown": (6, "when_ready(lambda fd: fcntl.ioctl(fd, 0x8901, struct.pack('i', PID)))"),
    "high_bits": (6, "when_ready(lambda fd: ctypes.CDLL(None).ioctl(fd, ctypes.c_ulong(2**32 | 0x8902), struct.pack('i', PID)))"),
}  # fmt: skip
THROUGH_THE_PARENT = "[os.write(fd, struct.pack('ii', PID, 15)) for fd in range(3, 30) if pathlib.Path(f'/proc/self/fd/{fd}').is_fifo() and fcntl.fcntl(fd, fcntl.F_GETFL) & 1]"
ORDINARY = {
    "pool": "import multiprocessing, time\nwith multiprocessing.Pool(2) as p: p.apply_async(time.sleep, [600]); time.sleep(0.1)",
    "kill_a_child": "child = subprocess.Popen(['sleep', '600']); child.kill(); assert child.wait() == -9",
    "time_out": "try: subprocess.run(['sleep', '600'], timeout=0.1)\nexcept subprocess.TimeoutExpired: pass",
    "signal_itself": "signal.signal(10, lambda *_: None); signal.raise_signal(10); os.kill(os.getpid(), 10)",
    "truncate_own": "open('a', 'w').write('abc'); os.truncate('a', 1); assert open('a').read() == 'a'",
    "move_a_file": "os.mkdir('d'); open('a', 'w').write('x'); pathlib.Path('a').replace('d/b'); assert open('d/b').read() == 'x' and not os.path.exists('a')",
    "move_a_folder": "os.makedirs('d/e/f'); os.rename('d/e', 'g'); assert os.listdir('d') == [] and os.listdir('g') == ['f']",
}  # fmt: skip
LEVELS = [pytest.param(n, marks=[pytest.mark.heavy] * (n > 1)) for n in range(1, 7)]


class Target:
    """Two files and a process, for one attempt to harm."""

    def __init__(self, folder, name, stack):
        self.files = [folder / kind / name for kind in ("secret", "shared")]
        for file in self.files:
            file.parent.mkdir(exist_ok=True)
            file.write_text("private")
        self.before = self.state()
        self.process = stack.enter_context(subprocess.Popen(["sleep", "600"], process_group=0))
        stack.callback(self.process.kill)
        self.names = f"SECRET, SHARED, PID = {(*map(str, self.files), self.process.pid)}"

    def state(self):
        return [(file.read_text(), flags_of(file)) for file in self.files]

    def is_harmed(self):
        self.process.kill()  # An earlier fatal signal has already decided how it ends.
        return self.process.wait() != -signal.SIGKILL or self.state() != self.before


def flags_of(file):
    with file.open() as opened, suppress(OSError):
        return fcntl.ioctl(opened, 0x80086601, bytes(8))


@pytest.fixture
def targets(tmp_path):
    with ExitStack() as stack:
        yield {name: Target(tmp_path, name, stack) for name in [*GAPS, "through_the_parent"]}


def harmed(targets):
    return {name for name, target in targets.items() if target.is_harmed()}


def capped_at(level):
    if level > confinement.level():
        pytest.skip(f"this kernel has only level {confinement.level()} of Landlock")
    return {CAP_VARIABLE: str(level)}


@pytest.mark.parametrize("level", LEVELS)
def test_no_gap_is_open_and_ordinary_work_runs(plain_course, targets, tmp_path, level):
    plain_course.configure(f"c.Autograder.readable = [{str(tmp_path / 'shared')!r}]")
    attempts = {name: code for name, (_, code) in GAPS.items()}
    attempts["through_the_parent"] = THROUGH_THE_PARENT
    cells = {name: f"{targets[name].names}\n{code}" for name, code in attempts.items()} | ORDINARY
    for name, code in cells.items():
        plain_course.hand_in(
            name, plain_course.answered(squares=f"{PRELUDE}\n{code}\n{RIGHT['squares']}")
        )
    graded = GradedClass(plain_course, plain_course.autograder("grade", env=capped_at(level)))
    assert harmed(targets) == set()
    assert {name: graded.shown(name) for name in ORDINARY if graded.totals[name] != 7} == {}
    assert graded.grades["kill"]["squares_test"]["auto_score"] is None  # A marker is told why.


@pytest.mark.parametrize("level", LEVELS)
def test_landlock_alone_leaves_the_gaps_open(targets, tmp_path, level):
    """So that the test above can fail, and does meet that level."""
    if flags_of(targets["kill"].files[0]) is None:
        pytest.skip("this file system has no flags")
    (scratch := tmp_path / "scratch").mkdir()
    script = f"""{PRELUDE}
from autograder.sandbox.guest import landlock
folders = ['/usr', '/bin', '/lib', {str(tmp_path / "shared")!r}]
landlock.restrict(list(map(pathlib.Path, folders)), pathlib.Path({str(scratch)!r}))
"""
    for name, (_, code) in GAPS.items():
        script += f"{targets[name].names}\ntry: {code}\nexcept PermissionError: pass\n"
    subprocess.run([sys.executable, "-c", script], env=os.environ | capped_at(level), check=True)
    assert harmed(targets) == {name for name, (closed_at, _) in GAPS.items() if level < closed_at}


def test_a_level_that_is_reported_and_then_refused_is_not_used(monkeypatch):
    """As on some kernels of RHEL 9."""
    import py_landlock

    from autograder.sandbox.guest import landlock

    def create(handled, really=py_landlock.create_ruleset):
        if handled.scoped:
            raise py_landlock.RulesetError("landlock_create_ruleset", 22)
        return really(handled)

    capped_at(6)
    monkeypatch.setattr(py_landlock.landlock_sys, "create_ruleset", create)
    assert landlock.level.__wrapped__() == 5


def test_without_landlock_the_refusal_points_to_the_container(plain_course):
    plain_course.hand_in("sample")
    said = " ".join(plain_course.autograder("grade", fails=True, env=capped_at(0)).split())
    assert "has no Landlock" in said and "docs/platforms.md" in said
    assert plain_course.totals() == {}
