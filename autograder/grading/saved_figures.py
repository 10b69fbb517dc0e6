"""Which figures in a student's file may stand for those that grading would draw.

One stands in only if the run makes a figure with its fingerprint, and is still shown as submitted.
"""

from autograder.intake.digests import judged_cells
from autograder.intake.work import Work
from autograder.model import FINGERPRINT
from autograder.notebooks import Master

_MOST = 100  # In one cell.


def offer(master: Master, work: Work) -> None:
    """A fingerprint can be forged, so code that a marker marks is always drawn."""
    if not master.judged:  # A plain test may read what drawing settles.
        return
    judged = judged_cells(master, work)
    marked = {cell for slot, cells in judged.items() if slot.role != "test" for cell in cells}
    for cell in set(work.cells) - marked:
        cell.saved_figures = list(filter(None, map(_fingerprint, cell.submitted_outputs[:_MOST])))


def _fingerprint(output: object) -> str:
    match output:
        case {"data": {"image/png": picture}, "metadata": dict(metadata)} if picture:
            return str(metadata.get(FINGERPRINT, ""))[:64]
    return ""
