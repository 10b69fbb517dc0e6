"""Fetching the data files that a notebook lacks, so that a failure says what to do about it."""

import socket
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen
from zipfile import ZipFile

PATIENCE_SECONDS = 15  # How long a server may stay silent.


class DownloadFailed(OSError):
    """The message names the files and the remedy."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [f"✗ {self}"]


def fetch_missing(archives: Mapping[str | Path, str]) -> None:
    """For each file that is not in this folder, unpack it from the zip at the given address.

    A name may hold `*`. End a setup cell with this, so that a failure leaves nothing else undone.
    """
    missing = {str(name): url for name, url in archives.items() if not any(Path().glob(str(name)))}
    failures = []
    for url in dict.fromkeys(missing.values()):
        names = [name for name in missing if missing[name] == url]
        try:
            with downloading(*names, by_hand=f"unpack {url} beside this notebook"):
                unpack(url, names, Path())
        except DownloadFailed as failure:
            failures.append(str(failure))
    if failures:
        raise DownloadFailed("\n".join(failures))


@contextmanager
def downloading(*files: str | Path, by_hand: str = "") -> Iterator[None]:
    """Give a library's own download a time-out, and turn its failure into advice."""
    try:
        with impatient():
            yield
    except Exception as error:
        remedies = ["Go online and run the setup cell again", by_hand, "or ask your instructor"]
        raise DownloadFailed(
            f"{', '.join(map(str, files))} could not be downloaded ({error}). "
            f"{', '.join(filter(None, remedies))} for the data. "
            "Meanwhile, you can do the tasks that need no data."
        ) from None


@contextmanager
def impatient() -> Iterator[None]:
    """For a library that takes no time-out, and warns of each retry."""
    before = socket.getdefaulttimeout()
    socket.setdefaulttimeout(PATIENCE_SECONDS)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        socket.setdefaulttimeout(before)


def unpack(url: str, names: Sequence[str], folder: Path) -> None:
    """Put the named files of a zip on the web into `folder`: whole, or not at all."""
    with urlopen(url, timeout=PATIENCE_SECONDS) as reply:
        archive = ZipFile(BytesIO(reply.read()))
    with TemporaryDirectory(dir=folder, prefix=".download-") as scratch:
        archive.extractall(scratch)
        found = {name: list(Path(scratch).glob(name)) for name in names}
        if lacking := [name for name in names if not found[name]]:
            raise FileNotFoundError(f"the archive has no {lacking[0]}")
        for path in {path for paths in found.values() for path in paths}:
            path.replace(folder / path.name)
