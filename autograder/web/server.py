"""Listening for browsers."""

import logging
import socket
from collections.abc import Callable
from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

import waitress
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from autograder.errors import UserError
from autograder.gradebook.access import Access, Person
from autograder.gradebook.dossier import utc_now
from autograder.web.app import create_app
from autograder.web.folio import ARRIVAL, MAX_UPLOAD_MB
from autograder.web.hub import Hub
from autograder.web.site import Site

_THREADS = 48  # A regrade keeps one for as long as it runs, and so may a wait for a verdict.
_CONNECTIONS, _IDLE_SECONDS = 800, 20  # Browsers keep theirs open, and a class comes all at once.
_MAX_REQUEST_BYTES = (MAX_UPLOAD_MB + 1) * 2**20


class _Parser(HTTPRequestParser):
    """It notes when a request has arrived, so that waiting for a thread makes no one late."""

    def received(self, data: bytes) -> int:
        taken = super().received(data)
        if self.completed:
            self.headers[ARRIVAL] = utc_now().isoformat()
        if isinstance(self.error, RequestEntityTooLarge):
            self.error.body = f"The limit is {MAX_UPLOAD_MB} MB, so this was not handed in."
        return int(taken)


class _Channel(HTTPChannel):
    parser_class = _Parser


def serve(
    site: Site, host: str, port: int, url: str | None, name: str, ready: Callable[[str], None]
) -> None:
    """`url` is the address as others see it. `ready` gets the link of the instructor, `name`."""
    if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).netloc):
        raise UserError(f"--url must be like https://example.org/marking, not {url!r}.")
    listener = _listen(host, port)
    address = (url or _address_of(listener)).rstrip("/")
    invite = partial(Access(site.database).invite, [Person(name, "instructor")], address)
    _run(site, listener, address, lambda: ready(*invite(sign_out=False)))


def serve_for_hub(site: Site, hub: Hub, ready: Callable[[], None]) -> None:
    place = urlsplit(hub.listens_at)
    _run(site, _listen(place.hostname or "", place.port or 80), hub.address, ready)


def _run(site: Site, listener: socket.socket, address: str, ready: Callable[[], None]) -> None:
    server = waitress.create_server(
        create_app(site),
        sockets=[listener],
        threads=_THREADS,
        url_scheme=urlsplit(address).scheme,
        url_prefix=urlsplit(address).path,
        max_request_body_size=_MAX_REQUEST_BYTES,
        connection_limit=_CONNECTIONS,
        channel_timeout=_IDLE_SECONDS,
        cleanup_interval=_IDLE_SECONDS // 4,
        asyncore_use_poll=True,
    )
    server.channel_class = _Channel
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    ready()
    with closing(site.grading):
        site.grading.resume()
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        ) from error


def _address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://{f'[{name}]' if ':' in name else name}:{port}"
