"""The one folder that a sandbox may write to."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path

from autograder.files import write_files
from autograder.model import Files

PROGRESS = struct.Struct("!I")
_ENTRY_BYTES = 16_384  # Charged for each file or folder, so that empty ones are limited too.


@dataclass(frozen=True)
class Scratch:
    root: Path

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def progress(self) -> Path:
        return self.root / ".progress"

    @property
    def printed(self) -> Path:
        return self.root / ".printed"

    def lay_out(self, files: Files) -> None:
        self.work.mkdir(parents=True)
        self.progress.touch()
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
