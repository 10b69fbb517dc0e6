"""A record for marks that came without one: from stock nbgrader, or from an earlier format.

The notebooks in `autograded/` show what was graded, and what a marker saw.
"""

import json
from dataclasses import replace
from functools import cached_property

from autograder.course.assignments import (
    has_autotests,
)
from autograder.course.submissions import HandIn, read_submission, read_with_time
from autograder.gradebook.dossier import Dossier, Record
from autograder.gradebook.forms import Form
from autograder.gradebook.present import Present
from autograder.intake.digests import run_digests, work_digests
from autograder.intake.finding import Found
from autograder.model import Files, Json, Mark, NotebookResult, Result, Wordings
from autograder.notebooks import Master, grading_of, is_ours, text_of
from autograder.text import squeezed

Digests = dict[str, dict[str, str]]  # By notebook, then cell.


def adopted_record(dossier: Dossier, present: Present, wordings: Wordings) -> Record | None:
    """None if the record that is stored accounts for the marks."""
    record, form = dossier.record, dossier.form
    is_scored = record or any(line.score is not None for line in form.lines.values())
    if not present.masters or not (is_scored or _awaits_markers_only(dossier, present, wordings)):
        return None
    before = dossier.mirror.lines if dossier.mirror else {}
    same = all(line.auto == before[k].auto for k, line in form.lines.items() if k in before)
    if record and same and record.saved == present.saved(dossier.student, record):
        return None
    copy = _SavedCopy(present, dossier.student, wordings)
    if record and same and record.saved and not copy.is_stocks:
        return None  # The folder was deleted, or a run of ours was interrupted after writing it.
    names = sorted({key.partition("/")[0] for key in form.lines})
    kept = record.result if record and same and not copy.is_stocks else None
    notebooks = [_notebook(name, form, present, copy, kept) for name in names]
    result = Result(dossier.student, tuple(notebooks), absent=bool(kept and kept.absent))
    by_stock = not (kept or copy.is_ours)
    inputs = copy.inputs(form) if by_stock else copy.inputs(form) | {"version": ""}
    return Record(result, inputs, present.saved(dossier.student), is_ours=not by_stock)


def _awaits_markers_only(dossier: Dossier, present: Present, wordings: Wordings) -> bool:
    """Where there is no test, stock nbgrader's grading may leave no score at all."""
    if not dossier.form.lines or any(s.role == "test" for m in present.masters for s in m.graded):
        return False
    return _SavedCopy(present, dossier.student, wordings).is_stocks


def _notebook(
    name: str, form: Form, present: Present, copy: "_SavedCopy", kept: Result | None
) -> NotebookResult:
    found = next((n for n in kept.notebooks if n.name == name), None) if kept else None
    earlier = {mark.grade_id: mark for mark in found.marks} if found else {}
    tests = {
        s.grade_id for m in present.masters if m.name == name for s in m.graded if s.role == "test"
    }
    marks, comments = [], {}
    for key, line in form.lines.items():
        notebook, _, cell = key.partition("/")
        if notebook == name and line.auto_comment:
            comments[cell] = line.auto_comment
        if notebook == name and line.points is not None:
            mark = earlier.get(cell) or _mark(cell, line.points, line.auto)
            marks.append(replace(mark, is_test=cell in tests))
    blank = found or NotebookResult(name, ())
    work, runs = copy.digests.get(name, {}), copy.runs.get(name, {})
    return replace(blank, marks=tuple(marks), comments=comments, work=work, runs=runs)


def _mark(grade_id: str, points: float, score: float | None) -> Mark:
    if score is None:
        return Mark(grade_id, points, None, "manual")
    return Mark(grade_id, points, score, "passed" if 0 < points <= score else "failed")


class _SavedCopy:
    def __init__(self, present: Present, student: str, wordings: Wordings) -> None:
        self.present, self.student, self.wordings = present, student, wordings
        folder = present.course.folder("autograded", present.name, student)
        self.files = read_submission(present.course, HandIn(student, folder)).files
        self.cells = {m.name: _cells(self.files.get(f"{m.name}.ipynb")) for m in present.masters}
        self.is_ours = any(is_ours(cell) for cells in self.cells.values() for cell in cells)
        self.is_stocks = any(self.cells.values()) and not self.is_ours

    @cached_property
    def digests(self) -> Digests:
        """Of the work that was graded. Where no copy shows it, that is taken to be today's."""
        own, finds = self._graded
        # A copy of ours with no answers may stand in for work that could not be read.
        seen = {
            master.name: work_digests(master, found, own)
            for master, found in finds.items()
            if not self.is_ours or (found.work and found.work.written)
        }
        return self._handed_in | {name: seen[name] for name in seen if self.cells[name]}

    @cached_property
    def runs(self) -> dict[str, dict[str, tuple[str, str]]]:
        own, finds = self._graded
        return {master.name: run_digests(master, found, own) for master, found in finds.items()}

    def inputs(self, form: Form) -> dict[str, str]:
        """Those of today, less any that the saved notebooks show to have been different."""
        if (hand_in := self.present.hand_in(self.student)) is None:
            return {}
        inputs, time = (
            self.present.inputs(self.student),
            read_with_time(self.present.course, hand_in)[1],
        )
        points = {key: line.points for key, line in form.lines.items() if line.points is not None}
        differs = {
            "work": self.digests != self._handed_in,
            "time": time and form.timestamp and time > form.timestamp,
            "tests": points != self.present.points or not self._has_todays_tests(),
        }
        return {part: value for part, value in inputs.items() if not differs.get(part)}

    @cached_property
    def _handed_in(self) -> Digests:
        hand_in = self.present.hand_in(self.student)
        files = read_submission(self.present.course, hand_in).files if hand_in else {}
        own, finds = self.present.find(files, self.wordings)
        return {master.name: work_digests(master, found, own) for master, found in finds.items()}

    @cached_property
    def _graded(self) -> tuple[Files, dict[Master, Found]]:
        copies = {
            f"{m.name}.ipynb": _as_handed_in(m, self.cells[m.name]) for m in self.present.masters
        }
        return self.present.find(self.files | copies, self.wordings)

    def _has_todays_tests(self) -> bool:
        for master in self.present.masters:
            ran = {grading_of(c).get("grade_id"): c["source"] for c in self.cells[master.name]}
            for slot in master.graded:
                is_fixed = slot.role == "test" and not has_autotests(self.present.course, slot)
                text = text_of(ran.get(slot.grade_id, slot.source))
                if is_fixed and squeezed(text) != squeezed(slot.source):
                    return False
        return True


def _as_handed_in(master: Master, cells: list[Json]) -> bytes:
    """Grading put the source's text into the instructor's cells, and that may have changed."""
    stubs = {
        slot.grade_id: slot.stub for slot in master.slots if slot.role not in ("answer", "free")
    }
    return json.dumps(
        {
            "cells": [
                cell | {"source": stubs.get(grading_of(cell).get("grade_id", ""), cell["source"])}
                for cell in cells
            ]
        }
    ).encode()


def _cells(notebook: bytes | None) -> list[Json]:
    try:
        return [cell for cell in json.loads(notebook or b"")["cells"] if "metadata" in cell]
    except (ValueError, KeyError, TypeError):
        return []
