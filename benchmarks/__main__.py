"""The `python -m benchmarks` command."""

import sys
from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from autograder.course import Course
from benchmarks import commands, grading, handing_in, marking, reference, repeat
from benchmarks.classroom import REPOSITORY, Plan
from benchmarks.tables import attempt, failures, hardware
from benchmarks.workloads import WORKLOADS

PARTS = {
    "plain": grading.plain,
    "course": grading.course,
    "regrade": grading.regrade,
    "scale": commands.scale,
    "commands": commands.commands,
    "marking": marking.marking,
    "verdicts": handing_in.verdicts,
    "rush": handing_in.rush,
    "reference": reference.reference,
    "repeat": repeat.repeat,
}
NAMES = [*WORKLOADS, *Course.load(REPOSITORY).assignments]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(NAMES),
    metavar="NAME",
    help=f"Only this workload ({', '.join(WORKLOADS)}) or assignment. May be repeated.",
)
@click.option(
    "--students",
    type=click.IntRange(2),
    help="The class size: 200, or 2 for `repeat`. The large class is ten times as big.",
)
@click.option(
    "--stock-students",
    type=click.IntRange(2),
    help="How many of them stock nbgrader is timed on: 6, or 3 for `course`.",
)
def main(
    parts: tuple[str, ...], only: tuple[str, ...], students: int | None, stock_students: int | None
) -> None:
    """Time the autograder, and print Markdown tables. By default, every part runs."""
    print(f"`{' '.join(['python -m benchmarks', *sys.argv[1:]])}` on {hardware()}.", flush=True)
    compile_dir(REPOSITORY / "autograder", quiet=1)  # As pip does when it installs.
    with TemporaryDirectory(prefix="benchmarks-") as scratch:
        plan = Plan(Path(scratch), only, students, stock_students)
        for part in parts or PARTS:
            with attempt(part):
                PARTS[part](plan)
    if failures:
        raise click.ClickException(f"Not measured: {', '.join(failures)}.")


if __name__ == "__main__":
    main()
