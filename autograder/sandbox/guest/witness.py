"""What happens during a step that bears on a mark. No limit on output cuts this short."""

import errno
import linecache
import os
import re
import socket
from contextlib import suppress
from types import FrameType
from typing import Any

from autograder.model import Json
from autograder.sandbox.guest.authorship import authorship, callers, is_standard, package_of

_KEPT = 4000  # Characters of each kind. Any at all decide the verdict.
# Libraries look into these of their own accord, and do without them.
_PROBED = ("/etc/", "/proc/", "/sys/", "/dev/", "/var/", "/run/")
# How shells, compiled libraries and SQLite word a refusal.
_DENIED = re.compile(r"Permission denied|unable to open database file")
_FORBIDDEN = re.compile(
    r"Operation not permitted|Invalid cross-device link|Could(n't| not) (resolve host|connect to)"
)
_NO_FILE = "the network or a system call"
_PATH = re.compile(r"""(?<![\w.])/[^\s:'",]+""")


class Witness:
    def __init__(self) -> None:
        self.is_test = False
        self.notes: Json = {}

    def take(self) -> Json:
        notes, self.notes = self.notes, {}
        return notes

    def note(self, kind: str, text: str) -> None:
        if len(so_far := self.notes.get(kind, "")) < _KEPT:
            self.notes[kind] = (so_far + text)[:_KEPT]

    def hear(self, stream: str, text: str, frame: FrameType) -> None:
        """Sort out what a test's own code writes. All that the student's code causes is free."""
        stack = []
        for caller in callers(frame):
            if authorship.runs_students(caller):
                return
            stack.append(caller)
        if not any(map(authorship.runs_instructors, stack)):
            return
        writer = next(caller for caller in stack if not is_standard(caller))
        if stream == "stdout":
            self.note("printed", text if authorship.runs_instructors(writer) else "")
        elif package_of(frame) == "unittest":  # It reports a success there too.
            self.note("suite", text if text.startswith("FAILED") else "")
        elif package_of(frame) in ("warnings", "_py_warnings"):
            line = linecache.getline(writer.f_code.co_filename, writer.f_lineno)
            is_meant = authorship.runs_instructors(writer) and "warn" in line
            self.note("complaint", text if is_meant else "")
        else:
            self.note("complaint" if authorship.runs_instructors(writer) else "stray", text)

    def refused_path(self, path: Any) -> None:
        """For a refusal that the code may yet catch."""
        with suppress(TypeError, ValueError, OSError):
            if not (real := os.path.realpath(os.fsdecode(path))).startswith(_PROBED):
                self.notes.setdefault("refused", real)

    def overhear(self, text: str) -> None:
        """For a refusal that shows only in words."""
        for line in filter(_DENIED.search, text.splitlines()):
            if paths := _PATH.findall(line):
                self.refused_path(paths[-1])  # The first may be the program's.
            else:
                self.notes.setdefault("refused", "a file outside the student's folder")
        if _FORBIDDEN.search(text):
            self.notes.setdefault("refused", _NO_FILE)

    def failure(self, error: BaseException) -> None:
        """Note whether the confinement is behind an error, however libraries have wrapped it."""
        causes: list[BaseException] = [error]
        for cause in causes:
            if isinstance(cause, socket.gaierror):
                self.notes["refused"] = "the network"
            elif isinstance(cause, PermissionError) and cause.errno in (errno.EACCES, errno.EPERM):
                is_file = isinstance(cause.filename, str)
                self.notes["refused"] = os.path.realpath(cause.filename) if is_file else _NO_FILE
            elif not isinstance(cause, AssertionError) and cause.args:
                self.overhear(cause.args[-1] if isinstance(cause.args[-1], str) else "")
            inner = cause.__cause__ or cause.__context__
            causes += [inner] if inner and len(causes) < 20 else []


witness = Witness()
