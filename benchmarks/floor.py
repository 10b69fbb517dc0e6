"""The floor: submitted notebooks, run one after another in a warm process and nothing more."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean

from autograder.assignment import Assignment
from autograder.files import write_files
from autograder.notebooks import read_notebook
from autograder.sandbox.guest.runner import CellRunner
from autograder.sandbox.guest.shell import Shell, outputs
from autograder.sandbox.host.launcher import TUNING
from autograder.sandbox.step import Step
from benchmarks.classroom import REPOSITORY, Classroom
from benchmarks.tables import CORES, Unmeasured

SAMPLE_SECONDS = 2


def floor(room: Classroom, assignment: Assignment) -> float:
    """The seconds for the whole class, if every core ran students' cells all the time."""
    folder = Classroom.empty(room.root.parent).root
    write_files(folder, assignment.files)
    notebooks = room.notebooks("submitted")
    inline = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    done = subprocess.run(
        [sys.executable, "-m", __name__, *notebooks[:200]],
        cwd=folder,
        env=os.environ | TUNING | inline | {"PYTHONPATH": str(REPOSITORY)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise Unmeasured(f"The floor of {assignment.name} failed:\n{done.stderr[-3000:]}")
    return float(done.stdout.splitlines()[-1]) * len(notebooks) / CORES


def _run(runner: CellRunner, notebook: Path) -> tuple[float, list[BaseException]]:
    cells = [
        cell["source"]
        for cell in read_notebook(notebook)["cells"]
        if cell["cell_type"] == "code" and "skip-execution" not in cell["metadata"].get("tags", [])
    ]
    outputs.clear()
    start = time.perf_counter()
    errors = [runner.run(Step(cell), lambda _: None) for cell in cells]
    return time.perf_counter() - start, list(filter(None, errors))


def _mean_seconds(notebooks: list[Path]) -> float:
    runner = CellRunner(Shell.start())
    _, errors = _run(runner, notebooks[1])  # A right answer warms the process up.
    if errors:
        raise errors[0]
    durations: list[float] = []
    for notebook in notebooks:
        durations.append(_run(runner, notebook)[0])
        if sum(durations) > SAMPLE_SECONDS and len(durations) > 1:
            break
    return mean(durations)


if __name__ == "__main__":
    print(f"\n{_mean_seconds([Path(name) for name in sys.argv[1:]])}")
