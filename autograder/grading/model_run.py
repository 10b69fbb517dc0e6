"""Grading the instructor's own answers, to learn what is normal so that no rule has to guess."""

from collections.abc import Iterator
from dataclasses import replace

from autograder import syntax
from autograder.assignment import Assignment
from autograder.baseline import Baseline, Normal
from autograder.grading import folder, plain_tests
from autograder.grading.bench import Bench, Sitting
from autograder.grading.execution import Reading, Transcript
from autograder.grading.weighing import refusal
from autograder.intake.work import Cell, Work
from autograder.model import Mark
from autograder.notebooks import Master, Slot, without_markers
from autograder.text import number, printable

_THE_MACHINES = ("ModuleNotFoundError", "ImportError", "FileNotFoundError", "Stopped")


def model_run(bench: Bench, assignment: Assignment) -> Baseline:
    assignment = replace(assignment, draw=False, stop_early=False)
    for shares_openings in (True, False):  # Unless all goes well, the sharing may be to blame.
        assignment = replace(assignment, baseline=Baseline(shares_openings=shares_openings))
        sittings = _run(bench, assignment)
        if all(map(_passes, sittings.values())):
            break
    written = {name for sitting in sittings.values() for name in sitting.written}
    outputs = written & assignment.files.keys() - assignment.editable
    if outputs := {name for name in outputs if _is_made(name, bench, assignment, sittings)}:
        files = {name: data for name, data in assignment.files.items() if name not in outputs}
        sittings = _run(bench, replace(assignment, files=files))
    transcripts = {master: sitting.transcript for master, sitting in sittings.items()}
    refused = tuple(dict.fromkeys(each for t in transcripts.values() for each in t.refused))
    tests = {m.name: dict(_normals(assignment, m, t)) for m, t in transcripts.items()}
    notes = [normal.fault for normals in tests.values() for normal in normals.values()]
    notes += [
        f"The model answer earns only {number(normal.best)} points in {test}, by the value that "
        "the test ends in. If that is no score, end the test with `pass`."
        for normals in tests.values()
        for test, normal in normals.items()
        if normal.best
    ]
    notes += [f"In the model run: {refusal(each)}" for each in refused]
    notes += [
        f"This version of {name} cannot be seeded, so a regrade may draw other numbers."
        for name in sorted({name for each in transcripts.values() for name in each.unseeded})
    ]
    notes += [f"{name} is made by the model answer, so students do not get it." for name in outputs]
    baseline = Baseline(
        tests,
        lessons={master.name: _lessons(transcript) for master, transcript in transcripts.items()},
        refused=refused,
        outputs=tuple(sorted(outputs)),
        notes=tuple(filter(None, notes)),
        shares_openings=shares_openings,
    )
    if any(map(assignment.gives_second_chance, assignment.masters)):
        for master, test in _needing_own_answer(bench, assignment.with_baseline(baseline)):
            if not (normal := baseline.normal(master.name, test.grade_id)).fault:
                tests[master.name][test.grade_id] = replace(normal, needs_own_answer=True)
    return baseline


def _run(bench: Bench, assignment: Assignment, blank: bool = False) -> dict[Master, Sitting]:
    cell_of = Cell.of if blank else _model_cell
    works = {master: Work(list(map(cell_of, master.slots)), []) for master in assignment.masters}
    editable = {
        name: data for name, data in assignment.files.items() if name in assignment.editable
    }
    files, sittings = folder.lay_out(assignment, editable, "", works), {}
    for master, work in works.items():
        sittings[master] = bench.run(assignment, master, work.statements, files, gather=True)
        files = sittings[master].files
    return sittings


def _passes(sitting: Sitting) -> bool:
    readings = sitting.transcript.readings.items()
    return all(slot.skipped or reading.mark.status == "passed" for slot, reading in readings)


def _needing_own_answer(bench: Bench, assignment: Assignment) -> Iterator[tuple[Master, Slot]]:
    """The tests in which a second chance earns the blank release nothing.

    The others may be about an earlier answer, and would pass on the model's.
    """
    for master, sitting in _run(bench, replace(assignment, corrects=True), blank=True).items():
        for test, reading in sitting.transcript.readings.items():
            if reading.mark.status not in ("passed", "partial"):
                yield master, test


def _model_cell(slot: Slot) -> Cell:
    if slot.role != "answer":
        return Cell.of(slot)
    return Cell(slot.kind, without_markers(slot.source), slot, own=True, runs=not slot.skipped)


def _is_made(
    name: str, bench: Bench, assignment: Assignment, before: dict[Master, Sitting]
) -> bool:
    """Whether the model answer does as well without this file, and writes it anew."""
    files = {other: data for other, data in assignment.files.items() if other != name}
    without = _run(bench, replace(assignment, files=files))
    is_written = any(name in sitting.written for sitting in without.values())
    return is_written and all(_outcome(without[m]) == _outcome(before[m]) for m in before)


def _outcome(sitting: Sitting) -> object:
    transcript = sitting.transcript
    return [each.mark.score for each in transcript.readings.values()], len(transcript.errors)


def _lessons(transcript: Transcript) -> list[int]:
    return [cell.slot.position for cell, _ in transcript.errors if cell.slot and not cell.own]


def _normals(
    assignment: Assignment, master: Master, transcript: Transcript
) -> Iterator[tuple[str, Normal]]:
    for slot, reading in transcript.readings.items():
        report = reading.report
        normal = Normal(
            has_stray_output=bool(report.stray),
            tools=report.tools,
            tricks=tuple(transcript.vigilance.tricks(report, Normal())),
        )
        mark, has_model = reading.mark, _has_model(assignment, master, slot, reading)
        if not (master.judged or slot.skipped):
            meaning = plain_tests.meaning_of_last_value(slot, report.last_value)
            normal = replace(normal, last_value=meaning) if has_model else normal
            mark = plain_tests.score(slot, report, normal, set())
        if mark.status == "partial" and not master.judged:  # As a score for accuracy may be.
            normal = replace(normal, best=mark.score)
        elif mark.status != "passed" and not (slot.skipped or reading.refused):
            # After a refusal, only the students who meet it too need a marker.
            setup = [
                error for _, error in transcript.setup_errors if error.startswith(_THE_MACHINES)
            ]
            if has_model or setup or slot in transcript.faults:
                cause = transcript.faults.get(slot) or _cause(master, slot, mark, reading)
                normal = replace(normal, fault=printable(cause))
        yield slot.grade_id, normal


def _has_model(assignment: Assignment, master: Master, test: Slot, reading: Reading) -> bool:
    """Whether the source holds all the work that this test is about."""
    answers = [slot for slot in master.answers if slot.position < test.position]
    if question := master.question_of[test]:
        needed = syntax.names_in(test.source).needs | syntax.names_in(question.source).needs
        answers = [slot for slot in answers if slot is question or master.asked[slot] & needed]
    # A file that students edit goes to them as it is, so it holds no answer.
    is_unfinished = assignment.editable and reading.mark.status != "passed"
    return bool(answers) and all(slot.has_model for slot in answers) and not is_unfinished


def _cause(master: Master, slot: Slot, mark: Mark, reading: Reading) -> str:
    said = " ".join(mark.findings[0].message.split())[:300] if mark.findings else ""
    title = master.quoted(slot.grade_id)
    cause = f"The model answer does not pass {title} in {master.name}.ipynb: {said}"
    for cell, error in reading.errors[-3:]:
        if cell.slot:
            cause += f" (A cell {master.place_of(cell.slot)} raised {error}.)"
    return cause
