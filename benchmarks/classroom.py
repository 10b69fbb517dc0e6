"""Scratch courses with sample students, and the clock around a command."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from subprocess import PIPE
from tempfile import mkdtemp
from typing import Any, Self

from autograder.assignment import Assignment
from autograder.authoring import samples
from autograder.checks.mistakes import Mistake
from autograder.course import Course
from autograder.course.assignments import load_assignment
from autograder.course.folders import CONFIG_FILE
from autograder.files import write_files
from benchmarks.outputs import saved_outputs, with_outputs
from benchmarks.tables import Unmeasured

REPOSITORY = Path(__file__).parents[1]
PLUGIN_ON = "from autograder.plugin import install\ninstall(c)"
PLUGIN_OFF = "c.Autograder.installed = False"
# Stock nbgrader starts the `python` on the path as its kernel.
_PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
_PATIENCE = 600
_SCORES = """
    select work.student_id, assignment.name || '/' || cell.name, grade.auto_score, test.max_score
    from grade
    join base_cell cell on cell.id = grade.cell_id
    join grade_cells test on test.id = cell.id and test.cell_type = 'code'
    join submitted_notebook notebook on notebook.id = grade.notebook_id
    join submitted_assignment work on work.id = notebook.assignment_id
    join assignment on assignment.id = work.assignment_id
"""

Scores = dict[tuple[str, str], tuple[float | None, float]]  # Score and points by student and test.


@dataclass(frozen=True)
class Plan:
    """What the command line asked for. Each part has its own default sizes."""

    scratch: Path
    only: tuple[str, ...]
    students: int | None
    stock_students: int | None

    def chosen(self, names: Iterable[str]) -> list[str]:
        """Those that `--only` names, or all if it names none of them."""
        names = list(names)
        return [name for name in names if name in self.only] or names

    def sizes(self, students: int = 200, stock_students: int = 6) -> tuple[int, int]:
        students = self.students or students
        return students, min(students, self.stock_students or stock_students)


@dataclass(frozen=True)
class Classroom:
    root: Path

    @classmethod
    def empty(cls, scratch: Path) -> Self:
        return cls(Path(mkdtemp(dir=scratch)))

    @classmethod
    def of_this_course(cls, scratch: Path, names: list[str]) -> Self:
        """These assignments of the repository's course, not yet released."""
        room = cls.empty(scratch)
        for folder in ["solutions", *(f"source/{name}" for name in names)]:
            shutil.copytree(REPOSITORY / folder, room.root / folder)
        shutil.copy(REPOSITORY / CONFIG_FILE, room.root)
        room.configure("c.Autograder.groups = {}")
        return room

    def copy(self, setting: str = "") -> Self:
        room = self.empty(self.root.parent)
        shutil.copytree(self.root, room.root, dirs_exist_ok=True)
        room.configure(setting)
        return room

    def configure(self, setting: str) -> None:
        with (self.root / CONFIG_FILE).open("a") as config:
            print(setting, file=config)

    def assignment(self, name: str) -> Assignment:
        return load_assignment(Course.load(self.root), name)

    def hand_in(
        self, assignment: Assignment, mistakes: Sequence[Mistake], numbers: Iterable[int]
    ) -> Self:
        """Add students, whose every answer differs. Those with an even number make mistakes.

        Each hands in the whole released folder, as `nbgrader submit` does, with saved outputs.
        """
        model = samples.model_answers(assignment)
        saved = saved_outputs(assignment, self.root.parent)
        for number in numbers:
            answers = dict(model)
            made = 0 if number % 2 else min(len(mistakes), 1 + number % 3)
            for mistake in random.Random(number).sample(mistakes, made):
                answers[mistake.cell] = mistake.apply(model[mistake.cell])
            own = {cell: _personal(source, number) for cell, source in answers.items()}
            folder = self.root / "submitted" / f"sample{number:05}" / assignment.name
            released = self.root / "release" / assignment.name
            notebooks = shutil.ignore_patterns("*.ipynb")
            shutil.copytree(released, folder, ignore=notebooks, copy_function=os.link)
            write_files(folder, with_outputs(samples.filled_in(assignment, own), saved))
        return self

    def notebooks(self, step: str) -> list[Path]:
        return sorted(self.root.glob(f"{step}/*/*/*.ipynb"))

    def query(self, statement: str) -> list[Any]:
        with closing(sqlite3.connect(self.root / "gradebook.db")) as gradebook, gradebook:
            return gradebook.execute(statement).fetchall()

    def wait_until_graded(self, name: str) -> None:
        """Until a server has answered every attempt, and filed each student's that counts."""
        waiting = f"""select 1 from autograder_attempt where assignment = '{name}' group by student
            having count(verdict) < count(*) or not max(is_filed)
            or max(chosen is not null and not is_filed)"""
        for _ in range(10 * _PATIENCE):
            if not self.query(waiting):
                return
            time.sleep(0.1)
        raise Unmeasured(f"Some attempts at {name} were never graded.")

    def scores(self) -> Scores:
        return {row[:2]: row[2:] for row in self.query(_SCORES)}

    def output(self, module: str, *arguments: object) -> str:
        """What `python -m module` prints here."""
        command = [sys.executable, "-m", module, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.root, env=os.environ | {"PATH": _PATH}, capture_output=True, text=True
        )
        if done.returncode:
            raise Unmeasured(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[-3000:]}")
        return done.stdout

    def run(self, module: str, *arguments: object) -> float:
        """The seconds that `python -m module` takes here, from start to exit."""
        start = time.perf_counter()
        self.output(module, *arguments)
        return time.perf_counter() - start

    @contextmanager
    def serving(self, module: str, *arguments: str, **environment: str) -> Iterator[Iterable[str]]:
        """The lines that a server prints."""
        command, env = [sys.executable, "-m", module, *arguments], os.environ | environment
        with subprocess.Popen(command, cwd=self.root, env=env, stdout=PIPE, text=True) as server:
            try:
                yield server.stdout or ()
            finally:
                server.kill()

    def run_stock(self, command: str, name: str, writes: str, students: float) -> float:
        """The seconds that nbgrader would take for a class, from a run on the few that are here.

        It serves one student after another, so the gaps between the files that it `writes` are the
        cost of each further student. Its start-up is counted once, and the median leaves out the
        stalls of a few seconds that its kernels sometimes have.
        """
        measured = self.run("nbgrader", command, name)
        finished = sorted(path.stat().st_mtime for path in self.root.glob(writes))
        gaps = [later - earlier for earlier, later in pairwise(finished)]
        return measured - sum(gaps) + (students - 1) * median_low(gaps)


def _personal(source: str, number: int) -> str:
    return f"{source}\n# {number}" if source.startswith("%%") else f"draft = {number}\n{source}"
