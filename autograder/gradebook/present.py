"""An assignment's files as they are now, against which stored marks are checked."""

from functools import cached_property

from autograder.course import Course
from autograder.course.assignments import (
    neighbour_notebooks,
    neighbours,
    read_masters,
    source_files,
)
from autograder.course.inputs import Inputs, class_inputs, own_inputs
from autograder.course.submissions import (
    HandIn,
    documents,
    hand_ins,
    outward_state,
    read_with_time,
    saved_notebooks,
    saved_state,
)
from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook.dossier import Record
from autograder.gradebook.forms import key_of
from autograder.intake.finding import Found, find_work, own_files
from autograder.model import Files, Wordings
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

    def hand_in(self, student: str) -> HandIn | None:
        """Without listing the class, whose size must not slow a marker's save."""
        return next(iter(hand_ins(self.course, self.name, student)), None)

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

    def quoted(self, key: str) -> str:
        """The title of the cell with this `key_of`."""
        notebook, _, cell = key.partition("/")
        return next((m.quoted(cell) for m in self.masters if m.name == notebook), "An answer")

    def inputs(self, student: str, record: Record | None = None) -> Inputs:
        if student not in self._own:
            self._own[student] = self._own_inputs(self.hand_ins[student], record)
        return self._shared | self._own[student]

    def _own_inputs(self, hand_in: HandIn, record: Record | None) -> Inputs:
        then = record and record.outward_state
        if record and then and then == outward_state(self.course, hand_in):
            return {part: record.inputs[part] for part in ("work", "time")}
        return own_inputs(*read_with_time(self.course, hand_in))

    def saved(self, student: str, record: Record | None = None) -> str:
        """As `Record.saved`."""
        if student not in self._saved:
            self._saved[student] = self._saved_now(student, record)
        return self._saved[student]

    def _saved_now(self, student: str, record: Record | None) -> str:
        folder = self.course.folder("autograded", self.name, student)
        if record and record.saved_state and record.saved_state == saved_state(folder):
            return record.saved
        return digest(saved_notebooks(self.course, self.name, student))

    def find(self, files: Files, wordings: Wordings) -> tuple[Files, dict[Master, Found]]:
        """The student's own files among these, and the work in them for each notebook."""
        course, name, masters = self.course, self.name, self.masters
        own = own_files(files, source_files(course, name), neighbour_notebooks(course, name))
        others = neighbours(course, name, masters)
        return own, {each: find_work(each, own, masters, others, wordings) for each in masters}

    def documents(self, student: str) -> list[str]:
        """The PDFs, pictures and the like that they handed in, which an answer may refer to."""
        hand_in = self.hand_in(student)
        return documents(self.course, self.name, hand_in) if hand_in else []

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
