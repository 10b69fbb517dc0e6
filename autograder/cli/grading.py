"""The `grade` command."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import click

from autograder.cli import options


@click.command()
@options.assignment
@click.option("--student", "students", multiple=True, help="Only this student. May be repeated.")
@click.option("--force", is_flag=True, help="Grade again even what has not changed.")
@options.jobs
@options.unconfined
def grade(
    name: str | None, students: tuple[str, ...], force: bool, jobs: int | None, unconfined: bool
) -> None:
    """Grade what is new or stale, into autograded/ and the gradebook."""
    from autograder.course import Course
    from autograder.grading.class_run import Request, grade_class
    from autograder.grading.pool import LocalGraders
    from autograder.grading.summary import summary

    course = Course.load()
    request = Request(students, force, confined=course.confined and not unconfined)
    with closing(LocalGraders(jobs)) as graders, progress_bar() as progress:
        outcomes = list(grade_class(course, course.select(name), request, graders, progress))
    reports = ["\n".join(summary(outcome)) for outcome in outcomes]
    click.echo("\n\n".join(reports) or "Nothing has been handed in.")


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


COMMANDS = [grade]
