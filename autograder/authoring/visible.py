"""Trying answers on the visible checks, to learn what a student would be told before handing in."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace
from pathlib import Path

from autograder import syntax
from autograder.authoring.audit import MODEL, Auditor
from autograder.checks import hints
from autograder.checks.mistakes import Mistake
from autograder.grading.pool import in_parallel
from autograder.model import Files, Json, Submission
from autograder.notebooks import Master, Slot

HintTable = dict[str, list[str]]  # By a failure's fingerprint.

MOST_HINTS = 3  # For one failure. More would be a list of guesses.
_WANTED = 80  # Per cent of the known mistakes in functions, for visible checks to catch.
_PROBE = "__import__('importlib').import_module('autograder.checks.hints').probe({!r}, globals())"
_PROBED = re.compile(r"AssertionError: \[(\w+) (\S*)\] (.*)", re.DOTALL)


@dataclass(frozen=True)
class Failed:
    test: str
    points: float
    fingerprint: str  # Empty if the check had to be stopped.
    code: str
    words: str


class VisibleChecks:
    def __init__(self, auditor: Auditor) -> None:
        self.auditor, self.assignment = auditor, auditor.assignment
        name = self.assignment.name
        self.file = auditor.course.folder("source", name) / f".{name}{hints.SUFFIX}"

    def audit(self, cell: str | None = None) -> None:
        """Right answers must pass the checks, and the mistakes that fail them earn their hints."""
        audit, caught = self.auditor.audit, self._caught(cell)
        for who, files in self.auditor.right_answers():
            audit.failures += [
                f"{who} is right, but fails a visible check in {failed.test}: {failed.words}"
                for failed in self._failures(files, self.auditor.question_of)
                # Others may skip optional steps, and a script's figures follow no cell.
                if who == MODEL or (failed.points and "figure" not in failed.code)
            ]
        filed: HintTable = json.loads(self.file.read_bytes()) if self.file.is_file() else {}
        for mistake, _ in self.auditor.made_mistakes(cell):
            if self._is_in_a_function(mistake):
                audit.counts["mistakes in functions"] += 1
                audit.counts["mistakes in functions caught visibly"] += mistake in caught
                audit.unseen += [] if mistake in caught else [f"{mistake.cell}: {mistake.name}"]
        tried = audit.counts["mistakes in functions"]
        if not cell and 100 * len(audit.unseen) > (100 - _WANTED) * tried:
            audit.gaps.append(
                f"Visible checks catch under {_WANTED}% of mistakes in functions. "
                f"To list the others: autograder audit {self.assignment.name} --visible"
            )
        unfiled = (key for key, found in _table(caught).items() if {*found} - {*filed.get(key, [])})
        if filed and any(unfiled):
            audit.gaps.append(
                f"Some hints are outdated. Run: autograder hints {self.assignment.name}"
            )

    def write_hints(self) -> tuple[Path, int]:
        """Returns the file, and the number of mistakes that it knows."""
        table = _table(caught := self._caught())
        text = json.dumps(table, indent=1, sort_keys=True, ensure_ascii=False)
        self.file.write_text(text + "\n", encoding="utf-8")
        return self.file, sum(failed.fingerprint in table for failed in caught.values())

    def _caught(self, cell: str | None = None) -> dict[Mistake, Failed]:
        """The known mistakes that fail a visible check of their own question."""

        def attempt(made: tuple[Mistake, Files]) -> tuple[Mistake, list[Failed]]:
            mistake, files = made
            tests = self.auditor.tests_of.get(mistake.cell, ())
            return mistake, self._failures(files, tests, stop_early=True)

        outcomes = in_parallel(attempt, self.auditor.made_mistakes(cell), self.auditor.graders)
        return {mistake: failures[0] for mistake, failures in outcomes if failures}

    def _failures(
        self, files: Files, tests: Container[str], stop_early: bool = False
    ) -> list[Failed]:
        masters = tuple(_with_checks_as_tests(each, tests) for each in self.assignment.masters)
        checks = replace(
            self.assignment, masters=masters, second_chance=False, stop_early=stop_early
        )
        failures = []
        for mark in self.auditor.graders.grade(checks, Submission("sample", files)).marks:
            if mark.grade_id in tests and mark.status in ("failed", "blank"):
                found = _PROBED.search(message := mark.findings[0].message)
                parts = found.groups() if found else ("", "", message)
                failures.append(Failed(mark.grade_id, mark.points, *parts))
        return failures

    def _is_in_a_function(self, mistake: Mistake) -> bool:
        """Whether it changes a function or a class that the task asks for."""
        asked = frozenset().union(*(master.all_asked for master in self.assignment.masters))
        model = self.auditor.model[mistake.cell]
        return _definitions(model, asked) != _definitions(mistake.apply(model), asked)


def _definitions(source: str, names: frozenset[str]) -> list[str]:
    found = (each for each in syntax.statements(source) if isinstance(each, syntax.Definition))
    return [ast.dump(definition) for definition in found if definition.name in names]


def _with_checks_as_tests(master: Master, tests: Container[str]) -> Master:
    def cell_of(slot: Slot) -> Json:
        if slot.role != "test":
            return slot.cell
        source = _PROBE.format(slot.stub) if slot.grade_id in tests else slot.preparation
        return slot.cell | {"source": source}

    cells = list(map(cell_of, master.slots))
    return Master(master.name, master.source | {"cells": cells}, master.release)


def _table(caught: dict[Mistake, Failed]) -> HintTable:
    found = defaultdict(set)
    for mistake, failed in caught.items():
        found[failed.fingerprint].add(mistake.hint)
    return {key: sorted(each) for key, each in found.items() if key and len(each) <= MOST_HINTS}
