"""A scratch course whose commands run in this process, on judges that stay warm between them."""

import csv
import io
import warnings
from contextlib import contextmanager
from dataclasses import dataclass

from nbgrader.api import Gradebook

from tests.support.courses import ScratchCourse
from tests.support.judges import WarmGraders, run_here


@dataclass
class Office(ScratchCourse):
    graders: WarmGraders = None
    db_url: str = ""

    @classmethod
    def open(cls, root, graders, cells, config="", db_url="", files=None):
        office = cls(root, graders, db_url or f"sqlite:///{root}/gradebook.db")
        return office.set_up(
            cells, f"c.CourseDirectory.db_url = {office.db_url!r}\n{config}\n", files
        )

    def autograder(self, *arguments, fails=False):
        result = run_here(arguments, self.root, self.graders, fails)
        self.printed = result.stdout
        return result.output

    def revise(self, cells, **where):
        self.write_source(cells, **where)
        return self.autograder("release")

    def export(self, name="ps1"):
        self.autograder("export", name, "-o", "-")
        return {row["student"]: row for row in csv.DictReader(io.StringIO(self.printed))}

    def exported(self, name="ps1"):
        """Each student's total or, where that is blank, their status."""
        rows = self.export(name).items()
        return {s: float(row["total"]) if row["total"] else row["status"] for s, row in rows}

    def scores(self, cell):
        return {student: rows[cell]["auto_score"] for student, rows in self.grades().items()}

    def page(self, student):
        self.autograder("feedback")
        return (self.root / f"feedback/{student}/ps1/ps1.html").read_text()

    @contextmanager
    def tables(self):
        """nbgrader's own view, as formgrader has it."""
        with warnings.catch_warnings(action="ignore"), Gradebook(self.db_url, "") as book:
            yield book
            book.db.commit()

    def mark(self, student, cell, score=None, extra=None, notebook="ps1"):
        """What formgrader does when a marker saves a score."""
        with self.tables() as book:
            grade = book.find_grade(cell, notebook, "ps1", student)
            grade.manual_score, grade.extra_credit = score, extra
            grade.needs_manual_grade = score is None and grade.auto_score is None

    def set_on_notebook(self, student, notebook="ps1", **columns):
        with self.tables() as book:
            row = book.find_submission_notebook(notebook, "ps1", student)
            for column, value in columns.items():
                setattr(row, column, value)
