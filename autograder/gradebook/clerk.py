"""The transactions in which dossiers are read and changed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache, partial

from sqlalchemy import Connection

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook.cabinet import Cabinet
from autograder.gradebook.connection import Database
from autograder.gradebook.noticing import UNNAMED, notice
from autograder.gradebook.penalties import LateRule
from autograder.gradebook.present import Present

_BATCH = 100  # Students in one transaction, for which a marker's save may have to wait.


class Clerk:
    """For one command or request: it remembers the files that it has read.

    `students` is None for all of them, and `adopt` is as for `notice`.
    """

    def __init__(self, course: Course, database: Database) -> None:
        self.course, self.database, self._rule = course, database, LateRule(course)
        self.present = cache(partial(Present, course))

    def noticed(
        self, present: Present, students: list[str] | None = None, adopt: bool = True
    ) -> Cabinet:
        """The files are read after the transaction, which would keep markers waiting."""
        with self.database.reading() as db:
            cabinet = Cabinet(db, present, self._rule, students)
        for dossier in cabinet.dossiers.values():
            notice(dossier, cabinet.context, adopt=adopt)
        return cabinet

    def noticed_cells(self, present: Present, keys: Collection[str]) -> Cabinet:
        """Only these cells, which is far less to read in a whole class. It adopts nothing."""
        with self.database.reading() as db:
            cabinet = Cabinet(db, present, self._rule, only=keys)
        for dossier in cabinet.dossiers.values():
            notice(dossier, cabinet.context, adopt=False)
        return cabinet

    def catch_up(self, name: str, students: list[str] | None = None) -> Cabinet:
        """Returns the dossiers, noticed, which say the same before and after they are stored."""
        self.database.upgrade()
        cabinet = self.noticed(present := self.present(name), students)
        behind = [s for s, dossier in cabinet.dossiers.items() if not cabinet.is_saved(dossier)]
        for start in range(0, len(behind), _BATCH):
            with self.changing(present, behind[start : start + _BATCH]):
                pass
        return cabinet

    @contextmanager
    def changing(
        self,
        present: Present,
        students: Collection[str] | None,
        who: str = UNNAMED,
        adopt: bool = True,
    ) -> Iterator[Cabinet]:
        with self.database.writing() as db:
            yield (cabinet := self.open(db, present, students, who, adopt))
            cabinet.save()

    def open(
        self,
        db: Connection,
        present: Present,
        students: Collection[str] | None,
        who: str = UNNAMED,
        adopt: bool = True,
    ) -> Cabinet:
        cabinet = Cabinet(db, present, self._rule, students and list(students), lock=True)
        if cabinet.dossiers and not present.masters:
            raise UserError(present.fault or f"{present.name} has no source notebook.")
        for dossier in cabinet.dossiers.values():
            notice(dossier, cabinet.context, who, adopt)
        return cabinet
