"""Submissions made from the instructor's own material, for the audit and the demo."""

import json
from pathlib import Path

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.model import Files
from autograder.notebooks import Master, grading_of, without_markers


def model_answers(assignment: Assignment) -> dict[str, str]:
    """The model answer of each answer cell, by its id."""
    slots = (slot for master in assignment.masters for slot in master.answers)
    return {slot.grade_id: without_markers(slot.source).rstrip("\n") for slot in slots}


def filled_in(assignment: Assignment, answers: dict[str, str]) -> Files:
    """The released notebooks with these answers typed in."""
    return {f"{master.name}.ipynb": _filled(master, answers) for master in assignment.masters}


def _filled(master: Master, answers: dict[str, str]) -> bytes:
    cells = [
        cell | {"source": answers.get(grading_of(cell).get("grade_id", ""), cell["source"])}
        for cell in master.release["cells"]
    ]
    return json.dumps(master.release | {"cells": cells}).encode()


def other_right_answers(course: Course, assignment: str) -> list[Path]:
    folder = course.root / "solutions" / "others" / assignment
    return sorted([*folder.glob("*.py"), *folder.glob("*.ipynb")])
