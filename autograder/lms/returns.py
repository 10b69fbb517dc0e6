"""The archive from which an LMS attaches each student's feedback to their submission."""

import io
import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.gradebook.receipts import Receipt
from autograder.lms.folders import lms_receipts
from autograder.lms.placing import SUPERSEDED
from autograder.model import Files, Json

RENAME = b"<!-- Your feedback is a web page. To read it, end this file's name with .html -->\n"
ABOVE_THE_PAGE = (
    "# Your feedback is below. Do not run this cell, which would clear it.\n"
    '# If colours, formulas or pictures are missing, use Jupyter\'s command "Trust Notebook".'
)
EXPOSED = "Not in the archive, as Canvas would show each one's own marks to their whole group"
NO_ADDRESS = {
    "canvas": "Not in the archive, as Canvas attaches feedback only to an uploaded file",
    "moodle": "Not in the archive, until you collect with the grading worksheet as --roster",
    "": "Not in the archive, as their work was not collected from Canvas or Moodle",
}


@dataclass
class Returns:
    archives: dict[str, Path] = field(default_factory=dict)  # By LMS.
    students: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # Likewise.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def write_archives(gradebook: Gradebook, name: str, pages: list[Path]) -> Returns:
    """Pack the `pages` just written for an assignment or a group, into reports/."""
    course, returns = gradebook.course, Returns()
    receipts = lms_receipts(gradebook, name)
    own = _by_student(gradebook, name, pages)
    exposed = _marked_apart_in_groups(receipts)
    for student in own:
        receipt = receipts.get(student, Receipt())
        if receipt.successor:
            returns.remarks[f"Not in the archive, {SUPERSEDED}"].append(student)
        elif student in exposed:
            returns.remarks[EXPOSED].append(student)
        elif receipt.address:
            returns.students[receipt.lms].append(student)
        else:
            returns.remarks[NO_ADDRESS[receipt.lms]].append(student)
    if not returns.students:
        causes = "".join(f" {remark}." for remark in returns.remarks)
        raise UserError(f"There is no feedback on {name} to send back.{causes}")
    for lms, students in returns.students.items():
        path = returns.archives[lms] = course.root / "reports" / f"{name}-feedback-{lms}.zip"
        path.parent.mkdir(exist_ok=True)
        with ZipFile(draft := path.with_name(f".{path.name}"), "w", ZIP_DEFLATED) as archive:
            for student in students:
                read = {title: page.read_bytes() for title, page in own[student].items()}
                for entry, content in PACKERS[lms](receipts[student].address, read).items():
                    archive.writestr(entry, content)
        draft.replace(path)
    return returns


def _marked_apart_in_groups(receipts: dict[str, Receipt]) -> set[str]:
    """Canvas gives such members one and the same file, each under their own name."""
    senders = defaultdict(set)
    for each in receipts.values():
        senders[each.version, each.digest].add(each.sender)
    return {s for s, r in receipts.items() if r.version and len(senders[r.version, r.digest]) > 1}


def _by_student(gradebook: Gradebook, name: str, pages: list[Path]) -> dict[str, dict[str, Path]]:
    """Each one's pages, under titles that differ even if two assignments' notebooks do not."""
    course, found = gradebook.course, defaultdict[str, dict[str, Path]](dict)
    folders = {
        course.folder("feedback", assignment, student): (student, assignment)
        for assignment in course.select(name)
        for student in course.students(assignment, "feedback")
    }
    for page in pages:
        student, assignment = folders[page.parent]
        title = "-".join(dict.fromkeys([assignment, page.stem]))
        found[student][f"{title}-feedback.html"] = page
    return found


def _for_moodle(address: str, pages: Files) -> Files:
    return {f"{address}_{title}": page for title, page in pages.items()}


def _for_canvas(address: str, pages: Files) -> Files:
    """Canvas renames it after the student's own file, so it has to be of that file's kind."""
    path = PurePosixPath(address)
    if wrap := {".ipynb": _as_notebook, ".zip": _as_zip}.get(path.suffix.lower()):
        return {address: wrap(pages)}
    return {f"{path.stem}.html": RENAME + b"\n".join(pages.values())}


def _as_notebook(pages: Files) -> bytes:
    outputs = [
        {
            "output_type": "display_data",
            "data": {"text/html": page.decode()},
            "metadata": {"text/html": {"isolated": True}},  # Its styles stay off Jupyter's page.
        }
        for page in pages.values()
    ]
    cell: Json = {"cell_type": "code", "id": "feedback", "metadata": {}, "execution_count": None}
    cell |= {"source": ABOVE_THE_PAGE, "outputs": outputs}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}  # Or Jupyter asks.
    notebook = {"cells": [cell], "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()


def _as_zip(pages: Files) -> bytes:
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for title, page in pages.items():
            archive.writestr(title, page)
    return content.getvalue()


PACKERS = {"canvas": _for_canvas, "moodle": _for_moodle}
