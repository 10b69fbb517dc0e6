"""Signing in, and the check that every request passes first."""

import hmac
from collections.abc import Callable
from typing import Any, TypeVar

from flask import Blueprint, abort, current_app, g, redirect, request, url_for

from autograder.files import digest
from autograder.gradebook.access import SESSION, Access
from autograder.web.site import site

View = TypeVar("View", bound=Callable[..., Any])
ANYONE = "anyone"
NAMES_COOKIE = "autograder-names"

routes = Blueprint("access", __name__)


def open_to(*roles: str) -> Callable[[View], View]:
    """A view that does not say who it is for is for no one."""

    def declare(view: View) -> View:
        vars(view)["roles"] = roles
        return view

    return declare


for_anyone = open_to(ANYONE)
for_staff = open_to("instructor", "marker")
for_instructors = open_to("instructor")


@routes.before_app_request
def check() -> None:
    session = request.cookies.get(_cookie_name(), "")
    g.person = _access().signed_in(session) if session else None
    # Another site can make a browser send the cookie, but cannot read this from a page.
    g.proof = digest(["form", session])
    g.shows_names = bool(request.cookies.get(NAMES_COOKIE))
    roles = getattr(current_app.view_functions.get(request.endpoint or ""), "roles", ())
    if ANYONE in roles:
        return
    if g.person is None:
        abort(401, "Open your personal link to sign in. Your instructor can make you a new one.")
    if request.routing_exception:
        raise request.routing_exception
    if g.person.role not in roles:
        abort(403, "This is for instructors.")
    is_ours = hmac.compare_digest(request.form.get("proof", "").encode(), g.proof.encode())
    if request.method not in ("GET", "HEAD") and not is_ours:
        abort(403, "This came from another site, or from before you signed in. Reload the page.")


@routes.get("/enter/<token>")
@for_anyone
def enter(token: str) -> Any:
    session = _access().sign_in(token) or abort(401, "This link was revoked, replaced or mistyped.")
    response = redirect(url_for("overview.home"))
    response.set_cookie(_cookie_name(), session, max_age=SESSION, **_cookie_options())
    return response


@routes.post("/leave")
@for_staff
def leave() -> Any:
    _access().sign_out(request.cookies[_cookie_name()])
    return redirect(url_for("overview.home"), 303)


@routes.post("/names")
@for_staff
def toggle_names() -> Any:
    """Until the browser closes."""
    response = redirect(local(request.form.get("back", "")), 303)
    response.set_cookie(NAMES_COOKIE, "" if g.shows_names else "shown", **_cookie_options())
    return response


def local(address: str) -> str:
    """`address` if it is a path of this site, and otherwise the first page."""
    home = url_for("overview.home")
    is_local = address.startswith(home) and address[1:2] not in ("/", "\\")
    return address if is_local and address.isprintable() else home


def _access() -> Access:
    return Access(site().database)


def _cookie_name() -> str:
    """Browsers share cookies between ports, so each course has its own."""
    return f"autograder-{digest(str(site().root))[:8]}"


def _cookie_options() -> dict[str, Any]:
    path = request.script_root or "/"
    return {"path": path, "httponly": True, "samesite": "Lax", "secure": request.is_secure}
