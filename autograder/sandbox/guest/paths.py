"""A private stand-in for /tmp, and word of the files that the confinement refuses.

Only a mount could give compiled code the same view, and containers allow none.
"""

import builtins
import io
import os
from collections.abc import Callable
from functools import wraps
from typing import Any

from autograder.sandbox.guest.witness import witness

_SHARED = "/tmp"
_ONE_PATH = "open stat lstat listdir scandir mkdir rmdir remove unlink chdir"
_TWO_PATHS = "rename replace"


def redirect(private: str) -> None:
    builtins.open = io.open = _redirected(io.open, private, 1)
    for paths, names in ((1, _ONE_PATH), (2, _TWO_PATHS)):
        for name in names.split():
            original = getattr(os, name)
            setattr(os, name, wrapper := _redirected(original, private, paths))
            for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                supported.update([wrapper] if original in supported else [])


def _redirected(original: Callable[..., Any], private: str, paths: int) -> Any:
    def moved(path: Any) -> Any:
        text = os.fspath(path) if isinstance(path, os.PathLike) else path
        is_shared = isinstance(text, str) and f"{text}/".startswith(f"{_SHARED}/")
        return private + text.removeprefix(_SHARED) if is_shared else path

    @wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        inside = [moved(path) for path in args[:paths]]
        if any(new is not old for new, old in zip(inside, args, strict=False)):
            try:
                return original(*inside, *args[paths:], **kwargs)
            except FileNotFoundError:
                pass  # The sandbox's own folder, or a readable one, may lie below the real /tmp.
        try:
            return original(*args, **kwargs)
        except PermissionError as refusal:
            witness.refused_path(refusal.filename)
            raise

    return call
