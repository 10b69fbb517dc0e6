"""The students' wheel, packed from the installed package, so that it needs no network."""

import stat
from collections.abc import Iterator
from functools import cache
from importlib.metadata import Distribution, distribution
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from packaging.requirements import Requirement
from wheel.wheelfile import WheelFile

import autograder
from autograder.files import walk
from autograder.model import Files

_KEPT_METADATA = ("WHEEL", "entry_points.txt", "licenses/LICENSE")
_KEPT_FIELDS = ("Metadata-Version", "Name", "Version", "Summary", "Requires-Python")
# Of our dependencies, those that the visible checks and the students' commands import.
_FOR_STUDENTS = """click executing ipykernel ipython jupyter-client jupyter-core matplotlib msgpack
    msgspec nbclient nbformat numpy psutil pylatexenc python-dateutil rapidfuzz traitlets"""


@cache
def own_wheel() -> tuple[str, bytes]:
    """Its file name and its content."""
    installed = distribution("course-autograder")
    stem = f"course_autograder-{installed.version}"
    texts = {f"{stem}.dist-info/{name}": installed.read_text(name) for name in _KEPT_METADATA}
    texts[f"{stem}.dist-info/METADATA"] = _for_students(installed)
    metadata = {name: text.encode() for name, text in texts.items() if text}
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"{stem}-py3-none-any.whl")
        with WheelFile(path, "w", ZIP_STORED) as wheel:
            for name, content in (dict(_package_files()) | metadata).items():
                wheel.writestr(name, content)
        with ZipFile(path) as dated:  # It now has its RECORD, and today's date on each entry.
            return path.name, zipped({name: dated.read(name) for name in dated.namelist()})


def _for_students(installed: Distribution) -> str:
    """Its metadata, which asks for nothing that only grading needs."""
    needed = (r for r in installed.requires or [] if Requirement(r).name in _FOR_STUDENTS.split())
    fields = [f"{field}: {installed.metadata[field]}\n" for field in _KEPT_FIELDS]
    return "".join([*fields, *(f"Requires-Dist: {each}\n" for each in needed)])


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
