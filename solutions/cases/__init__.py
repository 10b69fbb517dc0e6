"""Seeded inputs and scenarios for the hidden tests."""
