"""The students' side as staff see it: who has handed in, publishing, and replying to appeals."""

from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, request, url_for

from autograder.errors import UserError
from autograder.lms.attempts import listed
from autograder.runs.publishing import objection
from autograder.web.access import for_instructors, for_staff
from autograder.web.forms import text_in
from autograder.web.site import gradebook, known, site

routes = Blueprint("students", __name__, url_prefix="/students")


@routes.get("")
@for_instructors
def overview() -> str:
    book = gradebook()
    names = listed(book)
    return render_template(
        "students.html",
        windows={name: book.register.window(name) for name in names},
        counts={name: book.register.counts(name) for name in names},
        objections={name: objection(book, name) for name in names},
        waiting=book.register.unanswered(),
        faults=site().grading.faults,
    )


@routes.post("/<assignment>/publish")
@for_instructors
def publish(assignment: str) -> Any:
    form, early = request.form, objection(gradebook(), known(assignment))
    if early and not form.keys() & {"anyway", "withdraw"}:
        raise UserError(f"{early} Tick the box to publish all the same.")
    gradebook().publish(assignment, "withdraw" not in form)
    return redirect(url_for("students.overview", _anchor=assignment), 303)


@routes.post("/<assignment>/<student>/reply")
@for_staff
def reply(assignment: str, student: str) -> Any:
    book = gradebook()
    is_known = book.people([student])
    appeals = book.standing(known(assignment), student).appeals if is_known else {}
    appeal = appeals.get(request.form["question"]) or abort(404)
    text = text_in(request.form["reply"])
    if appeal.reply is not None:
        raise UserError(f"Someone has replied since the page was drawn. You wrote:\n{text}")
    at = book.decide(assignment, {student: [appeal.answered_with(text)]}, g.person.name)
    case = url_for("attention.case", assignment=assignment, student=student, done=at.isoformat())
    return redirect(case, 303)
