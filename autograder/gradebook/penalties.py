"""Late penalties, from the course's own nbgrader plugin."""

from datetime import timedelta

from autograder.course import Course
from autograder.course.stages import QUIET, preprocessors
from autograder.gradebook.connection import api


def apply_penalties(course: Course, gradebook: api.Gradebook, assignment: str) -> None:
    """Work out every penalty anew, since deadlines, extensions and manual marks all change it."""
    db = gradebook.db
    record = db.query(api.Assignment).filter_by(name=assignment).one_or_none()
    if record is None:
        return
    assigner = preprocessors.AssignLatePenalties(config=course.config, log=QUIET)
    assigner.init_plugin()
    handed_in, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    rows = (
        db.query(notebook, handed_in)
        .join(notebook.assignment)
        .filter(handed_in.assignment_id == record.id)
    )
    may_be_late = handed_in.timestamp > record.duedate if record.duedate else False
    for work, submission in rows.filter(
        notebook.late_submission_penalty.is_not(None) | may_be_late
    ):
        penalty = None
        if record.duedate and submission.timestamp:
            late = submission.timestamp - record.duedate - (submission.extension or timedelta())
            if (seconds := late.total_seconds()) > 0:
                penalty = assigner.plugin_inst.late_submission_penalty(
                    submission.student_id, work.score, seconds
                )
        work.late_submission_penalty = None if penalty is None else min(max(penalty, 0), work.score)
    db.commit()
