"""The questions that the other packages ask of the gradebook. Answering them writes nothing."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

from autograder.course import Course
from autograder.course.settings import Group
from autograder.gradebook import stock
from autograder.gradebook.changes import Change, read_changes
from autograder.gradebook.clerk import Clerk
from autograder.gradebook.connection import Database
from autograder.gradebook.desk import Desk
from autograder.gradebook.dossier import Decision
from autograder.gradebook.finality import standing
from autograder.gradebook.forms import Forms, read_layout
from autograder.gradebook.history import History, read_history
from autograder.gradebook.people import (
    Enrolment,
    read_extensions,
    read_people,
)
from autograder.gradebook.pile import Pile, Progress
from autograder.gradebook.receipts import Receipt, read_receipts
from autograder.gradebook.rivals import Rival, find_rivals
from autograder.gradebook.standings import GroupStanding, Standing
from autograder.gradebook.survey import standings_in
from autograder.notebooks import Master


class Reader:
    """For one command or request: it remembers the files that it has read."""

    def __init__(self, course: Course, database: Database) -> None:
        self.course, self._clerk = course, Clerk(course, database)

    def standings(self, name: str, students: list[str] | None = None) -> dict[str, Standing]:
        """In order of id. By default, of every student, whether or not they handed anything in."""
        group = self.course.group_of(name)
        names = group.best_of if group and name in group.best_of else [name]
        return self._standings(names, students)[name]

    def standing(self, name: str, student: str) -> Standing:
        cabinet = self._clerk.noticed(self._clerk.present(name), [student])
        person = self.people([student]).get(student, Enrolment())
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

    def automatic_scores(self, name: str) -> dict[str, dict[str, float | None]]:
        """As nbgrader's tables hold them, whoever put them there. By student, then `key_of`."""
        with self._clerk.database.reading() as db:
            forms = Forms(db, read_layout(db, name), None, lock=False).read
        return {
            student: {key: line.auto for key, line in form.lines.items() if line.points is not None}
            for student, form in forms.items()
        }

    def people(self, students: list[str] | None = None) -> dict[str, Enrolment]:
        with self._clerk.database.reading() as db:
            return read_people(db, students)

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

    def _owner(self, page: str) -> tuple[str, str]:
        with self._clerk.database.reading() as db:
            return stock.owner_of(db, page)

    def _standings(
        self, names: Collection[str], students: list[str] | None = None
    ) -> dict[str, dict[str, Standing]]:
        cabinets = [self._clerk.noticed(self._clerk.present(name), students) for name in names]
        tables = standings_in(cabinets, self.people(students))
        if group := self.course.group_of(next(iter(names))):
            _note_choices([tables[name] for name in group.best_of if name in tables])
        return tables


def _note_choices(projects: list[dict[str, Standing]]) -> None:
    for table in projects:
        for student, one in table.items():
            if one.status == "missing" and any(other[student].handed_in for other in projects):
                table[student] = replace(one, status="not chosen")
