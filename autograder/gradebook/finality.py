"""When a mark is final. Every command, page and export gets its answer from `standing`."""

from collections import defaultdict
from datetime import timedelta
from functools import lru_cache, partial

from autograder.course.inputs import changes, choice_inputs
from autograder.gradebook import concerns
from autograder.gradebook.appeals import appeals_in
from autograder.gradebook.attempts import unfiled
from autograder.gradebook.concerns import Concern
from autograder.gradebook.context import Context
from autograder.gradebook.dossier import Dossier
from autograder.gradebook.forms import Form
from autograder.gradebook.present import Present
from autograder.gradebook.rubrics import Breakdown, ticks_in
from autograder.gradebook.scoring import Scored, mark_ruling, scored
from autograder.gradebook.standings import Question, Stage, Standing
from autograder.reasons import Reason


def standing(dossier: Dossier, name: str, context: Context) -> Standing:
    """The dossier must have been noticed. The total is final if the status is "marked"."""
    present, now, record = context.present, scored(dossier, context), dossier.record
    due = context.layout.due and context.layout.due + (now.form.extension or timedelta())
    appeals = appeals_in(dossier)
    found = [*concerns.from_collecting(dossier, now, context), *concerns.from_flags(dossier)]
    found += concerns.from_appeals(appeals, context)
    theirs = partial(Standing, dossier.student, name, appeals=appeals, due=due)

    def without_marks(why_ungraded: str = "") -> Standing:
        questions = _unanswered(now.form, context)
        if not why_ungraded:
            return theirs("missing", questions)
        to_grade = Concern(Reason("ungraded", why_ungraded))
        return theirs("ungraded", questions, concerns=(to_grade, *found))

    if unfiled(context.attempts.get(dossier.student, []), due):
        return without_marks(f"The attempt that counts is not graded yet. {_advice(present)}")
    if dossier.student not in present.hand_ins:
        gone, counts = concerns.about_missing_work(dossier)
        if not (dossier.is_graded and counts):
            return without_marks()
        found += [gone] if gone else []
    elif cause := _why_ungraded(dossier, present):
        return without_marks(cause)
    if not (record and dossier.is_graded):
        return without_marks()
    found += concerns.from_grading(dossier, now, context)
    questions = _questions(now.form, context)
    return theirs(
        _stage(questions, found, now),
        questions,
        comments=_comments(now.form),
        breakdowns=_breakdowns(dossier, now.form, context),
        penalty=sum(now.form.penalties.values()),
        submitted=now.form.timestamp,
        concerns=(*found, *concerns.from_decisions(dossier, now, context)),
        result=record.result if record.is_ours else None,
        saved=record.saved,
    )


def is_up_to_date(dossier: Dossier, context: Context) -> bool:
    """Whether grading again would be for nothing. A final mark may still lack its notebooks."""
    record, present = dossier.record, context.present
    if not (record and record.is_ours and dossier.student in present.hand_ins):
        return False
    if _why_ungraded(dossier, present) or record.saved != present.saved(dossier.student, record):
        return False
    if not record.result.reasons:
        return True
    still_open = concerns.from_grading(dossier, scored(dossier, context), context)
    return not any(each.holds and each.reason.cause.may_pass for each in still_open)


def _why_ungraded(dossier: Dossier, present: Present) -> str:
    """Empty while all that the automatic marks came from is unchanged."""
    advice = _advice(present)
    if (record := dossier.record) is None:
        return f"Not graded yet. {advice}"
    now = present.inputs(dossier.student, record)
    now |= choice_inputs(dossier.set_aside.get(now["work"], []))
    if not record.is_ours:  # Stock nbgrader depends on neither.
        now |= {part: record.inputs.get(part, "") for part in ("version", "settings")}
    changed = " and ".join(changes(record.inputs, now))
    return present.fault or (changed and f"Since it was graded, {changed} changed. {advice}")


def _advice(present: Present) -> str:
    return f"Run: autograder grade {present.name}"


def _stage(questions: tuple[Question, ...], found: list[Concern], now: Scored) -> Stage:
    if not now.penalty.stands or any(concern.holds for concern in found):
        return "held"
    return "marked" if all(question.settled for question in questions) else "unmarked"


def _unanswered(form: Form, context: Context) -> tuple[Question, ...]:
    stored = {key: points for key, points in context.layout.points.items() if points is not None}
    points = context.present.points or stored
    extras = {key: line.extra or 0 for key, line in form.lines.items()}
    return tuple(_question(key, points[key], extra=extras.get(key, 0)) for key in points)


def _questions(form: Form, context: Context) -> tuple[Question, ...]:
    in_order = dict.fromkeys([*context.present.points, *sorted(form.lines)])
    return tuple(
        _question(key, line.points, line.score, line.pending, line.extra or 0)
        for key in in_order
        if (line := form.lines.get(key)) and line.points is not None
    )


@lru_cache(maxsize=4096)  # A class has few different marks for each question.
def _question(
    key: str, points: float, score: float | None = None, pending: bool = False, extra: float = 0
) -> Question:
    notebook, _, cell = key.partition("/")
    return Question(notebook, cell, points, score, pending, extra)


def _breakdowns(dossier: Dossier, form: Form, context: Context) -> dict[str, Breakdown]:
    found = {}
    for key, rubric in context.rubrics.items():
        if (line := form.lines.get(key)) and line.manual is not None and not line.pending:
            given, _ = mark_ruling(dossier, key, line.points).value
            if ticks := ticks_in(given):
                found[key] = rubric.breakdown(ticks, line.points or 0)
    return found


def _comments(form: Form) -> dict[str, dict[str, str]]:
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    for key, line in sorted(form.lines.items()):
        if text := line.auto_comment if line.comment is None else line.comment:
            notebook, _, cell = key.partition("/")
            comments[notebook][cell] = text
    return dict(comments)
