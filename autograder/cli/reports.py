"""The `feedback` and `report` commands."""

import os

import click

from autograder.cli import options
from autograder.cli.lms import send_back
from autograder.errors import UserError


@click.command()
@options.assignment
@options.students
@click.option("--zip", "zipped", is_flag=True, help="Also pack them for Canvas or Moodle.")
def feedback(name: str | None, students: tuple[str, ...], zipped: bool) -> None:
    """Write each student's feedback page, into feedback/.

    ASSIGNMENT may be a group. Without it, all graded work gets its pages.
    """
    if zipped and not name:
        raise UserError("Name the assignment or group whose feedback goes into the archive.")
    from autograder.course import Course

    course = Course.load()
    names = course.select(name)  # A misspelt name need not wait for nbgrader's import.
    from autograder.reports.feedback import give_feedback, summary

    runs = give_feedback(course, names, students)
    click.echo("\n".join(summary(course, runs)))
    if zipped and name:
        send_back(course, name, [page for run in runs for page in run.pages])


@click.command()
@options.assignment
def report(name: str | None) -> None:
    """Write one page on how the class did, into reports/.

    ASSIGNMENT may be a group. Without it, the page covers the whole course.
    """
    from autograder.course import Course

    course = Course.load()
    course.select(name)
    from autograder.reports.class_report import write_report

    click.echo(f"Wrote {os.path.relpath(write_report(course, name))}")


COMMANDS: list[click.Command] = [feedback, report]
