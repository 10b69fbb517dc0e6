"""The open reasons for a human look at one submission, and the choices that would settle them."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.files import digest
from autograder.gradebook.appeals import Appeal
from autograder.gradebook.bases import Basis
from autograder.gradebook.context import Context
from autograder.gradebook.dossier import UNKNOWN, Choice, Dossier, Matter, Record, Ruling, as_floats
from autograder.gradebook.forms import FormLine
from autograder.gradebook.scoring import Scored, mark_ruling, penalty_basis
from autograder.model import NotebookResult
from autograder.reasons import Reason, Stake
from autograder.text import number

_FLAGGED = Reason("flagged", "It is flagged in formgrader.")
_GONE = Reason("work_gone", "It has marks, but the work is no longer among the submissions.")


@dataclass(frozen=True)
class Concern:
    """An open reason."""

    reason: Reason
    holds: bool = True  # Whether it could change the total, and so keeps it out of exports.
    keep: Choice | None = None  # Lets the marks stand as they are.
    discard: Choice | None = None  # Drops what is in doubt.
    notebook: str = ""  # Empty if it is about the whole submission.


def from_grading(dossier: Dossier, now: Scored, context: Context) -> Iterator[Concern]:
    if record := dossier.record:
        for notebook in record.result.notebooks:
            for reason in notebook.reasons:
                about_time = reason.cause.stake is Stake.PENALTY
                judged = record.inputs.get("time") if about_time else _graded(record, notebook)
                yield from _unless_closed(reason, notebook.name, judged, dossier, now, context)


def from_collecting(dossier: Dossier, now: Scored, context: Context) -> Iterator[Concern]:
    has_receipt = any(dossier.student in each for each in context.receipts.values())
    hand_in = context.present.hand_in(dossier.student) if has_receipt else None
    if hand_in and (receipt := context.receipts[hand_in.filed_under].get(dossier.student)):
        for reason in receipt.reasons(hand_in.folder, bool(context.layout.due)):
            judged = [receipt.digest, receipt.version, receipt.late]
            yield from _unless_closed(reason, "", judged, dossier, now, context)


def from_flags(dossier: Dossier) -> Iterator[Concern]:
    for notebook, is_flagged in dossier.latest("flag").items():
        if is_flagged:
            yield Concern(
                _FLAGGED, keep=Choice("flag", notebook, False, UNKNOWN), notebook=notebook
            )


def from_appeals(appeals: dict[str, Appeal], context: Context) -> Iterator[Concern]:
    for key, appeal in appeals.items():
        if appeal.reply is None:
            why = " ".join(appeal.reason.split())
            text = f"The student asks for another look at {context.present.quoted(key)}: {why}"
            yield Concern(Reason("appeal", text), keep=appeal.answered_with(""))


def from_decisions(dossier: Dossier, now: Scored, context: Context) -> Iterator[Concern]:
    """Those that were made about something which has changed since."""
    for key, line in now.form.lines.items():
        if line.pending and (line.manual is not None or line.extra):
            ruling = mark_ruling(dossier, key, line.points)
            basis = dossier.basis_of(key, line.points)
            yield _outdated_mark(key, context.present.quoted(key), line, basis, ruling)
    if not now.penalty.stands:
        text = (
            f"A late penalty of {number(now.penalty.value)} was set by hand, "
            "but the deadline or the time of handing in may have changed since."
        )
        basis = penalty_basis(now.form, context)
        choices = _either("penalty", "", now.penalty.value, None, basis)
        yield Concern(Reason("penalty_outdated", text), True, *choices)


def about_missing_work(dossier: Dossier) -> tuple[Concern | None, bool]:
    """For marks whose work has gone: the concern while it is open, and whether they still count."""
    basis = digest(dossier.record and dossier.record.inputs.get("work"))[:16]
    ruling = dossier.ruling("reason", _GONE.code, basis)
    if ruling.stands and ruling.value is not None:
        return None, ruling.value
    return Concern(_GONE, True, *_either("reason", _GONE.code, True, False, basis)), True


def shown_as_flags(dossier: Dossier, now: Scored, context: Context) -> list[Concern]:
    """Those that formgrader's flag stands for, so that clearing it settles them."""
    found = [*from_grading(dossier, now, context), *from_collecting(dossier, now, context)]
    return [concern for concern in [*found, *from_flags(dossier)] if concern.holds]


def flagged_by(concern: Concern, context: Context) -> list[str]:
    notebooks = context.layout.notebooks
    return [concern.notebook] if concern.notebook in notebooks else list(notebooks)


def _graded(record: Record, notebook: NotebookResult) -> object:
    tests = (mark for mark in notebook.marks if mark.is_test)
    verdicts = {mark.grade_id: as_floats(mark.score, mark.points) for mark in tests}
    return [record.inputs.get("work"), verdicts]


def _outdated_mark(key: str, title: str, line: FormLine, basis: str, earlier: Ruling) -> Concern:
    changed = " and ".join(Basis.of(basis).changes_since(Basis.of(earlier.basis)))
    since = f"{changed} changed" if changed else "it was graded again"
    text = f"{title} was marked by hand, and then {since}."
    keep, discard = _either("mark", key, earlier.value, [None, None], basis)
    fits = basis != UNKNOWN and (line.manual or 0) <= (line.points or 0)
    return Concern(Reason("mark_outdated", text), True, keep if fits else None, discard)


def _either(
    matter: Matter, subject: str, kept: object, dropped: object, basis: str
) -> tuple[Choice, Choice]:
    return Choice(matter, subject, kept, basis), Choice(matter, subject, dropped, basis)


def _unless_closed(
    reason: Reason, notebook: str, judged: object, dossier: Dossier, now: Scored, context: Context
) -> Iterator[Concern]:
    """A reason closes when a person settles it, or decides all that it puts in doubt."""
    keep = Choice("reason", f"{notebook}/{reason.code}", True, digest(judged)[:16])
    if keep in dossier.choices("reason"):
        return
    if (stake := reason.cause.stake) is Stake.PENALTY:
        if now.penalty.value is None:
            holds = context.rule.can_cost(dossier.student, now.form)
            yield Concern(reason, holds, keep, notebook=notebook)
        return
    doubted = list(_in_doubt(stake, notebook, dossier, now))
    if not doubted or any(line.pending or line.manual is None for line in doubted):
        yield Concern(reason, bool(doubted) or stake is Stake.TOTAL, keep, notebook=notebook)


def _in_doubt(stake: Stake, notebook: str, dossier: Dossier, now: Scored) -> Iterator[FormLine]:
    for key, mark in dossier.marks.items():
        is_lost = mark.score is None or mark.score < mark.points
        doubted = {
            Stake.UNDECIDED_TESTS: mark.is_test and mark.score is None,
            Stake.UNMARKED_ANSWERS: not mark.is_test and mark.score is None,
            Stake.LOST_TESTS: mark.is_test and is_lost,
            Stake.LOST_MARKS: is_lost,
            Stake.EVERY_MARK: True,
        }
        is_here = notebook in ("", key.partition("/")[0]) and key in now.form.lines
        if is_here and mark.points and doubted.get(stake):
            yield now.form.lines[key]
