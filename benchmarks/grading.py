"""`autograder grade` beside `nbgrader autograde`, on plain courses and on this one."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from statistics import geometric_mean

from autograder.assignment import Assignment
from autograder.authoring.catalogue import read_catalogue
from autograder.checks.mistakes import Mistake
from autograder.course import Course
from autograder.files import write_files
from autograder.notebooks import HIDDEN
from benchmarks.classroom import PLUGIN_OFF, REPOSITORY, Classroom, Plan, Scores
from benchmarks.floor import SAMPLE_SECONDS, floor
from benchmarks.tables import CORES, Unmeasured, attempt, row, seconds, table, times
from benchmarks.workloads import NAME, WORKLOADS, Workload

_FLOOR = f"""The floor is the submitted notebooks' own cells, visible checks and figures included,
    in a warm process: the mean over about {SAMPLE_SECONDS} s of them, times the class size,
    divided by {CORES} cores."""


def plain(plan: Plan) -> None:
    students, subset = plan.sizes()
    table(
        f"Plain courses, {students} students",
        f"""Whole commands on fresh copies. All submissions differ, and half have mistakes. Stock
        nbgrader grades {subset} of them, with the same scores as ours, and each further student
        adds its median time per student. Its two processes have a gradebook each. {_FLOOR}""",
        *("Course", "Ours", "Stock", "Speed-up", "Stock, two processes", "Speed-up", "Floor"),
    )
    for name in plan.chosen(WORKLOADS):
        with attempt(name):
            _plain_row(plan, WORKLOADS[name], students, subset)


def _plain_row(plan: Plan, workload: Workload, students: int, subset: int) -> None:
    released = workload.released(plan.scratch)
    assignment = released.assignment(NAME)
    half = max(2, subset // 2)
    room, alone, *pair = (
        released.copy().hand_in(assignment, workload.mistakes, numbers)
        for numbers in (range(students), range(subset), range(half), range(subset - half, subset))
    )
    ours = room.run("autograder", "grade")
    stock = _autograde(alone, NAME, students)
    with ThreadPoolExecutor(2) as together:
        shared = max(together.map(lambda each: _autograde(each, NAME, students / 2), pair))
    for other in (alone, *pair):
        if not other.scores() or other.scores().items() - room.scores().items():
            raise Unmeasured(f"Stock nbgrader's scores are not ours: {other.scores()}")
    row(
        workload.title,
        seconds(ours),
        *(seconds(stock), times(stock / ours)),
        *(seconds(shared), times(shared / ours)),
        seconds(floor(room, assignment)),
    )


def regrade(plan: Plan) -> None:
    students, _ = plan.sizes()
    table(
        f"Regrading and disk use, {students} students",
        """One statement is added to a hidden test of a class that is graded. A student's run then
        ends with that test, or with the last one that they failed. Disk use is that of
        `autograded/`, where a file with several links counts once.""",
        *("Course", "First run", "First test mended", "Last test mended", "Nothing changed"),
        *("Disk", "The course's data"),
    )
    for name in plan.chosen(WORKLOADS):
        with attempt(name):
            _regrade_row(plan, WORKLOADS[name], students)


def _regrade_row(plan: Plan, workload: Workload, students: int) -> None:
    room = workload.released(plan.scratch)
    assignment = room.assignment(NAME)
    room.hand_in(assignment, workload.mistakes, range(students))
    durations, source = [room.run("autograder", "grade")], room.root / "source" / NAME
    for question in (workload.questions[0], workload.questions[-1]):
        text, test = (source / f"{NAME}.ipynb").read_text(), question.hidden
        (source / f"{NAME}.ipynb").write_text(text.replace(test, f"{test}; assert True"))
        durations.append(room.run("autograder", "grade"))
    durations.append(room.run("autograder", "grade"))
    files = (path.stat() for path in (room.root / "autograded").rglob("*"))
    sizes = {status.st_ino: status.st_blocks * 512 for status in files}.values()
    disk = (f"{sum(each) / 10**6:.1f} MB" for each in (sizes, map(len, assignment.files.values())))
    row(workload.title, *map(seconds, durations), *disk)


def course(plan: Plan) -> None:
    students, subset = plan.sizes(200, 3)
    table(
        f"This course, {students} students",
        f"""Ours is measured on the whole class of {students}, start-up included, and is not scaled.
        Submissions are the model answers, half of them with known mistakes; the data are the
        samples. Stock nbgrader runs the same hidden tests, and no visible ones, in the student's
        kernel, for {subset} students, and each further one adds its median time per student. It
        gives neither partial credit nor a second chance, so the last column compares which tests
        earn full marks in a further run of ours without one. {_FLOOR}""",
        *("Assignment", "Students", "Ours", "Stock", "Speed-up", "Floor", "Ours / floor"),
        "Same verdict",
    )
    ratios = []
    names = plan.chosen(Course.load(REPOSITORY).assignments)
    released = Classroom.of_this_course(plan.scratch, names)
    released.run("autograder", "release")
    for name in names:
        with attempt(name):
            ratios.append(_course_row(released, name, students, subset))
    if ratios:
        speed_up, over_floor = (times(geometric_mean(each)) for each in zip(*ratios, strict=True))
        row(f"Geometric mean of {len(ratios)}", students, "", "", speed_up, "", over_floor, "")


def _course_row(released: Classroom, name: str, students: int, subset: int) -> tuple[float, float]:
    assignment = released.assignment(name)
    mistakes = sure_to_end(assignment, read_catalogue(Course.load(released.root), name).mistakes)
    room = released.copy().hand_in(assignment, mistakes, range(students))
    other = _without_visible_checks(released.copy(PLUGIN_OFF), assignment)
    other.hand_in(other.assignment(name), mistakes, range(subset))
    write_files(other.root / "source" / name, assignment.files)
    ours = room.run("autograder", "grade", name)
    if any(b"ran for more than" in path.read_bytes() for path in room.notebooks("autograded")):
        raise Unmeasured(f"A sample answer to {name} ran into the time limit.")
    stock = _autograde(other, name, students)
    least = floor(room, assignment)
    strict = released.copy("c.Autograder.second_chance = False")
    strict.hand_in(assignment, mistakes, range(subset)).run("autograder", "grade", name)
    row(
        *(name, students, seconds(ours), seconds(stock), times(stock / ours)),
        *(seconds(least), times(ours / least), _agreement(strict.scores(), other.scores())),
    )
    return stock / ours, ours / least


def _without_visible_checks(room: Classroom, assignment: Assignment) -> Classroom:
    """In a kernel, a failed visible check would keep the hidden region below it from running."""
    for master in assignment.masters:
        cells = [
            slot.cell | {"source": f"{slot.preparation}\n{region[0]}"}
            if (region := HIDDEN.search(slot.source))
            else slot.cell
            for slot in master.slots
        ]
        path = room.root / "source" / assignment.name / f"{master.name}.ipynb"
        path.write_text(json.dumps(master.source | {"cells": cells}))
    room.run("autograder", "release", assignment.name)
    return room


def _autograde(room: Classroom, name: str, students: float) -> float:
    return room.run_stock("autograde", name, "autograded/*/*/*.ipynb", students)


def sure_to_end(assignment: Assignment, mistakes: list[Mistake]) -> list[Mistake]:
    """Leave out any mistake in a `while` loop, or in a cell on which such a loop depends."""
    slots = [s for m in assignment.masters for s in m.slots if s.kind == "code"]
    risky: set[str] = set()
    needed: set[str] = set()
    for slot in reversed(slots):
        if _loops(slot.visible) or slot.defines & needed:
            risky.add(slot.grade_id)
            needed |= set(re.findall(r"\w+", slot.visible))
    return [m for m in mistakes if m.cell not in risky and not any(map(_loops, m.edit.values()))]


def _loops(source: str) -> bool:
    return bool(re.search(r"^\s*while\b", source, re.MULTILINE))


def _agreement(ours: Scores, stock: Scores) -> str:
    """Tests without points have no verdict to compare."""
    tests = {key: points for key, (_, points) in stock.items() if points}
    apart = [k for k, full in tests.items() if (ours[k][0] == full) != (stock[k][0] == full)]
    names = ", ".join(sorted({test for _, test in apart}))
    return f"{len(tests) - len(apart)} of {len(tests)}" + (f" (not {names})" if apart else "")
