"""Telling the folders of installed software, which student code may read, from a person's own."""

import os
from pathlib import Path

_MARKS_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_CONFIGURES_A_COURSE = ("nbgrader_config.py", "nbgrader_config.json")
_LIES_IN_A_COURSE = ("solutions", "submitted", "gradebook.db")


def environment_at(folder: Path) -> list[Path]:
    """The folder, if it is the root of a virtual or conda environment."""
    return [folder] if _holds(folder, _MARKS_AN_ENVIRONMENT) else []


def layer(entry: Path) -> list[Path]:
    """What it takes to import from an entry of `sys.path`, or nothing if that may bare a secret.

    After an editable install, the path holds the course, and with it `solutions`.
    """
    if entry.name in ("site-packages", "dist-packages"):
        return [entry, *environment_at(entry.parent.parent.parent)]  # For its shared libraries.
    is_in_a_course = _holds(entry, _LIES_IN_A_COURSE) or any(
        _holds(folder, _CONFIGURES_A_COURSE) for folder in (entry, *entry.parents)
    )
    return [] if is_in_a_course or _home().is_relative_to(entry) else [entry]


def _home() -> Path:
    """The account's, since a sandbox's HOME is its own folder."""
    import pwd

    try:
        return Path(pwd.getpwuid(os.getuid()).pw_dir).resolve()
    except KeyError:  # As in a container that is run under the id of someone outside it.
        return Path("/")


def _holds(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.lexists(folder / name) for name in names)
