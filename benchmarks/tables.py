"""Markdown tables, printed a row at a time."""

import os
import platform
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import psutil

from autograder.grading.pool import cores

CORES = cores()
failures: list[str] = []


class Unmeasured(Exception):
    """A command failed, or the two sides of a comparison disagree."""


def hardware() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    return (
        f"{CORES} cores of {model[1] if model else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, nbgrader {version('nbgrader')}, "
        f"starting at a load of {os.getloadavg()[0]:.1f}"
    )


def table(title: str, explanation: str, *columns: str) -> None:
    print(f"\n## {title}\n\n{textwrap.fill(' '.join(explanation.split()), 100)}\n")
    row(*columns)
    row("---", *["--:"] * (len(columns) - 1))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


@contextmanager
def attempt(name: str) -> Iterator[None]:
    """A failure costs one row, and not the rest of a long run."""
    try:
        yield
    except Unmeasured as error:
        failures.append(name)
        row(name, "failed")
        print(error, file=sys.stderr)


def seconds(duration: float) -> str:
    return f"{_rounded(duration)} s" if duration >= 0.1 else f"{_rounded(1000 * duration)} ms"


def times(ratio: float) -> str:
    return f"{_rounded(ratio)}×"


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
