"""The page on which one answer is marked, and going from one answer to the next."""

from dataclasses import dataclass, replace
from typing import Any, Self

from flask import Blueprint, abort, g, redirect, render_template, request

from autograder.errors import UserError
from autograder.gradebook.answers import Answer
from autograder.gradebook.desk import Desk, Entry, Sheet, Stale
from autograder.gradebook.rubrics import Ticks
from autograder.reports import markup
from autograder.reports.excerpt import GradedNotebook
from autograder.web import changes
from autograder.web.access import for_staff, local
from autograder.web.forms import item_in, points_in, text_in
from autograder.web.site import desk_at, gradebook, url_at

routes = Blueprint("marking", __name__, url_prefix="/mark/<assignment>/<question>")

_NONE = "none"  # Ticked to say that no item applies, so that a stray Enter gives no zero.
_HISTORY = 50


@dataclass(frozen=True)
class Typed:
    """The marking form, as text."""

    items: tuple[str, ...] = ()
    points: str = ""  # An adjustment or, where the rubric has no items, the score.
    comment: str = ""
    together: bool = True

    @classmethod
    def posted(cls) -> Self:
        form = request.form
        items, points = tuple(form.getlist("item")), form.get("points", "").strip()
        return cls(items, points, text_in(form.get("comment", "")), "together" in form)

    @classmethod
    def of(cls, answer: Answer, desk: Desk) -> Self:
        if (score := answer.line.manual) is None:
            return cls(comment=answer.comment)
        if not desk.rubric.items:
            return cls((), f"{score:g}", answer.comment)
        ticks = answer.ticks or Ticks((), score - desk.rubric.start(desk.points))
        items = tuple(item.id for item in desk.rubric.items if item.id in ticks.items)
        points = f"{ticks.adjustment:+g}" if ticks.adjustment else ""
        return cls(items or (() if points else (_NONE,)), points, answer.comment)

    def given(self, desk: Desk) -> Ticks | float:
        points = self.points or ("" if desk.points else "0")
        if "by_rubric" not in request.form:
            return points_in(points, "The score")
        if not (self.items or points):
            raise UserError("Tick an item, or say that none applies.")
        items = tuple(item for item in self.items if item != _NONE)
        return Ticks(items, points_in(points or "0", "The adjustment"))


@routes.post("/next")
@for_staff
def take(assignment: str, question: str) -> Any:
    return _go_on(desk_at(assignment, question), request.form.get("after", ""))


@routes.get("/<handle>")
@for_staff
def answer(assignment: str, question: str, handle: str) -> str:
    return _page(desk_at(assignment, question), handle)


@routes.post("/<handle>")
@for_staff
def save(assignment: str, question: str, handle: str) -> Any:
    desk, typed = desk_at(assignment, question), Typed.posted()
    try:
        entry = Entry(typed.given(desk), typed.comment, request.form["version"], typed.together)
        done = desk.save(handle, entry, g.person.name).isoformat()
    except UserError as error:
        return _refused(desk, handle, typed, error)
    if came_from := request.args.get("back"):
        return redirect(changes.showing(local(came_from), done), 303)
    return _go_on(desk, handle, done=done)


@routes.post("/<handle>/item")
@for_staff
def add_item(assignment: str, question: str, handle: str) -> Any:
    """The answer comes back as it was typed, with the new item ticked."""
    desk, typed, form = desk_at(assignment, question), Typed.posted(), request.form
    try:
        desk.add_item(item := item_in(form["new_points"], form["new_text"]), g.person.name)
    except UserError as error:
        return _refused(desk, handle, typed, error)
    items = (*(each for each in typed.items if each != _NONE), item.id)
    typed = replace(typed, items=items, points=typed.points if "by_rubric" in form else "")
    return _page(desk, handle, typed, version=form["version"])


@routes.post("/<handle>/hold")
@for_staff
def hold(assignment: str, question: str, handle: str) -> Any:
    holder = desk_at(assignment, question).hold(handle, g.person.name)
    return {"other": "" if holder == g.person.name else holder}


@routes.post("/preview")
@for_staff
def preview(assignment: str, question: str) -> str:
    return markup.markdown(text_in(request.form["comment"]))


@routes.get("/<handle>/notebook")
@for_staff
def notebook(assignment: str, question: str, handle: str) -> str:
    desk = desk_at(assignment, question)
    graded = _notebook(desk, desk.sheet(handle) or abort(404))
    return render_template("notebook.html", desk=desk, blocks=graded.whole(desk.slot))


def _go_on(desk: Desk, after: str, **notice: str) -> Any:
    if handle := desk.take(g.person.name, after):
        return redirect(url_at(desk, "marking.answer", handle=handle, **notice), 303)
    return redirect(url_at(desk, "questions.answers", finished=1, **notice), 303)


def _refused(desk: Desk, handle: str, typed: Typed, error: UserError) -> Any:
    """Only a marker who has been told what changed may save over it."""
    is_stale = isinstance(error, Stale)
    advice = " What you entered is still here. Save again to use it." * is_stale
    version = "" if is_stale else request.form["version"]
    if "by_rubric" not in request.form and desk.rubric.items:
        typed = replace(typed, points="")  # A score would now be taken for an adjustment.
    return _page(desk, handle, typed, f"Not saved. {error}{advice}", version), 409


def _page(
    desk: Desk, handle: str, typed: Typed | None = None, problem: str = "", version: str = ""
) -> str:
    book, sheet = gradebook(), desk.sheet(handle) or abort(404)
    student = sheet.answer.student
    history = book.changes(desk.assignment, _HISTORY, student=student)
    return render_template(
        "marking.html",
        desk=desk,
        sheet=sheet,
        answer=sheet.answer,
        excerpt=_notebook(desk, sheet).excerpt(desk.slot),
        name=book.people([student])[student].name if g.shows_names else "",
        typed=typed or Typed.of(sheet.answer, desk),
        version=version or sheet.answer.version,
        problem=problem,
        history=[changes.Line.of(each) for each in history if each.touches(desk.subjects)],
        done=changes.just_done(desk.assignment),
    )


def _notebook(desk: Desk, sheet: Sheet) -> GradedNotebook:
    """Read after the sheet. A regrade in between then makes the save stale, and never blind."""
    return GradedNotebook(gradebook().course, desk.assignment, desk.master, sheet.answer.student)
