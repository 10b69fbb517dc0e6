"""What `autograder submit` asks for. The server words the answers, so that client stays small."""

from typing import Any

from flask import Blueprint, render_template, request

from autograder.lms.attempts import listed
from autograder.web.access import for_students, takes_uploads
from autograder.web.folio import MAX_UPLOAD_MB, Folio
from autograder.web.site import gradebook

routes = Blueprint("terminal", __name__, url_prefix="/api")


@routes.get("/assignments")
@for_students
def assignments() -> dict[str, Any]:
    course = gradebook().course
    notebooks = {
        name: [path.stem for path in course.folder("release", name).glob("*.ipynb")]
        for name in listed(gradebook())
    }
    return {"notebooks": notebooks, "most_mb": MAX_UPLOAD_MB}


@routes.post("/assignments/<assignment>")
@for_students
@takes_uploads
def hand_in(assignment: str) -> dict[str, Any]:
    attempt = Folio.of(assignment).accept([(request.args["file"], request.get_data())])
    receipt = render_template("receipt.txt", folio=Folio(assignment), attempt=attempt)
    return {"number": attempt.number, "text": receipt}


@routes.get("/assignments/<assignment>/<int:number>")
@for_students
def verdict(assignment: str, number: int) -> dict[str, Any]:
    folio = Folio.of(assignment)
    folio.wait_for(folio.attempt(number).number)
    folio = Folio(assignment)  # As it is after the wait.
    if sheet := folio.sheets.get(number):
        attempt = folio.attempt(number)
        text = render_template("verdict.txt", sheet=sheet, folio=folio, attempt=attempt)
        return {"is_ready": True, "text": text}
    return {"is_ready": False, "text": folio.delay}
