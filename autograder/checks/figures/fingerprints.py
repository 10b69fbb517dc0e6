"""A digest of what a figure shows. Saved beside its picture, it spares grading a second drawing."""

import json
import os
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder.checks.figures.describe import describe
from autograder.checks.kernel import running_shell
from autograder.files import checksum
from autograder.model import FINGERPRINT


def stamp_displays() -> None:
    """From now on, each figure that this kernel shows has its fingerprint in its metadata."""
    shell = running_shell()
    if shell and "NBGRADER_EXECUTION" not in os.environ:
        shell.display_formatter.mimebundle_formatter.for_type(
            Figure, lambda figure, **_: ({}, {FINGERPRINT: fingerprint(figure)})
        )


def fingerprint(figure: Figure) -> str:
    """Empty if the figure holds something that cannot be read."""
    with suppress(Exception):  # Students can put anything in a figure.
        description = describe(figure)
        if not any(panel["unknown"] for panel in description["panels"]):
            panels = [panel | {"view": None} for panel in description["panels"]]
            shown = [
                panels,
                description["legend"],
                figure.get_size_inches(),
                *map(_frame, figure.axes),
            ]
            return checksum(json.dumps(shown, default=_rounded).encode())[:20]
    return ""


def _frame(ax: Any) -> list[object]:
    """Its limits, unless drawing moves them. The rest tells of arrows and colour bars."""
    may_move = ax.get_adjustable() == "datalim" and ax.get_aspect() != "auto"
    view = None if may_move else np.array([ax.get_xlim(), ax.get_ylim()])
    labels = [ax.axison, ax.get_xlabel(), ax.get_ylabel()]
    return [view, str(ax.get_aspect()), len(ax.get_children()), ax.get_facecolor(), labels]


def _rounded(numbers: Any) -> str:
    """Machines differ in the last digits, and in what is left of a zero."""
    sizes = np.abs(numbers := np.asarray(numbers, float))
    is_noise = sizes <= 1e-10 * sizes.max(initial=0, where=np.isfinite(sizes))
    with np.errstate(over="ignore", under="ignore"):
        return checksum(np.where(is_noise, 0, numbers).astype(np.float32).tobytes())
