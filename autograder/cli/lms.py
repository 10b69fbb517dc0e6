"""The commands that take work from a learning management system and send marks back."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.errors import UserError
from autograder.text import counted, some

if TYPE_CHECKING:
    from autograder.course import Course
    from autograder.lms.collect import Summary

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTCOMES = {
    "replaced": "Replaced, with the earlier upload kept in {kept}",
    "older": "Not collected, being older than the upload already here",
}
UPLOAD = {
    "canvas": 'On the assignment\'s page in Canvas, choose "Re-Upload Submissions".',
    "moodle": 'Among its submissions in Moodle, choose "Upload multiple feedback files in a zip".',
}


@click.command()
@click.argument("assignment")
@click.argument(
    "download", metavar="[ARCHIVE]", required=False, type=click.Path(exists=True, path_type=Path)
)
@click.option("--roster", type=FILE, help="A Canvas gradebook, Moodle worksheet or class list.")
@click.option("--due", metavar="TIME", help='The deadline, as in "2030-01-31 23:59".')
@click.option("--extensions", type=FILE, help="A sheet with student, and due, days or hours.")
def collect(assignment: str, **given: Any) -> None:
    """Take in a Canvas or Moodle download, or a folder of files.

    ASSIGNMENT may be a group. Without ARCHIVE, only the roster, times and deadlines change.
    """
    if all(value is None for value in given.values()):
        raise UserError("Give an archive to collect, or one of --roster, --due and --extensions.")
    course, name = _open_course(assignment)
    from autograder.gradebook import open_gradebook
    from autograder.lms import collect as intake
    from autograder.runs.publishing import reopened

    with course.locked(), open_gradebook(course) as gradebook:
        before = {each: reopened(gradebook, each) for each in course.select(name)}
        summary = intake.collect(course, gradebook, intake.CollectRequest(name, **given))
        let_back = {each: reopened(gradebook, each) - before[each] for each in before}
    _show_summary(course, name, summary)
    for each, students in let_back.items():
        warning = f"{each} is published, so these may have read its hidden tests"
        _show(f"{warning}, and can now hand in again", sorted(students))
    if summary.unmatched and not summary.outcomes:
        raise UserError("Nothing in the download could be matched to a student.")


@click.command()
@click.argument("assignment", required=False)
@click.option("--into", type=FILE, help="A Canvas gradebook or Moodle worksheet to fill in.")
@click.option("--column", help="Its column for the marks, if not named after the assignment.")
@click.option("--scale/--no-scale", default=None, help="Convert marks to its maximum, or not.")
@click.option("--missing-as-zero", is_flag=True, help="Give 0 where nothing was handed in.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Where to write, or - for the terminal. By default, a file in reports/.",
)
def export(assignment: str | None, into: Path | None, output: Path | None, **options: Any) -> None:
    """Write marks as a CSV, or into a copy of your LMS's own sheet.

    ASSIGNMENT may be a group. Without it, the CSV has the totals of the whole course.
    """
    if into and not assignment:
        raise UserError("Name the assignment or group whose marks go into the sheet.")
    if not into and (options["column"] or options["scale"] or options["missing_as_zero"]):
        raise UserError("--column, --scale and --missing-as-zero only apply with --into.")
    if into and output and output.exists() and output.samefile(into):
        raise UserError(f"Choose another --output, so that {into.name} stays as it was downloaded.")
    course, name = _open_course(assignment or "")
    from autograder.gradebook import open_gradebook
    from autograder.lms.export import filled_sheet, plain_table
    from autograder.lms.filling import FillOptions

    with open_gradebook(course) as gradebook:
        if into:
            made = filled_sheet(course, gradebook, name, into, FillOptions(**options))
        else:
            made = plain_table(course, gradebook, name)
    output = output or course.root / "reports" / made.filename
    if str(output) == "-":
        click.echo(made.csv, nl=False)
    else:
        output.parent.mkdir(parents=True, exist_ok=True)
        # Without the byte order mark, Excel garbles accents.
        output.write_text(made.csv, encoding="utf-8-sig", newline="")
        click.echo(f"Wrote {counted(made.written, 'finished mark')} to {_near(output)}.")
    for remark, students in made.remarks.items():
        _show(remark, students, err=str(output) == "-")


def send_back(course: "Course", name: str, pages: list[Path]) -> None:
    """What `feedback --zip` adds."""
    from autograder.gradebook import open_gradebook
    from autograder.lms.returns import write_archives

    with open_gradebook(course) as gradebook:
        returns = write_archives(gradebook, name.rstrip("/"), pages)
    for lms, path in returns.archives.items():
        whose = counted(len(returns.students[lms]), "submission")
        click.echo(f"Wrote the feedback on {whose} to {_near(path)}.\n{UPLOAD[lms]}")
    for remark, students in returns.remarks.items():
        _show(remark, students)


def _open_course(name: str) -> tuple["Course", str]:
    """Check the name before the slow import of nbgrader."""
    from autograder.course import Course

    course = Course.load()
    course.select(name or None)
    return course, name.rstrip("/")


def _show_summary(course: "Course", name: str, summary: "Summary") -> None:
    from autograder.lms.folders import shelf
    from autograder.times import show_time

    if summary.outcomes:
        counts = ", ".join(f"{len(them):,} {how}" for how, them in summary.outcomes.items())
        click.echo(f"Uploads for {name}: {counts}.")
    for outcome, students in summary.outcomes.items():
        if outcome in OUTCOMES:
            _show(OUTCOMES[outcome].format(kept=_near(shelf(course, name))), students)
    _show("With a new time of handing in", summary.retimed)
    _show("New to the course", summary.enrolled)
    _show("Blind work and its marks now belong to", summary.revealed)
    for due in sorted({due for each, due in summary.due.items() if each not in summary.apart}):
        click.echo(f"Due {show_time(due, course.zone)}.")
    for member in summary.apart:
        click.echo(
            f"{member} keeps its own deadline, {show_time(summary.due[member], course.zone)}. "
            f"To change it: autograder collect {member} --due TIME"
        )
    if summary.extended is not None:
        click.echo(f"Recorded {counted(summary.extended, 'extension')}.")
    _show("With a deadline of their own in Moodle", summary.own_deadlines)
    for reason, students in summary.flagged.items():
        _show(reason, students)
    if summary.unmatched:
        click.echo("Not matched, and so not collected (--roster says who is who):")
        click.echo("\n".join(f"  {line}" for line in summary.unmatched))
    if summary.retimed or summary.outcomes.keys() & {"new", "replaced"}:
        click.echo(f"Next: autograder grade {name}")


def _show(heading: str, students: list[str], err: bool = False) -> None:
    if students:
        click.echo(f"{heading.rstrip('.')}:\n  {some(students, 12)}", err=err)


def _near(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


COMMANDS: list[click.Command] = [collect, export]
