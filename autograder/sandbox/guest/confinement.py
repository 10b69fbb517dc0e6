"""Shutting a process in, with Landlock, seccomp and resource limits. None of them needs root."""

import ctypes
import errno
import os
import resource
import site
import socket
import struct
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import autograder

LANDLOCK_VERSION = 6  # The first that keeps signals inside the sandbox.

_SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/var/cache/fontconfig"]
_SETTINGS = """ld.so.cache localtime timezone fonts passwd group mime.types matplotlibrc
    os-release lsb-release debian_version"""
_HARDWARE = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"]
_DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]

# Ways to reach other processes, or to hold memory that no process is charged for.
_REFUSED = """socket io_uring_setup memfd_create shmget shmat shmctl msgget msgsnd msgrcv msgctl
    semget semop semtimedop semctl mq_open mq_unlink add_key keyctl request_key unshare setns bpf
    perf_event_open userfaultfd inotify_add_watch fanotify_init setpriority ioprio_set"""
# Landlock does not guard a file's metadata, and a process group must stay whole to be ended whole.
# These report success and do nothing, so that `shutil.copy` and the like still work.
_IGNORED = """chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid setpgid flock"""
# fchmodat2, setxattrat, removexattrat and file_setattr, which libseccomp may not know by name.
_IGNORED_BY_NUMBER = [452, 463, 466, 469]
_ON_ITSELF_ONLY = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"


def obstacle() -> str | None:
    """Why this machine cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import py_landlock

    try:
        if py_landlock.get_abi_version() < LANDLOCK_VERSION:
            return "confinement needs Linux 6.12 or later"
        _system_call_filter()
    except py_landlock.LandlockError:
        return "Landlock is switched off in this kernel or container"
    except (RuntimeError, OSError):
        return "the system library libseccomp is missing"
    return None


@cache
def python_folders() -> list[Path]:
    """The interpreter and its libraries. Never `sys.path`, which may hold the course itself."""
    prefixes = [sys.prefix, sys.base_prefix, sys.exec_prefix, *site.getsitepackages()]
    own = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(folder).resolve() for folder in {*prefixes, *own, *autograder.__path__}]


@cache
def _always_readable() -> list[Path]:
    others = [
        *_SYSTEM,
        *_HARDWARE,
        *(f"/etc/{name}" for name in _SETTINGS.split()),
        "/sys/fs/cgroup",
    ]
    folders = [*python_folders(), *map(Path, others), Path(os.environ["MPLCONFIGDIR"])]
    return sorted({folder.resolve() for folder in folders if folder.exists()})


def prepare() -> None:
    """Do once, in the parent, the work that all its children share."""
    if obstacle() is None:
        _file_rules()


@cache
def _file_rules() -> Any:
    from py_landlock import AccessFs, Landlock

    rules = Landlock().add_path_rule(*_DEVICES, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    _allow_reading(rules, _always_readable())
    return rules


def _allow_reading(rules: Any, paths: list[Path]) -> None:
    from py_landlock import AccessFs

    for path in paths:
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.EXECUTE | listing)


@cache
def _system_call_filter() -> bytes:
    """The filter, compiled once for all sandboxes."""
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse = seccomp.ERRNO(errno.EPERM)
    for name in _REFUSED.split():
        calls.add_rule(refuse, name)
    for call in [*_IGNORED.split(), *_IGNORED_BY_NUMBER]:
        calls.add_rule(seccomp.ERRNO(0), call)
    for name in _ON_ITSELF_ONLY.split():
        calls.add_rule(refuse, name, seccomp.Arg(0, seccomp.NE, 0))
    # A connected stream pair reaches nothing else; a datagram pair can send to any address.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        calls.add_rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    with tempfile.TemporaryFile() as compiled:
        calls.export_bpf(compiled)
        compiled.seek(0)
        return compiled.read()


def _load(program: bytes) -> None:
    """What libseccomp's own `load` does, short of compiling the filter again."""
    set_seccomp, filter_mode, instruction_bytes = 22, 2, 8
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // instruction_bytes, ctypes.addressof(code))
    if ctypes.CDLL(None).prctl(set_seccomp, ctypes.c_ulong(filter_mode), header, 0, 0):
        raise OSError("The sandbox could not load its filter of system calls.")


def confine(scratch: Path, readable: list[str]) -> None:
    """From here on, this process and its children can change nothing outside `scratch`."""
    from py_landlock import AccessFs

    rules = _file_rules()
    _allow_reading(rules, [Path("/proc/self"), *(p for p in map(Path, readable) if p.exists())])
    rules.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER | AccessFs.EXECUTE)
    rules.apply()
    _drop_capabilities()
    _load(_system_call_filter())


def _drop_capabilities() -> None:
    version_3_of_this_process = (ctypes.c_uint32 * 2)(0x20080522, 0)
    if ctypes.CDLL(None).capset(version_3_of_this_process, (ctypes.c_uint32 * 6)()):
        raise OSError("The sandbox could not drop its capabilities.")


def limit_resources(memory_bytes: int, file_bytes: int) -> None:
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: file_bytes,
        resource.RLIMIT_NOFILE: 1024,
    }
    if sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = memory_bytes
    for kind, wanted in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (value, value))


def first_readable(paths: list[str]) -> str | None:
    for path in paths:
        try:
            os.close(os.open(path, os.O_RDONLY))
        except OSError:
            continue
        return path
    return None
