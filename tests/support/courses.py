"""Tiny courses on disk, driven through the real commands."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from autograder.sandbox.guest.confinement import obstacle
from tests.support.forks import PATIENCE_SECONDS, run_forked
from tests.support.judges import run_here, shared_graders

REPOSITORY = Path(__file__).parents[2]
PLUGIN = "from autograder.plugin import install\ninstall(c)\n"
CONFINED = obstacle() is None


def cell(kind, source, grade_id=None, points=None, solution=False, task=False, tags=()):
    made = {"cell_type": kind, "source": dedent(source).strip("\n"), "metadata": {}}
    if grade_id:
        made["id"] = grade_id
        made["metadata"]["nbgrader"] = {
            "schema_version": 3,
            "grade_id": grade_id,
            "grade": points is not None and not task,
            "solution": solution,
            "locked": not solution,
            "task": task,
            **({} if points is None else {"points": points}),
        }
    if tags:
        made["metadata"]["tags"] = list(tags)
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def answer(grade_id, source):
    """A code answer. The body of a function, or else the whole cell, is the solution."""
    first, _, rest = dedent(source).strip("\n").partition("\n")
    if first.startswith("def "):
        source = f"{first}\n    ### BEGIN SOLUTION\n{rest}\n    ### END SOLUTION"
    return cell("code", source, grade_id, solution=True)


def graded_test(grade_id, points, visible, hidden=""):
    region = f"\n### BEGIN HIDDEN TESTS\n{dedent(hidden).strip()}\n### END HIDDEN TESTS"
    return cell("code", visible + (region if hidden else ""), grade_id, points)


def notebook(cells, kernel="python3", language="python"):
    kernel = {"name": kernel, "display_name": language.title(), "language": language}
    cells = [{"id": f"text-{number}"} | cell for number, cell in enumerate(cells)]
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


# Three questions worth 1, 2 and 4 points, so that a total tells which ones passed.
RIGHT = {
    "total": "def total(values):\n    return sum(values)",
    "squares": "def squares(n):\n    return [i * i for i in range(1, n + 1)]",
    "middle": "def middle(values):\n    return sorted(values)[len(values) // 2]",
    "essay": "Outliers barely move it.",
}
WRONG_SQUARES = "def squares(n):\n    return [1, 4]"
SCHEME = "It resists outliers. **Marking scheme.** Eight points for robustness."
REFERENCE = "\n\n\n".join(RIGHT[name] for name in ("total", "squares", "middle")) + "\n"
MISTAKES = """\
from autograder.checks.mistakes import Mistake

SQUARES = [
    Mistake("starts at zero", cell="squares", edit={"1, n + 1": "n"}, hint="Start from 1."),
]
"""


def _cells(setup, tests):
    cells = [cell("markdown", "# A problem set"), cell("code", setup, "setup")]
    for (name, visible, hidden), points in zip(tests, (1, 2, 4), strict=True):
        cells += [
            cell("markdown", f"## Write `{name}`, for {points} points"),
            answer(name, RIGHT[name]),
            graded_test(f"{name}_test", points, visible, hidden),
        ]
    essay = cell("markdown", SCHEME, "essay", 8, solution=True)
    return [*cells, cell("markdown", "## Why prefer the median to the mean?"), essay]


def plain_cells():
    return _cells(
        "import numpy as np",
        [
            ("total", "assert total([1, 2]) == 3", "assert total([31, 11]) == 42"),
            ("squares", "assert squares(2) == [1, 4]", "assert squares(4) == [1, 4, 9, 16]"),
            ("middle", "assert middle([3, 1, 2]) == 2", "assert middle([9, 1, 77, 2, 80]) == 9"),
        ],
    )


def judged_cells():
    first = """
        from autograder import judge
        from solutions import ps1 as reference
        from solutions.mistakes import ps1 as mistakes

        judge.function("total", reference.total, [[31, 11], [5], [0.5, 2, 7]])
    """
    squares = 'judge.function("squares", reference.squares, range(6), mistakes=mistakes.SQUARES)'
    middle = 'judge.function("middle", reference.middle, [[9, 1, 77, 2, 80], [4], [8, 6, 7]])'
    return _cells(
        "import numpy as np\n\nfrom autograder import check",
        [
            ("total", "check.equal(total([1, 2]), 3)", first),
            ("squares", "check.equal(squares(2), [1, 4])", squares),
            ("middle", "check.equal(middle([3, 1, 2]), 2)", middle),
        ],
    )


def _environment():
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


@dataclass
class ScratchCourse:
    root: Path

    @classmethod
    def create(cls, root, cells, config="", files=None):
        """A course with one released assignment, ps1."""
        return cls(root).set_up(cells, config, files)

    def set_up(self, cells, config, files):
        trusting = "" if CONFINED else "c.Autograder.unconfined = True\n"
        header = "c = get_config()\nc.CourseDirectory.course_id = 'scratch'\n"
        self.write({"nbgrader_config.py": header + trusting + config, **(files or {})})
        self.write_source(cells)
        self.autograder("release")
        return self

    @classmethod
    def plain(cls, root, config=""):
        return cls.create(root, plain_cells(), config)

    @classmethod
    def judged(cls, root, config=""):
        files = {"solutions/ps1.py": REFERENCE, "solutions/mistakes/ps1.py": MISTAKES}
        files |= {"solutions/__init__.py": "", "solutions/mistakes/__init__.py": ""}
        return cls.create(root, judged_cells(), PLUGIN + config, files)

    def copy(self, root):
        return ScratchCourse(Path(shutil.copytree(self.root, root, symlinks=True)))

    def write(self, files):
        for name, content in files.items():
            (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
            content = json.dumps(content) if isinstance(content, dict) else content
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a") as config:
            config.write(line + "\n")

    def write_source(self, cells, assignment="ps1", name=None):
        self.write({f"source/{assignment}/{name or assignment}.ipynb": notebook(cells)})

    def answered(self, answers=RIGHT, assignment="ps1", name=None, **others):
        """The released notebook, with answers typed into the cells of those ids."""
        path = self.root / f"release/{assignment}/{name or assignment}.ipynb"
        released = json.loads(path.read_text())
        for each in released["cells"]:
            each["source"] = (answers | others).get(each["id"], "".join(each["source"]))
        return released

    def hand_in(self, student, content=None, name="ps1.ipynb", assignment="ps1"):
        """`content` is a notebook, text or bytes; by default, all the right answers."""
        content = self.answered() if content is None else content
        self.write({f"submitted/{student}/{assignment}/{name}": content})

    def start(self, program, *arguments, **options):
        environment = _environment() | options.pop("env", {})
        command = [sys.executable, "-m", program, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.root, env=environment, **pipes, **options)

    def run(self, program, *arguments, fails=False, **options):
        """What a new Python printed. It must succeed, or with `fails` must not."""
        process = self.start(program, *arguments, **options)
        printed = process.communicate(timeout=PATIENCE_SECONDS)[0]
        assert (process.returncode != 0) == fails, printed
        return printed

    def fork(self, program, *arguments, fails=False):
        """As `run`, without the wait for imports."""
        status, printed = run_forked(program, list(map(str, arguments)), self.root, _environment())
        assert (status != 0) == fails, printed
        return printed

    def autograder(self, *arguments, fails=False, **options):
        """By the quickest way that will do. Where a cold start matters, use `run`."""
        if options:
            return self.run("autograder", *arguments, fails=fails, **options)
        if arguments[0] == "grade" and not fails and "--jobs" not in arguments:
            return run_here(arguments, self.root, shared_graders()).output
        return self.fork("autograder", *arguments, fails=fails)

    def nbgrader(self, *arguments, fails=False):
        return self.fork("nbgrader", *arguments, fails=fails)

    def sql(self, statement, *parameters):
        with closing(sqlite3.connect(self.root / "gradebook.db")) as db, db:
            db.row_factory = sqlite3.Row
            return [dict(row) for row in db.execute(statement, parameters)]

    def grades(self, assignment="ps1"):
        """The gradebook's grade rows, by student and cell."""
        rows = self.sql(
            """select s.student_id, c.name, n.flagged, n.late_submission_penalty, s.timestamp, g.*
            from grade g join base_cell c on c.id = g.cell_id
            join submitted_notebook n on n.id = g.notebook_id
            join submitted_assignment s on s.id = n.assignment_id
            join assignment a on a.id = s.assignment_id where a.name = ?""",
            assignment,
        )
        table = {}
        for row in rows:
            table.setdefault(row["student_id"], {})[row["name"]] = row
        return table

    def totals(self, assignment="ps1"):
        """The sum of the automatic scores of each student."""
        return {
            student: sum(row["auto_score"] or 0 for row in rows.values())
            for student, rows in self.grades(assignment).items()
        }

    def mark_by_hand(self, student, grade_id, score, comment=None, assignment="ps1"):
        row = self.grades(assignment)[student][grade_id]
        marked = "update grade set manual_score = ?, needs_manual_grade = 0 where id = ?"
        self.sql(marked, score, row["id"])
        commented = """update comment set manual_comment = ? where notebook_id = ?
            and cell_id in (select id from base_cell where name = ?)"""
        self.sql(commented, comment, row["notebook_id"], grade_id)

    def autograded(self, student, assignment="ps1"):
        path = self.root / f"autograded/{student}/{assignment}/{assignment}.ipynb"
        return json.loads(path.read_text())
