"""The commands that students run: `check` and `submit`."""

import os
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.rehearsal.trial import Trial


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def check(file: Path) -> None:
    """Run your notebook or script from a clean start, before handing it in.

    The exit status is 1 if a visible check fails.
    """
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # A notebook that checks itself must not do so forever.
    from autograder.rehearsal.trial import try_out

    _say(f"Running {file.name} as it was last saved…\n")
    trial = try_out(file)
    _say("\n".join(_report(trial)))
    if any(each.failure for each in trial.checks):
        sys.exit(1)


@click.command()
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
)
@click.option(
    "--to",
    envvar="AUTOGRADER_LINK",
    metavar="LINK",
    help="Your personal link. A JupyterHub needs none.",
)
@click.option("--assignment", help="If the name of the file or its folder does not tell.")
def submit(files: tuple[Path, ...], to: str | None, assignment: str | None) -> None:
    """Hand in a notebook, a script or a zip as it was last saved, and print the verdict.

    After it, name any other files of yours that it needs. The exit status is 0 with a receipt.
    """
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # Checking or grading a notebook must not hand it in.
    from autograder.rehearsal import submitting

    for text in submitting.submit(list(files), to, assignment):
        _say(f"{text.rstrip()}\n")


def _report(trial: "Trial") -> Iterator[str]:
    for each in trial.checks:
        if each.skipped:
            yield f"skipped {each.title}"
        elif not each.visible:
            yield f"hidden  {each.title}"
        elif each.doubt:
            yield f"unsure  {each.title}"
            yield textwrap.indent(each.doubt, " " * 10)
        elif each.failure:
            yield f"{click.style('FAILED', fg='red')}  {each.title}"
            yield textwrap.indent(each.failure, " " * 10)
        else:
            yield f"{click.style('passed', fg='green')}  {each.title}"
    if trial.warnings:
        yield click.style("\nBefore you hand in:", fg="yellow")
        yield from (f"  - {warning}" for warning in trial.warnings)
    visible = [each for each in trial.checks if each.visible and not each.skipped]
    passed = sum(not (each.failure or each.doubt) for each in visible)
    yield f"\n{passed} of {len(visible)} visible checks pass. Hidden tests decide the mark."
    if any(each.skipped for each in trial.checks):
        yield "The skipped steps are optional, and cost no points."


def _say(text: str) -> None:
    """A pipe on Windows has a narrow encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, errors="replace").decode(encoding))


COMMANDS = [check, submit]
