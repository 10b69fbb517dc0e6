"""The `autograder` command. Each subcommand imports its machinery only when it runs."""

import atexit
import gc
from importlib.util import find_spec
from typing import Any

import click

from autograder import __version__
from autograder.cli import authoring, demo, grading, lms, reports, student, web
from autograder.errors import UserError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except ModuleNotFoundError as error:
            if find_spec("nbgrader"):
                raise
            raise click.ClickException(
                f"This command needs {error.name}, which the students' package leaves out. "
                "To teach, pip install the autograder's own folder."
            ) from error


@click.group(
    cls=Commands,
    commands=[
        c
        for module in (authoring, demo, grading, lms, reports, student, web)
        for c in module.COMMANDS
    ],
)
@click.version_option(__version__)
def main() -> None:
    """Release, grade and return nbgrader assignments. Run it in the root of a course."""
    # Importing and unloading nbgrader makes many objects and little garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
