"""Marks, decisions and reasons for a look."""
