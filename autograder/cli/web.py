"""The `serve` and `invite` commands."""

from getpass import getuser

import click

from autograder.errors import UserError

_HOST, _PORT = "127.0.0.1", 8710


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=_PORT, show_default=True)
@click.option("--host", default=_HOST, show_default=True, help="The interface to listen on.")
@click.option("--url", help="The address that others use, if a proxy stands in front.")
def serve(port: int, host: str, url: str | None) -> None:
    """Mark by question in the browser, and settle what needs a look."""
    from autograder.course import Course

    course = Course.load()
    from autograder.web import server

    def ready(link: str) -> None:
        click.echo(f"Sign in as instructor, with a link that is yours alone:\n\n  {link}\n")
        if link.startswith("http:") and host not in (_HOST, "localhost", "::1"):
            click.echo("Links and marks cross the network unencrypted. See --url for a TLS proxy.")
        click.echo("To add a marker: autograder invite NAME --marker\nCtrl-C stops the server.")

    server.serve(course, host, port, url, getuser(), ready)


@click.command()
@click.argument("name", required=False)
@click.option("--marker", is_flag=True, help="They may mark, and settle what needs a look.")
@click.option("--instructor", is_flag=True, help="They may also oversee the markers.")
@click.option("--revoke", is_flag=True, help="End their link, and sign them out everywhere.")
def invite(name: str | None, marker: bool, instructor: bool, revoke: bool) -> None:
    """Print a personal link to `autograder serve`, in place of any that NAME had.

    With no NAME, list who has one.
    """
    if marker + instructor + revoke != (name is not None):
        raise UserError("Give a NAME with one of --marker, --instructor and --revoke.")
    from autograder.course import Course

    course = Course.load()
    from autograder.gradebook import open_gradebook
    from autograder.gradebook.access import Person
    from autograder.web.server import link

    with open_gradebook(course) as gradebook:
        access = gradebook.access
        if name is None:
            lines = [f"{person.name} ({person.role})" for person in access.people()]
            click.echo("\n".join(lines) or "No one has a link.")
        elif not revoke:
            person = Person(name, "marker" if marker else "instructor")
            click.echo(link(access, person, access.address() or f"http://{_HOST}:{_PORT}"))
        elif access.revoke(name):
            click.echo(f"{name} can no longer sign in. Their marks stay.")
        else:
            raise UserError(f"{name!r} has no link. To see who has: autograder invite")


COMMANDS = [serve, invite]
