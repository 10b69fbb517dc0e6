"""Giving students their marks and full feedback, which ends handing in."""

from collections import Counter
from collections.abc import Iterator

from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.text import counted, some
from autograder.times import show_time


def objection(gradebook: Gradebook, name: str) -> str:
    """Why it may be too early, if it may."""
    window = gradebook.register.window(name)
    if not window.open_until:
        return ""
    is_for_all = window.due and window.due >= window.now
    who = "Students" if is_for_all else some(window.extended)
    until = show_time(
        window.due if window.due and is_for_all else window.open_until, gradebook.course.zone
    )
    return f"{who} may hand in {name} until {until}, and full feedback shows hidden tests."


def publish(gradebook: Gradebook, names: list[str], anyway: bool) -> Iterator[str]:
    """Yields what the instructor is told."""
    if not anyway and (early := [text for name in names if (text := objection(gradebook, name))]):
        raise UserError("\n".join([*early, "To publish all the same, add --anyway."]))
    for name in names:
        gradebook.publish(name)
        counts = Counter(one.status for one in gradebook.standings(name).values() if one.handed_in)
        yield f"Published {name}, with {counted(counts.pop('marked', 0), 'final mark')}."
        if counts:
            rest = ", ".join(f"{count:,} {status}" for status, count in counts.items())
            yield f"  Still to be finished, as their pages say: {rest}."
        if counts["ungraded"]:
            yield f"  The ungraded see no marks until you run: autograder grade {name}"
        if extended := gradebook.register.window(name).extended:
            yield f"  Not until their extension has run out: {some(extended)}"


def reopened(gradebook: Gradebook, name: str) -> set[str]:
    """Those who have work here, and may hand in more although it is published."""
    window = gradebook.register.window(name)
    extended = window.extended if window.published else []
    return {student for student in extended if gradebook.standing(name, student).handed_in}


def withdraw(gradebook: Gradebook, names: list[str]) -> Iterator[str]:
    for name in names:
        gradebook.publish(name, False)
        yield f"{name} is not published, and takes attempts. Students may have kept what they saw."
