"""A table of sample students, graded in one run and examined one test each."""

from dataclasses import dataclass

import pytest

KINDS = [pytest.param(kind, marks=pytest.mark.xdist_group(kind)) for kind in ("plain", "judged")]


@dataclass
class GradedClass:
    course: object
    printed: str

    def __post_init__(self):
        self.totals, self.grades = self.course.totals(), self.course.grades()

    def section(self, title):
        """The lines of one part of the run's summary."""
        return self.printed.partition(f"\n{title}")[2].partition("\n\n")[0]

    def shown(self, student):
        """All the text in the student's autograded notebook."""
        return str(self.course.autograded(student))
