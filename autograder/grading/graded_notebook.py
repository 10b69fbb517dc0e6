"""The notebook that goes into `autograded/`, for formgrader and the feedback page."""

import re
from collections.abc import Iterator

from autograder import inert
from autograder.grading import saved_figures
from autograder.intake.work import Cell, Work
from autograder.model import Json, Mark, NotebookResult
from autograder.notebooks import Master, grading_of

_TIMING = re.compile(r"\d ?(?:[nµμum]?s|seconds?)\b|Wall time|faster")
_GUESSED = "*These comments from the script were put under this question by a guess.*"
_BOTH = "Above is what the code gave in grading. Below is what was saved in the notebook:"
_MAX_SUBMITTED_TEXT = 4000


def assemble(master: Master, work: Work | None, result: NotebookResult) -> Json:
    cells = work.cells if work else [Cell.of(slot) for slot in master.slots]
    marks = {mark.grade_id: mark for mark in result.marks}
    has_markers = any(slot.role != "test" for slot in master.graded)
    saved = [_cell(master, cell, marks, has_markers) for cell in cells]
    return {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(saved)],
        "metadata": {
            k: v for k, v in master.metadata.items() if k in ("kernelspec", "language_info")
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _cell(master: Master, cell: Cell, marks: dict[str, Mark], has_markers: bool) -> Json:
    slot = cell.slot
    saved: Json = {"cell_type": cell.kind, "source": cell.text, "metadata": {}}
    if slot and slot.grade_id:
        saved["metadata"]["nbgrader"] = grading_of(slot.released) | grading_of(slot.cell)
    if slot and not cell.own and slot.role != "answer":
        # What the student received, since the instructor's version may hold a secret.
        saved["metadata"]["autograder"] = {"released": slot.stub} if slot.stub != cell.text else {}
    if cell.kind != "code":
        theirs = slot.released.get("attachments", {}) if slot and not cell.own else {}
        if attachments := inert.by_link(theirs) or inert.attachments(cell.attachments):
            saved["attachments"] = attachments
        secret = slot and slot.role == "task" and master.judged
        text = slot.stub if slot and secret else cell.text
        text = f"{_GUESSED}\n\n{text}" if cell.guessed else text
        make_safe = inert.markdown if cell.kind == "markdown" else inert.defused
        return saved | {"source": (make_safe if cell.own else inert.relinked)(text, attachments)}
    outputs = list(saved_figures.put_back(cell))
    if slot and slot.role == "test":
        if master.judged:
            saved["source"], outputs = slot.visible, list(_verdict(marks[slot.grade_id]))
    elif has_markers or not cell.runs or cell.saved_figures:
        outputs = outputs + _as_submitted(cell, outputs)
    return saved | {"outputs": outputs, "execution_count": None}


def _verdict(mark: Mark) -> Iterator[Json]:
    sign = {"passed": "✓", "unclear": "?"}.get(mark.status, "✗")
    score = "To be marked" if mark.score is None else f"{mark.score:g} of {mark.points:g} points"
    lines = [f"{sign} {score}"]
    for finding in mark.findings:
        lines += [finding.message, *([f"Hint: {finding.hint}"] if finding.hint else [])]
    yield {"output_type": "stream", "name": "stdout", "text": "\n".join(lines) + "\n"}
    for picture in filter(None, (finding.picture for finding in mark.findings)):
        yield inert.display({"image/png": picture, "text/plain": "What was expected"})


def _as_submitted(cell: Cell, shown: list[Json]) -> list[Json]:
    """The figures and timings that the student saw, which their written answers discuss."""
    kept, known = [], [output.get("data") for output in shown]
    for output in inert.outputs(cell.submitted_outputs):
        data = output.get("data")
        if "text" in output and (
            not cell.runs or _TIMING.search(output["text"][:_MAX_SUBMITTED_TEXT])
        ):
            kept.append(
                inert.display({"text/plain": output["text"][:_MAX_SUBMITTED_TEXT]}, submitted=True)
            )
        elif data and data not in known and (not cell.runs or inert.is_picture(data)):
            kept.append(inert.display(data, submitted=True))
    label = _BOTH if shown else "As saved in the notebook:"
    return [inert.caption(label, submitted=True), *kept] if kept else []
