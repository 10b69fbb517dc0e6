"""The commands that grade a class, and deal with what needs a look."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from getpass import getuser
from typing import TYPE_CHECKING

import click

from autograder.cli import options
from autograder.errors import UserError

if TYPE_CHECKING:
    from autograder.grading.pool import Graders


@click.command()
@options.assignment
@options.students
@click.option("--force", is_flag=True, help="Grade again even what has not changed.")
@options.jobs
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the Dask cluster at this address.")
@options.unconfined
def grade(
    name: str | None,
    students: tuple[str, ...],
    force: bool,
    jobs: int | None,
    scheduler: str | None,
    unconfined: bool,
) -> None:
    """Grade what is new or stale, into autograded/ and the gradebook."""
    from autograder.course import Course
    from autograder.runs.class_run import RunRequest, grade_class
    from autograder.runs.summary import summary

    course = Course.load()
    request = RunRequest(students, force, confined=course.confined and not unconfined)
    names = course.select(name)
    reports = []
    try:
        with closing(_graders(jobs, scheduler)) as graders, progress_bar() as progress:
            for run in grade_class(course, names, request, graders, progress):
                reports.append("\n".join(summary(run)))
    finally:  # An error in one assignment must not hide whose marks changed in the others.
        if reports:
            click.echo("\n\n".join(reports))
    if not reports:
        click.echo("Nothing has been handed in.")


@click.command()
@options.assignment
@options.students
@click.option(
    "--settle", "kept", multiple=True, metavar="ID", help="Let the marks stand as they are."
)
@click.option("--discard", "dropped", multiple=True, metavar="ID", help="Drop what is out of date.")
def attention(
    name: str | None, students: tuple[str, ...], kept: tuple[str, ...], dropped: tuple[str, ...]
) -> None:
    """List the open reasons for a human look, or settle some.

    In place of an ID, a code such as time_unknown stands for all the reasons that have it.
    """
    from autograder.course import Course

    course = Course.load()
    names = course.select(name)
    from autograder.gradebook import open_gradebook
    from autograder.runs.attention import listing, open_items, settle

    with open_gradebook(course) as gradebook:
        items = open_items(gradebook, names, students)
        lines = (
            settle(gradebook, items, kept, dropped, getuser())
            if kept or dropped
            else listing(items)
        )
        click.echo("\n".join(lines))


@click.command()
@options.assignment
@options.jobs
@options.unconfined
def compare(name: str | None, jobs: int | None, unconfined: bool) -> None:
    """List the scores that grading here would change, and why. Nothing is written."""
    from autograder.course import Course

    course = Course.load()
    names, failures = course.select(name), []
    from autograder.gradebook import open_gradebook
    from autograder.runs import comparison

    confined = course.confined and not unconfined
    with closing(_graders(jobs, None)) as graders, open_gradebook(course) as gradebook:
        for each in names:
            try:
                click.echo(
                    "\n".join(comparison.compare(course, gradebook, each, graders, confined))
                )
            except UserError as error:
                failures.append(str(error))
    if failures:
        raise UserError("\n".join(dict.fromkeys(failures)))


def _graders(jobs: int | None, scheduler: str | None) -> "Graders":
    if not scheduler:
        from autograder.grading.pool import LocalGraders

        return LocalGraders(jobs)
    if jobs:
        raise UserError("--jobs does not apply to a cluster. Set --nthreads on its workers.")
    from autograder.grading.cluster import ClusterGraders

    return ClusterGraders(scheduler)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """One bar for each assignment, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda name, done, total: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bars:

        def advance(name: str, done: int, total: int) -> None:
            if name not in tasks:
                tasks[name] = bars.add_task(escape(name), total=total)
            bars.update(tasks[name], completed=done)

        yield advance


COMMANDS = [grade, attention, compare]
