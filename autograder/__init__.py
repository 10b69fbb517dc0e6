"""A fast, confined autograder for nbgrader courses."""
