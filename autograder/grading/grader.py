"""Grading one submission: plain data in, plain data out, and no database."""

import traceback
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder import syntax
from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.files import ENVELOPE, overlay
from autograder.grading import graded_notebook, marking
from autograder.grading.execution import Execution
from autograder.intake.digests import work_digests
from autograder.intake.finding import Found, find_work, own_files
from autograder.intake.work import Work
from autograder.model import Files, NotebookResult, Result, Submission
from autograder.notebooks import Master
from autograder.reasons import Reason
from autograder.sandbox.host.launcher import Launcher
from autograder.sandbox.host.workspace import Workspace
from autograder.text import printable


class Grader:
    """Holds a warm parent and one assignment's reference. It needs a process of its own."""

    def __init__(self) -> None:
        self.launcher = Launcher()
        self.data = Path()

    def load(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.masters = assignment.masters
        self.launcher.warm(assignment)
        if judged := [master for master in self.masters if master.judged]:
            from autograder.grading.hidden_tests import load_reference

            modules = {name for master in judged for name in master.hidden_imports}
            self.data = load_reference(assignment, modules, self.launcher.folder)

    def grade(self, submission: Submission) -> Result:
        syntax.forget_if_many()
        try:
            result = self._grade(submission)
            # Something on the machine may have ended the process, so once proves nothing.
            was_killed = any(reason.code == "killed" for reason in result.reasons)
            return self._grade(submission) if was_killed else result
        except (UserError, OSError):  # The machine's trouble, which would hit everyone.
            raise
        except Exception as error:
            traceback.print_exc()
            return broken(self.masters, submission, repr(error)[:300])

    def _grade(self, submission: Submission) -> Result:
        handed_in = own_files(submission.files, self.assignment.files)
        neighbours, wordings = self.assignment.neighbours, submission.wordings
        finds = [find_work(m, handed_in, self.masters, neighbours, wordings) for m in self.masters]
        absent = submission.optional and not any(found.work or found.reasons for found in finds)
        results, executed = [], {}
        for master, found in zip(self.masters, finds, strict=True):
            reasons = [*submission.reasons, *found.reasons]
            if found.work:
                result = self._run(master, found.work, self._files(submission, found), reasons)
            elif found.reasons:
                result = marking.unreadable(master, reasons)
            elif absent:
                result = marking.not_handed_in(master, [])
            else:
                result = _missing(master, handed_in, finds, reasons)
            results.append(replace(result, work=work_digests(master, found, handed_in)))
            executed[master.name] = graded_notebook.assemble(master, found.work, result)
        return Result(submission.student, tuple(results), executed, absent)

    def _files(self, submission: Submission, found: Found) -> Files:
        """The sandbox's folder: the student's files, under the instructor's."""
        home = PurePosixPath(found.name).parent
        own = {
            str(
                path.relative_to(home)
                if (path := PurePosixPath(name)).is_relative_to(home)
                else path
            ): content
            for name, content in sorted(
                submission.files.items(), key=lambda item: item[0].count("/")
            )
            if name not in ENVELOPE and not name.endswith(".ipynb")
        }
        # An instructor's copy of a file that students edit holds the answers.
        theirs = {
            n: c for n, c in self.assignment.files.items() if n not in self.assignment.editable
        }
        return overlay(own, theirs)

    def _run(
        self, master: Master, work: Work, files: Files, reasons: list[Reason]
    ) -> NotebookResult:
        with closing(Workspace(self.launcher, self.assignment, files)) as workspace:
            hidden = None
            if master.judged:
                from autograder.grading.hidden_tests import HiddenTests

                hidden = HiddenTests(master, files, workspace, self.data)
            execution = Execution(self.assignment, master, work, workspace, hidden)
            execution.run()
        return marking.result_of(master, work, execution.marks, reasons + execution.reasons)


def _missing(
    master: Master, files: Files, finds: list[Found], reasons: list[Reason]
) -> NotebookResult:
    """A zero only if every file is accounted for by the assignment's other notebooks."""
    others = sorted(files.keys() - {found.name for found in finds})
    if not others and not reasons and any(found.work for found in finds):
        missing = Reason("notebook_missing", f"{master.name}.ipynb was not handed in.")
        return marking.not_handed_in(master, [missing])
    listed = ", ".join(map(printable, others[:5])) or "no files of the student's"
    cause = f"No notebook or script answers {master.name}.ipynb. The submission has: {listed}."
    return marking.unreadable(master, [*reasons, Reason("unreadable", cause, cause)])


def broken(masters: tuple[Master, ...], submission: Submission, cause: str) -> Result:
    """The result when the grader itself fails: everything goes to a marker, and is tried again."""
    reasons = [Reason("grader_failed", f"The grader failed on this submission: {cause}")]
    files = own_files(submission.files, ())
    results = [
        replace(marking.unreadable(master, reasons), work=work_digests(master, Found(), files))
        for master in masters
    ]
    pairs = zip(masters, results, strict=True)
    executed = {b.name: graded_notebook.assemble(b, None, result) for b, result in pairs}
    return Result(submission.student, tuple(results), executed)
