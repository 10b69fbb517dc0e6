"""What an older kernel must refuse to everyone, done another way for a student's own things."""

import errno
import os
import shutil
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from secrets import token_hex
from typing import Any

from autograder.sandbox.levels import GUARDS_TRUNCATION, MOVES_ACROSS_FOLDERS


def install(level: int) -> None:
    if level < GUARDS_TRUNCATION:
        os.truncate = _truncate_once_open
    if level < MOVES_ACROSS_FOLDERS:
        os.rename, os.replace = _or_by_copying(os.rename), _or_by_copying(os.replace)


def _truncate_once_open(path: Any, length: int) -> None:
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


def _or_by_copying(rename: Callable[..., None]) -> Any:
    @wraps(rename)
    def move(src: Any, dst: Any, **descriptors: Any) -> None:
        try:
            return rename(src, dst, **descriptors)
        except OSError as error:
            if error.errno != errno.EXDEV or descriptors:
                raise
        source, copy = Path(os.fsdecode(src)), Path(os.fsdecode(dst)).with_name(token_hex(8))
        is_folder = source.is_dir() and not source.is_symlink()
        if is_folder:
            shutil.copytree(source, copy, symlinks=True)
        else:
            shutil.copy(source, copy, follow_symlinks=False)
        rename(copy, dst)
        (shutil.rmtree if is_folder else os.unlink)(source)

    return move
