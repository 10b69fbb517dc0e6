"""A submission's marks, from what grading found and what people decided."""

from dataclasses import dataclass

from autograder.files import digest
from autograder.gradebook.context import Context
from autograder.gradebook.dossier import Dossier, Ruling
from autograder.gradebook.forms import Form, FormLine, key_of
from autograder.gradebook.penalties import notebook_scores, seconds_late, spread
from autograder.gradebook.rubrics import Rubric, ticks_in
from autograder.model import Mark

_NO_RULING, _NO_RUBRIC = Ruling(), Rubric()


@dataclass(frozen=True)
class Scored:
    """`form` is what nbgrader's tables should hold, but for its flags."""

    form: Form
    penalty: Ruling  # A person's, if its value is not None.


def scored(dossier: Dossier, context: Context) -> Scored:
    marks, comments = dossier.marks, dossier.latest("comment")
    notebooks = dossier.record.result.notebooks if dossier.record else ()
    automatic = {key_of(n.name, cell): text for n in notebooks for cell, text in n.comments.items()}
    by_hand = {choice.subject for choice in dossier.choices("mark")}
    form = Form(dossier.form.id, {}, set(), {}, dossier.form.timestamp, dossier.form.extension)
    for key, points in context.layout.points.items():
        line = FormLine(points, auto_comment=automatic.get(key), comment=comments.get(key))
        if points is not None:
            ruling = mark_ruling(dossier, key, points) if key in by_hand else _NO_RULING
            _score(line, marks.get(key), ruling, context.rubrics.get(key, _NO_RUBRIC))
        form.lines[key] = line
    return Scored(form, _penalise(form, dossier, context))


def mark_ruling(dossier: Dossier, key: str, points: float | None) -> Ruling:
    return dossier.ruling("mark", key, dossier.basis_of(key, points))


def penalty_basis(form: Form, context: Context) -> str:
    return digest(seconds_late(form, context.layout.due))[:16]


def by_rule(student: str, form: Form, context: Context, part: str = "score") -> dict[str, float]:
    late = seconds_late(form, context.layout.due)
    return context.rule.penalties(student, notebook_scores(form, part), late) if late else {}


def _score(line: FormLine, mark: Mark | None, ruling: Ruling, rubric: Rubric) -> None:
    line.auto = mark.score if mark and mark.points == line.points else None
    given, line.extra = ruling.value or (None, None)
    ticks = ticks_in(given)
    line.manual = given if ticks is None else rubric.score(ticks, line.points or 0)
    # An outdated choice needs nobody if it says no more than grading now does.
    matters = bool(line.extra) or line.manual not in (None, line.auto)
    line.pending = line.score is None or (matters and not ruling.stands)


def _penalise(form: Form, dossier: Dossier, context: Context) -> Ruling:
    form.penalties = by_rule(dossier.student, form, context)
    if not dossier.choices("penalty"):
        return Ruling()
    ruling = dossier.ruling("penalty", "", penalty_basis(form, context))
    if ruling.value is None or (not ruling.stands and ruling.value == sum(form.penalties.values())):
        return Ruling()
    form.penalties = spread(ruling.value, notebook_scores(form))
    return ruling
