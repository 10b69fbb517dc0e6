"""The questions that the other packages ask of the gradebook, and the changes that they make."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from autograder.baseline import Baseline
from autograder.course import Course
from autograder.course.assignments import released_notebooks
from autograder.course.settings import Group
from autograder.errors import UserError
from autograder.gradebook import cells, plans
from autograder.gradebook.access import Access
from autograder.gradebook.appeals import Appeal, appeals_in
from autograder.gradebook.attempts import Register
from autograder.gradebook.cabinet import Cabinet
from autograder.gradebook.changes import Change, read_changes
from autograder.gradebook.clerk import Clerk
from autograder.gradebook.connection import Database
from autograder.gradebook.desk import Desk
from autograder.gradebook.dossier import Choice, Decision, Record, utc_now
from autograder.gradebook.finality import is_up_to_date, standing
from autograder.gradebook.forms import Forms, key_of, read_layout
from autograder.gradebook.history import History, read_history, renamed, write_history
from autograder.gradebook.orm import api
from autograder.gradebook.people import (
    Enrolment,
    hand_over,
    read_extensions,
    read_people,
    write_people,
)
from autograder.gradebook.pile import Pile, Progress, indexed_students
from autograder.gradebook.receipts import Receipt, read_receipts, write_receipts
from autograder.gradebook.rivals import Rival, find_rivals
from autograder.gradebook.standings import GroupStanding, Standing
from autograder.intake.wordings import with_released
from autograder.notebooks import Master

_BATCH = 100  # Students in one transaction, for which a marker's save may have to wait.


@contextmanager
def open_gradebook(course: Course) -> Iterator["Gradebook"]:
    with closing(Database(course)) as database:
        yield Gradebook(course, database)


@dataclass(frozen=True)
class Graded:
    record: Record
    timestamp: datetime | None


class Gradebook:
    """For one command or request: it remembers the files that it has read."""

    def __init__(self, course: Course, database: Database) -> None:
        self.course, self._clerk, self.access = course, Clerk(course, database), Access(database)
        self.register = Register(database)

    # These write nothing.

    def standings(self, name: str) -> dict[str, Standing]:
        """Every student of the course, in order of id, whether or not they handed anything in."""
        group = self.course.group_of(name)
        return self._standings(group.best_of if group and name in group.best_of else [name])[name]

    def standing(self, name: str, student: str) -> Standing:
        cabinet = self._clerk.noticed(self._clerk.present(name), [student])
        person = self.people().get(student, Enrolment())
        return standing(cabinet[student], person.name, cabinet.context)

    def masters(self, name: str) -> list[Master]:
        return self._clerk.present(name).masters

    def fault(self, name: str) -> str:
        """Why the assignment's notebooks cannot be read, if they cannot."""
        present = self._clerk.present(name)
        return "" if present.masters else present.fault

    def desks(self, name: str) -> list[Desk]:
        """One for each graded cell, in the order of the pages."""
        return [Desk(self._clerk, name, m, slot) for m in self.masters(name) for slot in m.graded]

    def progress(self, name: str) -> dict[Desk, Progress]:
        """For the questions that need a marker, or have had one."""
        desks = self.desks(name)
        with self._clerk.database.reading() as db:
            layout = read_layout(db, name)
            piles = {d: Pile(db, name, layout, d.key, self.course.excluded) for d in desks}
            found = {desk: pile.progress(desk.slot) for desk, pile in piles.items()}
        return {desk: progress for desk, progress in found.items() if progress.due}

    def changes(self, name: str, most: int, **wanted: object) -> list[Change]:
        """Newest first. `wanted` may narrow them by `who`, `student`, `at` or `before`."""
        with self._clerk.database.reading() as db:
            return read_changes(db, name, most, **wanted)

    def rivals(self, name: str, student: str) -> list[Rival]:
        cabinet = self._clerk.noticed(self._clerk.present(name), [student])
        return find_rivals(cabinet[student], cabinet.context)

    def set_aside(
        self, name: str, students: list[str] | None = None
    ) -> dict[str, dict[str, list[str]]]:
        """The files that are not to be graded, by student and by the digest of their work."""
        dossiers = self._clerk.noticed(self._clerk.present(name), students, adopt=False).dossiers
        return {student: dossier.set_aside for student, dossier in dossiers.items()}

    def group_standings(self, group: Group) -> dict[str, GroupStanding]:
        tables = self._standings(group.members)
        return {
            student: GroupStanding(
                student, one.name, group, {n: tables[n][student] for n in tables}
            )
            for student, one in tables[group.members[0]].items()
        }

    def decisions(self, name: str) -> dict[str, list[Decision]]:
        """All that people have decided, oldest first, by student."""
        dossiers = self._clerk.noticed(self._clerk.present(name)).dossiers
        return {student: dossier.decisions for student, dossier in dossiers.items()}

    def records(self, name: str) -> tuple[dict[str, Record], set[str]]:
        """The stored results by student, and the students whom grading again would not help."""
        cabinet = self._clerk.noticed(self._clerk.present(name))
        records = {s: each.record for s, each in cabinet.dossiers.items() if each.record}
        current = {s for s in records if is_up_to_date(cabinet[s], cabinet.context)}
        return records, current

    def automatic_scores(self, name: str) -> dict[str, dict[str, float | None]]:
        """As nbgrader's tables hold them, whoever put them there. By student, then `key_of`."""
        with self._clerk.database.reading() as db:
            forms = Forms(db, read_layout(db, name), None, lock=False).read
        return {
            student: {key: line.auto for key, line in form.lines.items() if line.points is not None}
            for student, form in forms.items()
        }

    def people(self) -> dict[str, Enrolment]:
        with self._clerk.database.reading() as db:
            return read_people(db)

    def deadline(self, name: str) -> datetime | None:
        with self._clerk.database.reading() as db:
            return read_layout(db, name).due

    def extensions(self, name: str) -> dict[str, timedelta]:
        with self._clerk.database.reading() as db:
            return read_extensions(db, name)

    def receipts(self, folder: str, students: list[str] | None = None) -> dict[str, Receipt]:
        with self._clerk.database.reading() as db:
            return read_receipts(db, folder, students)

    def history(self, name: str) -> History:
        with self._clerk.database.reading() as db:
            return read_history(db, name)

    def on_show(self, notebook_id: str) -> dict[str, str]:
        """The basis of each mark on the formgrader page with this id."""
        name, student = self._owner(notebook_id)
        dossier = self._clerk.noticed(self._clerk.present(name), [student])[student]
        return {key: dossier.basis_of(key, line.points) for key, line in dossier.form.lines.items()}

    # These write.

    def upgrade(self) -> None:
        """Create the gradebook, or bring it to today's format. Any write does that first."""
        with self._clerk.database.writing():
            pass

    def catch_up(self, name: str) -> None:
        """Store what people have changed, and bring nbgrader's tables into line."""
        self.upgrade()
        self._store_changes(name, None)

    def take_in(self, name: str) -> None:
        """Put on the pile what stock nbgrader has graded. It costs little if there is none."""
        with self._clerk.database.reading() as db:
            is_known = bool(read_layout(db, name).id)
            new = set(self.course.students(name, "autograded")) - indexed_students(db, name)
        if is_known and new and self.masters(name):
            self._store_changes(name, sorted(new))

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
        recorded = {master: cells.recorded_cells(self.course, name, master) for master in masters}
        self.catch_up(name)
        wanted = {
            key_of(master.name, slot.grade_id): (slot.points, slot.role in ("answer", "task"))
            for master in masters
            for slot in dict.fromkeys(master.answers + master.graded)
        }
        with self._clerk.database.writing() as db:
            layout, before = read_layout(db, name), read_history(db, name)
            is_same = layout.shape == wanted and layout.notebooks.keys() == {
                m.name for m in masters
            }
            cabinet = self._clerk.open(
                db, self._clerk.present(name), () if is_same else None, adopt=False
            )
            cells.replace_cells(db, cells.assignment_row(db, self.course, name), recorded)
            if (after := before.followed_by(masters)) != before:
                write_history(db, name, after)
            gone, new = layout.points.keys() - wanted, wanted.keys() - layout.points
            notes = _carry_over(cabinet, gone, renamed(gone, new, before, after))
            cabinet.read_layout_again()
            cabinet.save()
        return notes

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
                cells.assignment_row(cabinet.db, self.course, name).duedate = due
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

    def _store_changes(self, name: str, students: list[str] | None) -> None:
        cabinet = self._clerk.noticed(present := self._clerk.present(name), students)
        behind = [
            student for student, each in cabinet.dossiers.items() if not cabinet.is_saved(each)
        ]
        for start in range(0, len(behind), _BATCH):
            with self._clerk.changing(present, behind[start : start + _BATCH]):
                pass

    def _owner(self, notebook_id: str) -> tuple[str, str]:
        with self._clerk.database.reading() as db:
            submission = db.get_one(api.SubmittedNotebook, notebook_id).assignment
            return submission.assignment.name, submission.student_id

    def _standings(self, names: Collection[str]) -> dict[str, dict[str, Standing]]:
        cabinets = {name: self._clerk.noticed(self._clerk.present(name)) for name in names}
        people = self.people()
        everyone = set(people).union(*(c.context.present.hand_ins for c in cabinets.values()))
        tables = {
            name: {
                student: standing(
                    cabinet[student], people.get(student, Enrolment()).name, cabinet.context
                )
                for student in sorted(everyone - set(self.course.excluded))
            }
            for name, cabinet in cabinets.items()
        }
        if group := self.course.group_of(next(iter(names))):
            _note_choices([tables[name] for name in group.best_of if name in tables])
        return tables


def _note_choices(projects: list[dict[str, Standing]]) -> None:
    for table in projects:
        for student, one in table.items():
            if one.status == "missing" and any(other[student].handed_in for other in projects):
                table[student] = replace(one, status="not chosen")


def _carry_over(cabinet: Cabinet, gone: set[str], names: dict[str, str]) -> list[str]:
    """Decisions follow a cell to its new name. Those on a cell that has gone wait for it."""
    plans.follow_renaming(cabinet.db, cabinet.name, names)
    waiting = set()
    for student, dossier in cabinet.dossiers.items():
        for decision in [each for each in dossier.decisions if each.choice.subject in gone]:
            if new := names.get(decision.choice.subject):
                dossier.add(replace(decision, choice=replace(decision.choice, subject=new)))
            else:
                waiting.add((student, decision.choice.subject))
    cells = ", ".join(sorted({key for _, key in waiting}))
    note = f"What markers entered for {cells} is kept, and counts again if the cell comes back."
    return [note] if waiting else []
