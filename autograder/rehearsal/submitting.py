"""Handing in from a student's computer, with nothing but the standard library."""

import io
import json
import os
import time
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urljoin, urlsplit
from urllib.request import Request, urlopen
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.errors import UserError
from autograder.model import Json

_SERVICE = "autograder"
_PATIENCE_SECONDS = 120


class Server:
    """`to` is a personal link or, on a hub, the name or the address of a service."""

    def __init__(self, to: str | None) -> None:
        to = (to or _SERVICE).strip()
        address, _, token = to.rpartition("/enter/")
        if address.startswith(("http://", "https://")) and token.isascii():
            self._address, self._token = address, token
        elif service := _on_our_hub(to):
            self._address, self._token = service, os.environ.get("JUPYTERHUB_API_TOKEN", "")
        else:
            raise UserError("Give the whole of your personal link: --to https://…/enter/…")

    def ask(self, path: str, body: bytes | None = None) -> Json:
        request = Request(f"{self._address}/api/{path}", body)
        request.add_header("Content-Type", "application/octet-stream")
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with urlopen(request, timeout=_PATIENCE_SECONDS) as response:
                return dict(json.load(response))
        except HTTPError as error:
            raise UserError(_explanation(error)) from error
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise UserError(f"{self._address} did not answer: {cause}.") from error


def submit(paths: list[Path], to: str | None, name: str | None) -> Iterator[str]:
    """Yields the receipt, and then the verdict."""
    server = Server(to)
    try:
        course = server.ask("assignments")
        name = _assignment(paths[0], name, course["notebooks"])
        file, content = _as_one_file(paths, course["most_mb"])
        place = f"assignments/{quote(name)}"
        receipt = server.ask(f"{place}?{urlencode({'file': file}, errors='replace')}", content)
    except UserError as error:
        raise UserError(f"{error}\nThere is no receipt, so count it as not handed in.") from error
    yield receipt["text"]
    try:
        yield from _verdict(server, f"{place}/{receipt['number']}")
    except UserError as error:
        yield f"{error}\nYour work is handed in. Its verdict will be on the assignment's page."


def _on_our_hub(service: str) -> str:
    """Its address. The hub's token must go to no other host than the hub's and its subdomains."""
    if not (hub := os.environ.get("JUPYTERHUB_PUBLIC_HUB_URL")):
        return ""
    address = service if "/" in service else urljoin(hub, f"../services/{quote(service)}")
    ours, theirs = urlsplit(hub), urlsplit(address)
    is_ours = theirs.scheme == ours.scheme and f".{theirs.netloc}".endswith(f".{ours.netloc}")
    return address.rstrip("/") if is_ours else ""


def _verdict(server: Server, place: str) -> Iterator[str]:
    has_said_so = False
    while not (answer := server.ask(place))["is_ready"]:
        if not has_said_so:
            yield f"{answer['text']} You may stop waiting: the verdict will be on your page too."
        has_said_so = True
        time.sleep(1)
    yield answer["text"]


def _assignment(path: Path, given: str | None, notebooks: dict[str, list[str]]) -> str:
    """A guess would spend an attempt, and replace the work that counts."""
    named = {name for name, own in notebooks.items() if path.stem in (name, *own)}
    above = {path.resolve().parent.name} & notebooks.keys()
    found = {given} & notebooks.keys() if given else named & above or named or above
    if len(found) == 1:
        return str(found.pop())
    if not given and len(notebooks) == 1:
        return next(iter(notebooks))
    listed = ", ".join(notebooks) or "none yet"
    raise UserError(f"Name the assignment with --assignment. The course has: {listed}.")


def _as_one_file(paths: list[Path], most_mb: int) -> tuple[str, bytes]:
    if sum(path.stat().st_size for path in paths) > most_mb * 2**20:
        raise UserError(f"That is more than {most_mb} MB. Leave out data, or clear large outputs.")
    if len(paths) == 1:
        return paths[0].name, paths[0].read_bytes()
    home = paths[0].resolve().parent
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in dict.fromkeys(each.resolve() for each in paths):
            archive.write(path, path.relative_to(home) if path.is_relative_to(home) else path.name)
    return f"{paths[0].stem}.zip", buffer.getvalue()


def _explanation(error: HTTPError) -> Any:
    try:
        return json.load(error)["error"]
    except (ValueError, KeyError, TypeError):  # It came from a proxy.
        return f"The server answered {error.code} {error.reason}."
