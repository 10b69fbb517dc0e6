"""Shutting a process in, with Landlock, seccomp and resource limits. None of them needs root."""

import ctypes
import os
import resource
import site
import sys
from functools import cache
from pathlib import Path

import autograder
from autograder.sandbox.environments import layer

_SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/var/cache/fontconfig"]
_SETTINGS = """ld.so.cache localtime timezone fonts passwd group mime.types matplotlibrc
    os-release lsb-release debian_version"""
_HARDWARE = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"]


def obstacle() -> str | None:
    """Why this machine cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    if not level():
        return "this kernel or container has no Landlock, which came with Linux 5.13"
    try:
        from autograder.sandbox.guest import system_calls
    except (RuntimeError, OSError):
        return "the system library libseccomp is missing"
    system_calls.compiled(level(), False)
    return None


def level() -> int:
    from autograder.sandbox.guest import landlock

    return landlock.level()


@cache
def python_folders() -> list[Path]:
    """The interpreter, its libraries, and those that `.pth` files lay beneath them."""
    prefixes = [sys.prefix, sys.base_prefix, sys.exec_prefix, *site.getsitepackages()]
    own = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    layers = [str(folder) for entry in sys.path for folder in layer(Path(entry).resolve())]
    return [Path(folder).resolve() for folder in {*prefixes, *own, *layers, *autograder.__path__}]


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
        _always_readable()


def confine(scratch: Path, readable: list[str], unix_sockets: bool = False) -> None:
    """From here on, this process and its children can change nothing outside `scratch`."""
    from autograder.sandbox.guest import system_calls

    _keep_to(scratch, ["/proc/self", *readable])
    system_calls.restrict(level(), unix_sockets)


def confine_a_parent(above_scratch: Path, readable: list[str]) -> None:
    """For the instructor's code alone. It leaves room for children, which `confine` themselves."""
    from autograder.sandbox.guest import system_calls

    _keep_to(above_scratch, ["/proc", *readable])
    system_calls.restrict_a_parent(level())


def _keep_to(writable: Path, readable: list[str]) -> None:
    from autograder.sandbox.guest import landlock

    landlock.restrict([*_always_readable(), *filter(Path.exists, map(Path, readable))], writable)
    _drop_capabilities()


def forbid_connecting() -> None:
    from autograder.sandbox.guest import system_calls

    system_calls.forbid_connecting()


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
