"""What an assignment has looked like, so that marks survive its rewording and its renaming."""

from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import Connection

from autograder.baseline import Baseline
from autograder.files import digest
from autograder.gradebook.connection import has_ours
from autograder.gradebook.forms import key_of
from autograder.gradebook.tables import HISTORIES
from autograder.intake.wordings import with_released
from autograder.model import Wordings
from autograder.notebooks import Master


class Features(Struct, frozen=True):
    """What a cell keeps when it, or its notebook, gets another name."""

    jupyter_id: str
    text: str


class History(Struct):
    wordings: Wordings = {}
    cells: dict[str, Features] = {}  # The latest, by `key_of`.
    baselines: dict[str, Baseline] = {}  # Only the latest, by a digest of its inputs.
    reconciled: str = ""  # A digest of the source and of nbgrader's cells, when they last agreed.
    group_due: datetime | None = None  # The deadline, if it was given to the whole group.
    published: datetime | None = None  # When students were given their marks and feedback.

    def followed_by(self, masters: list[Master]) -> "History":
        cells = {
            key_of(master.name, slot.grade_id): Features(
                slot.cell.get("id", ""), digest([slot.role, slot.source])[:16]
            )
            for master in masters
            for slot in master.slots
            if slot.grade_id
        }
        wordings = with_released(self.wordings, masters)
        return msgspec.structs.replace(self, wordings=wordings, cells=cells)


def renamed(gone: set[str], new: set[str], before: History, after: History) -> dict[str, str]:
    """For each cell that has gone, the new one that is clearly the same, if there is one."""

    def likeness(old: str, candidate: str) -> int:
        same_name = old.partition("/")[2] == candidate.partition("/")[2]
        if old not in before.cells:
            return same_name
        then, now = before.cells[old], after.cells[candidate]
        signs = (then.jupyter_id == now.jupyter_id != "") + (then.text == now.text)
        return signs and signs + same_name

    names = {}
    for old in gone:
        ranked = sorted(((likeness(old, each), each) for each in new), reverse=True)
        best = [candidate for signs, candidate in ranked if signs == ranked[0][0] > 0]
        if len(best) == 1 and all(likeness(o, best[0]) < ranked[0][0] for o in gone - {old}):
            names[old] = best[0]
    return names


def read_history(db: Connection, assignment: str) -> History:
    query = HISTORIES.select().filter_by(assignment=assignment)
    row = db.execute(query).first() if has_ours(db) else None
    return msgspec.json.decode(row.content, type=History) if row else History()


def write_history(db: Connection, assignment: str, history: History) -> None:
    db.execute(HISTORIES.delete().filter_by(assignment=assignment))
    content = msgspec.json.encode(history).decode()
    db.execute(HISTORIES.insert().values(assignment=assignment, content=content))
