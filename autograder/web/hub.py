"""Signing in through JupyterHub, with roles from the groups that nbgrader uses."""

import os
from urllib.parse import urlencode

from flask import abort, request

from autograder.errors import UserError
from autograder.gradebook.access import Person, Role


class Hub:
    """The hub that started this process as a service."""

    def __init__(self, course_id: str) -> None:
        if not os.environ.get("JUPYTERHUB_SERVICE_NAME"):
            raise UserError("--hub is for JupyterHub to use, in the command of a service.")
        if not course_id:
            raise UserError("The hub's groups go by c.CourseDirectory.course_id, which is not set.")
        from jupyterhub.services.auth import HubOAuth

        self._auth = HubOAuth()
        self.listens_at = os.environ["JUPYTERHUB_SERVICE_URL"].rstrip("/")
        prefix = os.environ["JUPYTERHUB_SERVICE_PREFIX"]
        self.address = os.environ.get("JUPYTERHUB_PUBLIC_URL") or self.listens_at + prefix
        self.groups: dict[str, Role] = {
            f"formgrade-{course_id}": "instructor",
            f"marker-{course_id}": "marker",
            f"nbgrader-{course_id}": "student",
        }

    def person(self, token: str) -> Person | None:
        """None if the hub does not know the token."""
        if not (token.isascii() and token.isprintable()):
            return None
        # Answers are remembered for five minutes, but not past a logout, which ends this cookie.
        session = request.cookies.get("jupyterhub-session-id", "")
        if not (user := self._auth.user_for_token(token, session_id=session)):
            return None
        roles = [role for group, role in self.groups.items() if group in user.get("groups", ())]
        if not roles:
            abort(403, f"{user['name']} is in none of the hub's groups {', '.join(self.groups)}.")
        if not self._auth.check_scopes(self._auth.access_scopes, user):
            abort(403, f"The hub must grant {', '.join(self._auth.access_scopes)}.")
        return Person(user["name"], roles[0])

    def login_address(self, state: str) -> str:
        return f"{self._auth.login_url}&{urlencode({'state': state})}"

    def token_for(self, code: str) -> str:
        from tornado.web import HTTPError

        try:
            return str(self._auth.token_for_code(code))
        except HTTPError:
            abort(401, "The hub did not confirm that. Go back, and try again.")
