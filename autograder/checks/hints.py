"""Knowing a common mistake by how it fails a visible check, with no reference at hand.

`autograder hints` tries each known mistake, and files its hint under the failure's fingerprint.
"""

import json
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from autograder import syntax
from autograder.checks.forms import as_numbers
from autograder.checks.showing import show
from autograder.checks.verdicts import Failure
from autograder.files import digest
from autograder.text import squeezed

SUFFIX = ".hints.json"


def fingerprint(cell: str, line: int, error: BaseException) -> str:
    """Of the check that failed, and of what it saw."""
    seen = [error.finding.code, _rough(error.seen)] if isinstance(error, Failure) else []
    if isinstance(error, Failure) and error.finding.code.startswith("figure."):
        seen.append(sorted(error.finding.about))  # A missing title is not a missing legend.
    return digest([squeezed(cell), line, seen or type(error).__name__])[:12]


def _rough(value: Any) -> Any:
    """The same for a list and an array, and on any processor."""
    if (numbers := as_numbers(value)) is not None:
        # Times π, so that no round number such as 0.1235 lies where rounding could go either way.
        rounded = np.round(np.pi * numbers.real.astype(float), 9).ravel()[:1000] + 0.0
        return [numbers.squeeze().shape, [f"{number:.3g}" for number in rounded]]
    return list(map(_rough, value)) if isinstance(value, list | tuple) else show(value)


def hint_for(key: str) -> str:
    hints: list[str] = []
    for path in Path.cwd().glob(f"*{SUFFIX}"):
        with suppress(OSError, ValueError):  # The check matters more than its hint.
            hints += json.loads(path.read_bytes()).get(key, [])
    if len(hints) < 2:
        return "".join(hints)
    return "\n".join(["One of these may fit.", *(f"  - {hint}" for hint in hints)])


def probe(cell: str, namespace: dict[str, Any]) -> None:
    """Run a cell of checks. If one fails, the error gives its fingerprint, code and words."""
    try:
        exec(compile(syntax.parse(cell) or cell, "<checks>", "exec"), namespace)
    except Exception as error:
        line = traceback.extract_tb(error.__traceback__)[1].lineno or 0
        code = error.finding.code if isinstance(error, Failure) else "raised"
        raise AssertionError(f"[{fingerprint(cell, line, error)} {code}] {error!r}") from None
