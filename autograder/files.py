"""Trees of files, on disk and in memory."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from fnmatch import translate
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.model import Files

MANIFEST_FILE = ".autograder.json"  # Beside a release, for `autograder check`.
TIMESTAMP_FILE = "timestamp.txt"
SECRET_FILE = "submission_secret.txt"  # By which nbgrader's exchange returns feedback.
ENVELOPE = (TIMESTAMP_FILE, SECRET_FILE)  # In a submission's folder, but no part of the work.
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
# What systems and tools leave among a student's files.
LITTER = (
    *("__MACOSX", "._*", ".DS_Store", "Thumbs.db", "desktop.ini", ".Trash*"),
    *(".ipynb_checkpoints", ".virtual_documents", "__pycache__", MANIFEST_FILE),
    *(".git", ".venv", "venv", "site-packages"),
)


def digest(content: Any) -> str:
    """Of anything that JSON can hold, with bytes allowed. These are stored, so never change it."""
    return checksum(json.dumps(content, sort_keys=True, default=checksum).encode())


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_among(name: str, patterns: Iterable[str]) -> bool:
    return bool(_any_of(*patterns).match(os.path.normcase(name)))


@cache
def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(translate(os.path.normcase(each)) for each in patterns) or "(?!)")


def walk(folder: Path, ignored: Iterable[str], follow_links: bool = False) -> Iterator[Path]:
    """The entries below `folder` that are not folders, and the links that are not followed."""
    return map(Path, entries(folder, ignored, follow_links))


def entries(
    folder: Path, ignored: Iterable[str], follow_links: bool = False
) -> Iterator[os.DirEntry[str]]:
    """As `walk`, without the cost of making paths."""
    pending = [str(folder)]
    while pending:
        for entry in sorted(os.scandir(pending.pop()), key=lambda entry: entry.name):
            if is_among(entry.name, ignored):
                continue
            if entry.is_dir(follow_symlinks=follow_links):
                pending.append(entry.path)
            else:
                yield entry


def within_reach(files: Files, cells: Iterable[str]) -> Files:
    """`files` itself if those cells, or a module, may open a notebook. Else all but notebooks."""
    modules = (content for name, content in files.items() if name.endswith(".py"))
    if any("ipynb" in cell for cell in cells) or any(b"ipynb" in each for each in modules):
        return files
    return {name: content for name, content in files.items() if not name.endswith(".ipynb")}


def link(path: Path, original: Path) -> bool:
    """Whether `path` could be made a hard link. Not every file system has them."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.hardlink_to(original)
    except OSError:
        return False
    return True


def overlay(lower: Files, upper: Files) -> Files:
    """Both as one tree. A file of `lower` gives way to `upper`, and to a folder of its name."""
    folders = {folder for name in lower | upper for folder in _folders_above(name)}
    fitting = (name for name in lower.keys() - folders if not _folders_above(name) & upper.keys())
    return {name: lower[name] for name in fitting} | upper


def _folders_above(name: str) -> set[str]:
    return set(map(str, PurePosixPath(name).parents)) if "/" in name else set()


def holds(path: Path, content: bytes) -> bool:
    """Whether the file has just this content. Quicker than reading a large one whole."""
    offset = 0
    with path.open("rb", buffering=0) as file:
        while (piece := file.read(2**16)) and content.startswith(piece, offset):
            offset += len(piece)
    return not piece and offset == len(content)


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
