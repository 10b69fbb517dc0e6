"""What a grading run tells the instructor, as lines of text."""

from collections.abc import Iterator

from autograder.runs.class_run import RunReport
from autograder.text import printable

_TABLE_ROWS = 40


def summary(run: RunReport) -> Iterator[str]:
    yield _headline(run)
    yield from (f"  {note}" for note in run.notes)
    if 0 < len(run.scores) <= _TABLE_ROWS:
        scores = run.scores.items()
        yield from _section(
            "Automatic scores", {s: ["?" if n is None else f"{n:g}"] for s, n in scores}
        )
    changes = {student: [f"{old:g} → {new:g}"] for student, (old, new) in run.changed.items()}
    yield from _section("Marks that changed", changes)
    yield from _section("Repaired, at no cost to the student", run.repairs)
    yield from _section("Needs a human look", run.attention)
    if run.attention:
        yield f"To settle these: autograder attention {run.assignment}"


def _headline(run: RunReport) -> str:
    scores = [score for score in run.scores.values() if score is not None]
    parts = [f"{len(run.scores)} graded", f"{run.up_to_date} up to date"]
    if scores:
        parts.append(f"mean {sum(scores) / len(scores):.1f} of {run.points:g} automatic points")
    if run.data_origin:
        parts.append(f"on {run.data_origin} data")
    return f"{run.assignment}: {', '.join(parts)}"


def _section(title: str, entries: dict[str, list[str]]) -> Iterator[str]:
    if entries:
        yield f"\n{title}:"
        width = min(max(map(len, entries)), 30)
        for student, lines in sorted(entries.items()):
            for number, line in enumerate(lines):
                yield printable(f"  {'' if number else student:{width}}  {line}")
