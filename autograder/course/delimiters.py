"""A course's own marks for secret regions. Inside this package there are only the standard ones.

Both kinds are honoured, so that neither can let a secret through.
"""

import re

from traitlets.config import Config

from autograder.course.folders import Course

_STANDARD = {
    "ClearSolutions.begin_solution_delimeter": "BEGIN SOLUTION",
    "ClearSolutions.end_solution_delimeter": "END SOLUTION",
    "ClearHiddenTests.begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "ClearHiddenTests.end_test_delimeter": "END HIDDEN TESTS",
    "ClearMarkScheme.begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
    "ClearMarkScheme.end_mark_scheme_delimeter": "END MARK SCHEME",
}


def standardised(course: Course, text: str) -> str:
    return _translated(text, {own: standard for standard, own in _own(course).items()})


def localised(course: Course, text: str) -> str:
    return _translated(text, _own(course))


def standard_config(course: Course) -> Config:
    """For nbgrader's preprocessors, when they are given a standardised notebook."""
    config = Config(course.config)
    for name, standard in _STANDARD.items():
        section, key = name.split(".")
        config[section] = Config({**config[section], key: standard})
    return config


def _own(course: Course) -> dict[str, str]:
    found = {standard: course.setting(name, standard) for name, standard in _STANDARD.items()}
    return {standard: own for standard, own in found.items() if own != standard}


def _translated(text: str, words: dict[str, str]) -> str:
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: words[found[0]], text) if words else text
