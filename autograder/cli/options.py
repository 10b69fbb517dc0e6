"""Arguments and options that several commands share."""

import click

assignment = click.argument("name", metavar="[ASSIGNMENT]", required=False)
students = click.option(
    "--student", "students", multiple=True, help="Only this student. May be repeated."
)
jobs = click.option(
    "--jobs", "-j", type=click.IntRange(1), help="Submissions at a time. By default, one per core."
)
unconfined = click.option(
    "--unconfined",
    is_flag=True,
    help="Run student code with no confinement, where the machine offers none.",
)
