"""Whole commands, timed beside stock nbgrader. See `python -m benchmarks --help`."""
