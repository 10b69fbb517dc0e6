"""The changes that the other packages make to the gradebook."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.baseline import Baseline
from autograder.course import Course
from autograder.course.assignments import released_notebooks
from autograder.errors import UserError
from autograder.gradebook import stock
from autograder.gradebook.access import Access
from autograder.gradebook.appeals import Appeal, appeals_in
from autograder.gradebook.attempts import Register
from autograder.gradebook.connection import Database
from autograder.gradebook.dossier import Choice, Record, utc_now
from autograder.gradebook.forms import read_layout
from autograder.gradebook.history import History, read_history, write_history
from autograder.gradebook.people import (
    Enrolment,
    hand_over,
    write_people,
)
from autograder.gradebook.pile import indexed_students
from autograder.gradebook.reader import Reader
from autograder.gradebook.receipts import Receipt, write_receipts
from autograder.gradebook.reconciling import is_reconciled, reconcile
from autograder.gradebook.survey import Survey
from autograder.intake.wordings import with_released
from autograder.notebooks import Master


@contextmanager
def open_gradebook(course: Course) -> Iterator["Gradebook"]:
    with closing(Database(course)) as database:
        yield Gradebook(course, database)


@dataclass(frozen=True)
class Graded:
    record: Record
    timestamp: datetime | None


class Gradebook(Reader):
    def __init__(self, course: Course, database: Database) -> None:
        super().__init__(course, database)
        self.access, self.register = Access(database), Register(database)

    def upgrade(self) -> None:
        """Create the gradebook, or bring it to today's format. Any write does that first."""
        self._clerk.database.upgrade()

    def catch_up(self, name: str) -> None:
        """Store what people have changed, and bring nbgrader's tables into line."""
        self._clerk.catch_up(name)

    def take_in(self, name: str) -> None:
        """Put on the pile what stock nbgrader has graded. It costs little if there is none."""
        with self._clerk.database.reading() as db:
            is_known = bool(read_layout(db, name).id)
            new = set(self.course.students(name, "autograded")) - indexed_students(db, name)
        if is_known and new and self.masters(name):
            self._clerk.catch_up(name, sorted(new))

    def remember_release(self, name: str) -> None:
        """Call it before a release is replaced, since students may hold the old wording."""
        masters = released_notebooks(self.course, name)
        with self._editing_history(name) as history:
            history.wordings = with_released(history.wordings, masters)

    def remember_baseline(self, name: str, inputs: str, baseline: Baseline) -> None:
        with self._editing_history(name) as history:
            history.baselines = {inputs: baseline}

    def remember_group_deadline(self, name: str, due: datetime | None) -> None:
        """None says that the assignment's deadline is its own."""
        with self._editing_history(name) as history:
            history.group_due = due

    def publish(self, name: str, is_published: bool = True) -> None:
        with self._editing_history(name) as history:
            history.published = (history.published or utc_now()) if is_published else None

    def reconcile(self, name: str, masters: list[Master]) -> list[str]:
        """Make the assignment's cells those of `masters`. Returns notes for the instructor."""
        if is_reconciled(self._clerk, name, masters):
            self.catch_up(name)
            return []
        return reconcile(self._clerk, name, masters)

    def survey(self, name: str, masters: list[Master], students: list[str] | None) -> Survey:
        """Reconcile, and tell where the class stands, from one reading of its dossiers."""
        clerk = self._clerk
        notes = [] if is_reconciled(clerk, name, masters) else reconcile(clerk, name, masters)
        return Survey(clerk.catch_up(name, students), self.people(students), notes)

    def record(self, name: str, batch: list[Graded]) -> None:
        """Results, with all that follows from them, in one commit."""
        by_student = {graded.record.result.student: graded for graded in batch}
        present = self._clerk.present(name)
        with self._clerk.changing(present, by_student, adopt=False) as cabinet:
            for student, graded in by_student.items():
                present.forget(student)
                cabinet[student].replace_record(graded.record)
                cabinet[student].form.timestamp = graded.timestamp

    def decide(self, name: str, choices: dict[str, list[Choice]], who: str) -> datetime:
        """They make one change, whose time is returned."""
        with self._clerk.changing(self._clerk.present(name), choices) as cabinet:
            at = utc_now()
            for student, made in choices.items():
                for choice in made:
                    cabinet[student].decide(choice, who, at)
        return at

    def appeal(self, name: str, student: str, appeal: Appeal) -> None:
        """Once for each question."""
        with self._clerk.changing(self._clerk.present(name), [student]) as cabinet:
            if appeal.key in appeals_in(cabinet[student]):
                raise UserError("You have already asked about this question.")
            cabinet[student].decide(appeal.choice, f"the student {student}")

    def credit(self, notebook_id: str, who: str, shown: dict[str, str]) -> None:
        """Store, under a marker's name, what they have just saved on a formgrader page.

        `shown` is what `on_show` gave as the page was drawn, perhaps before a regrade.
        """
        name, student = self._owner(notebook_id)
        with self._clerk.changing(self._clerk.present(name), [student], who) as cabinet:
            cabinet[student].rebase_marks(shown)

    def set_deadline(self, name: str, due: datetime, extensions: dict[str, timedelta]) -> None:
        self.catch_up(name)
        if extensions or due != self.deadline(name):
            with self._clerk.changing(self._clerk.present(name), None, adopt=False) as cabinet:
                stock.set_deadline(cabinet.db, self.course.id, name, due)
                cabinet.read_layout_again()
                for student, extension in extensions.items():
                    cabinet[student].form.extension = extension or None

    def save_people(self, people: dict[str, Enrolment]) -> None:
        with self._clerk.database.writing() as db:
            write_people(db, people)

    def hand_over(self, students: dict[str, str]) -> None:
        """`students` are by their stand-ins, whose folders must have become theirs."""
        with self._clerk.database.writing() as db:
            hand_over(db, students)
        self._clerk.present.cache_clear()

    def save_receipts(self, folder: str, receipts: dict[str, Receipt], only: str = "") -> None:
        with self._clerk.database.writing() as db:
            write_receipts(db, folder, receipts, only)

    @contextmanager
    def _editing_history(self, name: str) -> Iterator[History]:
        with self._clerk.database.writing() as db:
            yield (history := read_history(db, name))
            write_history(db, name, history)
