"""Which figures in a student's file may stand for those that grading would draw.

One stands in only if the run makes a figure with its fingerprint, and a caption says that it does.
"""

from collections.abc import Iterator

from autograder import inert
from autograder.intake.digests import judged_cells
from autograder.intake.work import Cell, Work
from autograder.model import FINGERPRINT, SAME_FIGURE, Json
from autograder.notebooks import Master, text_of

_MOST = 100  # In one cell.
CAPTION = "The next picture is the saved one. In grading, the code gave the same data and labels."


def offer(master: Master, work: Work) -> None:
    """A fingerprint can be forged, so code that a marker marks is always drawn."""
    if not master.judged:  # A plain test may read what drawing settles.
        return
    judged = judged_cells(master, work)
    marked = {cell for slot, cells in judged.items() if slot.role != "test" for cell in cells}
    for cell in set(work.cells) - marked:
        cell.saved_figures = list(_pictures(cell))


def put_back(cell: Cell) -> Iterator[Json]:
    """Its outputs, with each saved picture where the run would have drawn it."""
    saved = _pictures(cell) if cell.saved_figures else {}
    waiting = {SAME_FIGURE + fingerprint: pictures for fingerprint, pictures in saved.items()}
    for output in cell.outputs:
        if pictures := waiting.get(text_of(output.get("data", {}).get("text/plain"))):
            yield inert.caption(CAPTION)
            # Figures that differ only in finish share a fingerprint, and come in the same order.
            yield inert.display(pictures.pop(0) if len(pictures) > 1 else pictures[0])
        else:
            yield output


def _pictures(cell: Cell) -> dict[str, list[Json]]:
    """By fingerprint, the data of those that can be shown."""
    pictures: dict[str, list[Json]] = {}
    for output in cell.submitted_outputs[:_MOST]:
        match _fingerprint(output), inert.outputs([output]):
            case fingerprint, [{"data": data}] if fingerprint and data.get("image/png"):
                pictures.setdefault(fingerprint, []).append(data)
    return pictures


def _fingerprint(output: object) -> str:
    match output:
        case {"metadata": dict(metadata)}:
            return str(metadata.get(FINGERPRINT, ""))[:64]
    return ""
