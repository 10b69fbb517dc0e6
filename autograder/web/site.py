"""The course that is being served, and the things in it that an address names."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import abort, current_app, g, url_for

from autograder.course import Course
from autograder.course.folders import CONFIG_FILE
from autograder.gradebook import Gradebook
from autograder.gradebook.connection import Database
from autograder.gradebook.desk import Desk
from autograder.runs.live import LiveGrading
from autograder.web.hub import Hub


class Site:
    def __init__(self, course: Course, hub: Hub | None = None, jobs: int | None = None) -> None:
        self._here, self.root, self.database = course.here, course.root, Database(course)
        self.hub, self.grading = hub, LiveGrading(self.open, jobs)

    def open(self) -> Gradebook:
        """On the folders and settings as they are now, so that pages agree with commands."""
        pattern = f"{Path(CONFIG_FILE).stem}.*"
        files = [path for folder in (self._here, self.root) for path in folder.glob(pattern)]
        loaded = _loaded(self._here, tuple(path.stat().st_mtime_ns for path in files))
        return Gradebook(Course(loaded.config, self._here), self.database)


@lru_cache(maxsize=1)
def _loaded(here: Path, changed: tuple[int, ...]) -> Course:
    return Course.load(here)


def site() -> Site:
    return current_app.extensions["site"]


def gradebook() -> Gradebook:
    """This request's."""
    if "gradebook" not in g:
        g.gradebook = site().open()
    return g.gradebook


def known(assignment: str) -> str:
    if assignment not in gradebook().course.assignments:
        abort(404)
    return assignment


def desk_at(assignment: str, question: str) -> Desk:
    desks = gradebook().desks(known(assignment))
    desk = next((each for each in desks if each.id == question), None) or abort(404)
    if not desk.is_open_to(g.person):
        abort(403, f"This question was given to {', '.join(desk.markers)}.")
    return desk


def url_at(desk: Desk, endpoint: str, **values: Any) -> str:
    return url_for(endpoint, assignment=desk.assignment, question=desk.id, **values)
