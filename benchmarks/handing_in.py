"""From an upload to its verdict on a warm server, and a rush with `kill -9` in the middle."""

import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from statistics import mean, median
from urllib.parse import urlsplit

from autograder.authoring.catalogue import read_catalogue
from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook import open_gradebook
from autograder.gradebook.dossier import utc_now
from autograder.rehearsal.submitting import Server, submit
from benchmarks.classroom import PLUGIN_OFF, Classroom, Plan
from benchmarks.floor import floor
from benchmarks.grading import sure_to_end
from benchmarks.tables import CORES, Unmeasured, row, seconds, table, times
from benchmarks.workloads import NAME, NUMPY, WORKLOADS

PLAIN, JUDGED = ["numpy", "pandas"], ["markov_game", "cancer_pca"]
UPLOADS, WARM_UPS = 8, 2  # To each assignment.
RUSH, RUSH_SECONDS = 300, 60
_PATIENCE = 600


def verdicts(plan: Plan) -> None:
    table(
        "Verdicts",
        f"""From the start of an upload to its verdict in the client of `autograder submit`, on one
        warm server. Uploads go to each assignment in turn, {UPLOADS} to each, and half have
        mistakes. A notebook's own time is that of its cells in a warm process, and the goal is 1.5
        times that plus 0.3 s. Stock is the median of three runs of
        `nbgrader autograde --student`.""",
        *("Assignment", "Own time", "Goal", "Mean", "Slowest", "Stock", "Speed-up"),
    )
    room, classes = _several_assignments(plan)
    waits: dict[str, list[float]] = {name: [] for name in classes}
    with _serving(room):
        links = _links(room, UPLOADS + WARM_UPS)
        for number, link in enumerate(links.values()):
            for name, own in classes.items():
                waits[name].append(_wait(own.notebooks("submitted")[number], link, name))
                room.wait_until_graded(name)
    for name, own in classes.items():
        alone = floor(own, room.assignment(name)) * CORES / len(links)
        ours = mean(warm := waits[name][WARM_UPS:])
        stock = _stock(room, own, name) if name in PLAIN else None
        peer = (seconds(stock), times(stock / ours)) if stock else ("", "")
        row(name, *map(seconds, (alone, 1.5 * alone + 0.3, ours, max(warm))), *peer)


def rush(plan: Plan) -> None:
    size = plan.students or RUSH
    table(
        "A rush",
        f"""{size} students hand in the plain course with {NUMPY.title}, evenly over the last
        {RUSH_SECONDS} s before its deadline. Halfway, the server gets `kill -9` and is started
        again. Whoever gets no receipt tries again each second.""",
        *(
            "Receipts",
            "Graded",
            "Late",
            "Median receipt",
            "Slowest",
            "All graded after the deadline",
        ),
    )
    room = NUMPY.released(plan.scratch)
    home = room.copy().hand_in(room.assignment(NAME), NUMPY.mistakes, range(size))
    with ThreadPoolExecutor(size) as students:
        with _serving(room) as port:
            links = _links(room, size)
            with open_gradebook(Course.load(room.root)) as book:
                book.set_deadline(NAME, due := utc_now() + timedelta(seconds=RUSH_SECONDS), {})
            gap, start = (RUSH_SECONDS - 1) / size, time.monotonic()
            work = enumerate(zip(home.notebooks("submitted"), links.values(), strict=True))
            uploads = [students.submit(_upload, *pair, start + n * gap) for n, pair in work]
            time.sleep(RUSH_SECONDS / 2)
        with _serving(room, port):
            receipts = [each.result() for each in uploads]
            room.wait_until_graded(NAME)
    finished = max(0, (utc_now() - due).total_seconds())
    with open_gradebook(Course.load(room.root)) as book:
        graded = [one for one in book.standings(NAME).values() if one.status == "marked"]
    late = sum(not one.submitted or one.submitted > due for one in graded)
    row(
        len(receipts), len(graded), late, *map(seconds, (median(receipts), max(receipts), finished))
    )
    home.run("autograder", "grade")
    if late or len(graded) < size or home.scores() != room.scores():
        raise Unmeasured("Work was lost, counted as late, or scored unlike `autograder grade`.")


def _several_assignments(plan: Plan) -> tuple[Classroom, dict[str, Classroom]]:
    """The course, and for each assignment a folder with the students' work."""
    room = Classroom.of_this_course(plan.scratch, JUDGED)
    for name in PLAIN:
        source = WORKLOADS[name].released(plan.scratch).root / "source" / NAME
        shutil.copytree(source, room.root / "source" / name)
    room.run("autograder", "release")
    course, classes = Course.load(room.root), {}
    for name in PLAIN + JUDGED:
        assignment = room.assignment(name)
        known = WORKLOADS[name].mistakes if name in PLAIN else read_catalogue(course, name).mistakes
        mistakes = sure_to_end(assignment, known)
        classes[name] = room.copy().hand_in(assignment, mistakes, range(UPLOADS + WARM_UPS))
    return room, classes


@contextmanager
def _serving(room: Classroom, port: int = 0) -> Iterator[int]:
    """It ends with SIGKILL."""
    with room.serving("autograder", "serve", f"--port={port}") as printed:
        yield urlsplit(next(line for line in printed if "/enter/" in line).strip()).port or 0


def _links(room: Classroom, size: int) -> dict[str, str]:
    (room.root / "class.csv").write_text("id\n" + "".join(f"sample{n:05}\n" for n in range(size)))
    _, *rows = room.output("autograder", "invite", "--roster", "class.csv").split()
    return {line.partition(",")[0]: line.rpartition(",")[2] for line in rows}


def _wait(notebook: Path, link: str, name: str) -> float:
    start = time.perf_counter()
    *_, verdict = submit([notebook], link, name)
    if "Automatic score" not in verdict:
        raise Unmeasured(f"{name} got no score: {verdict}")
    return time.perf_counter() - start


def _upload(notebook: Path, link: str, when: float) -> float:
    """The seconds until the receipt."""
    time.sleep(max(0, when - time.monotonic()))
    while time.monotonic() < when + _PATIENCE:
        with suppress(UserError):
            Server(link).ask(f"assignments/{NAME}?file={notebook.name}", notebook.read_bytes())
            return time.monotonic() - when
        time.sleep(1)
    raise Unmeasured("An upload never got a receipt.")


def _stock(ours: Classroom, own: Classroom, name: str) -> float:
    room = own.copy(PLUGIN_OFF)
    students = [path.parent.parent.name for path in room.notebooks("submitted")[:3]]
    taken = median(room.run("nbgrader", "autograde", name, f"--student={s}") for s in students)
    if not room.scores() or room.scores().items() - ours.scores().items():
        raise Unmeasured(f"Stock nbgrader's scores are not ours: {room.scores()}")
    return taken
