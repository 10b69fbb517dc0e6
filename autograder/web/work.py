"""A student's pages: their assignments, handing in, verdicts, feedback and asking for a look."""

import threading
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for

from autograder.authoring.handout import current_handout
from autograder.authoring.wheel import zipped
from autograder.errors import UserError
from autograder.gradebook.appeals import LONGEST, Appeal
from autograder.gradebook.forms import key_of
from autograder.lms import attempts
from autograder.reports.feedback import Author
from autograder.reports.feedback_page import questions_of, state_of
from autograder.reports.verdict import Row, title_in
from autograder.web.access import for_students, takes_uploads
from autograder.web.folio import MAX_UPLOAD_MB, Folio
from autograder.web.forms import text_in
from autograder.web.site import gradebook

routes = Blueprint("work", __name__, url_prefix="/work")

# The page is the one that `autograder feedback` writes, with its styles inside it.
_FEEDBACK_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)
_zipping = threading.Lock()


@routes.get("")
@for_students
def home() -> str:
    folios = [Folio(name) for name in attempts.listed(gradebook())]
    folios.sort(key=lambda each: (not each.is_open, each.due is None, each.due, each.name))
    return render_template("work_list.html", folios=folios)


@routes.get("/<assignment>")
@for_students
def page(assignment: str) -> str:
    folio = Folio.of(assignment)
    folio.catch_up()
    number = request.args.get("attempt", type=int)
    return render_template(
        "work.html",
        folio=folio,
        shown=folio.attempt(number) if number else next(reversed(folio.attempts), None),
        marks={} if folio.is_open else _marks(folio),
        most_mb=MAX_UPLOAD_MB,
        longest=LONGEST,
    )


@routes.get("/<assignment>/handout")
@for_students
def handout(assignment: str) -> Response:
    with _zipping:
        path = current_handout(gradebook().course, Folio.of(assignment).name)
    return send_file(path, as_attachment=True, max_age=0)


@routes.post("/<assignment>")
@for_students
@takes_uploads
def hand_in(assignment: str) -> Any:
    files = [(f.filename, f.read()) for f in request.files.getlist("files") if f.filename]
    attempt = Folio.of(assignment).accept(files)
    return _back(assignment, attempt=attempt.number)


@routes.get("/<assignment>/attempts/<int:number>/wait")
@for_students
def wait(assignment: str, number: int) -> str:
    """The page as it is once the verdict has come."""
    Folio.of(assignment).wait_for(number)
    return page(assignment)


@routes.get("/<assignment>/attempts/<int:number>")
@for_students
def download(assignment: str, number: int) -> Response:
    files = attempts.files_of(gradebook().course, Folio.of(assignment).attempt(number))
    if len(files) > 1:
        files = {f"{assignment}-attempt-{number}.zip": zipped(files)}
    ((name, content),) = files.items()
    return send_file(BytesIO(content), "application/octet-stream", True, name.rpartition("/")[2])


@routes.post("/<assignment>/attempts/<int:number>")
@for_students
def choose(assignment: str, number: int) -> Any:
    gradebook().register.choose(Folio.of(assignment).attempt(number))
    Folio(assignment).catch_up()
    return _back(assignment, attempt=number)


@routes.get("/<assignment>/feedback/<notebook>")
@for_students
def feedback(assignment: str, notebook: str) -> Response:
    standing = Folio.of(assignment).standing
    author = Author(gradebook().course, assignment, gradebook().masters(assignment))
    if notebook not in (master.name for master in author.masters) or not standing.handed_in:
        abort(404)
    if not (standing.is_graded and (pages := author.pages(standing, is_withheld=False))):
        raise UserError("Your work is waiting to be graded again. Come back later.")
    return Response(pages[notebook], headers={"Content-Security-Policy": _FEEDBACK_POLICY})


@routes.post("/<assignment>/appeals")
@for_students
def appeal(assignment: str) -> Any:
    folio, key = Folio.of(assignment), request.form["question"]
    row = _marks(folio).get(key) or abort(404)
    if row.state == "waiting":
        raise UserError("This question has yet to be marked.")
    if not (reason := text_in(request.form["reason"])):
        raise UserError("Say why it should be looked at again.")
    gradebook().appeal(assignment, folio.student, Appeal(key, reason, row.score))
    return _back(assignment, _anchor=key)


def _marks(folio: Folio) -> dict[str, Row]:
    """By `key_of`."""
    standing, masters, rows = folio.standing, gradebook().masters(folio.name), {}
    notebooks = standing.result.notebooks if standing.result else ()
    found = {key_of(each.name, mark.grade_id): mark for each in notebooks for mark in each.marks}
    for master in masters if standing.is_graded else ():
        for question in questions_of(master, standing):
            key = key_of(master.name, question.cell)
            title = title_in(master, question.cell, len(masters) > 1)
            state = state_of(question, found.get(key))
            rows[key] = Row(title, state, question.score, question.points, ())
    return rows


def _back(assignment: str, **where: Any) -> Any:
    return redirect(url_for("work.page", assignment=assignment, **where), 303)
