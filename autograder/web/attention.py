"""The queue of submissions that need a human look, and what staff can do about each."""

from io import BytesIO
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, request, send_file, url_for

from autograder.course.submissions import hand_ins, read_submission
from autograder.errors import UserError
from autograder.gradebook.pile import handle_of
from autograder.model import Files
from autograder.reports import handed_in
from autograder.runs import attention
from autograder.runs.attention import Item
from autograder.text import printable
from autograder.web import changes
from autograder.web.access import for_staff
from autograder.web.site import gradebook, known

routes = Blueprint("attention", __name__, url_prefix="/attention")

_CHANGED = "That has changed, or been dealt with, since the page was drawn. Look at it again."


@routes.get("")
@for_staff
def queue() -> str:
    name = request.args.get("assignment", "")
    done = changes.just_done(known(name)) if name else None
    return render_template("attention.html", groups=_groups(), done=done)


@routes.get("/summary")
@for_staff
def summary() -> str:
    """It reads every submission, so the first page does not wait for it."""
    return render_template("summary.html", groups=_groups())


@routes.get("/<assignment>/<student>")
@for_staff
def case(assignment: str, student: str) -> str:
    book, files = gradebook(), _files(assignment, student)
    standing, rivals = book.standing(assignment, student), book.rivals(assignment, student)
    desks = {(desk.master.name, desk.slot.grade_id): desk for desk in book.desks(assignment)}
    marks = [(desks.get((q.notebook, q.cell)), q) for q in standing.questions if standing.is_graded]
    return render_template(
        "case.html",
        assignment=assignment,
        standing=standing,
        items=attention.items_of(assignment, standing),
        rivals=rivals,
        differences=handed_in.differences({each.name: files[each.name] for each in rivals}),
        files={printable(name): len(content) for name, content in files.items()},
        marks=[(d, q, handle_of(assignment, d.key, student)) for d, q in marks if d],
        done=changes.just_done(assignment),
    )


@routes.get("/<assignment>/<student>/file")
@for_staff
def file(assignment: str, student: str) -> Any:
    name = request.args["name"]
    files = {printable(each): content for each, content in _files(assignment, student).items()}
    if name not in files:
        abort(404)
    if "download" in request.args:
        unknown_type, called = "application/octet-stream", PurePosixPath(name).name
        return send_file(BytesIO(files[name]), unknown_type, True, called)
    return render_template("file.html", name=name, blocks=handed_in.shown(name, files[name]))


@routes.post("/<assignment>/settle")
@for_staff
def settle(assignment: str) -> Any:
    book, form, ids = gradebook(), request.form, set(request.form["ids"].split())
    student = _student(assignment, form["student"]) if "student" in form else None
    if student:
        found = attention.items_of(assignment, book.standing(assignment, student))
    else:
        found = attention.open_items(book, [known(assignment)], ())
    items = [item for item in found if item.id in ids and item.concern.reason.code == form["code"]]
    if {item.id for item in items} != ids:
        raise UserError(_CHANGED)
    at = book.decide(assignment, attention.choices(items, "discard" not in form), g.person.name)
    return _back(assignment, student, done=at.isoformat())


@routes.post("/<assignment>/<student>/choose")
@for_staff
def choose(assignment: str, student: str) -> Any:
    book = gradebook()
    rivals = {each.id: each for each in book.rivals(assignment, _student(assignment, student))}
    if (rival := rivals.get(request.form["rival"])) is None:
        raise UserError(_CHANGED)
    at = book.decide(assignment, {student: [rival.choice]}, g.person.name)
    attention.regrade(book.course, assignment, student)
    return _back(assignment, student, done=at.isoformat())


@routes.post("/<assignment>/grade")
@for_staff
def grade(assignment: str) -> Any:
    student = _student(assignment, request.form["student"]) if "student" in request.form else None
    attention.regrade(gradebook().course, known(assignment), student)
    return _back(assignment, student, graded="1")


def _groups() -> dict[tuple[str, str], list[Item]]:
    """By assignment and code."""

    def key(item: Item) -> tuple[str, str]:
        return item.assignment, item.concern.reason.code

    book = gradebook()
    items = attention.open_items(book, book.course.assignments, ())
    return {names: list(group) for names, group in groupby(sorted(items, key=key), key)}


def _student(assignment: str, student: str) -> str:
    book = gradebook()
    known(assignment)
    if not book.people([student]) and not any(
        each.student == student for each in hand_ins(book.course, assignment)
    ):
        abort(404)
    return student


def _files(assignment: str, student: str) -> Files:
    course = gradebook().course
    found = hand_ins(course, assignment, _student(assignment, student))
    return read_submission(course, found[0]).files if found else {}


def _back(assignment: str, student: str | None, **notice: Any) -> Any:
    page = "attention.case" if student else "attention.queue"
    return redirect(url_for(page, assignment=assignment, student=student, **notice), 303)
