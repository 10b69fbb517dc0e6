"""Sends nbgrader's own commands and buttons through this package. In nbgrader_config.py:

    from autograder.plugin import install

    install(c := get_config())

nbgrader lets a course replace the steps for one notebook, but not the loop around them. That loop
rejects renamed files, stops the class at a damaged one and uses one core. So it is the loop that
we take over, and only for the courses that ask.
"""

import sys
from functools import cache
from pathlib import Path

from traitlets.config import Config

from autograder.course import Course

_MARKER_NOTES = "autograder.reports.marker_notes.MarkerNotes"


def install(config: Config) -> None:
    config.Autograder.installed = True
    others = Course(config, Path()).setting("HTMLExporter.preprocessors", [])
    config.HTMLExporter.preprocessors = list(dict.fromkeys([*others, _MARKER_NOTES]))
    if "nbgrader" in sys.modules:  # Our own command reads this file too, and needs none of this.
        _take_over()


@cache
def _take_over() -> None:
    from autograder.plugin import converters, formgrader

    converters.reroute()
    formgrader.follow_markers()
