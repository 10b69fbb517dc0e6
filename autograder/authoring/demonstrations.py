"""Saved outputs for sample notebooks. Grading skips demonstrations, so markers see only these."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from autograder.assignment import Assignment
from autograder.authoring import samples
from autograder.model import Files, Json
from autograder.notebooks import text_of
from autograder.rehearsal.kernel import started
from autograder.sandbox.scratch import Scratch

_CELL_SECONDS = 20

Outputs = dict[str, list[Json]]  # By the source of the cell.


def of_model_answer(assignment: Assignment) -> Outputs:
    files, outputs = samples.filled_in(assignment, samples.model_answers(assignment)), Outputs()
    for master in assignment.masters:
        if master.is_python and (skipped := {s.stub for s in master.slots if s.skipped}):
            cells = _run(files[f"{master.name}.ipynb"], assignment.files)
            outputs |= {c["source"]: c.get("outputs", []) for c in cells if c["source"] in skipped}
    return outputs


def saved_in(notebook: bytes, outputs: Outputs) -> bytes:
    content = json.loads(notebook)
    for cell in content["cells"]:
        if shown := outputs.get(text_of(cell["source"])):
            cell["outputs"] = shown
    return json.dumps(content).encode()


def _run(notebook: bytes, files: Files) -> list[Json]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as root:
        (scratch := Scratch(Path(root).resolve())).lay_out(files)
        with started(scratch) as client:
            client.nb = nbformat.reads(notebook.decode(), 4)
            client.timeout, client.interrupt_on_timeout = _CELL_SECONDS, True
            client.skip_cells_with_tag = ""
            for number, cell in enumerate(client.nb.cells):
                client.execute_cell(cell, number)
            return list(client.nb.cells)
