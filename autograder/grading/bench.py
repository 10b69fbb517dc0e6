"""A judge's means of running a notebook: a warm parent, and one assignment's reference."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from autograder.assignment import Assignment
from autograder.grading.execution import Execution, Transcript
from autograder.grading.vigilance import Vigilance
from autograder.intake.work import Statement
from autograder.model import Files
from autograder.notebooks import Master
from autograder.sandbox.host.launcher import Launcher
from autograder.sandbox.host.process import prove_closed
from autograder.sandbox.host.workspace import Workspace


@dataclass
class Sitting:
    transcript: Transcript
    files: Files  # The folder afterwards, if that was asked for. Otherwise as it was before.
    written: set[str]


class Bench:
    def __init__(self) -> None:
        self.launcher = Launcher()
        self._data, self._edition, self._is_proven = Path(), "", False

    def load(self, assignment: Assignment) -> None:
        if assignment.edition == self._edition:
            return
        self._edition, self._is_proven = assignment.edition, False
        self.launcher.warm(assignment)
        if judged := [master for master in assignment.masters if master.judged]:
            from autograder.grading.hidden_tests import load_reference

            modules = {name for master in judged for name in master.hidden_imports}
            self._data = load_reference(assignment, modules, self.launcher.folder)

    def run(
        self,
        assignment: Assignment,
        master: Master,
        statements: list[Statement],
        files: Files,
        gather: bool = False,
    ) -> Sitting:
        if assignment.confined and not self._is_proven:
            prove_closed(self.launcher, assignment)
            self._is_proven = True
        given = assignment.files.keys() - assignment.editable
        own = [statement.source for statement in statements if statement.cell.own]
        own += [
            files[n].decode(errors="replace") for n in files.keys() - given if n.endswith(".py")
        ]
        with closing(Workspace(self.launcher, assignment, files)) as workspace:
            hidden = None
            if master.judged:
                from autograder.grading.hidden_tests import HiddenTests

                reference = f"solutions.{assignment.name}"
                hidden = HiddenTests(master, files, workspace, self._data, reference)
            vigilance = Vigilance(master, "\n".join(own))
            transcript = Execution(assignment, master, workspace, hidden, vigilance).run(statements)
            return Sitting(transcript, *(workspace.left_behind() if gather else (files, set())))
