"""Which runs of a notebook's cells belong to the task whose check is running.

A kernel knows the order of runs, and the saved notebook the order of cells. A run that is not found
there, by its id or its text, belongs to the first figure check that ran after it.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Cell = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Run:
    source: str = ""
    cell_id: str | None = None  # Not every front end sends it.

    def repeats(self, other: "Run") -> bool:
        if self.cell_id and other.cell_id:
            return self.cell_id == other.cell_id
        return self.source == other.source

    def places_in(self, cells: list[Cell]) -> set[int]:
        by_id = {n for n, cell in enumerate(cells) if cell.get("id", "") == self.cell_id}
        texts = ("".join(cell["source"]).strip() for cell in cells)
        return by_id or {n for n, text in enumerate(texts) if text == self.source.strip()}


def runs_of_task(runs: list[Run], drew: set[Run]) -> set[Run]:
    """The runs whose figures the last one may check."""
    test = runs[-1]
    if test in drew:
        return {test}
    cells = next((cells for cells in _notebooks() if test.places_in(cells)), [])
    task = {n for place in test.places_in(cells) for n in range(_start(cells, place), place)}
    placed: set[Run] = set()
    waiting: set[Run] = set()
    claimed: set[Run] = set()
    for number, run in enumerate(runs):
        if run in drew and not any(run.repeats(later) for later in runs[number + 1 :]):
            if not (places := run.places_in(cells)):
                waiting.add(run)
            elif places & task:
                placed.add(run)
        if run.repeats(test):
            claimed, waiting = waiting or claimed, set()
        elif "check.figure" in run.source:
            waiting = set()
    return placed | claimed


def _start(cells: list[Cell], test: int) -> int:
    """A task begins after the last supplied cell that comes before its answer."""
    roles = [cell["metadata"].get("nbgrader", {}) for cell in cells[:test]]
    answer = max((n for n, role in enumerate(roles) if role.get("solution")), default=test)
    supplied = (n for n, role in enumerate(roles[:answer]) if role and not role.get("solution"))
    return max(supplied, default=-1) + 1


def _notebooks() -> Iterator[list[Cell]]:
    """The code cells of each notebook in the working folder, the last saved first."""
    paths = [path for path in Path().glob("*.ipynb") if path.is_file()]
    for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
        try:
            cells = json.loads(path.read_bytes())["cells"]
        except (OSError, ValueError, KeyError):  # Another file's damage is not this task's.
            continue
        yield [cell for cell in cells if cell["cell_type"] == "code"]
