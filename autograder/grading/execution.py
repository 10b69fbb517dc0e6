"""Running one rebuilt notebook, and noting how each cell and test went."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from autograder.assignment import Assignment
from autograder.grading import plain_tests
from autograder.grading.corrections import Corrections
from autograder.grading.problems import Problem, problem_of
from autograder.grading.replies import StepReport, failure, in_words, report_of
from autograder.grading.vigilance import Vigilance, tools_of
from autograder.intake.work import Cell, Statement
from autograder.model import Json, Mark
from autograder.notebooks import Master, Slot
from autograder.sandbox.host.supervisor import Stopped
from autograder.sandbox.host.workspace import Workspace
from autograder.sandbox.step import Step

if TYPE_CHECKING:
    from autograder.grading.hidden_tests import HiddenTests

MAX_OUTPUT_CHARACTERS = 40 * 2**20  # Kept for one notebook.


@dataclass
class Reading:
    """One test, with its verdict as yet unweighed, and what had happened by then."""

    mark: Mark
    report: StepReport
    errors: list[tuple[Cell, str]]
    refused: list[str]
    corrected: list[Problem]


@dataclass
class Transcript:
    vigilance: Vigilance
    readings: dict[Slot, Reading] = field(default_factory=dict)
    errors: list[tuple[Cell, str]] = field(default_factory=list)  # Of cells that are no tests.
    setup_errors: list[tuple[Cell, str]] = field(default_factory=list)  # Before any own code.
    refused: list[str] = field(default_factory=list)
    outputs: dict[Cell, list[Json]] = field(default_factory=dict)
    faults: dict[Slot, str] = field(default_factory=dict)  # Hidden regions that broke.
    unseeded: set[str] = field(default_factory=set)  # Libraries. Only the model's are believed.
    gave_up: bool = False
    killed: bool = False


def opening_steps(master: Master, statements: list[Statement], corrects: bool) -> list[Step]:
    """What an `Execution` runs first, if that is all the cells before the first question."""
    code = (slot for slot in master.slots if slot.kind == "code" and not slot.skipped)
    given = list(takewhile(lambda slot: slot.role in ("free", "locked"), code))
    first = (each for each in statements if each.cell.runs or each.cell.role == "test")
    found = [(s.cell.slot, s.source, s.cell.own, s.flush) for s in islice(first, len(given))]
    if found != [(slot, slot.source, False, True) for slot in given]:
        return []
    steps, corrections = [], Corrections(master)
    for slot in given:
        cues = corrections.after(slot, {}) if corrects else ()
        steps += [Step(slot.source, own=False), *(Step(cue.code, own=False) for cue in cues)]
    return steps


class Execution:
    def __init__(
        self,
        assignment: Assignment,
        master: Master,
        workspace: Workspace,
        hidden: "HiddenTests | None",
        vigilance: Vigilance,
    ) -> None:
        self.assignment, self.master = assignment, master
        self.workspace, self.hidden = workspace, hidden
        self.transcript = Transcript(vigilance)
        self._room = MAX_OUTPUT_CHARACTERS
        self._student_began = False
        self._corrections = Corrections(master)

    def run(self, statements: list[Statement]) -> Transcript:
        transcript = self.transcript
        for statement in statements:
            if statement.cell.runs and self.workspace.budget.refuses_more():
                break
            if self.workspace.exhausted:
                transcript.gave_up = True
                break
            if (slot := statement.cell.slot) and slot.role == "test":
                mark, report = self._test(slot, statement)
                so_far = list(transcript.errors), list(transcript.refused)
                corrected = list(self._corrections.made)
                transcript.readings[slot] = Reading(mark, report, *so_far, corrected)
                if self.assignment.stop_early and mark.status != "passed":
                    break
            elif statement.cell.runs:
                self._code(statement)
            if self.assignment.corrects and slot and slot.role != "answer":
                self._correct(after=slot)
        transcript.killed = self.workspace.killed
        return transcript

    def _correct(self, after: Slot) -> None:
        readings = self.transcript.readings.items()
        passed = {test: reading.mark.status == "passed" for test, reading in readings}
        for cue in self._corrections.after(after, passed):
            with suppress(Stopped):
                self.workspace.run(Step(cue.code, own=False))
            if self.hidden and cue.action == "put_right":
                self.hidden.put_right(cue.source, cue.names)

    def _code(self, statement: Statement) -> None:
        cell = statement.cell
        step = Step(statement.source, cell.own, statement.flush, saved_figures=cell.saved_figures)
        report = self._execute(step)
        self._keep(cell, list(map(self.transcript.vigilance.censored_output, report.outputs)))
        if self.hidden:
            self.hidden.ran.append((statement.source, cell.own))
        self._student_began |= cell.own or cell.role == "answer"
        if report.error:
            self.transcript.errors.append(failed := (cell, in_words(report.error)))
            self.transcript.setup_errors += [] if self._student_began else [failed]

    def _test(self, slot: Slot, statement: Statement) -> tuple[Mark, StepReport]:
        if slot.skipped:
            return plain_tests.undecided(slot, "This test is not run automatically."), StepReport()
        if self.hidden:
            if slot.preparation:
                self._execute(Step(slot.preparation, own=False))
            printed = partial(self._printed, slot)
            mark = self.hidden.run(slot, printed, self.transcript.faults, self.transcript.refused)
            return mark, StepReport()
        normal = self.assignment.baseline.normal(self.master.name, slot.grade_id)
        modules = {n: data for n, data in self.assignment.files.items() if n.endswith(".py")}
        step = Step(
            statement.source,
            own=False,
            is_test=True,
            public=slot.visible if slot.hidden else None,
            tools=list(normal.tools)
            if self._has_baseline
            else tools_of(self.master, slot, modules),
            try_comparisons=self.transcript.vigilance.compares,
        )
        report = self._execute(step)
        self._keep(statement.cell, report.outputs)
        mark = plain_tests.score(slot, report, normal, {name[:-3] for name in modules})
        may_quote = slot.hidden and not self.master.is_python and report.raised != "Stopped"
        return plain_tests.unquoted(mark) if may_quote else mark, report

    def _printed(self, test: Slot) -> str:
        """By the answers that `test` is about."""
        answers = problem_of(self.master)[test].answers
        kept = (each for cell, each in self.transcript.outputs.items() if cell.slot in answers)
        return "".join(o["text"] for outputs in kept for o in outputs if o.get("name") == "stdout")

    @property
    def _has_baseline(self) -> bool:
        return bool(self.assignment.baseline.tests)

    def _execute(self, step: Step) -> StepReport:
        try:
            report = report_of(self.workspace.run(step))
        except Stopped as stop:
            where = step.stopped_statement
            return failure("Stopped", f"The code {stop}{where and f', in `{where}`'}.")
        self.transcript.refused += [report.refused] if report.refused else []
        self.transcript.unseeded.update(report.unseeded)
        return report

    def _keep(self, cell: Cell, outputs: list[Json]) -> None:
        for output in outputs:
            texts = [
                output.get("text", ""),
                *output.get("traceback", []),
                *output.get("data", {}).values(),
            ]
            self._room -= sum(map(len, texts))
            if self._room > 0:
                self.transcript.outputs.setdefault(cell, []).append(output)
