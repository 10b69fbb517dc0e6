"""A fast, confined autograder for nbgrader courses."""

# Marks are graded again when this changes, so raise it with any change that can move one.
__version__ = "0.3.0"
