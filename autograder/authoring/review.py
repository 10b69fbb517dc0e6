"""Faults in a source notebook that would leak an answer or break a test."""

import ast
from collections.abc import Iterator

from pyflakes import checker, messages

from autograder import syntax
from autograder.notebooks import Master


def faults(master: Master) -> Iterator[str]:
    for slot in master.slots:
        imported = syntax.imported_modules(slot.visible) if slot.kind == "code" else set()
        if master.judged and any(name.partition(".")[0] == "solutions" for name in imported):
            yield f"cell {slot.position + 1} imports `solutions` outside a hidden region"
        if master.judged and slot.role == "test":
            if not slot.hidden.strip():
                yield f"the test {slot.grade_id} has no hidden region to earn its points"
            elif not syntax.parse_python(slot.hidden):
                yield f"the hidden region of {slot.grade_id} is not valid Python"
    if master.judged:
        yield from _undefined_names(master)


def _undefined_names(master: Master) -> Iterator[str]:
    regions = [slot for slot in master.slots if syntax.parse_python(slot.hidden)]
    owners = [slot for slot in regions for _ in slot.hidden.splitlines()]
    report = checker.Checker(ast.parse("".join(slot.hidden for slot in regions)))
    for message in report.messages:
        if isinstance(message, messages.UndefinedName):
            yield (
                f"the hidden region of {owners[message.lineno - 1].grade_id} uses "
                f"`{message.message_args[0]}`, which no hidden region defines"
            )
