"""What a grading run tells the instructor, as lines of text."""

from collections import defaultdict
from collections.abc import Iterator

from autograder.runs.class_run import RunReport
from autograder.text import printable, some

_TABLE_ROWS = 40


def summary(run: RunReport) -> Iterator[str]:
    yield _headline(run)
    attention = _each_once(run.attention)
    said = {text for texts in attention.values() for text in texts}
    yield from (f"  {note}" for note in run.notes if note not in said)
    if 0 < len(run.scores) <= _TABLE_ROWS:
        scores = run.scores.items()
        yield from _section(
            "Automatic scores", {s: ["?" if n is None else f"{n:g}"] for s, n in scores}
        )
    changes = {student: [f"{old:g} → {new:g}"] for student, (old, new) in run.changed.items()}
    yield from _section("Marks that changed", changes)
    yield from _section("Repaired, at no cost to the student", run.repairs)
    yield from _section("Needs a human look", attention)
    if run.attention:
        yield f"\nTo settle these: autograder attention {run.assignment}"


def _each_once(attention: dict[str, list[str]]) -> dict[str, list[str]]:
    """The reasons, under all the students who share them."""
    students, grouped = defaultdict(list), defaultdict(list)
    for student, texts in sorted(attention.items()):
        for text in texts:
            students[text].append(student)
    for text, sharing in students.items():
        grouped[some(sharing, 3)].append(text)
    return grouped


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
