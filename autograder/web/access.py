"""Signing in, and the check that every request passes first."""

import hmac
import secrets
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import quote

from flask import Blueprint, abort, current_app, g, redirect, request, url_for

from autograder.files import digest
from autograder.gradebook.access import SESSION, Access, Person
from autograder.web.site import site

View = TypeVar("View", bound=Callable[..., Any])
ANYONE = "anyone"
NAMES_COOKIE = "autograder-names"
MAX_FORM_BYTES = 500_000
_STATE_COOKIE = "autograder-state-"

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
for_students = open_to("student")
for_members = open_to("instructor", "marker", "student")


def takes_uploads(view: View) -> View:
    vars(view)["takes_uploads"] = True
    return view


@routes.before_app_request
def check() -> Any:
    session = request.cookies.get(_cookie_name(), "")
    # Another site can make a browser send the cookie, but cannot read this from a page.
    g.proof = digest(["form", session])
    g.shows_names = bool(request.cookies.get(NAMES_COOKIE))
    view = current_app.view_functions.get(request.endpoint or "")
    if ANYONE in (roles := getattr(view, "roles", ())):
        return None
    # Nor can it make a browser send this.
    bearer = request.authorization.token if request.authorization else None
    g.person = _person(bearer or session, _access().holder if bearer else _access().signed_in)
    if g.person is None:
        return _turn_away(may_sign_in=request.method == "GET" and not bearer)
    if request.routing_exception:
        raise request.routing_exception
    if g.person.role not in roles:
        if request.endpoint == "overview.home":
            return redirect(url_for("work.home"))
        abort(403, f"This is for {' and '.join(f'{role}s' for role in roles)}.")
    if not hasattr(view, "takes_uploads"):
        request.max_content_length = MAX_FORM_BYTES
    if request.method not in ("GET", "HEAD") and not (bearer or _is_from_our_page()):
        abort(403, "This came from another site, or from before you signed in. Reload the page.")
    return None


def _is_from_our_page() -> bool:
    return hmac.compare_digest(request.form.get("proof", "").encode(), g.proof.encode())


def _person(token: str, owner: Callable[[str], Person | None]) -> Person | None:
    """The token is one of ours, or else the hub's."""
    hub = site().hub
    return (owner(token) or (hub.person(token) if hub else None)) if token else None


def _turn_away(may_sign_in: bool) -> Any:
    if not (hub := site().hub):
        abort(401, "Open your personal link to sign in. Your instructor can make you a new one.")
    if not may_sign_in:
        abort(401, "The hub does not know you. Sign in to it again.")
    # It comes back with the hub's answer, and shows that this browser asked for that.
    state = secrets.token_urlsafe(16)
    response = redirect(hub.login_address(state))
    back = quote(request.script_root + request.path)
    response.set_cookie(f"{_STATE_COOKIE}{state}", back, max_age=600, **_cookie_options())
    return response


@routes.get("/oauth_callback")
@for_anyone
def from_the_hub() -> Any:
    hub, state = site().hub or abort(404), _STATE_COOKIE + request.args.get("state", "")
    back = request.cookies.get(state) or abort(401, "This browser did not ask to sign in just now.")
    response = redirect(local(back))
    response.set_cookie(_cookie_name(), hub.token_for(request.args["code"]), **_cookie_options())
    response.delete_cookie(state, **_cookie_options())
    return response


@routes.get("/enter/<token>")
@for_anyone
def enter(token: str) -> Any:
    session = _access().sign_in(token) or abort(401, "This link was revoked, replaced or mistyped.")
    response = redirect(url_for("overview.home"))
    response.set_cookie(_cookie_name(), session, max_age=SESSION, **_cookie_options())
    return response


@routes.post("/leave")
@for_members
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
