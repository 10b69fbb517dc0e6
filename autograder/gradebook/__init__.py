"""The one owner of marks: what grading found, what people decided, and whether a total is final.

A `Dossier` holds all that is stored about one student's work on one assignment. Readers and
writers alike load it, `notice` what people have changed in nbgrader's tables, and ask
`finality.standing`. Writers then save it and bring nbgrader's tables into line.
"""

from autograder.gradebook.book import Gradebook, open_gradebook

__all__ = ["Gradebook", "open_gradebook"]
