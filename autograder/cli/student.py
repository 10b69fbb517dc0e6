"""The `check` command, the only one that students run."""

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


COMMANDS = [check]
