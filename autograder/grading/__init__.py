"""Grading one submission, a whole class, and recording the marks."""
