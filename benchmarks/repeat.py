"""Whether regrading gives the same scores, also on a machine that is fully loaded."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from autograder.authoring.catalogue import read_catalogue
from autograder.course import Course
from benchmarks.classroom import REPOSITORY, Classroom, Plan
from benchmarks.grading import sure_to_end
from benchmarks.tables import CORES, Unmeasured, row, table

REGRADES = 10  # On an idle machine, and as many again on a busy one.


def repeat(plan: Plan) -> None:
    students, _ = plan.sizes(2)
    names = plan.chosen(Course.load(REPOSITORY).assignments)
    table(
        "Regrading",
        f"""`autograder grade --force` on {len(names)} assignments, with {students} students each:
        the model answer, or that with known mistakes.""",
        *("Machine", "Regrades", "Scores in each", "That differ from the first run"),
    )
    room = Classroom.of_this_course(plan.scratch, names)
    room.run("autograder", "release")
    for name in names:
        assignment = room.assignment(name)
        mistakes = sure_to_end(assignment, read_catalogue(Course.load(room.root), name).mistakes)
        room.hand_in(assignment, mistakes, range(students))
    room.run("autograder", "grade")
    first = room.scores()
    for machine, loops in {"As found": 0, f"With {CORES} endless loops running": CORES}.items():
        with _busy(loops):
            differing = []
            for _ in range(REGRADES):
                room.run("autograder", "grade", "--force")
                differing += list(room.scores().items() - first.items())
        row(machine, REGRADES, len(first), len(differing))
        if differing:
            raise Unmeasured(f"These scores changed: {differing}")


@contextmanager
def _busy(loops: int) -> Iterator[None]:
    spinning = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(loops)]
    try:
        yield
    finally:
        for process in spinning:
            process.kill()
            process.wait()
