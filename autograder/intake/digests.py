"""Which of a student's work each mark is for. A person's mark stands while its digest does.

Digests are stored with decisions, so a change here sends marks back to their markers.
"""

import json
import re
from itertools import takewhile
from urllib.parse import unquote

from autograder import inert
from autograder.files import digest
from autograder.intake.finding import Found
from autograder.intake.work import Cell, Work
from autograder.model import Files, Json
from autograder.notebooks import Master, Slot, text_of
from autograder.text import squeezed

# A picture counts by what it shows, whatever it is called.
_PICTURE_ADDRESS = re.compile(
    r"(!\[[^\]]{0,200}\])\s?\((?!http)[^)]{0,500}\)|<\s?img\s(?![^>]{0,500}http)[^>]{0,500}>"
)
_MEMORY_ADDRESS = re.compile(r"\bat 0x[0-9a-fA-F]+")


def work_digests(master: Master, found: Found, files: Files) -> dict[str, str]:
    """By the id of each graded cell. `files` are the student's own."""
    if found.work is None:
        return dict.fromkeys((slot.grade_id for slot in master.graded), digest(files)[:16])
    cells = found.work.cells
    others = {name: data for name, data in files.items() if not name.endswith((".ipynb", ".py"))}
    contents = {cell: _content(cell, others) for cell in cells if cell.own}
    # With nothing in its place, a mark can only be for something elsewhere.
    everything = digest([list(contents.values()), others])
    digests = {}
    for slot, judged in judged_cells(master, found.work).items():
        whole = digest([contents[cell] for cell in judged]) if judged else everything
        digests[slot.grade_id] = whole[:16]
    return digests


def run_digests(master: Master, found: Found, files: Files) -> dict[str, tuple[str, str]]:
    """For code that a marker judges: of all that led to its outputs, and of those outputs."""
    if found.work is None:
        return {}
    cells, digests = found.work.cells, {}
    modules = {name: data for name, data in files.items() if name.endswith(".py")}
    for slot, judged in judged_cells(master, found.work).items():
        if slot.role != "test" and (code := [cell for cell in judged if cell.kind == "code"]):
            above = cells[: cells.index(code[-1])]
            before = [squeezed(cell.text) for cell in above if cell.own and cell.kind == "code"]
            outputs = [o for c in code for o in c.outputs or inert.outputs(c.submitted_outputs)]
            has_failed = any(output["output_type"] == "error" for output in outputs)
            causes, effects = [before, modules, has_failed], list(map(_shown, outputs))
            digests[slot.grade_id] = digest(causes)[:16], digest(effects)[:16]
    return digests


def judged_cells(master: Master, work: Work) -> dict[Slot, list[Cell]]:
    nearby = own_cells_near(work)
    return {
        slot: _up_to_next_task(slot, work.cells)
        if slot.role == "task"
        else nearby[master.question_of.get(slot) or slot]
        for slot in master.graded
    }


def _shown(output: Json) -> str:
    parts = [output.get(part) for part in ("text", "data", "ename", "evalue")]
    return _MEMORY_ADDRESS.sub("", json.dumps(parts, sort_keys=True))


def own_cells_near(work: Work) -> dict[Slot, list[Cell]]:
    """What the student wrote in each graded or answer cell, and in the gaps on either side."""
    nearby: dict[Slot, list[Cell]] = {}
    gap: list[Cell] = []
    latest = None
    for cell in (cell for cell in work.cells if not cell.aside):
        own = [cell] if cell.own else []
        if cell.slot and cell.role in ("answer", "test", "task"):
            nearby[latest := cell.slot] = gap + own
            gap = []
        else:
            # The instructor's next cell ends the gap: what came before answers the last question.
            gap = gap + own if own else []
            if latest:
                nearby[latest] += own
    return nearby


def _up_to_next_task(task: Slot, cells: list[Cell]) -> list[Cell]:
    start = next(number for number, cell in enumerate(cells) if cell.slot is task) + 1
    following = takewhile(lambda cell: cell.role != "task", cells[start:])
    return [cell for cell in following if cell.own]


def _content(cell: Cell, files: Files) -> object:
    if cell.kind == "code":
        return squeezed(cell.text)
    # Whitespace is left out, as the copy that a marker saw has some added to make it inert.
    words = _without_spaces(_PICTURE_ADDRESS.sub(r"\1", cell.text))
    bundles = (bundle for bundle in cell.attachments.values() if isinstance(bundle, dict))
    pasted = {_without_spaces(text_of(data)) for bundle in bundles for data in bundle.values()}
    text = unquote(cell.text)
    linked = [files[name] for name in sorted(files) if name.rpartition("/")[2] in text]
    return [words, sorted(pasted), linked]


def _without_spaces(text: str) -> str:
    return "".join(text.split())
