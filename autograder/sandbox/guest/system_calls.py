"""The seccomp filters, which refuse what Landlock does not guard at this kernel's level."""

import ctypes
import errno
import os
import socket
import struct
import tempfile
from functools import cache

import pyseccomp as seccomp

from autograder.sandbox.levels import GUARDS_TRUNCATION, SCOPES_SIGNALS

# Ways to reach other processes, or to hold memory that no process is charged for.
_REFUSED = """io_uring_setup memfd_create shmget shmat shmctl msgget msgsnd msgrcv msgctl
    semget semop semtimedop semctl mq_open mq_unlink add_key keyctl request_key unshare setns bpf
    perf_event_open userfaultfd inotify_add_watch fanotify_init setpriority ioprio_set"""
# Landlock does not guard a file's metadata, and a process group must stay whole to be ended whole.
# A sandbox that was given one core must stay on it.
# These report success and do nothing, so that `shutil.copy`, ZeroMQ and the like still work.
_IGNORED = """chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid flock
    sched_setscheduler sched_setparam sched_setaffinity"""
# fchmodat2, setxattrat, removexattrat and file_setattr, which libseccomp may not know by name.
_IGNORED_BY_NUMBER = [452, 463, 466, 469]
_ON_ITSELF_ONLY = "prlimit64 sched_setattr"
_SENDS_SIGNALS = "kill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"

# These change a file that is open only for reading.
_FILE_IOCTLS = {
    "FS_IOC_SETFLAGS": 0x40086602,
    "FS_IOC_FSSETXATTR": 0x401C5820,
    "FS_IOC_ENABLE_VERITY": 0x40806685,
}
# These name a process that the kernel is to signal when a file is ready.
_OWNER_FCNTLS = {"F_SETOWN": 8, "F_SETOWN_EX": 15}
_OWNER_IOCTLS = {"FIOSETOWN": 0x8901, "SIOCSPGRP": 0x8902}

_ACCESS_MODE, _SOCKET_KIND = 0b11, 0xF
_REFUSE = seccomp.ERRNO(errno.EPERM)


def restrict(level: int, unix_sockets: bool) -> None:
    _load(compiled(level, unix_sockets))
    if level < SCOPES_SIGNALS:
        calls = seccomp.SyscallFilter(seccomp.ALLOW)
        for name in _SENDS_SIGNALS.split():
            calls.add_rule(_REFUSE, name, seccomp.Arg(0, seccomp.NE, os.getpid()))
        calls.load()


def restrict_a_parent(level: int) -> None:
    """It may still give its children process groups, and signal them."""
    _load(compiled(level, False, ignored=_IGNORED))


def forbid_connecting() -> None:
    """For every thread of a process that may make Unix sockets."""
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    calls.set_attr(seccomp.Attr.CTL_TSYNC, 1)
    calls.add_rule(_REFUSE, "connect")
    calls.load()


@cache
def compiled(level: int, unix_sockets: bool, ignored: str = f"{_IGNORED} setpgid") -> bytes:
    """The part that is the same for all sandboxes."""
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    for name in _REFUSED.split():
        calls.add_rule(_REFUSE, name)
    for call in [*ignored.split(), *_IGNORED_BY_NUMBER]:
        calls.add_rule(seccomp.ERRNO(0), call)
    for name in _ON_ITSELF_ONLY.split():
        calls.add_rule(_REFUSE, name, seccomp.Arg(0, seccomp.NE, 0))
    _guard_sockets(calls, unix_sockets)
    _guard_files(calls, level)
    if level < SCOPES_SIGNALS:
        _guard_signals(calls)
    with tempfile.TemporaryFile() as program:
        calls.export_bpf(program)
        program.seek(0)
        return program.read()


def _guard_sockets(calls: seccomp.SyscallFilter, unix_sockets: bool) -> None:
    other_families = [seccomp.Arg(0, seccomp.NE, socket.AF_UNIX)] if unix_sockets else []
    calls.add_rule(_REFUSE, "socket", *other_families)
    # A stream reaches only what it is connected to; a datagram can go to any address.
    for name in ["socketpair", "socket"] if unix_sockets else ["socketpair"]:
        for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
            calls.add_rule(_REFUSE, name, seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_KIND, kind))


def _guard_files(calls: seccomp.SyscallFilter, level: int) -> None:
    # A filter cannot see openat2's flags. Told that it does not exist, programs use openat.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "openat2")
    _refuse_opening(calls, _ACCESS_MODE, 3)  # Neither to read nor to write, which Landlock allows.
    _refuse_commands(calls, "ioctl", _FILE_IOCTLS)
    if level < GUARDS_TRUNCATION:
        calls.add_rule(_REFUSE, "truncate")
        calls.add_rule(_REFUSE, "truncate64")
        _refuse_opening(calls, _ACCESS_MODE | os.O_TRUNC, os.O_RDONLY | os.O_TRUNC)


def _guard_signals(calls: seccomp.SyscallFilter) -> None:
    calls.add_rule(_REFUSE, "tkill")
    calls.add_rule(_REFUSE, "pidfd_send_signal")
    _refuse_commands(calls, "fcntl", _OWNER_FCNTLS)
    _refuse_commands(calls, "fcntl64", _OWNER_FCNTLS)
    _refuse_commands(calls, "ioctl", _OWNER_IOCTLS)


def _refuse_opening(calls: seccomp.SyscallFilter, mask: int, flags: int) -> None:
    for name, position in {"open": 1, "openat": 2}.items():
        calls.add_rule(_REFUSE, name, seccomp.Arg(position, seccomp.MASKED_EQ, mask, flags))


def _refuse_commands(calls: seccomp.SyscallFilter, name: str, commands: dict[str, int]) -> None:
    for command in commands.values():  # The kernel reads only the low 32 bits of one.
        calls.add_rule(_REFUSE, name, seccomp.Arg(1, seccomp.MASKED_EQ, 0xFFFFFFFF, command))


def _load(program: bytes) -> None:
    """What libseccomp's own `load` does, short of compiling the filter again."""
    set_seccomp, filter_mode, instruction_bytes = 22, 2, 8
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // instruction_bytes, ctypes.addressof(code))
    if ctypes.CDLL(None).prctl(set_seccomp, ctypes.c_ulong(filter_mode), header, 0, 0):
        raise OSError("The sandbox could not load its filter of system calls.")
