"""The `serve`, `invite` and `publish` commands."""

from getpass import getuser
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli import options
from autograder.cli.lms import FILE
from autograder.errors import UserError
from autograder.text import some

if TYPE_CHECKING:
    from autograder.gradebook import Gradebook
    from autograder.gradebook.access import Role

_HOST, _PORT = "127.0.0.1", 8710


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=_PORT, show_default=True)
@click.option("--host", default=_HOST, show_default=True, help="The interface to listen on.")
@click.option("--url", help="The address that others use, if a proxy stands in front.")
@click.option("--hub", is_flag=True, help="Run as a JupyterHub service, which sets the address.")
@options.jobs
def serve(port: int, host: str, url: str | None, hub: bool, jobs: int | None) -> None:
    """Mark in the browser, and let students hand in and hear back."""
    from autograder.course import Course

    course = Course.load()
    from autograder.web import server
    from autograder.web.hub import Hub
    from autograder.web.site import Site

    if hub:
        ours = Hub(course.id)
        return server.serve_for_hub(
            Site(course, ours, jobs), ours, lambda: click.echo(f"Serving {ours.address}")
        )

    def ready(link: str) -> None:
        click.echo(f"Sign in as instructor, with a link that is yours alone:\n\n  {link}\n")
        if link.startswith("http:") and host not in (_HOST, "localhost", "::1"):
            click.echo("Links and marks cross the network unencrypted. See --url for a TLS proxy.")
        click.echo("To add a marker: autograder invite NAME --marker")
        click.echo("To let students hand in: autograder invite --roster FILE")
        click.echo("Ctrl-C stops the server.")

    server.serve(Site(course, jobs=jobs), host, port, url, getuser(), ready)


@click.command()
@click.argument("name", required=False)
@click.option("--marker", is_flag=True, help="They may mark, and settle what needs a look.")
@click.option("--instructor", is_flag=True, help="They may also oversee the markers.")
@click.option("--revoke", is_flag=True, help="End their link, and sign them out everywhere.")
@click.option("--roster", type=FILE, help="Print a CSV of links for those in it who have none.")
@click.option("--everyone", is_flag=True, help="Likewise, for the students in the gradebook.")
def invite(
    name: str | None,
    marker: bool,
    instructor: bool,
    revoke: bool,
    roster: Path | None,
    everyone: bool,
) -> None:
    """Print a personal link to `autograder serve`, in place of any that NAME had.

    NAME is a student's id, login or email, unless an option says otherwise. With no NAME, list
    who has a link.
    """
    if marker + instructor + revoke > (name is not None):
        raise UserError("Give a NAME, with at most one of --marker, --instructor and --revoke.")
    if (name is not None) + bool(roster) + everyone > 1:
        raise UserError("Give only one of a NAME, --roster and --everyone.")
    from autograder.course import Course

    course = Course.load()
    from autograder.gradebook import open_gradebook

    with open_gradebook(course) as gradebook:
        access = gradebook.access
        if roster or everyone:
            _invite_the_class(gradebook, roster)
        elif name is None:
            lines = [f"{person.name} ({person.role})" for person in access.people()]
            click.echo("\n".join(lines) or "No one has a link.")
        elif marker or instructor:
            click.echo(_links(gradebook, [name], "marker" if marker else "instructor")[0])
        elif not revoke:
            _invite_a_student(gradebook, name)
        elif access.revoke(name):
            click.echo(f"{name} can no longer sign in. Their work and their marks stay.")
        else:
            raise UserError(f"{name!r} has no link. To see who has: autograder invite")


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--anyway", is_flag=True, help="Even though someone's deadline is still to come.")
@click.option("--withdraw", is_flag=True, help="Take it back, and let students hand in again.")
def publish(name: str, anyway: bool, withdraw: bool) -> None:
    """Show students their marks and full feedback in `autograder serve`, and end handing in."""
    from autograder.course import Course

    course = Course.load()
    names = course.select(name)
    from autograder.gradebook import open_gradebook
    from autograder.runs import publishing

    with open_gradebook(course) as gradebook:
        lines = (
            publishing.withdraw(gradebook, names)
            if withdraw
            else publishing.publish(gradebook, names, anyway)
        )
        click.echo("\n".join(lines))


def _invite_a_student(gradebook: "Gradebook", name: str) -> None:
    from autograder.lms.invitations import one_student

    student, is_new = one_student(gradebook, name)
    click.echo(_links(gradebook, [student], "student")[0])
    if is_new:
        click.echo(f"{student} is a new student. For a marker, add --marker.", err=True)
    _say_what_students_see(gradebook)


def _invite_the_class(gradebook: "Gradebook", roster: Path | None) -> None:
    from autograder.lms.cells import to_csv
    from autograder.lms.invitations import many_students

    students, people = many_students(gradebook, roster), gradebook.people()
    invited = {person.name for person in gradebook.access.people() if person.role == "student"}
    new = [student for student in students if student not in invited]
    links = zip(new, _links(gradebook, new, "student"), strict=True)
    rows = [[student, people[student].name, people[student].email, link] for student, link in links]
    click.echo(to_csv([["student", "name", "email", "link"], *rows]), nl=False)
    if kept := [student for student in students if student in invited]:
        click.echo(f"These keep the links that they have: {some(kept)}", err=True)
    _say_what_students_see(gradebook)


def _say_what_students_see(gradebook: "Gradebook") -> None:
    from autograder.lms.attempts import listed

    if all(person.role != "instructor" for person in gradebook.access.people()):
        click.echo("No server has run yet, so links lead to this machine's default port.", err=True)
    click.echo(f"Students see: {some(listed(gradebook), 20) or 'nothing yet'}.", err=True)


def _links(gradebook: "Gradebook", names: list[str], role: "Role") -> list[str]:
    from autograder.gradebook.access import Person

    address = gradebook.access.address() or f"http://{_HOST}:{_PORT}"
    return gradebook.access.invite([Person(name, role) for name in names], address)


COMMANDS = [serve, invite, publish]
