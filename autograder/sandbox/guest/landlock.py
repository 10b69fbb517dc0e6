"""Landlock, which keeps a process to its own files. `system_calls` makes up for what it lacks."""

import os
from functools import cache
from pathlib import Path

import py_landlock
from py_landlock import AccessFs, Scope, landlock_sys
from py_landlock.abi import get_supported_fs
from py_landlock.prctl import set_no_new_privs

from autograder.sandbox.levels import CAP_VARIABLE, SCOPES_SIGNALS

_DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]
_READ = AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.EXECUTE
_NEVER = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_FIFO | AccessFs.IOCTL_DEV


@cache
def level() -> int:
    """The highest that works here, or 0. Some kernels report a level that they then refuse."""
    try:
        reported = py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return 0
    highest = min(reported, SCOPES_SIGNALS, int(os.environ.get(CAP_VARIABLE) or reported))
    return next(filter(_works, range(highest, 0, -1)), 0)


def _works(level: int) -> bool:
    try:
        os.close(_ruleset(level))
    except py_landlock.LandlockError:
        return False
    return True


def _ruleset(level: int) -> landlock_sys.RulesetFd:
    handled = landlock_sys.RulesetAttr()
    handled.handled_access_fs = _rights(level)
    handled.scoped = Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET if level >= SCOPES_SIGNALS else 0
    return landlock_sys.create_ruleset(handled)


def _rights(level: int) -> AccessFs:
    return get_supported_fs(py_landlock.ABIVersion(level))


def restrict(readable: list[Path], writable: Path) -> None:
    rules = [
        *((path, _READ if path.is_dir() else _READ & ~AccessFs.READ_DIR) for path in readable),
        *((Path(device), AccessFs.READ_FILE | AccessFs.WRITE_FILE) for device in _DEVICES),
        (writable, _rights(level()) & ~_NEVER),
    ]
    ruleset = _ruleset(level())
    for path, access in rules:
        rule = landlock_sys.PathBeneathAttr()
        rule.allowed_access, rule.parent_fd = access, os.open(path, os.O_PATH)
        landlock_sys.add_rule(ruleset, rule)
        os.close(rule.parent_fd)
    set_no_new_privs()
    landlock_sys.restrict_self(ruleset, None)
    os.close(ruleset)
