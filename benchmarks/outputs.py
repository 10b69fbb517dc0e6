"""The outputs that sample students' notebooks are saved with: the model's, from a real kernel."""

import json
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from autograder.assignment import Assignment
from autograder.authoring import samples
from autograder.files import digest, write_files
from autograder.model import Files


def saved_outputs(assignment: Assignment, scratch: Path) -> Files:
    """The model's notebooks after Run All. Each is run once, and kept in `scratch`."""
    saved = {}
    for name, content in samples.filled_in(assignment, samples.model_answers(assignment)).items():
        notebook = nbformat.reads(content.decode(), as_version=4)
        path = scratch / f"{digest([cell.source for cell in notebook.cells])}.ipynb"
        if not path.exists():
            with TemporaryDirectory(dir=scratch) as folder:
                write_files(Path(folder), assignment.files)
                client = NotebookClient(notebook, allow_errors=True, record_timing=False)
                nbformat.write(client.execute(cwd=folder, stderr=DEVNULL), path)
        saved[name] = path.read_bytes()
    return saved


def with_outputs(notebooks: Files, saved: Files) -> Files:
    filled = {}
    for name, content in notebooks.items():
        notebook = json.loads(content)
        for cell, ran in zip(notebook["cells"], json.loads(saved[name])["cells"], strict=True):
            cell |= {key: ran[key] for key in ("outputs", "execution_count") if key in ran}
        filled[name] = json.dumps(notebook).encode()
    return filled
