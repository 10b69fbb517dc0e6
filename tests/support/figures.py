"""Judging the figures that a test has drawn, as the judge does."""

from autograder.checks.figures import capture
from autograder.checks.figures.matching import require_figure


def judge(*contents, **demands):
    require_figure(capture.described(), contents, **demands)
