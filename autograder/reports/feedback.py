"""Writing a class's feedback pages, ready for `nbgrader release_feedback`."""

import ctypes
import multiprocessing
import os
import secrets
import signal
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course import Course
from autograder.course.assignments import read_masters, reference_files
from autograder.course.folders import is_chosen
from autograder.course.submissions import saved_notebooks
from autograder.errors import UserError
from autograder.files import SECRET_FILE, TIMESTAMP_FILE, digest
from autograder.gradebook import open_gradebook
from autograder.gradebook.standings import Standing
from autograder.grading.pool import cores
from autograder.model import Files
from autograder.notebooks import Master, parse_notebook
from autograder.reports import pages
from autograder.reports.cells import linked_pictures
from autograder.reports.feedback_page import FeedbackPage
from autograder.text import counted, some

if TYPE_CHECKING:
    from autograder.reports.withheld import Withholding

_BATCH = 25  # Students. A process pays for itself after about this many.
_ON_PARENTS_DEATH = 1  # PR_SET_PDEATHSIG


@dataclass(frozen=True)
class Feedback:
    """What one run did for one assignment."""

    assignment: str
    pages: list[Path]
    unmarked: list[str]  # Their pages say that some marks are still to come.
    ungraded: list[str]  # They have no new page.
    withheld: list[str]  # Their pages keep back what the hidden tests did.


def write_feedback(course: Course, assignment: str, students: Iterable[str] = ()) -> list[Path]:
    """The pages written for an assignment or a group. `students` holds ids or patterns."""
    runs = give_feedback(course, course.select(assignment), tuple(students))
    return [page for run in runs for page in run.pages]


def give_feedback(course: Course, names: list[str], students: tuple[str, ...]) -> list[Feedback]:
    runs = [_run(course, name, students) for name in names]
    if students and not any(run.pages or run.ungraded for run in runs):
        raise UserError(f"Nothing was handed in by {' or '.join(students)}.")
    return [run for run in runs if run.pages or run.ungraded]


def summary(course: Course, runs: list[Feedback]) -> Iterator[str]:
    if not runs:
        yield "Nothing has been handed in."
    for run in runs:
        folder = os.path.relpath(course.folder("feedback", run.assignment, "<student>"))
        count = counted(len(run.pages), "page")
        yield f"{run.assignment}: {count} in {folder}"
        if run.unmarked:
            yield f"  Still waiting for a marker, as their pages say: {some(run.unmarked)}"
        if run.withheld:
            yield f"  Without hidden tests, as work can still be handed in: {some(run.withheld)}"
            yield f"  Full pages come after autograder publish {run.assignment}, and any extension."
        if run.ungraded:
            yield f"  No page until you run autograder grade: {some(run.ungraded)}"


def _run(course: Course, assignment: str, patterns: tuple[str, ...]) -> Feedback:
    with open_gradebook(course) as gradebook:
        table, window = gradebook.standings(assignment), gradebook.register.window(assignment)
    chosen = [
        one for student, one in table.items() if is_chosen(student, patterns) and one.handed_in
    ]
    graded = [one for one in chosen if one.is_graded]
    masters = read_masters(course, assignment) if graded else []
    withheld = [one.student for one in graded if window.withholds_from(one.student)]
    written = _on_all_cores(_Writer(Author(course, assignment, masters), set(withheld)), graded)
    done = {one.student for one, own in zip(graded, written, strict=True) if own}
    for student in (s for s in table.keys() - done if is_chosen(s, patterns)):
        for outdated in course.folder("feedback", assignment, student).glob("*.html"):
            outdated.unlink(missing_ok=True)  # Or it would be returned with marks that are gone.
    return Feedback(
        assignment,
        [page for own in written for page in own],
        unmarked=[one.student for one in graded if one.student in done and one.status != "marked"],
        ungraded=[one.student for one in chosen if one.student not in done],
        withheld=[student for student in withheld if student in done],
    )


class Author:
    """Of the pages on one assignment."""

    def __init__(self, course: Course, assignment: str, masters: list[Master]) -> None:
        self.course, self.assignment, self.masters = course, assignment, masters
        cells = [cell for master in masters for cell in master.release["cells"]]
        self._pictures = linked_pictures(course.folder("release", assignment), cells)

    def pages(self, standing: Standing, is_withheld: bool) -> Files:
        """By notebook. There are none if the graded ones were deleted, or are being replaced."""
        saved = saved_notebooks(self.course, self.assignment, standing.student)
        if digest(saved) != standing.saved:
            return {}
        return {m.name: self._page(m, standing, saved, is_withheld) for m in self.masters}

    def _page(self, master: Master, standing: Standing, saved: Files, is_withheld: bool) -> bytes:
        name = f"{master.name}.ipynb"
        # Stock nbgrader saves nothing for a notebook that was not handed in.
        cells = (parse_notebook(saved[name], name) if name in saved else master.release)["cells"]
        results = standing.result.notebooks if standing.result else ()
        marks = next((one.marks for one in results if one.name == master.name), ())
        if is_withheld:  # Even a picture beside the notebook may be one that the code drew.
            page = FeedbackPage(master, self._pictures, standing, marks, self._withholding)
        else:
            graded = self.course.folder("autograded", self.assignment, standing.student)
            pictures = linked_pictures(graded, cells) | self._pictures
            page = FeedbackPage(master, pictures, standing, marks)
        return page.render(cells, self.course.zone)

    @cached_property
    def _withholding(self) -> "Withholding":
        from autograder.reports.withheld import Withholding  # It brings NumPy.

        return Withholding(self.masters, reference_files(self.course, self.masters))


class _Writer:
    def __init__(self, author: Author, withheld: set[str]) -> None:
        self.author, self.course, self.withheld = author, author.course, withheld

    def write(self, standing: Standing) -> list[Path]:
        graded, target = (
            self.course.folder(step, self.author.assignment, standing.student)
            for step in ("autograded", "feedback")
        )
        if not (made := self.author.pages(standing, standing.student in self.withheld)):
            return []
        self._address(graded, target)
        written = [self._save(target / f"{name}.html", page) for name, page in made.items()]
        if self.course.setting("CourseDirectory.groupshared", False):
            for folder in (target, target.parent):
                with suppress(PermissionError):  # Another member of the group made it.
                    folder.chmod(folder.stat().st_mode | 0o2770)
        return written

    def _address(self, graded: Path, target: Path) -> None:
        """nbgrader returns a page by these two files, and stops the whole class if one is absent.

        Work that came from an LMS has no secret, so it gets one that no one can guess.
        """
        for name, default in ((TIMESTAMP_FILE, ""), (SECRET_FILE, secrets.token_hex(64))):
            given = graded / name
            self._save(target / name, given.read_bytes() if given.is_file() else default.encode())

    def _save(self, path: Path, content: bytes) -> Path:
        shared = self.course.setting("CourseDirectory.groupshared", False)
        mode = self.course.setting("GenerateFeedback.permissions", 664 if shared else 644)
        return pages.save(path, content, int(str(mode), 8))


def _on_all_cores(writer: _Writer, students: list[Standing]) -> list[list[Path]]:
    """Forked workers inherit the libraries and the results. Only Linux forks safely."""
    workers = min(cores(), len(students) // _BATCH)
    if workers < 2 or sys.platform != "linux":
        return list(map(writer.write, students))
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, fork, _inherit, (writer, os.getpid())) as pool:
        return list(pool.map(_write, students, chunksize=_BATCH))


_inherited: list[_Writer] = []  # Filled only in a worker.


def _inherit(writer: _Writer, parent: int) -> None:
    """A worker must not outlive a command that is killed."""
    ctypes.CDLL(None).prctl(_ON_PARENTS_DEATH, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
    _inherited.append(writer)


def _write(standing: Standing) -> list[Path]:
    return _inherited[0].write(standing)
