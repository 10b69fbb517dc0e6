"""A small course that the tests drive through the command line, and the files an LMS gives."""

import csv
import io
import json
import warnings
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from nbgrader.api import Gradebook

from autograder.course import Course
from tests.support.courses import cell, graded_test, notebook
from tests.support.judges import run_here, shared_graders

ASSIGNMENTS = ("hw", "core", "left", "right")
SOURCE = json.dumps(
    notebook([graded_test("code", 6, "pass"), cell("markdown", "So.", "essay", 4, solution=True)])
)
CONFIG = """
c = get_config()
c.Autograder.timezone = "America/New_York"
c.Autograder.groups = {"report": {"all_of": ["core"], "best_of": ["left", "right"]}}
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW (71),Report (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,20.00,(read only)
"Sample, Ada",101,007,ada,One,,,
"Sämple, Zoë",102,008,zoe,One,,12.50,62.5
"Sample, Bo",103,009,bo,Two,,,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Ada Sample,ada@example.edu,Submitted,,10.00,Yes,\
"Thursday, 31 January 2030, 11:17 PM",-,- well done
Participant 12,Zoë Sämple,zoe@example.edu,Submitted,,10.00,Yes,\
"Friday, 1 February 2030, 9:05 AM",-,
Participant 13,Bo Sample,bo@example.edu,No submission,,10.00,Yes,-,-,
"""


ON_TIME, LATE = "Thursday, 31 January 2030, 11:17 PM", "Friday, 1 February 2030, 9:05 AM"
EXTENDED = "Saturday, 2 February 2030, 11:59 PM"
DUE = ("--due", "2030-01-31 23:59")


def participant(number, login="", name="", status="Submitted for grading", at=ON_TIME, **more):
    """A row of a Moodle worksheet, which is blind without a login."""
    who = {"Full name": name or f"{login.title()} Sample", "Email address": f"{login}@example.edu"}
    return {
        "Identifier": f"Participant {number}",
        **(who if login else {}),
        "Status": status,
        **{title.replace("_", " "): cell for title, cell in more.items()},
        **{"Grade": "", "Maximum grade": "10.00", "Last modified (submission)": at},
    }


def worksheet(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, max(rows, key=len))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def zipped(files):
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class Classroom:
    """Each assignment has a 6-point test and a 4-point written answer."""

    def __init__(self, root):
        self.root = root

    def lay_out(self):
        (self.root / "nbgrader_config.py").write_text(CONFIG)
        for name in ASSIGNMENTS:
            self.write(f"source/{name}/{name}.ipynb", SOURCE)
        with self.gradebook() as book:
            for name in ASSIGNMENTS:
                book.add_assignment(name)
                book.add_notebook(name, name)
                book.add_grade_cell("code", name, name, max_score=6, cell_type="code")
                book.add_grade_cell("essay", name, name, max_score=4, cell_type="markdown")
                book.add_solution_cell("essay", name, name)

    @property
    def course(self):
        return Course.load(self.root)

    def gradebook(self):
        return Gradebook(self.course.db_url, "")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run(self, *arguments, fails=False):
        return run_here(arguments, self.root, shared_graders(), fails).output

    def collect(self, files, *options, name="hw", fails=False):
        download = self.write("download.zip", zipped(files))
        return self.run("collect", name, download, *options, fails=fails)

    def enrol(self, roster=CANVAS):
        return self.run("collect", "hw", "--roster", self.write("roster.csv", roster))

    def submitted(self, student, name="hw"):
        folder = self.root / "submitted" / student / name
        files = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_text() for path in files}

    def mark(self, student, code, essay=None, name="hw", **essay_columns):
        """Leave the gradebook as stock nbgrader and a marker would."""
        (self.root / "submitted" / student / name).mkdir(parents=True, exist_ok=True)
        with self.gradebook() as book, warnings.catch_warnings(action="ignore"):
            book.update_or_create_student(student)
            book.update_or_create_submission(name, student)
            test, written = (book.find_grade(c, name, name, student) for c in ("code", "essay"))
            test.auto_score, test.needs_manual_grade = code, False
            written.manual_score, written.needs_manual_grade = essay, essay is None
            for column, value in essay_columns.items():
                setattr(written, column, value)
            book.db.commit()

    def export(self, *arguments):
        """The rows written, by their first cell."""
        return {next(iter(row.values())): row for row in self._written(*arguments)}

    def filled(self, sheet, *options, name="hw"):
        """The marks in the filled sheet, by login, else email, else participant number."""
        marks = {}
        for row in self._written(name, "--into", sheet, *options):
            who = row.get("SIS Login ID") or row.get("Email address") or row.get("Identifier")
            if who and (mark := row.get("Grade", list(row.values())[-1])):
                marks[who.removesuffix("@example.edu").removeprefix("Participant ")] = mark
        return marks

    def extensions(self, name="hw"):
        """In hours, by student."""
        with self.gradebook() as book:
            rows = book.assignment_submissions(name)
            return {r.student_id: r.extension.total_seconds() / 3600 for r in rows if r.extension}

    def _written(self, *arguments):
        self.said = self.run("export", *arguments, "-o", "out.csv")
        with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
