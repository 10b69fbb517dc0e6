"""nbgrader's three converters, behind its commands and formgrader's buttons, run as ours.

formgrader reports a success unless they raise, so they raise whenever work was left undone.
"""

from collections.abc import Callable
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from traitlets.config import Config

from autograder.course import Course
from autograder.errors import UserError
from autograder.text import some


def reroute() -> None:
    from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback

    _reroute(GenerateAssignment, _release)
    _reroute(Autograde, _autograde)
    _reroute(GenerateFeedback, _feedback)


def _reroute(converter_class: Any, run: Callable[[Any, Course, list[str]], None]) -> None:
    from nbgrader.converters import NbGraderException

    stock = converter_class.start

    def start(converter: Any) -> None:
        if not converter.config.Autograder.get("installed"):
            return stock(converter)
        try:
            course = course_of(converter.coursedir, converter.config)
            pattern = converter.coursedir.assignment_id
            names = [name for name in course.assignments if fnmatchcase(name, pattern)]
            run(converter, course, names or course.select(pattern))
        except (UserError, OSError) as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from error

    converter_class.start = start


def course_of(coursedir: Any, given: Config) -> Course:
    """The course as nbgrader sees it: the command line and formgrader set some values directly."""
    config = Config(given)
    config.CourseDirectory = Config(coursedir.trait_values(config=True))
    return Course(config, Path(coursedir.root)).checked()


def _students(converter: Any) -> tuple[str, ...]:
    return () if (pattern := converter.coursedir.student_id) in ("*", "") else (pattern,)


def _release(converter: Any, course: Course, names: list[str]) -> None:
    from autograder.authoring.releasing import release_all

    kept = [] if converter.force else [n for n in names if course.folder("release", n).exists()]
    for name in kept:
        converter.log.info("Skipping %s, which has a release. --force replaces it.", name)
    for line in release_all(course, [n for n in names if n not in kept], not converter.no_database):
        converter.log.info("%s", line)


def _autograde(converter: Any, course: Course, names: list[str]) -> None:
    from autograder.grading.pool import LocalGraders
    from autograder.runs.class_run import RunRequest, grade_class
    from autograder.runs.summary import summary

    course.config.Autograde = Config(
        {**course.config.Autograde, "create_student": converter.create_student}
    )
    request = RunRequest(_students(converter), converter.force, course.confined)
    with closing(LocalGraders()) as graders:
        runs = list(grade_class(course, names, request, graders, lambda *_: None))
    for run in runs:
        converter.log.info("%s", "\n".join(summary(run)))
    # One damaged notebook is no failure of a run over the class.
    for run in runs if request.students and len(runs) == 1 else []:
        for student in request.students:
            if run.scores.get(student) is None and student in run.attention:
                raise UserError(
                    f"{student} got no automatic marks. {' '.join(run.attention[student])}"
                )


def _feedback(converter: Any, course: Course, names: list[str]) -> None:
    from autograder.reports.feedback import give_feedback, summary

    runs = give_feedback(course, names, _students(converter))
    converter.log.info("%s", "\n".join(summary(course, runs)))
    if ungraded := [student for run in runs for student in run.ungraded]:
        raise UserError(f"There is no page for {some(ungraded)}, who must be autograded first.")
    if not runs:
        raise UserError("No page was written, as nothing has been handed in.")
