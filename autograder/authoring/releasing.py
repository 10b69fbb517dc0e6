"""One run of `autograder release`: the release, its zip, and the gradebook's cells."""

import os
from collections.abc import Iterator

from autograder.authoring.handout import hand_out
from autograder.authoring.release import release
from autograder.course import Course
from autograder.course.assignments import read_masters, with_autotests
from autograder.gradebook import open_gradebook


def release_all(course: Course, names: list[str], with_gradebook: bool = True) -> Iterator[str]:
    """Yields what the instructor is told, as it goes."""
    with course.locked(), open_gradebook(course) as gradebook:
        for name in names:
            if with_gradebook:
                gradebook.remember_release(name)
            (folder, made), archive = release(course, name), hand_out(course, name)
            yield f"Released {os.path.relpath(folder)} and {os.path.relpath(archive)}"
            yield from (f"Left out {file}, which the model answer makes." for file in made)
            if with_gradebook:
                masters = [with_autotests(course, name, m) for m in read_masters(course, name)]
                yield from gradebook.reconcile(name, masters)
