"""Sends nbgrader's own commands and buttons through this package. In nbgrader_config.py:

    from autograder.plugin import install

    install(c := get_config())

nbgrader lets a course replace the steps for one notebook, but not the loop around them. That loop
rejects renamed files, stops the class at a damaged one and uses one core. So it is the loop that
we take over, and only for the courses that ask.
"""

import sys
from collections.abc import Callable
from contextlib import closing
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from traitlets.config import Config

from autograder.course import Course
from autograder.errors import UserError

_MARKER_NOTES = "autograder.reports.marker_notes.MarkerNotes"


def install(config: Config) -> None:
    config.Autograder.installed = True
    others = Course(config, Path()).setting("HTMLExporter.preprocessors", [])
    config.HTMLExporter.preprocessors = list(dict.fromkeys([*others, _MARKER_NOTES]))
    if "nbgrader" in sys.modules:  # Our own command reads this file too, and needs none of this.
        _take_over()


@cache
def _take_over() -> None:
    from nbgrader.converters import Autograde, GenerateFeedback

    _reroute(Autograde, _autograde)
    _reroute(GenerateFeedback, _feedback)


def _reroute(converter_class: Any, run: Callable[[Any, Course, list[str]], None]) -> None:
    from nbgrader.converters import NbGraderException

    stock = converter_class.start

    def start(converter: Any) -> None:
        if not converter.config.Autograder.get("installed"):
            return stock(converter)
        try:
            course = _course_of(converter)
            pattern = converter.coursedir.assignment_id
            names = [name for name in course.assignments if fnmatchcase(name, pattern)]
            run(converter, course, names or course.select(pattern))
        except (UserError, OSError) as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from error

    converter_class.start = start


def _course_of(converter: Any) -> Course:
    """The course as this run sees it: the command line and formgrader set some values directly."""
    config = converter.config.copy()
    config.CourseDirectory = Config(converter.coursedir.trait_values(config=True))
    if hasattr(converter, "create_student"):
        config.Autograde = Config({**config.Autograde, "create_student": converter.create_student})
    return Course(config, Path(converter.coursedir.root)).checked()


def _students(converter: Any) -> tuple[str, ...]:
    return () if (pattern := converter.coursedir.student_id) in ("*", "") else (pattern,)


def _autograde(converter: Any, course: Course, names: list[str]) -> None:
    from autograder.grading.pool import LocalGraders
    from autograder.runs.class_run import RunRequest, grade_class
    from autograder.runs.summary import summary

    request = RunRequest(_students(converter), converter.force, course.confined)
    with closing(LocalGraders()) as graders:
        for outcome in grade_class(course, names, request, graders, lambda *_: None):
            converter.log.info("%s", "\n".join(summary(outcome)))


def _feedback(converter: Any, course: Course, names: list[str]) -> None:
    from autograder.reports.feedback import give_feedback, summary

    runs = give_feedback(course, names, _students(converter))
    converter.log.info("%s", "\n".join(summary(course, runs)))
