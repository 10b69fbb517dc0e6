"""Messages between the judge and a sandbox: length-prefixed MessagePack, within limits."""

import struct
from typing import Any, BinaryIO

import msgpack

MAX_PRINTED = 2**16  # Characters, of one call.
MAX_BYTES = 64 * 2**20
MAX_ITEMS = 2_000_000
HEADER = struct.Struct("!I")


class WireError(Exception):
    """A message is malformed or past a limit."""


def pack(message: Any) -> bytes:
    packed: bytes = msgpack.packb(message, unicode_errors="replace")
    check_size(len(packed))
    return packed


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise WireError(f"it takes more than {MAX_BYTES // 2**20} MB")


def unpack(packed: bytes) -> dict[str, Any]:
    """Read a message from an untrusted peer. It can fail only with `WireError`."""
    items = 0

    def count(container: Any) -> Any:
        nonlocal items
        items += len(container) + 1
        if items > MAX_ITEMS:
            raise WireError(f"it holds more than {MAX_ITEMS:,} items")
        return container

    try:
        message = msgpack.unpackb(
            packed,
            list_hook=count,
            object_hook=count,
            max_array_len=MAX_ITEMS,
            max_map_len=64,
            max_ext_len=0,
        )
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise WireError("it is malformed or too large") from error
    if not isinstance(message, dict):
        raise WireError("it is malformed")
    return message


def frame(message: Any) -> bytes:
    packed = pack(message)
    return HEADER.pack(len(packed)) + packed


def read(stream: BinaryIO) -> dict[str, Any] | None:
    """The next message from a trusted peer, or None once it has gone."""
    header = stream.read(HEADER.size)
    return msgpack.unpackb(stream.read(*HEADER.unpack(header))) if header else None
