"""The open reasons for a human look, across assignments, and settling them."""

import glob
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.course import Course
from autograder.course.folders import is_chosen
from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook import Gradebook
from autograder.gradebook.concerns import Concern
from autograder.gradebook.dossier import Choice
from autograder.gradebook.standings import Standing
from autograder.text import number, printable, some


@dataclass(frozen=True)
class Item:
    assignment: str
    student: str
    concern: Concern

    @property
    def id(self) -> str:
        """It changes with what is to be judged, so an old list settles nothing new."""
        choice = self.concern.keep or self.concern.discard
        return digest([self.assignment, self.student, choice and vars(choice)])[:6]


def open_items(gradebook: Gradebook, names: list[str], students: tuple[str, ...]) -> list[Item]:
    return [
        item
        for name in names
        for student, one in gradebook.standings(name).items()
        if is_chosen(student, students)
        for item in items_of(name, one)
    ]


def items_of(name: str, standing: Standing) -> list[Item]:
    return [Item(name, standing.student, concern) for concern in standing.concerns]


def listing(items: list[Item]) -> Iterator[str]:
    for name in dict.fromkeys(item.assignment for item in items):
        yield f"{name}:"
        ungraded = defaultdict(list)
        for item in (item for item in items if item.assignment == name):
            reason = item.concern.reason
            if reason.code == "ungraded":
                ungraded[reason.text].append(item.student)
                continue
            effect = "holds the total back" if item.concern.holds else "cannot change the total"
            yield printable(f"  {item.id}  {item.student}  {reason.code}, {effect}")
            yield printable(f"          {reason.text}")
        for text, students in ungraded.items():
            yield f"  {some(students)}\n          {printable(text)}"
    if not items:
        yield "Nothing needs a look."
    if any(item.concern.keep for item in items):
        yield "\nMend the cause and grade again, or see the files and mark them: autograder serve"
        yield "To let the marks stand as they are: autograder attention --settle ID"
    if any(item.concern.discard for item in items):
        yield "To drop an outdated mark or penalty, or marks whose work has gone: --discard ID"


def settle(
    gradebook: Gradebook,
    items: list[Item],
    kept: tuple[str, ...],
    dropped: tuple[str, ...],
    who: str,
) -> Iterator[str]:
    """`kept` and `dropped` hold ids or codes. One that is wrong refuses them all."""
    chosen: dict[str, dict[str, list[Choice]]] = defaultdict(lambda: defaultdict(list))
    for words, keep in ((kept, True), (dropped, False)):
        named = [item for word in words for item in _named(word, items)]
        for name in dict.fromkeys(item.assignment for item in named):
            for student, made in choices([i for i in named if i.assignment == name], keep).items():
                chosen[name][student] += made
    for name, decided in chosen.items():
        gradebook.decide(name, decided, who)
        for student, one in gradebook.standings(name, list(decided)).items():
            rest = " ".join([f"is {one.status}.", *one.remarks])
            state = f"has a total of {number(one.total)}." if one.status == "marked" else rest
            yield printable(f"Settled. In {name}, {student} now {state}")


def choices(items: list[Item], keep: bool) -> dict[str, list[Choice]]:
    """Those that settle these items of one assignment, or discard them. By student."""
    made: dict[str, list[Choice]] = defaultdict(list)
    for item in items:
        if (choice := _choice(item, keep)) not in made[item.student]:
            made[item.student].append(choice)
    return made


def regrade(course: Course, name: str, student: str | None) -> None:
    """One student afresh, or all that is stale. A server's threads make it unsafe to do here."""
    only = [f"--student={glob.escape(student)}", "--force"] if student else []
    command = [sys.executable, "-m", "autograder", "grade", *only, "--", name]
    run = subprocess.run(command, cwd=course.here, capture_output=True, text=True, errors="replace")
    if run.returncode:
        raise UserError(f"It was not graded. {run.stderr[-2000:].removeprefix('Error: ')}")


def _named(word: str, items: list[Item]) -> list[Item]:
    if found := [item for item in items if word in (item.id, item.concern.reason.code)]:
        return found
    raise UserError(f"No open reason has the id or code {word!r}. List them: autograder attention")


def _choice(item: Item, keep: bool) -> Choice:
    if choice := item.concern.keep if keep else item.concern.discard:
        return choice
    remedies = {
        "ungraded": "Only grading settles that.",
        "mark_outdated": "It is above the cell's points now. Enter a new one, or use --discard.",
    }
    remedy = remedies.get(item.concern.reason.code, "There is nothing to discard. Use --settle.")
    raise UserError(printable(f"{item.student}: {item.concern.reason.text} {remedy}"))
