"""One student's part of a class run: read the work, grade it, and write its folder."""

from dataclasses import replace
from functools import partial

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.course.assignments import source_files
from autograder.course.inputs import Inputs, choice_inputs, own_inputs
from autograder.course.submissions import (
    Given,
    HandIn,
    outward_state,
    read_with_time,
    saved_notebooks,
)
from autograder.files import digest, overlay
from autograder.gradebook.book import Graded
from autograder.gradebook.dossier import Record
from autograder.grading.pool import Graders
from autograder.runs.autograded import Autograded
from autograder.runs.mended import earlier_run, split_tests


class Job:
    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        graders: Graders,
        inputs: Inputs,
        set_aside: dict[str, dict[str, list[str]]],
        earlier: dict[str, Record] | None = None,
    ) -> None:
        self.course, self.assignment, self.graders = course, assignment, graders
        self.inputs = inputs | split_tests(assignment.masters)
        self.set_aside, self.earlier = set_aside, earlier or {}
        self.given = given_with(course, assignment)
        self.folders = Autograded(course, assignment.name, self.given.files)

    def __call__(self, hand_in: HandIn) -> Graded:
        course, name = self.course, self.assignment.name
        state = outward_state(course, hand_in)  # First, so that a change in between is noticed.
        submission, timestamp = read_with_time(course, hand_in, self.given)
        inputs = self.inputs | own_inputs(submission, timestamp)
        aside = self.set_aside.get(hand_in.student, {}).get(inputs["work"], [])
        inputs |= choice_inputs(aside)
        chosen = {file: data for file, data in submission.files.items() if file not in aside}
        read_saved = partial(saved_notebooks, course, name, hand_in.student)
        earlier = None
        if record := self.earlier.get(hand_in.student):
            earlier = earlier_run(self.assignment.masters[-1], record, inputs, read_saved)
        to_grade = replace(submission, files=chosen, earlier=earlier)
        result = self.graders.grade(self.assignment, to_grade)
        target = course.folder("autograded", name, hand_in.student)
        if result.absent and not target.exists():
            saved, saved_state = digest(read_saved()), ""
        else:
            saved, saved_state = self.folders.save(
                result, overlay(submission.files, result.pictures)
            )
        stored = replace(result, executed={}, pictures={})
        state = "" if submission.reasons else state  # A file may be readable next time.
        record = Record(stored, inputs, saved, outward_state=state, saved_state=saved_state)
        return Graded(record, timestamp)


def given_with(course: Course, assignment: Assignment) -> Given:
    files = source_files(course, assignment.name)
    names = files.keys() & assignment.files.keys() - assignment.editable
    return Given({name: files[name] for name in names})
