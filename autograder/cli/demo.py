"""The `demo` command."""

import sys
from contextlib import closing
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

import click

from autograder.cli import options
from autograder.cli.grading import progress_bar
from autograder.text import counted

if TYPE_CHECKING:
    from autograder.runs.class_run import RunReport

_CLASS_SIZE = 30
_SAMPLES_OF_THE_REST = 8


@click.command()
@options.assignment
def demo(name: str | None) -> None:
    """Release, grade and report on sample students, in a scratch course under demo/.

    The whole class hands in the first assignment, and a quarter of it each of the others.
    """
    from autograder.authoring import demo as sample_class
    from autograder.authoring.release import release
    from autograder.course import Course
    from autograder.reports.class_report import write_report
    from autograder.reports.feedback import write_feedback
    from autograder.runs.class_run import RunRequest
    from autograder.runs.lanes import Lanes
    from autograder.sandbox.guest.confinement import obstacle

    original = Course.load()
    names = original.select(name)
    names.sort(key=lambda each: original.group_of(each) is None)
    course = sample_class.scratch_copy(original, original.root / "demo")
    students = [f"sample{number:02}" for number in range(1, _CLASS_SIZE + 1)]
    click.echo(f"Releasing {counted(len(names), 'assignment')}, and handing in sample work…")
    for each in names:
        release(course, each)
    # Only the course's own code runs here, so a machine without confinement will do.
    with closing(Lanes(course, names, RunRequest(confined=obstacle() is None))) as lanes:
        lanes.warm_up()
        sample_class.hand_in_class(course, names, students, _SAMPLES_OF_THE_REST)
        with progress_bar() as progress:
            runs = lanes.grade(progress)
    pages = [page for each in names for page in write_feedback(course, each)]
    _show_scores(runs)
    click.echo(f"Class report:    {write_report(course, None)}")
    click.echo(f"Feedback pages:  {course.root / 'feedback'} ({len(pages)} of them)")
    click.echo(f"Start with:      {pages[len(students) // 2]}")
    click.echo(f"Mark the written answers in your browser:\n\n  {_serve_command(course.root)}")


def _serve_command(root: Path) -> str:
    """It works whether or not this environment is active."""
    return f"cd {quote(str(root))} && {quote(sys.executable)} -m autograder serve"


def _show_scores(runs: list["RunReport"]) -> None:
    from rich import print
    from rich.markup import escape
    from rich.table import Table

    table = Table(
        "Assignment",
        "Out of",
        "Automatic scores, from the first sample to the last",
        box=None,
        pad_edge=False,
    )
    for run in runs:
        scores = (score for _, score in sorted(run.scores.items()))
        row = " ".join("   ?" if score is None else f"{score:4.3g}" for score in scores)
        table.add_row(escape(run.assignment), f"{run.points:g}", row)
    print("", table, "")


COMMANDS = [demo]
