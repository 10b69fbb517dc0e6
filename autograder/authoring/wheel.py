"""Our own wheel, packed from the installed package, so that it needs no checkout and no network."""

import stat
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from wheel.wheelfile import WheelFile

import autograder
from autograder.assignment import walk
from autograder.model import Files

_KEPT_METADATA = ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE")


@cache
def own_wheel() -> tuple[str, bytes]:
    """Its file name and its content."""
    installed = distribution("course-autograder")
    stem = f"course_autograder-{installed.version}"
    texts = {f"{stem}.dist-info/{name}": installed.read_text(name) for name in _KEPT_METADATA}
    metadata = {name: text.encode() for name, text in texts.items() if text}
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"{stem}-py3-none-any.whl")
        with WheelFile(path, "w") as wheel:
            pack(wheel, dict(_package_files()) | metadata)
        return path.name, path.read_bytes()


def _package_files() -> Iterator[tuple[str, bytes]]:
    package = Path(autograder.__file__).parent
    for path in sorted(walk(package, ["__pycache__", ".*"])):
        yield path.relative_to(package.parent).as_posix(), path.read_bytes()


def pack(archive: ZipFile, files: Files) -> None:
    """With one date and one mode for all, so that the same files give the same bytes."""
    for name, content in files.items():
        entry = ZipInfo(name)
        entry.external_attr = (stat.S_IFREG | 0o644) << 16
        archive.writestr(entry, content, ZIP_DEFLATED)
