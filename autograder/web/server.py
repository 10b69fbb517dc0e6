"""Listening for browsers, and the links that sign people in."""

import logging
import socket
from collections.abc import Callable
from urllib.parse import urlsplit

import waitress

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook.access import Access, Person
from autograder.web.app import MAX_REQUEST_BYTES, create_app
from autograder.web.site import Site

_THREADS = 16  # A regrade keeps one for as long as it runs.


def link(access: Access, person: Person, address: str, sign_out: bool = True) -> str:
    return f"{address}/enter/{access.invite(person, address, sign_out)}"


def serve(
    course: Course, host: str, port: int, url: str | None, name: str, ready: Callable[[str], None]
) -> None:
    """`url` is the address as others see it. `ready` gets the link of the instructor, `name`."""
    if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).netloc):
        raise UserError(f"--url must be like https://example.org/marking, not {url!r}.")
    listener = _listen(host, port)
    address = (url or _address_of(listener)).rstrip("/")
    parts, site = urlsplit(address), Site(course)
    server = waitress.create_server(
        create_app(site),
        sockets=[listener],
        threads=_THREADS,
        url_scheme=parts.scheme,
        url_prefix=parts.path,
        max_request_body_size=MAX_REQUEST_BYTES,
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    ready(link(Access(site.database), Person(name, "instructor"), address, sign_out=False))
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
