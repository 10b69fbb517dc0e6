"""Commands for writing and releasing assignments."""

import os
import textwrap
from contextlib import closing
from pathlib import Path

import click

from autograder.cli import options
from autograder.errors import UserError
from autograder.text import counted

_check = click.option("--check", is_flag=True, help="Change nothing; fail if anything is outdated.")


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Add a small working assignment to edit. In an empty folder, start a course too."""
    from autograder.authoring.scaffold import add_assignment
    from autograder.course import Course
    from autograder.course.folders import CONFIG_FILE

    for path in add_assignment(Path.cwd(), name):
        click.echo(f"Wrote {os.path.relpath(path)}")
    if not Course.load().settings.installed:
        click.echo(
            f"nbgrader's own commands and buttons can grade it once {CONFIG_FILE} has:\n"
            "    from autograder.plugin import install\n    install(c := get_config())"
        )
    click.echo(f"Edit these, then run: autograder sync {name} && autograder release {name}")


@click.command()
@options.assignment
@_check
def sync(name: str | None, check: bool) -> None:
    """Fill the source notebooks' definitions from the solutions package."""
    from autograder.authoring import sync
    from autograder.course import Course

    course = Course.load()
    drifted = [path for each in course.select(name) for path in sync.sync(course, each, not check)]
    if check and drifted:
        raise UserError(f"{', '.join(p.name for p in drifted)} drifted. Run: autograder sync")
    for path in drifted:
        click.echo(f"Updated {path.relative_to(course.root)}")


@click.command()
@options.assignment
@_check
@click.option("--no-gradebook", is_flag=True, help="Leave the gradebook as it is.")
def release(name: str | None, check: bool, no_gradebook: bool) -> None:
    """Generate the student versions, and a zip of each in handouts/."""
    from autograder.course import Course

    course = Course.load()
    names = course.select(name)
    from autograder.authoring import release
    from autograder.authoring.releasing import release_all

    if check:
        if outdated := [path for each in names for path in release.outdated(course, each)]:
            raise UserError(
                f"{', '.join(p.name for p in outdated)}: outdated. Run: autograder release"
            )
        return
    for line in release_all(course, names, not no_gradebook):
        click.echo(line)


@click.command()
@options.assignment
def data(name: str | None) -> None:
    """Download the course's data sets into data/."""
    from autograder.course import Course, datasets

    course = Course.load()
    for path in datasets.download(course, course.select(name)):
        click.echo(path)


@click.command()
@options.assignment
@click.option("--mutations", is_flag=True, help="Also grade small changes to the model answer.")
@click.option("--cell", help="Try the wrong answers to this answer cell only.")
@click.option("--visible", is_flag=True, help="Try the visible checks only; list what they miss.")
@options.jobs
@options.unconfined
def audit(
    name: str | None,
    mutations: bool,
    cell: str | None,
    visible: bool,
    jobs: int | None,
    unconfined: bool,
) -> None:
    """Test the tests on right answers, the blank release and known mistakes."""
    from autograder.authoring.audit import Auditor
    from autograder.authoring.visible import VisibleChecks
    from autograder.course import Course
    from autograder.course.assignments import load_assignment
    from autograder.grading.pool import LocalGraders

    course = Course.load()
    failed = []
    with closing(LocalGraders(jobs)) as graders:
        for each in course.select(name):
            auditor = Auditor(course, load_assignment(course, each, not unconfined), graders)
            if not visible:
                auditor.try_answers(cell)
                auditor.try_mishaps(cell)
            if any(master.uses_checks for master in auditor.masters):
                VisibleChecks(auditor).audit(cell)
            if mutations and not auditor.audit.failures:
                auditor.try_mutations(cell)
            found = auditor.audit
            counts = ", ".join(f"{kind}: {count}" for kind, count in sorted(found.counts.items()))
            click.echo(
                f"{each} {'FAILED' if found.failures or found.survivors else 'passed'} ({counts})"
            )
            kinds = {"failure": found.failures, "survivor": found.survivors, "gap": found.gaps}
            kinds["not caught visibly"] = found.unseen if visible else []
            for kind, lines in kinds.items():
                for line in lines:
                    click.echo(textwrap.indent(f"{kind}: {line}", "  "))
            failed += [each] if found.failures or found.survivors else []
    if failed:
        raise UserError(f"The audit failed for {', '.join(failed)}.")


@click.command()
@options.assignment
@options.jobs
@options.unconfined
def hints(name: str | None, jobs: int | None, unconfined: bool) -> None:
    """Let the visible checks give the hints of the known mistakes that they catch."""
    from autograder.authoring.audit import Auditor
    from autograder.authoring.visible import VisibleChecks
    from autograder.course import Course
    from autograder.course.assignments import load_assignment
    from autograder.grading.pool import LocalGraders

    course = Course.load()
    with closing(LocalGraders(jobs)) as graders:
        for each in course.select(name):
            assignment = load_assignment(course, each, not unconfined, upcoming=True)
            path, known = VisibleChecks(Auditor(course, assignment, graders)).write_hints()
            caught = f"{counted(known, 'mistake')} that the visible checks catch"
            click.echo(f"Wrote {path.relative_to(course.root)}, for {caught}.")
    click.echo(f"Students get them with the next: autograder release {name or ''}".rstrip())


COMMANDS = [new, sync, release, data, audit, hints]
