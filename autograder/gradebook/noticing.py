"""What people change in nbgrader's tables becomes their decisions.

formgrader knows nothing of us. So before we change anything that a marker judged, we compare the
tables with how we left them, and tie each difference to what was on show at the time.
"""

from autograder.gradebook import concerns
from autograder.gradebook.adoption import adopted_record
from autograder.gradebook.context import Context
from autograder.gradebook.dossier import UNKNOWN, Choice, Dossier
from autograder.gradebook.forms import Form, FormLine
from autograder.gradebook.penalties import seconds_late
from autograder.gradebook.rubrics import ticks_in
from autograder.gradebook.scoring import by_rule, mark_ruling, penalty_basis, scored

UNNAMED = "someone, in nbgrader's tables"


def notice(dossier: Dossier, context: Context, who: str = UNNAMED, adopt: bool = True) -> None:
    """`adopt` also looks for marks by another grader, which takes reading `autograded/`."""
    adopted = adopted_record(dossier, context.present, context.wordings) if adopt else None
    if adopted:
        dossier.replace_record(adopted)
    mirror = dossier.mirror or Form()
    if dossier.form == mirror and not adopted:
        return
    for key, line in dossier.form.lines.items():
        before = mirror.lines.get(key) or FormLine(line.points)
        if choice := _mark(dossier, key, line, before, bool(adopted)):
            dossier.decide(choice, who)
        if line.comment != before.comment:
            basis = dossier.basis_of(key, before.points)
            dossier.decide(Choice("comment", key, line.comment, basis), who)
    if choice := _penalty(dossier, context, bool(adopted)):
        dossier.decide(choice, who)
    for choice in _flags(dossier, context, mirror):
        dossier.decide(choice, who)


def _mark(
    dossier: Dossier, key: str, line: FormLine, before: FormLine, adopted: bool
) -> Choice | None:
    value = [line.manual, line.extra]
    # After its own regrade, stock nbgrader too asks for each manual mark to be confirmed.
    was_pending = before.pending or (adopted and line.manual is not None)
    confirmed = was_pending and not line.pending and value != [None, None]
    ruling, is_changed = (
        mark_ruling(dossier, key, line.points),
        value != [before.manual, before.extra],
    )
    if ruling.value and line.manual == before.manual and ticks_in(ruling.value[0]):
        value[0] = ruling.value[0]  # The score is untouched, so it keeps its items.
    if is_changed:
        unconfirmed = line.pending and line.manual is not None
        outgrown = adopted and (line.manual or 0) > (line.points or 0)
        basis = UNKNOWN if unconfirmed or outgrown else dossier.basis_of(key, before.points)
        return Choice("mark", key, value, basis)
    if confirmed and not ruling.stands:
        return Choice("mark", key, value, dossier.basis_of(key, line.points))
    return None


def _penalty(dossier: Dossier, context: Context, adopted: bool) -> Choice | None:
    form, mirror = dossier.form, dossier.mirror
    if form.penalties == (mirror.penalties if mirror else {}):
        return None
    stored, basis = sum(form.penalties.values()), penalty_basis(form, context)
    ruled = [sum(by_rule(dossier.student, form, context, p).values()) for p in ("score", "auto")]
    if mirror and not adopted:
        return Choice("penalty", "", None if stored and stored == ruled[0] else stored, basis)
    # Another grader wrote this, perhaps before an extension, or else a person did.
    is_explained = stored in ruled or not seconds_late(form, context.layout.due)
    return None if is_explained else Choice("penalty", "", stored, UNKNOWN)


def _flags(dossier: Dossier, context: Context, mirror: Form) -> list[Choice]:
    flagged = dossier.form.flagged
    choices = [Choice("flag", name, True, UNKNOWN) for name in sorted(flagged - mirror.flagged)]
    if cleared := mirror.flagged - flagged:
        for concern in concerns.shown_as_flags(dossier, scored(dossier, context), context):
            if concern.keep and cleared.intersection(concerns.flagged_by(concern, context)):
                choices.append(concern.keep)
    return list(dict.fromkeys(choices))
