"""Files that lie beside a source notebook only because its model answer was run there."""

import os
import re
from contextlib import closing
from dataclasses import replace

from autograder.course import Course
from autograder.course.assignments import load_assignment, read_source, source_notebooks
from autograder.grading.pool import LocalGraders, run_the_model
from autograder.notebooks import Master

# Only to spare a model run where no answer could write anything.
_MAY_WRITE = re.compile(
    r"open|save|write|dump|\.to_|tofile|connect|export|copy|^\s*[!%]", re.I | re.M
)


def model_outputs(course: Course, name: str) -> tuple[str, ...]:
    masters = [
        Master(path.stem, read_source(course, path)) for path in source_notebooks(course, name)
    ]
    answers = (slot for master in masters for slot in master.answers if slot.kind == "code")
    if not any(_MAY_WRITE.search(slot.source) for slot in answers):
        return ()
    if os.name != "posix":
        return ()
    from autograder.sandbox.guest.confinement import obstacle

    # Only the course's own code runs here, so a machine without confinement will do.
    assignment = load_assignment(course, name, confined=course.confined and obstacle() is None)
    # The release that is there is about to be replaced.
    assignment = replace(
        assignment, masters=tuple(Master(m.name, m.source) for m in assignment.masters)
    )
    with closing(LocalGraders(1)) as graders:
        return run_the_model(assignment, graders).outputs
