"""Editing a rubric. What a change would do to marks is shown before it is made."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, request

from autograder.errors import UserError
from autograder.gradebook.desk import Desk, Stale
from autograder.gradebook.rubrics import Rubric
from autograder.web.access import for_staff, local
from autograder.web.forms import item_in
from autograder.web.site import desk_at, url_at

routes = Blueprint("rubrics", __name__, url_prefix="/mark/<assignment>/<question>/rubric")

Row = dict[str, str]  # An item, as text.
_FIELDS = ("id", "points", "text", "note")


@routes.get("")
@for_staff
def edit(assignment: str, question: str) -> str:
    """`version` fills the form from an earlier one, or from the source notebook."""
    desk = desk_at(assignment, question)
    versions = {str(number): each.value for number, each in enumerate(desk.versions("rubric"))}
    versions["source"] = desk.scheme.rubric
    rubric = versions.get(request.args.get("version", ""), desk.rubric)
    rows = [
        {"id": item.id, "points": f"{item.points:g}", "text": item.text, "note": item.note}
        for item in rubric.items
    ]
    return _page(desk, rows, rubric.from_full, desk.rubric.version)


@routes.post("")
@for_staff
def revise(assignment: str, question: str) -> Any:
    desk, form = desk_at(assignment, question), request.form
    posted = (
        dict(zip(_FIELDS, row, strict=True))
        for row in zip(*map(form.getlist, _FIELDS), strict=False)
    )
    rows = [row for row in posted if row["text"].strip() or (row["points"] and not row["id"])]
    from_full, was = form["start"] == "full", form["was"]
    try:
        rubric = Rubric(tuple(item_in(**row) for row in rows), from_full)
        rows = [row | {"id": item.id} for row, item in zip(rows, rubric.items, strict=True)]
        if form.get("confirmed") != rubric.version and any(effect := desk.effect_of(rubric)):
            return _page(desk, rows, from_full, was, effect=effect, confirming=rubric.version)
        desk.revise(rubric, was, g.person.name)
    except Stale as error:
        problem = f"Not saved. {error} Theirs is listed below. Save again to replace it."
        return _page(desk, rows, from_full, desk.rubric.version, problem=problem), 409
    except UserError as error:
        return _page(desk, rows, from_full, was, problem=f"Not saved. {error}"), 409
    return redirect(_back(desk), 303)


def _back(desk: Desk) -> str:
    return local(request.args.get("back") or url_at(desk, "questions.answers"))


def _page(desk: Desk, rows: list[Row], from_full: bool, was: str, **notices: Any) -> str:
    return render_template(
        "rubric.html",
        desk=desk,
        rows=rows + [dict.fromkeys(_FIELDS, "")] * 2,
        from_full=from_full,
        was=was,
        versions=desk.versions("rubric"),
        back=_back(desk),
        **{"problem": "", "effect": None} | notices,
    )
