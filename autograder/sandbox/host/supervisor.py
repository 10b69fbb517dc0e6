"""Watching a sandbox's processes from outside, for the limits that the kernel cannot hold."""

import os
import sys
import time
from contextlib import suppress

import psutil

from autograder.model import Limits
from autograder.sandbox.scratch import Scratch

POLL_SECONDS = 0.1
_WAITING_FACTOR = 2  # Code may sleep this many times its CPU limit.
_MAX_REPLY_MB = 512
# Other systems say that a process is running even while it sleeps.
_WORKING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if psutil.LINUX else ()


class Stopped(Exception):
    """The sandbox is gone. The message says why, as in "The cell …"."""


class Killed(Stopped):
    """It ended by a signal that may have come from outside: a person, or a lack of memory."""


class Overtime(Stopped):
    """It worked or waited for too long."""


class Interrupted(Stopped):
    """Only the step was stopped. Its process lives on, with what the step had defined by then."""


def cpu_time(pid: int) -> float:
    """The CPU seconds of one process, as finely as the system tells them."""
    if sys.platform == "linux":
        return time.clock_gettime(~pid << 3 | 2)  # The id that clock_getcpuclockid would give.
    return sum(psutil.Process(pid).cpu_times()[:2])


class TimeLimit:
    """Counts the time that one cell works and waits, on any system. `grace` allows more waiting."""

    def __init__(self, cpu_seconds: float, grace: float = 0) -> None:
        self.may_work, self.may_wait = cpu_seconds, _WAITING_FACTOR * cpu_seconds + grace
        self.worked = self.waited = 0.0
        self._cpu: float | None = None

    def poll(self, processes: list[psutil.Process]) -> None:
        """Call every `POLL_SECONDS`. Past the limit, it raises `Stopped`."""
        cpu, working = 0.0, False
        for process in processes:
            with suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                working |= process.status() in _WORKING
        used = 0 if self._cpu is None else max(cpu - self._cpu, 0)
        self._cpu = cpu
        self.worked += used
        # Time spent queueing for a core, on a busy machine, is neither work nor waiting.
        self.waited += 0 if working or used else POLL_SECONDS
        if self.worked > self.may_work:
            raise Overtime(f"ran for more than {self.may_work:g} seconds")
        if self.waited > self.may_wait:
            raise Overtime(f"waited for more than {self.may_wait:g} seconds")


class Supervisor:
    """Holds one cell, or one hidden region, to the limits."""

    def __init__(
        self, group: int, limits: Limits, scratch: Scratch, baseline: tuple[int, int]
    ) -> None:
        self.group, self.limits, self.scratch = group, limits, scratch
        self.inherited_memory, self.laid_out = baseline
        self.started = self.polled = time.monotonic()
        self.time_limit = TimeLimit(limits.cpu_seconds)
        self.replied = 0

    def poll_if_due(self) -> None:
        if time.monotonic() - self.polled >= POLL_SECONDS:
            processes = members(self.group)
            self.time_limit.poll(processes)
            self.polled = time.monotonic()
            self._check_holdings(processes)

    @property
    def seconds_spent(self) -> float:
        """Less those spent queueing for a core, which polls cannot see at either end of a cell."""
        counted = self.time_limit.worked + self.time_limit.waited + 2 * POLL_SECONDS
        return min(counted, time.monotonic() - self.started)

    def count_reply(self, size: int) -> None:
        """The judge keeps a region's replies in its own memory."""
        self.replied += size
        if self.replied > _MAX_REPLY_MB * 2**20:
            raise Stopped(f"returned more than {_MAX_REPLY_MB} MB")

    def finish(self) -> None:
        """Charge what is left behind to this cell, not the next. A brief cell cannot leave much."""
        if time.monotonic() - self.started > 0.01:
            self._check_holdings(members(self.group))

    def _check_holdings(self, processes: list[psutil.Process]) -> None:
        limits = self.limits
        if len(processes) > limits.processes:
            raise Stopped(f"started more than {limits.processes} processes")
        allowed = self.inherited_memory + limits.memory_mb * 2**20
        # The resident size is quick to read, but counts shared pages once for each process.
        if sum(map(_resident, processes)) > allowed and sum(map(_share, processes)) > allowed:
            raise out_of_memory(limits)
        if self.scratch.exceeds(self.laid_out + limits.disk_mb * 2**20):
            raise Stopped(f"wrote more than {limits.disk_mb} MB of files, or too many files")


class Budget:
    """The time that one submission has for all its cells, in however many runs and replays."""

    def __init__(self, seconds: float = float("inf")) -> None:
        self._left = seconds
        self._current: Supervisor | None = None
        self.has_cut_short = False

    def charge(self, supervisor: Supervisor) -> Supervisor:
        self._left -= self._current.seconds_spent if self._current else 0
        self._current = supervisor
        return supervisor

    def refuses_more(self) -> bool:
        self.has_cut_short |= bool(self._current and self._current.seconds_spent > self._left)
        return self.has_cut_short


def members(group: int) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            found += [psutil.Process(pid)] if os.getpgid(pid) == group else []
    return found


def out_of_memory(limits: Limits) -> Stopped:
    return Stopped(f"needed more than {limits.memory_mb} MB of memory")


def _resident(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def _share(process: psutil.Process) -> int:
    try:
        memory = process.memory_full_info()
        return int(getattr(memory, "pss", memory.uss))
    except psutil.Error:
        return _resident(process)
