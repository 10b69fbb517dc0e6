"""An assignment's files as they are now, against which stored marks are checked."""

from functools import cached_property

from autograder.course import Course
from autograder.course.assignments import read_masters
from autograder.course.inputs import Inputs, class_inputs, own_inputs
from autograder.course.submissions import HandIn, hand_ins, read_with_time, saved_notebooks
from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook.forms import key_of
from autograder.notebooks import Master


class Present:
    """Each thing is read when first asked for, and once."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.fault = ""  # Why the assignment cannot be read, which must not stop the others.
        self._own: dict[str, Inputs] = {}
        self._saved: dict[str, str] = {}

    @cached_property
    def hand_ins(self) -> dict[str, HandIn]:
        return {each.student: each for each in hand_ins(self.course, self.name)}

    @cached_property
    def masters(self) -> list[Master]:
        try:
            return read_masters(self.course, self.name)
        except UserError as error:
            self.fault = str(error)
            return []

    @cached_property
    def points(self) -> dict[str, float]:
        """Of each graded cell in the source, in the order of the pages."""
        return {key_of(m.name, s.grade_id): s.points or 0 for m in self.masters for s in m.graded}

    def inputs(self, student: str) -> Inputs:
        if student not in self._own:
            self._own[student] = own_inputs(*read_with_time(self.course, self.hand_ins[student]))
        return self._shared | self._own[student]

    def saved(self, student: str) -> str:
        """As `Record.saved`."""
        if student not in self._saved:
            self._saved[student] = digest(saved_notebooks(self.course, self.name, student))
        return self._saved[student]

    def forget(self, student: str) -> None:
        self._own.pop(student, None)
        self._saved.pop(student, None)

    @cached_property
    def _shared(self) -> Inputs:
        try:
            return class_inputs(self.course, self.name, self.masters)
        except UserError as error:
            self.fault = str(error)
            return {}
