"""The one folder that a sandbox may write to."""

import os
import stat
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.files import LITTER, checksum, holds, link, walk, write_files
from autograder.model import Files

_STATEMENT = struct.Struct("!I")
_ENTRY_BYTES = 16_384  # Charged for each file or folder, so that empty ones are limited too.
_GATHERED_BYTES = 200 * 2**20
_LARGE_BYTES = 2**18
_LAID_OUT = 10**9  # A time long past, which any write replaces.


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

    @property
    def records(self) -> set[Path]:
        """The files that the sandbox itself keeps."""
        return {self.bookmark, Path(f"{self.printed}1"), Path(f"{self.printed}2")}

    @property
    def tmp(self) -> Path:
        return self.root / "tmp"

    def lay_out(self, files: Files, spares: Path | None = None) -> None:
        """Large files are links to those in `spares`, which last from one sandbox to the next."""
        self.work.mkdir(parents=True)
        self.tmp.mkdir()
        self.bookmark.touch()
        small = dict(files)
        for name, content in files.items():
            if spares and len(content) > _LARGE_BYTES:
                spare = _intact(spares / checksum(os.fsencode(name)), content)
                if link(self.work / name, spare):
                    os.utime(spare, (_LAID_OUT, _LAID_OUT))
                    del small[name]
        self.add(small)

    def add(self, files: Files) -> None:
        write_files(self.work, files)
        for name in files:
            os.utime(self.work / name, (_LAID_OUT, _LAID_OUT))

    def gather(self, laid_out: Files) -> tuple[Files, set[str]]:
        """The working folder after a run, and which of its files were written in that run."""
        files, written, room = {}, set(), _GATHERED_BYTES
        with suppress(OSError):
            for path in walk(self.work, LITTER) if not self.work.is_symlink() else ():
                name, status = path.relative_to(self.work).as_posix(), path.lstat()
                if name in laid_out and status.st_mtime == _LAID_OUT:
                    files[name] = laid_out[name]
                elif stat.S_ISREG(status.st_mode) and status.st_size <= room and name.isprintable():
                    files[name], room = path.read_bytes(), room - status.st_size
                    written.add(name)
        return files, written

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


def _intact(spare: Path, content: bytes) -> Path:
    """The last student may have written to it, even without changing its time, or padded it."""
    is_lean = spare.exists() and spare.stat().st_blocks * 512 < len(content) + _LARGE_BYTES
    if not (is_lean and holds(spare, content)):
        spare.unlink(missing_ok=True)
        spare.write_bytes(content)
    return spare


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
