"""Grading one submission: plain data in, plain data out, and no database."""

import traceback
from dataclasses import replace
from math import inf

from autograder import syntax
from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.files import overlay
from autograder.grading import folder, graded_notebook, marking
from autograder.grading.bench import Bench
from autograder.grading.model_run import model_run
from autograder.grading.versions import Version, best_of, grade_version
from autograder.intake.digests import run_digests, work_digests
from autograder.intake.finding import Found, find_work, may_hold_answers, own_files
from autograder.model import Files, NotebookResult, Result, Submission
from autograder.notebooks import Master
from autograder.reasons import Reason
from autograder.sandbox.host.supervisor import Budget
from autograder.text import printable


class Grader:
    """It needs a process of its own."""

    def __init__(self) -> None:
        self.bench = Bench()

    def load(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.bench.load(assignment)

    def grade(self, submission: Submission) -> Result:
        syntax.forget_if_many()
        self.bench.budget = Budget(inf if submission.is_model else self.assignment.limits.in_all)
        try:
            if submission.is_model:
                return Result("", (), baseline=model_run(self.bench, self.assignment))
            return self._grade(submission)
        except (UserError, OSError):  # The machine's trouble, which would hit everyone.
            raise
        except Exception as error:
            traceback.print_exc()
            return broken(self.assignment.masters, submission, repr(error)[:300])

    def _grade(self, submission: Submission) -> Result:
        assignment, masters = self.assignment, self.assignment.masters
        handed_in = own_files(submission.files, assignment.files, assignment.neighbour_notebooks)
        written = own_files(handed_in, assignment.baseline.outputs)
        finds = {
            master: find_work(master, written, masters, assignment.neighbours, assignment.wordings)
            for master in masters
        }
        # A group's upload may hold only the other members' notebooks.
        is_for_others = len(handed_in) < len(own_files(submission.files, assignment.files))
        may_lack_it = submission.optional or (is_for_others and not may_hold_answers(handed_in))
        is_incomplete = any(reason.code == "file_not_read" for reason in submission.reasons)
        is_found = any(each.work or each.reasons for each in finds.values())
        absent = may_lack_it and not is_found and not is_incomplete
        versions = self._run(submission, finds)
        results, executed, pictures = [], {}, Files()
        for master, found in finds.items():
            if version := versions.get(master):
                found, result = version.found, version.result
                pictures |= folder.linked_pictures(version.work, version.files)
            elif found.reasons:
                result = marking.unreadable(master, found.reasons)
            elif absent:
                result = marking.not_handed_in(master, [])
            else:
                result = _missing(master, handed_in, list(finds.values()), is_incomplete)
            reasons = (*submission.reasons, *result.reasons)
            if self.bench.budget.has_cut_short:
                reasons += (_out_of_time(assignment.limits.in_all),)
            work = work_digests(master, found, handed_in)
            runs = run_digests(master, found, handed_in)
            results.append(replace(result, reasons=reasons, work=work, runs=runs))
            executed[master.name] = graded_notebook.assemble(master, found.work, result)
        return Result(submission.student, tuple(results), executed, absent, pictures)

    def _run(self, submission: Submission, finds: dict[Master, Found]) -> dict[Master, Version]:
        """The notebooks in order. Each finds the files that those before it wrote."""
        works = {master: found.work for master, found in finds.items() if found.work}
        chosen: dict[Master, Version] = {}
        left: Files = {}
        for master in works:
            versions, starts = [], {}
            is_plain_regrade = master is self.assignment.masters[-1] and not finds[master].rivals
            earlier = submission.earlier if is_plain_regrade else None
            for found in [finds[master], *finds[master].rivals]:
                assert found.work
                laid = folder.lay_out(
                    self.assignment, submission.files, found.name, works | {master: found.work}
                )
                starts[found.name] = laid
                gather = master is not list(works)[-1] or folder.may_link_pictures(found.work)
                files = overlay(laid, left)
                versions.append(
                    grade_version(
                        self.bench, self.assignment, master, found, files, gather, earlier
                    )
                )
            best = chosen[master] = best_of(versions)
            works[master], start = best.work, starts[best.found.name]
            left = {name: data for name, data in best.files.items() if data is not start.get(name)}
        return chosen


def _missing(
    master: Master, files: Files, finds: list[Found], is_incomplete: bool
) -> NotebookResult:
    """A zero only if every file is accounted for by the assignment's other notebooks."""
    others = sorted(
        files.keys() - {each.name for found in finds for each in [found, *found.rivals]}
    )
    if not others and not is_incomplete and any(found.work for found in finds):
        missing = Reason("notebook_missing", f"{master.name}.ipynb was not handed in.")
        return marking.not_handed_in(master, [missing])
    listed = ", ".join(map(printable, others[:5])) or "no files of the student's"
    cause = f"No notebook or script answers {master.name}.ipynb. The submission has: {listed}."
    return marking.unreadable(master, [Reason("unreadable", cause, cause)])


def _out_of_time(seconds: float) -> Reason:
    text = f"Grading ended after {seconds:g} seconds in all. See c.Autograder.total_seconds."
    return Reason("out_of_time", text)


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
