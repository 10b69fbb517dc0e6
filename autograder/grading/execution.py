"""Running one rebuilt notebook and scoring its tests."""

from dataclasses import replace
from typing import TYPE_CHECKING

from autograder import inert
from autograder.assignment import Assignment
from autograder.grading import plain_tests
from autograder.intake.work import Cell, Statement, Work
from autograder.model import Finding, Json, Mark
from autograder.notebooks import Master, Slot
from autograder.reasons import Reason
from autograder.sandbox.host.replay import MAX_STOPS, Step
from autograder.sandbox.host.supervisor import Stopped
from autograder.sandbox.host.workspace import Workspace

if TYPE_CHECKING:
    from autograder.grading.hidden_tests import HiddenTests

MAX_OUTPUT_CHARACTERS = 40 * 2**20  # Kept for one notebook.


class Execution:
    def __init__(
        self,
        assignment: Assignment,
        master: Master,
        work: Work,
        workspace: Workspace,
        hidden: "HiddenTests | None",
    ) -> None:
        self.assignment, self.master, self.work = assignment, master, work
        self.workspace, self.hidden = workspace, hidden
        self.marks: dict[Slot, Mark] = {}
        self.reasons: list[Reason] = []
        self._room = MAX_OUTPUT_CHARACTERS
        self._student_began = False
        self._broken_setup = False

    def run(self) -> None:
        for statement in self.work.statements:
            slot = statement.cell.slot
            if self.workspace.exhausted:
                text = f"Grading gave up after the code was stopped {MAX_STOPS} times."
                self.reasons.append(Reason("undecided_test", text))
                break
            if slot and slot.role == "test":
                self.marks[slot] = mark = self._in_context(slot, self._test(slot, statement))
                if self.assignment.stop_early and mark.status != "passed":
                    break
            elif statement.cell.runs:
                self._code(statement)
        if self.hidden:
            self.reasons += [Reason("broken_test", fault) for fault in self.hidden.faults]
        if self.workspace.killed:
            text = "Its process was killed each time, by its own code or by this machine."
            self.reasons.append(Reason("killed", text))
        if any(mark.status in ("failed", "blank") for mark in self.marks.values()):
            self.reasons += self._missing_modules()[:1]

    def _missing_modules(self) -> list[Reason]:
        """What the student had at home, but did not hand in or we lack."""
        errors = (_error_in(cell.outputs) for cell in self.work.cells if cell.role != "test")
        missing = (
            e for e in errors if e.startswith("ModuleNotFoundError") and "'solutions" not in e
        )
        return [
            Reason("missing_module", f"Marks may have been lost to {error}.") for error in missing
        ]

    def _code(self, statement: Statement) -> None:
        cell = statement.cell
        self._student_began |= cell.own or cell.role == "answer"
        outputs = self._execute(Step(statement.source, cell.own, statement.flush))
        self._keep(cell, outputs)
        if self.hidden:
            self.hidden.ran.append((statement.source, cell.own))
        if not self._student_began and (error := _error_in(outputs)):
            self._broken_setup = True
            text = f"The instructor's own setup failed with {error}."
            self.reasons.append(Reason("broken_setup", text))

    def _test(self, slot: Slot, statement: Statement) -> Mark:
        if slot.skipped:
            return plain_tests.undecided(slot, "The source notebook says to skip this test.")
        if self.hidden:
            if preparation := self.hidden.preparation(slot):
                self._execute(Step(preparation, own=False))
            return self.hidden.run(slot)
        outputs = self._execute(Step(statement.source, own=False))
        self._keep(statement.cell, outputs)
        modules = {name.removesuffix(".py") for name in self.assignment.files}
        return plain_tests.score(slot, outputs, modules)

    def _execute(self, step: Step) -> list[Json]:
        try:
            reply = self.workspace.run(step)
        except Stopped as stop:
            return [_error("Stopped", f"The code {stop}.")]
        outputs = inert.outputs(reply.get("outputs"))
        if reply.get("raised") and not _error_in(outputs):
            outputs.append(_error("Error", "The cell failed."))
        return outputs

    def _keep(self, cell: Cell, outputs: list[Json]) -> None:
        for output in outputs:
            texts = [
                output.get("text", ""),
                *output.get("traceback", []),
                *output.get("data", {}).values(),
            ]
            self._room -= sum(map(len, texts))
            if self._room > 0:
                cell.outputs.append(output)

    def _in_context(self, slot: Slot, mark: Mark) -> Mark:
        """Spare the student a broken setup, and explain a missing name by its cell's error."""
        if mark.status in ("passed", "unclear"):
            return mark
        if self._broken_setup:
            return plain_tests.undecided(slot, "The notebook's setup failed. A marker will look.")
        question = self.master.question_of[slot]
        answer = next(
            (cell for cell in self.work.cells if question and cell.slot is question), None
        )
        error = _error_in(answer.outputs) if answer and answer.own else ""
        if mark.status == "blank" and error and not error.startswith("NotImplementedError"):
            finding = Finding(f"Your cell stopped with {error}", mistake="error in the cell")
            return replace(mark, status="failed", findings=(finding,))
        return mark


def _error(name: str, message: str) -> Json:
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [message]}


def _error_in(outputs: list[Json]) -> str:
    errors = (item for item in outputs if item["output_type"] == "error")
    return next((f"{item['ename']}: {item['evalue'][:300]}".rstrip(": ") for item in errors), "")
