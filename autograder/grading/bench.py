"""A judge's means of running a notebook: a warm parent for each kernel, and the reference."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.grading.execution import Execution, Transcript, opening_steps
from autograder.grading.haste import Haste
from autograder.grading.vigilance import Vigilance
from autograder.intake.work import Statement
from autograder.model import Files
from autograder.notebooks import Master
from autograder.sandbox.host.kernels import Kernel, find_kernel
from autograder.sandbox.host.launcher import Launcher
from autograder.sandbox.host.openings import Openings
from autograder.sandbox.host.process import prove_closed
from autograder.sandbox.host.supervisor import Budget
from autograder.sandbox.host.workspace import Workspace


@dataclass
class Sitting:
    transcript: Transcript
    files: Files  # The folder afterwards, if that was asked for. Otherwise as it was before.
    written: set[str]


class Bench:
    def __init__(self) -> None:
        self._launchers = {Kernel(): Launcher(Kernel())}  # Most courses need only this one.
        self.folder = self._launchers[Kernel()].folder
        self._data, self._edition = Path(), ""
        self.budget = Budget()  # Of the submission in hand.
        self._chosen: dict[str, Launcher] = {}  # For this assignment, by the kernel's name.
        self._proven: set[Launcher] = set()
        self._openings = Openings()

    def load(self, assignment: Assignment) -> None:
        if assignment.edition == self._edition:
            return
        self._edition, self._chosen, self._proven = assignment.edition, {}, set()
        self._openings = Openings()
        for launcher in self._launchers.values():
            launcher.dismiss()
        for master in assignment.masters:
            with suppress(UserError):  # It is raised again by a run, which can report it.
                self._launcher(assignment, master)
        if judged := [master for master in assignment.masters if master.judged]:
            from autograder.grading.hidden_tests import load_reference

            modules = {name for master in judged for name in master.hidden_imports}
            self._data = load_reference(assignment, modules, self.folder)

    def run(
        self,
        assignment: Assignment,
        master: Master,
        statements: list[Statement],
        files: Files,
        gather: bool = False,
        haste: Haste | None = None,
    ) -> Sitting:
        launcher = self._launcher(assignment, master)
        if assignment.confined and launcher not in self._proven:
            prove_closed(launcher, assignment)
            self._proven.add(launcher)
        given = assignment.files.keys() - assignment.editable
        own = [statement.source for statement in statements if statement.cell.own]
        own += [
            files[n].decode(errors="replace") for n in files.keys() - given if n.endswith(".py")
        ]
        opened = None
        if assignment.baseline.shares_openings:
            steps = opening_steps(master, statements, assignment.corrects)
            opened = self._openings.shared(launcher, assignment, files, steps)
        with closing(Workspace(launcher, assignment, files, self.budget, opened)) as workspace:
            hidden = None
            if master.judged:
                from autograder.grading.hidden_tests import HiddenTests

                reference = f"solutions.{assignment.name}"
                hidden = HiddenTests(
                    master, files, workspace, self._data, reference, haste or Haste()
                )
            vigilance = Vigilance(master, "\n".join(own))
            transcript = Execution(assignment, master, workspace, hidden, vigilance).run(statements)
            return Sitting(transcript, *(workspace.left_behind() if gather else (files, set())))

    def close(self) -> None:
        for launcher in list(self._launchers.values()):
            launcher.close()

    def _launcher(self, assignment: Assignment, master: Master) -> Launcher:
        if (name := assignment.kernel_of(master)) not in self._chosen:
            masters = [each for each in assignment.masters if assignment.kernel_of(each) == name]
            kernel = find_kernel(name, masters)
            if kernel not in self._launchers:
                self._launchers[kernel] = Launcher(kernel)
            self._chosen[name] = self._launchers[kernel]
            self._chosen[name].warm(masters)
        return self._chosen[name]
