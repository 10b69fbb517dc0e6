"""Comparisons behind the visible checks and the judge."""
