"""Our own wheel, packed from the installed package, so that it needs no checkout and no network."""

import stat
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from wheel.wheelfile import WheelFile

import autograder
from autograder.files import walk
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
        with WheelFile(path, "w", ZIP_STORED) as wheel:
            for name, content in (dict(_package_files()) | metadata).items():
                wheel.writestr(name, content)
        with ZipFile(path) as dated:  # It now has its RECORD, and today's date on each entry.
            return path.name, zipped({name: dated.read(name) for name in dated.namelist()})


def _package_files() -> Iterator[tuple[str, bytes]]:
    package = Path(autograder.__file__).parent
    for path in sorted(walk(package, ["__pycache__", ".*"])):
        yield path.relative_to(package.parent).as_posix(), path.read_bytes()


def zipped(files: Files) -> bytes:
    """With one date and one mode for all, so that the same files give the same bytes."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()
