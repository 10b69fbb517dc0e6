"""Who changed what, and undoing it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import Blueprint, abort, g, redirect, render_template, request, url_for

from autograder.gradebook.changes import Change
from autograder.gradebook.dossier import Choice
from autograder.gradebook.pile import handle_of
from autograder.text import number
from autograder.web.access import for_staff, local
from autograder.web.site import gradebook, known, url_at

routes = Blueprint("changes", __name__, url_prefix="/changes/<assignment>")

_PAGE = 50


@dataclass(frozen=True)
class Line:
    """A change, as pages show it."""

    change: Change
    what: str
    title: str  # Of its question, if it has one.
    address: str  # Where its effect shows.
    handle: str = ""  # Of its first answer.

    @classmethod
    def of(cls, change: Change) -> Self:
        name, (student, choices) = change.assignment, next(iter(change.choices.items()))
        what = ", and ".join(dict.fromkeys(map(_in_words, choices)))
        what = what[0].upper() + what[1:]
        desks = [desk for desk in gradebook().desks(name) if change.touches(desk.subjects)]
        if desk := min(desks, key=lambda desk: not change.touches({desk.key}), default=None):
            handle = handle_of(name, desk.key, student)
            address = url_at(desk, "marking.answer", handle=handle)
            return cls(change, what, desk.title, address, handle)
        return cls(change, what, "", url_for("attention.case", assignment=name, student=student))

    @property
    def may_undo(self) -> bool:
        return self.change.may_be_undone_by(g.person)


@routes.get("")
@for_staff
def listing(assignment: str) -> str:
    wanted = {"who": request.args.get("who"), "before": request.args.get("before", type=_time)}
    found = gradebook().changes(known(assignment), _PAGE, **{k: v for k, v in wanted.items() if v})
    older = found[-1].at.isoformat() if len(found) == _PAGE else None
    lines = list(map(Line.of, found))
    return render_template("changes.html", assignment=assignment, lines=lines, older=older)


@routes.post("")
@for_staff
def undo(assignment: str) -> Any:
    change = _change(known(assignment), request.form.get("at", type=_time)) or abort(404)
    if not change.may_be_undone_by(g.person):
        abort(403, "Only an instructor can undo someone else's change.")
    gradebook().decide(assignment, change.reversal("redo" not in request.form), g.person.name)
    return redirect(showing(local(request.form.get("back", "")), change.at.isoformat()), 303)


def showing(address: str, done: str) -> str:
    """The page at `address`, with a notice of the change that was made at the time `done`."""
    parts = urlsplit(address)
    return parts._replace(query=urlencode(dict(parse_qsl(parts.query)) | {"done": done})).geturl()


def just_done(assignment: str) -> Line | None:
    """It is read back from the gradebook, so a page confirms only what is stored."""
    change = _change(assignment, request.args.get("done", type=_time))
    return Line.of(change) if change else None


def _change(assignment: str, at: datetime | None) -> Change | None:
    return next(iter(gradebook().changes(assignment, 1, at=at)), None) if at else None


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text)


def _in_words(choice: Choice) -> str:
    match choice.matter, choice.value:
        case "mark", [None, None]:
            return "removed the mark"
        case "mark", [given, extra]:
            score = given["score"] if isinstance(given, dict) else given
            parts = {"": score, "extra credit of ": extra}.items()
            return "gave " + " and ".join(name + number(n) for name, n in parts if n is not None)
        case "comment", text:
            return "commented" if text else "removed the comment"
        case "penalty", points:
            return "left lateness to the rule" if points is None else f"set a penalty of {points:g}"
        case "flag", is_flagged:
            return "flagged it" if is_flagged else "cleared the flag"
        case "appeal", _:
            return "asked for another look"
        case "reply", _:
            return "replied to the student"
        case "version", files:
            return f"set aside {' and '.join(files)}"
    return "let the marks stand" if choice.value else "discarded the marks"
