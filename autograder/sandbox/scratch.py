"""The one folder that a sandbox may write to."""

import os
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.files import write_files
from autograder.model import Files

_STATEMENT = struct.Struct("!I")
_ENTRY_BYTES = 16_384  # Charged for each file or folder, so that empty ones are limited too.


@dataclass(frozen=True)
class Scratch:
    root: Path

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def bookmark(self) -> Path:
        return self.root / ".bookmark"

    @property
    def printed(self) -> Path:
        return self.root / ".printed"

    def lay_out(self, files: Files) -> None:
        self.work.mkdir(parents=True)
        self.bookmark.touch()
        write_files(self.work, files)

    def exceeds(self, limit: int) -> bool:
        """Whether it holds more than `limit` bytes, or something that cannot be measured."""
        pending, size = [str(self.root)], 0
        while pending and size <= limit:
            try:
                for entry in os.scandir(pending.pop()):
                    size += _ENTRY_BYTES + entry.stat(follow_symlinks=False).st_blocks * 512
                    pending += [entry.path] if entry.is_dir(follow_symlinks=False) else []
            except FileNotFoundError:
                continue
            except OSError:
                return True
        return size > limit


class Bookmark:
    """The number of the running statement, in a file, for the host to find if the process dies."""

    def __init__(self, scratch: Scratch) -> None:
        # Opened before any student code runs, which could put something else at that path.
        self._file = scratch.bookmark.open("r+b", buffering=0)

    def move_to(self, statement: int) -> None:
        with suppress(OSError):
            self._file.seek(0)
            self._file.write(_STATEMENT.pack(statement))

    def statement(self) -> int:
        self._file.seek(0)
        noted = self._file.read(_STATEMENT.size)
        return _STATEMENT.unpack(noted)[0] if len(noted) == _STATEMENT.size else 0

    def close(self) -> None:
        self._file.close()
