"""Halves the time that importing nbgrader takes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

# jsonschema loads this optional module if it can. It spends most of a second building a grammar
# for a format that no notebook uses.
_SLOW_AND_UNUSED = "rfc3987_syntax"


@contextmanager
def nbgrader_ready() -> Iterator[None]:
    """Import nbgrader, nbformat or nbconvert inside this block."""
    if _SLOW_AND_UNUSED in sys.modules:
        yield
        return
    sys.modules[_SLOW_AND_UNUSED] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[_SLOW_AND_UNUSED]
