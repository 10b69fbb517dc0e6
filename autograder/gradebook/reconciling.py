"""Following the source notebooks as they change, with the decisions that were made on them."""

from dataclasses import replace

import sqlalchemy as sql

from autograder import __version__
from autograder.course import Course
from autograder.files import digest
from autograder.gradebook import plans, stock
from autograder.gradebook.cabinet import Cabinet
from autograder.gradebook.clerk import Clerk
from autograder.gradebook.forms import key_of, read_layout
from autograder.gradebook.history import read_history, renamed, write_history
from autograder.notebooks import Master


def reconcile(clerk: Clerk, name: str, masters: list[Master]) -> list[str]:
    from autograder.gradebook import cells  # It imports nbgrader.

    course = clerk.course
    recorded = {master: cells.recorded_cells(course, name, master) for master in masters}
    clerk.catch_up(name)
    wanted = {
        key_of(master.name, slot.grade_id): (slot.points, slot.role in ("answer", "task"))
        for master in masters
        for slot in dict.fromkeys(master.answers + master.graded)
    }
    with clerk.database.writing() as db:
        layout, before = read_layout(db, name), read_history(db, name)
        is_same = layout.shape == wanted and layout.notebooks.keys() == {m.name for m in masters}
        cabinet = clerk.open(db, clerk.present(name), () if is_same else None, adopt=False)
        cells.replace_cells(db, stock.assignment_id(db, course.id, name), recorded)
        after = before.followed_by(masters)
        after.reconciled = _both_sides(db, course, name, masters)
        write_history(db, name, after)
        gone, new = layout.points.keys() - wanted, wanted.keys() - layout.points
        notes = _carry_over(cabinet, gone, renamed(gone, new, before, after))
        cabinet.read_layout_again()
        cabinet.save()
    return notes


def is_reconciled(clerk: Clerk, name: str, masters: list[Master]) -> bool:
    with clerk.database.reading() as db:
        history, now = read_history(db, name), _both_sides(db, clerk.course, name, masters)
    return history.reconciled == now and history == history.followed_by(masters)


def _both_sides(db: sql.Connection, course: Course, name: str, masters: list[Master]) -> str:
    """A digest of the cells, which stock nbgrader may rewrite, and of all that they come from."""
    notebooks = stock.NOTEBOOKS
    marked = notebooks.outerjoin(stock.CELLS).outerjoin(stock.TESTS).outerjoin(stock.TASKS)
    is_own = notebooks.c.assignment_id == read_layout(db, name).id
    queries = [tables.select().where(is_own) for tables in (marked, notebooks.join(stock.SOURCES))]
    rows = [repr(tuple(row)) for query in queries for row in db.execute(query)]
    sources = [(master.name, master.source) for master in masters]
    return digest([__version__, course.described, sources, sorted(rows)])[:16]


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
