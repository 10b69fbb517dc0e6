"""Loading an assignment's dossiers and saving them, within one transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict
from typing import Any

import msgspec
import sqlalchemy as sql
from sqlalchemy import Connection

from autograder.gradebook import concerns, plans
from autograder.gradebook.attempts import read_attempts
from autograder.gradebook.changes import decision_in
from autograder.gradebook.connection import has_ours
from autograder.gradebook.context import Context
from autograder.gradebook.dossier import Dossier, Record
from autograder.gradebook.forms import Form, Forms, read_layout
from autograder.gradebook.history import read_history
from autograder.gradebook.penalties import LateRule
from autograder.gradebook.pile import index_records
from autograder.gradebook.present import Present
from autograder.gradebook.receipts import read_receipts
from autograder.gradebook.scoring import scored
from autograder.gradebook.tables import DECISIONS, FORMAT, RESULTS
from autograder.intake.wordings import with_released


class Cabinet:
    """The dossiers of some students, or of all who have one.

    With `only`, they hold just those cells and the decisions on them, and are not for saving.
    """

    def __init__(
        self,
        db: Connection,
        present: Present,
        rule: LateRule,
        students: Collection[str] | None = None,
        lock: bool = False,
        only: Collection[str] = (),
    ) -> None:
        self.db, self.name, self.students, self.lock = db, present.name, students, lock
        self._only, layout = only, read_layout(db, self.name)
        group = present.course.group_of(self.name)
        folders = [group.name, *group.members] if group else [self.name]
        self.context = Context(
            present,
            rule,
            layout.of_cells(only) if only else layout,
            with_released(read_history(db, self.name).wordings, present.masters),
            {folder: read_receipts(db, folder, students) for folder in folders},
            plans.read_latest(db, self.name, "rubric"),
            {} if only else read_attempts(db, self.name, students),
        )
        self._forms = Forms(db, self.context.layout, students, lock)
        self.dossiers = {
            student: Dossier(student, msgspec.structs.replace(form))
            for student, form in self._forms.read.items()
        }
        self._stored: set[str] = set()
        if has_ours(db):
            self._read_results()
            self._read_decisions()

    def __getitem__(self, student: str) -> Dossier:
        return self.dossiers.get(student) or self.dossiers.setdefault(student, Dossier(student))

    def _rows(self, table: sql.Table, *conditions: Any) -> Iterable[Any]:
        query = table.select().filter_by(assignment=self.name).order_by(*table.primary_key)
        chosen = [] if self.students is None else [table.c.student.in_(self.students)]
        return self.db.execute(query.where(*chosen, *conditions))

    def _read_results(self) -> None:
        for row in self._rows(RESULTS):
            dossier, mirror = self[row.student], _decode(row.mirror, Form)
            self._stored.add(row.student)
            if mirror and self._only:
                mirror.lines = {key: mirror.lines[key] for key in self._only if key in mirror.lines}
            # Otherwise the submission was deleted through nbgrader, and its marks with it.
            if mirror is None or mirror.id == dossier.form.id:
                dossier.mirror, dossier.record = mirror, _decode(row.content, Record)

    def _read_decisions(self) -> None:
        is_wanted = DECISIONS.c.subject.in_(self._only) | (DECISIONS.c.matter == "undo")
        for row in self._rows(DECISIONS, is_wanted if self._only else sql.true()):
            self[row.student].decisions.append(decision_in(row))

    def read_layout_again(self) -> None:
        """After the assignment's cells or its deadline have changed in this transaction."""
        self.context.layout = read_layout(self.db, self.name)
        self.context.rubrics = plans.read_latest(self.db, self.name, "rubric")
        self._forms = Forms(self.db, self.context.layout, self.students, self.lock)

    def wanted_form(self, dossier: Dossier) -> Form | None:
        """What nbgrader's tables should hold, if anything."""
        if not (dossier.form.id or dossier.form.extension or dossier.is_graded):
            return None
        now, context = scored(dossier, self.context), self.context
        for concern in concerns.shown_as_flags(dossier, now, context):
            now.form.flagged.update(concerns.flagged_by(concern, context))
        return now.form

    def is_saved(self, dossier: Dossier) -> bool:
        if dossier.unsaved or dossier.record_is_new:
            return False
        wanted = self.wanted_form(dossier)
        return wanted is None or wanted == dossier.form == dossier.mirror

    def save(self) -> None:
        """The dossiers must have been noticed, or people's changes would be overwritten."""
        assert not self._only
        wanted = {student: self.wanted_form(each) for student, each in self.dossiers.items()}
        self._forms.write({student: form for student, form in wanted.items() if form})
        rows: dict[bool, list[dict[str, Any]]] = defaultdict(list)
        for student, dossier in self.dossiers.items():
            if dossier.record_is_new or wanted[student] != dossier.mirror:
                content = {"content": _encode(dossier.record), "mirror": _encode(wanted[student])}
                rows[student in self._stored].append({"who": student, **content})
        named = {"assignment": self.name, "student": sql.bindparam("who")}
        if rows[True]:
            self.db.execute(RESULTS.update().filter_by(**named), rows[True])
        if rows[False]:
            self.db.execute(RESULTS.insert().values(**named, format=FORMAT), rows[False])
        new = {s: d.record for s, d in self.dossiers.items() if d.record and d.record_is_new}
        index_records(self.db, self.name, new)
        decided = [
            {"assignment": self.name, "student": student, "who": each.who, "at": each.at}
            | asdict(each.choice)
            for student, dossier in self.dossiers.items()
            for each in dossier.unsaved
        ]
        if decided:
            self.db.execute(DECISIONS.insert(), decided)


def _decode(text: str | None, kind: type) -> Any:
    return text and msgspec.json.decode(text, type=kind)


def _encode(content: object) -> str | None:
    return None if content is None else msgspec.json.encode(content).decode()
