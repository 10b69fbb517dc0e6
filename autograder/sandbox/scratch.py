"""The one folder that a sandbox may write to."""

import os
import shutil
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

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


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        if "/" in name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # The system's tools cope with unreadable folders and with any depth.
        if folder.exists():
            subprocess.run(["chmod", "-R", "u+rwX", folder], check=False, capture_output=True)
            subprocess.run(["rm", "-rf", folder], check=False, capture_output=True)
