"""The files in a zip or a folder, measured before they are read and never written by name."""

import io
import os
import re
import stat
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.errors import UserError
from autograder.files import LITTER, is_among

MB = 2**20
MAX_DOWNLOAD_MB, MAX_DOWNLOAD_FILES = 4096, 100_000
MAX_UPLOAD_MB, MAX_UPLOAD_FILES = 100, 1000
MAX_NESTING = 2
MAX_NAME_BYTES, MAX_PATH_BYTES = 240, 700
UNSAFE = "an unsafe name"
WORK = (".ipynb", ".py")
ESCAPES = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)|[\x00-\x1f\ud800-\udfff]")
ENCRYPTED, UTF8_NAME = 0x1, 0x800
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    problem: str = ""  # Why it must not be read or written.


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield within_limits(islice(_folder_entries(path), MAX_DOWNLOAD_FILES + 1), path)
        return
    try:
        archive = ZipFile(path)
    except DAMAGE as error:
        raise UserError(
            f"{path} is neither a folder nor a whole zip. Download it again."
        ) from error
    with archive:
        yield within_limits(zip_entries(archive), path)


def within_limits(entries: Iterable[Entry], download: Path) -> list[Entry]:
    kept, size = [], 0
    for entry in entries:
        kept.append(entry)
        size += entry.size
        check_size(download, size, len(kept))
    return kept


def check_size(download: Path, size: int, files: int) -> None:
    if size > MAX_DOWNLOAD_MB * MB or files > MAX_DOWNLOAD_FILES:
        raise UserError(
            f"{download} unpacks to more than the limit of {MAX_DOWNLOAD_MB:,} MB or "
            f"{MAX_DOWNLOAD_FILES:,} files, so nothing was collected. Collect it in parts."
        )


@dataclass
class Unpacked:
    """One student's files with their zips opened, as far as the limits allow."""

    keep_zipped: Collection[str]  # Names of the assignment's own files.
    entries: list[Entry] = field(default_factory=list)
    left_out: dict[str, list[PurePosixPath]] = field(default_factory=dict)  # By reason.
    size: int = 0
    files: int = 0

    def add(self, entries: Iterable[Entry], depth: int = 0) -> "Unpacked":
        for entry in sorted(entries, key=_answers_first):
            if entry.problem:
                self.leave_out(entry, entry.problem)
            elif self.size + entry.size > MAX_UPLOAD_MB * MB or self.files >= MAX_UPLOAD_FILES:
                self.leave_out(entry, f"past {MAX_UPLOAD_MB} MB or {MAX_UPLOAD_FILES:,} files")
            else:
                self.size, self.files = self.size + entry.size, self.files + 1
                self._take(entry, depth)
        return self

    def leave_out(self, entry: Entry, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(entry.path)

    def _take(self, entry: Entry, depth: int) -> None:
        if entry.path.suffix.lower() != ".zip" or entry.path.name in self.keep_zipped:
            self.entries.append(entry)
        elif depth == MAX_NESTING:
            self.leave_out(entry, "zipped too many times over")
        else:
            self._open(entry, depth)

    def _open(self, entry: Entry, depth: int) -> None:
        try:
            archive = ZipFile(io.BytesIO(entry.read()))
        except DAMAGE:
            self.leave_out(entry, "damaged")
        else:
            if len(archive.infolist()) > MAX_DOWNLOAD_FILES:
                self.leave_out(entry, f"over {MAX_DOWNLOAD_FILES:,} files")
            else:
                self.add(zip_entries(archive, entry.path.parent), depth + 1)


def _answers_first(entry: Entry) -> tuple[bool, int, int]:
    """An order in which neither huge data nor a copied library crowds out the student's work."""
    return entry.path.suffix.lower() not in WORK, len(entry.path.parts), entry.size


def named(name: str, size: int, read: Callable[[], bytes], problem: str) -> Entry:
    """An entry under `name`, marked if writing it there could fail or escape its folder."""
    path = PurePosixPath(unicodedata.normalize("NFC", name))
    if ESCAPES.search(name) or not path.parts:
        problem = UNSAFE
    elif len(name.encode()) > MAX_PATH_BYTES or any(
        len(part.encode()) > MAX_NAME_BYTES for part in path.parts
    ):
        problem = "too long a name"
    return Entry(path, size, read, problem)


def _folder_entries(folder: Path) -> Iterator[Entry]:
    for parent, folders, files in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        for path in (Path(parent, name) for name in sorted(files + links)):
            if not _is_litter(path.name):
                status, name = path.lstat(), path.relative_to(folder).as_posix()
                problem = "" if stat.S_ISREG(status.st_mode) else "a link"
                yield named(name, status.st_size, path.read_bytes, problem)


def zip_entries(archive: ZipFile, under: PurePosixPath | None = None) -> Iterator[Entry]:
    for info in archive.infolist():
        name = _name(info).replace("\\", "/")
        if not name.endswith("/") and not _is_litter(name):
            entry = named(name, info.file_size, partial(_read, archive, info), _problem(info))
            yield replace(entry, path=under / entry.path) if under else entry


def _is_litter(path: str) -> bool:
    return any(is_among(part, LITTER) for part in path.split("/"))


def _name(info: ZipInfo) -> str:
    """macOS and Canvas write UTF-8 names without saying so, which zipfile takes for cp437."""
    if info.flag_bits & UTF8_NAME:
        return info.filename
    return info.orig_filename.encode("cp437").decode(errors="replace")


def _problem(info: ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return "a link"
    if info.flag_bits & ENCRYPTED:
        return "locked with a password"
    # With any other method, zipfile unpacks without bound before it looks at the stated size.
    return "" if info.compress_type in (ZIP_STORED, ZIP_DEFLATED) else "an unusual kind of zip"


def _read(archive: ZipFile, info: ZipInfo) -> bytes:
    with archive.open(info) as file:
        return file.read(info.file_size)
