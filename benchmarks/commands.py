"""How grading grows with the class, and what every other command costs."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from shutil import rmtree
from statistics import mean
from zipfile import ZipFile

import psutil

from autograder.cli import main
from autograder.course import Course
from benchmarks.classroom import PLUGIN_OFF, PLUGIN_ON, REPOSITORY, Classroom, Plan
from benchmarks.pages import ATTEMPTS, VISITS, Tour
from benchmarks.tables import Unmeasured, attempt, row, seconds, table, times
from benchmarks.workloads import NAME, WRITTEN

SMALL_CLASS, STOCK_RELEASES = 30, 3


@dataclass(frozen=True)
class GradedClass:
    released: Classroom  # As it was before anything was handed in.
    room: Classroom
    size: int
    seconds: float
    peak_bytes: int


@cache
def _released(plan: Plan) -> Classroom:
    return WRITTEN.released(plan.scratch)


def _handed_in(released: Classroom, size: int, setting: str = "") -> Classroom:
    return released.copy(setting).hand_in(released.assignment(NAME), WRITTEN.mistakes, range(size))


@cache
def _graded(plan: Plan, size: int) -> GradedClass:
    room = _handed_in(released := _released(plan), size)
    finished = threading.Event()
    with ThreadPoolExecutor(1) as watcher:
        peak = watcher.submit(_peak_bytes, finished)
        try:
            duration = room.run("autograder", "grade")
        finally:
            finished.set()
    return GradedClass(released, room, size, duration, peak.result())


def _peak_bytes(finished: threading.Event) -> int:
    peak = 0
    while not finished.wait(0.1):
        peak = max(peak, sum(map(_resident, psutil.Process().children(recursive=True))))
    return peak


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss
    return 0


def scale(plan: Plan) -> None:
    students, _ = plan.sizes()
    table(
        "Class size",
        f"""`autograder grade` on the plain course with {WRITTEN.title}. Memory is the resident size
        of the whole process tree, sampled ten times a second. A shared page counts in each process
        that has it.""",
        *("Students", "Time", "Peak memory", "Regrade, nothing changed", "Notebooks run again"),
    )
    with attempt("scale"):
        small, large = (_scale_row(_graded(plan, size)) for size in (students, 10 * students))
        growth = large.seconds / small.seconds, large.peak_bytes / small.peak_bytes
        row("Growth", *map(times, growth), "", "")


def _scale_row(graded: GradedClass) -> GradedClass:
    written = {path: path.stat().st_mtime_ns for path in graded.room.notebooks("autograded")}
    regrade = graded.room.run("autograder", "grade")
    again = sum(path.stat().st_mtime_ns != before for path, before in written.items())
    memory = f"{graded.peak_bytes / 2**20:,.0f} MB"
    row(f"{graded.size:,}", seconds(graded.seconds), memory, seconds(regrade), again)
    return graded


def _ours(*arguments: str) -> Callable[[GradedClass], float]:
    return lambda graded: graded.room.run("autograder", *arguments)


def _check(graded: GradedClass) -> float:
    return graded.room.run("autograder", "check", graded.room.notebooks("submitted")[1])


def _collect(graded: GradedClass) -> float:
    room = graded.released.copy()
    with ZipFile(room.root / "uploads.zip", "w") as archive:
        for path in graded.room.notebooks("submitted"):
            archive.write(path, f"{path.parents[1].name}.ipynb")
    return room.run("autograder", "collect", NAME, "uploads.zip")


def _through_plugin(graded: GradedClass) -> float:
    return _handed_in(graded.released, graded.size, PLUGIN_ON).run("nbgrader", "autograde", NAME)


def _authoring(*arguments: str) -> Callable[[GradedClass], float]:
    """These read no student's work, and some change the course."""
    return lambda graded: graded.released.copy().run("autograder", *arguments)


def _hints(graded: GradedClass) -> float:
    (room := graded.released.copy()).run("autograder", "new", "ps2")
    return room.run("autograder", "hints", "ps2")


def _publish(graded: GradedClass) -> float:
    taken = graded.room.run("autograder", "publish", NAME)
    graded.room.run("autograder", "publish", NAME, "--withdraw")
    return taken


COMMANDS = {
    "autograder --help": _ours("--help"),
    "autograder new": _authoring("new", "ps2"),
    "autograder sync": _ours("sync"),
    "autograder data": _ours("data"),
    "autograder audit": _ours("audit"),
    "autograder hints": _hints,
    "autograder demo": _authoring("demo"),
    "autograder release": _ours("release"),
    "autograder check": _check,
    "autograder collect": _collect,
    "autograder grade": lambda graded: graded.seconds,
    "autograder grade, with nothing changed": _ours("grade"),
    "autograder grade --student --force": _ours("grade", "--student=sample00002", "--force"),
    "nbgrader autograde, with the plugin": _through_plugin,
    "autograder compare": _ours("compare"),
    "autograder attention": _ours("attention"),
    "autograder feedback": _ours("feedback"),
    "autograder report": _ours("report"),
    "autograder export": _ours("export"),
    "autograder invite --everyone": _ours("invite", "--everyone"),
    "autograder publish": _publish,
}
_ON_THE_TOUR = {"serve", "submit"}


def commands(plan: Plan) -> None:
    sizes = SMALL_CLASS, 10 * plan.sizes()[0]
    feedback = _commands_table(plan, sizes).get("autograder feedback", [])
    with attempt("pages"):
        _pages_table(plan, sizes)
    _beside_stock(plan, dict(zip(sizes, feedback, strict=False)))
    timed = {command.replace(",", "").split()[1] for command in COMMANDS} | _ON_THE_TOUR
    if untimed := main.commands.keys() - timed:
        raise Unmeasured(f"Not timed: {', '.join(sorted(untimed))}.")


def _commands_table(plan: Plan, sizes: tuple[int, int]) -> dict[str, list[float]]:
    table(
        "Commands",
        f"On the plain course with {WRITTEN.title}. `check` takes one student's notebook.",
        *("Command", *(f"{size:,} students" for size in sizes)),
    )
    measured = {}
    for command, measure in COMMANDS.items():
        with attempt(command):
            measured[command] = [measure(_graded(plan, size)) for size in sizes]
            row(command, *map(seconds, measured[command]))
    return measured


def _pages_table(plan: Plan, sizes: tuple[int, int]) -> None:
    table(
        "Pages",
        f"""Every address of `autograder serve` but a hub's sign-in, on the same course, with half
        the written answers marked. A page's time is the median of {VISITS} requests after a first.
        A form is sent once, and its time includes the page that it leads to. For "Who has handed
        in", every student has {ATTEMPTS} attempts.""",
        *("Page or form", *(f"{size:,} students" for size in sizes)),
    )
    small, large = (Tour(_graded(plan, size).room).take() for size in sizes)
    for title in small:
        row(title, seconds(small[title]), seconds(large[title]))


def _beside_stock(plan: Plan, feedback: dict[int, float]) -> None:
    _, subset = plan.sizes()
    table(
        "Feedback and release",
        f"""Stock `nbgrader generate_feedback` writes {subset} pages, and each further student adds
        its median time per page. `nbgrader generate_assignment` takes one assignment a call, so
        the mean of up to {STOCK_RELEASES} calls is multiplied by their number.""",
        *("Work", "Ours", "Stock", "Speed-up"),
    )
    for size, ours in feedback.items():
        with attempt("stock feedback"):
            _compare(f"Feedback, {size:,} students", ours, _stock_feedback(plan, subset, size))
    with attempt("releasing this course"):
        _release_row(plan)


def _stock_feedback(plan: Plan, subset: int, size: int) -> float:
    room = _graded(plan, subset).room.copy()
    rmtree(room.root / "feedback", ignore_errors=True)  # Ours may have been there first.
    return room.run_stock("generate_feedback", NAME, "feedback/*/*/*.html", size)


def _release_row(plan: Plan) -> None:
    names = plan.chosen(Course.load(REPOSITORY).assignments)
    room = Classroom.of_this_course(plan.scratch, names)
    other = room.copy(PLUGIN_OFF)
    ours = room.run("autograder", "release")
    each = mean(other.run("nbgrader", "generate_assignment", n) for n in names[:STOCK_RELEASES])
    _compare(f"Releasing {len(names)} assignments", ours, each * len(names))


def _compare(work: str, ours: float, stock: float) -> None:
    row(work, seconds(ours), seconds(stock), times(stock / ours))
