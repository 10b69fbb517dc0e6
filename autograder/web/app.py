"""Putting the pages together, with the headers and the error page that they all share."""

from functools import cache
from typing import Any

from flask import Flask, Response, render_template, request
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug.exceptions import HTTPException

from autograder.errors import UserError
from autograder.files import digest
from autograder.reports import pages
from autograder.text import counted, printable, without_tex
from autograder.times import show_time
from autograder.web import (
    access,
    attention,
    changes,
    marking,
    overview,
    questions,
    rubrics,
    students,
    terminal,
    work,
)
from autograder.web.site import Site, gradebook, url_at

_HEADERS = {
    # Students' markup is cleaned as well. With this, any that slipped through still runs nothing.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_ASSETS = {
    "app.css": ("text/css", ["base.css", "notebook.css", "app.css", "marking.css", "work.css"]),
    "app.js": ("text/javascript", ["app.js", "marking.js", "work.js"]),
}
_LOADER = ChoiceLoader(
    [PackageLoader("autograder.web"), PackageLoader("autograder.web", "static"), pages.LOADER]
)


def create_app(site: Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["site"] = site
    app.jinja_options = pages.OPTIONS | {"loader": _LOADER}
    app.jinja_env.filters |= pages.FILTERS | {
        "counted": counted,
        "printable": printable,
        "time": lambda moment: show_time(moment, gradebook().course.zone),
        "moment": lambda moment: show_time(moment, gradebook().course.zone, "%H:%M:%S"),
        "spelt": without_tex,
    }
    app.jinja_env.globals["is_on_a_hub"] = bool(site.hub)
    app.jinja_env.globals |= {"url_at": url_at, "edition": digest(list(map(_read, _ASSETS)))[:8]}
    for module in (access, overview, marking, questions, rubrics, changes, attention):
        app.register_blueprint(module.routes)
    for module in (work, terminal, students):
        app.register_blueprint(module.routes)
    app.get(f"/<any({', '.join(map(repr, _ASSETS))}):name>")(asset)
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(UserError, _explain)
    app.after_request(_protect)
    return app


@access.for_anyone
def asset(name: str) -> Response:
    """Its address changes with its content."""
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(_read(name), mimetype=_ASSETS[name][0], headers=headers)


@cache
def _read(name: str) -> str:
    return "\n".join(_LOADER.get_source(pages.TEMPLATES, part)[0] for part in _ASSETS[name][1])


def _explain(error: Exception) -> Any:
    if request.blueprint == terminal.routes.name:
        return {"error": getattr(error, "description", str(error))}, getattr(error, "code", 409)
    if not isinstance(error, HTTPException):
        return render_template("error.html", title="That was not done", text=str(error)), 409
    title = "You are not signed in" if error.code == 401 else error.name.capitalize()
    return render_template("error.html", title=title, text=error.description), error.code


def _protect(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
