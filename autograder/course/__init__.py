"""A course on disk: its folders, settings, assignments, data sets and submissions."""

from autograder.course.folders import Course

__all__ = ["Course"]
