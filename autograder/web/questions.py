"""One question: its answers, how markers use its rubric, and whom it is given to."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, request

from autograder.reports.agreement import Agreement, Selection
from autograder.reports.excerpt import opening_words
from autograder.web import changes
from autograder.web.access import for_instructors, for_staff
from autograder.web.site import desk_at, gradebook, url_at

routes = Blueprint("questions", __name__, url_prefix="/mark/<assignment>/<question>")

_PAGE = 50


@routes.get("")
@for_staff
def answers(assignment: str, question: str) -> str:
    book, desk, asked = gradebook(), desk_at(assignment, question), request.args
    selection = Selection(asked.get("item", ""), asked.get("score", ""), asked.get("marker", ""))
    everyone, start = desk.answers(), max(0, asked.get("start", 0, int))
    chosen = [answer for answer in everyone if selection.includes(answer)]
    shown, others = chosen[start : start + _PAGE], book.progress(assignment)
    return render_template(
        "question.html",
        desk=desk,
        progress=desk.progress(),
        upcoming=[d for d in others if others[d].waiting and d.id != desk.id],
        agreement=Agreement(everyone),
        selection=selection,
        count=len(chosen),
        rows=[(each, opening_words(book.course, desk, each.student)) for each in shown],
        earlier=max(0, start - _PAGE) if start else None,
        later=start + _PAGE if start + _PAGE < len(chosen) else None,
        team=sorted({*desk.markers, *(p.name for p in book.access.people() if p.role == "marker")}),
        done=changes.just_done(assignment),
    )


@routes.post("/markers")
@for_instructors
def give(assignment: str, question: str) -> Any:
    desk = desk_at(assignment, question)
    desk.give_to(tuple(request.form.getlist("marker")), g.person.name)
    return redirect(url_at(desk, "questions.answers"), 303)
