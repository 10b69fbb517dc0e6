"""The scratch assignment with a rubric for its essay, and a class that has answered it."""

from tests.support.courses import cell, plain_cells

NOTE = "Robust alone is too little."
SCHEME = f"""
It depends only on the order, and $\\bar x$ on every value.

**Marking scheme.**

- 4 points: Says that it resists outliers.
  - {NOTE}
- 2 points: Says why $\\bar x$ does not.
- 1 point: Gives an example.
"""
TESTS = 7  # What the right code earns.


def cells(scheme=SCHEME):
    return [*plain_cells()[:-1], cell("markdown", scheme, "essay", 8, solution=True)]


def graded(office, **essays):
    for student, essay in essays.items():
        office.hand_in(student, office.answered(essay=essay))
    office.autograder("grade")


def numbered(size):
    """Essays by student, from which a test can tell whose is on the page."""
    return {f"sample{number:02}": f"Essay number {number:02}." for number in range(size)}


def author_of(shown):
    return "sample" + shown.partition("Essay number ")[2][:2]


def essay_scores(office):
    rows = office.export().items()
    return {student: float(row["ps1/essay"]) for student, row in rows if row["ps1/essay"]}
