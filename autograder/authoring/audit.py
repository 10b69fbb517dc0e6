"""Testing the tests: right answers must pass, and each wrong one fail in its own question."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from autograder import syntax
from autograder.assignment import Assignment
from autograder.authoring import samples
from autograder.authoring.catalogue import Catalogue, read_catalogue
from autograder.authoring.mutations import mutations
from autograder.checks.mistakes import Mistake
from autograder.course import Course
from autograder.grading.pool import Graders, in_parallel, run_the_model
from autograder.model import Files, Finding, Mark, Result, Submission

# Many mutations never end. A cell of one may take this many times as long as the model notebook.
_PATIENCE = 4


@dataclass
class Audit:
    """Failures make the audit fail. Gaps are known mistakes that are too few, or brittle."""

    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    survivors: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Trial:
    kind: str
    files: Files
    problems: Callable[[Result], Iterator[str]]


class Auditor:
    def __init__(self, course: Course, assignment: Assignment, graders: Graders) -> None:
        self.course, self.graders = course, graders
        self.assignment = replace(assignment, draw=False)
        graders.prepare(self.assignment, graders.slots)
        self.assignment = self.assignment.with_baseline(run_the_model(assignment, graders))
        self.masters = assignment.masters
        self.model = samples.model_answers(assignment)
        self.catalogue: Catalogue = read_catalogue(course, assignment.name)
        self.question_of = {
            test.grade_id: answer.grade_id if answer else ""
            for master in self.masters
            for test, answer in master.question_of.items()
        }
        self.audit = Audit(gaps=list(self._gaps()))

    def try_answers(self, cell: str | None = None) -> None:
        """Grade the model answer, other right answers, the blank release and known mistakes."""

        def attempt(trial: _Trial) -> tuple[str, list[str]]:
            result = self.graders.grade(self.assignment, Submission("sample", trial.files))
            return trial.kind, list(trial.problems(result))

        trials = chain(self._right_and_blank(), self._known_mistakes(cell))
        for kind, problems in in_parallel(attempt, trials, self.graders):
            self.audit.counts[kind] += 1
            self.audit.failures += problems
        self.audit.failures.sort()

    def try_mutations(self, cell: str | None = None) -> None:
        hasty = self._hasty()
        tested = [
            s for b in self.masters for s in b.answers if s.grade_id in self.question_of.values()
        ]
        changes = [m for slot in tested if cell in (None, slot.grade_id) for m in mutations(slot)]

        def survives(answers: dict[str, str]) -> bool:
            result = self.graders.grade(
                hasty, Submission("sample", samples.filled_in(hasty, answers))
            )
            return not self._lost(result)

        outcomes = in_parallel(
            lambda m: (m.name, survives(self.model | {m.cell: m.source})), changes, self.graders
        )
        survivors = {name for name, survived in outcomes if survived}
        harmless = survivors & self.catalogue.harmless.keys()
        self.audit.counts.update(
            mutations=len(changes), caught=len(changes) - len(survivors), harmless=len(harmless)
        )
        self.audit.survivors = sorted(survivors - harmless)

    def _hasty(self) -> Assignment:
        """The assignment, with a time limit in proportion to this machine's speed."""
        limits, model = self.assignment.limits, samples.filled_in(self.assignment, self.model)
        start = time.monotonic()
        self.graders.grade(self.assignment, Submission("sample", model))
        seconds = min(limits.cpu_seconds, math.ceil(_PATIENCE * (time.monotonic() - start)) + 1)
        return replace(
            self.assignment, limits=replace(limits, cpu_seconds=seconds), stop_early=True
        )

    def _right_and_blank(self) -> Iterator[_Trial]:
        fill = partial(samples.filled_in, self.assignment)
        yield _Trial("right answers", fill(self.model), partial(self._rejected, "The model answer"))
        yield _Trial("blank releases", fill({}), self._blank_problems)
        for path in samples.other_right_answers(self.course, self.assignment.name):
            files = {path.name: path.read_bytes()}
            yield _Trial("right answers", files, partial(self._rejected, path.name, may_skip=True))

    def _known_mistakes(self, cell: str | None) -> Iterator[_Trial]:
        for mistake in self.catalogue.mistakes:
            answer = self.model.get(mistake.cell, "")
            if not answer or not mistake.fits(answer):
                problem = (
                    f"Mistake {mistake.name!r}: its edit does not fit the cell {mistake.cell}."
                )
                self.audit.failures.append(problem)
            elif cell in (None, mistake.cell):
                answers = self.model | {mistake.cell: mistake.apply(answer)}
                files = samples.filled_in(self.assignment, answers)
                yield _Trial("known mistakes", files, partial(self._mistake_problems, mistake))

    def _lost(self, result: Result) -> list[Mark]:
        return [m for m in result.marks if m.grade_id in self.question_of and m.status != "passed"]

    def _rejected(self, who: str, result: Result, may_skip: bool = False) -> Iterator[str]:
        yield from (f"{who}: {reason.text}" for reason in result.reasons)
        for mark in self._lost(result):
            if not (may_skip and mark.status == "blank" and not mark.points):
                yield f"{who} is right, but was rejected by {_told(mark)}"

    def _blank_problems(self, result: Result) -> Iterator[str]:
        yield from (f"The blank release: {reason.text}" for reason in result.reasons)
        for mark in result.marks:
            if mark.grade_id in self.question_of and mark.status in ("passed", "partial"):
                yield f"The blank release earns points in {mark.grade_id}."

    def _mistake_problems(self, mistake: Mistake, result: Result) -> Iterator[str]:
        who = f"Mistake {mistake.name!r}"
        yield from (f"{who}: {reason.text}" for reason in result.reasons)
        own = [
            mark for mark in self._lost(result) if self.question_of[mark.grade_id] == mistake.cell
        ]
        hinted = [found for mark in own for found in mark.findings if found.hint == mistake.hint]
        if not own:
            yield f"{who} is wrong, but was accepted."
        elif not hinted:
            yield f"{who} did not earn its hint in {_told(own[0])}"
        elif _quotes_the_grader(mistake, hinted[0]):
            advice = f"Use its code instead: {_coded(hinted[0])}."
            self.audit.gaps.append(f"{who} relies on the grader's wording. {advice}")
        for mark in self._lost(result):
            if mark not in own and mark.points:
                yield f"{who} also lost points in another question, {_told(mark)}"

    def _gaps(self) -> Iterator[str]:
        known = Counter(mistake.cell for mistake in self.catalogue.mistakes)
        for master in self.masters:
            for slot in dict.fromkeys(filter(None, master.question_of.values())):
                definitions = (
                    s for s in syntax.statements(slot.source) if isinstance(s, syntax.Definition)
                )
                functions = [d for d in definitions if d.name in master.asked[slot]]
                if known[slot.grade_id] < (wanted := max(1, 2 * len(functions))):
                    yield f"{slot.grade_id} has {known[slot.grade_id]} of {wanted} known mistakes."


def _quotes_the_grader(mistake: Mistake, finding: Finding) -> bool:
    """Whether `says` matched words that are neither the author's nor the student's."""
    theirs = [finding.message] if finding.code == "custom" else finding.about
    return bool(mistake.says) and not any(mistake.says in text for text in theirs)


def _coded(finding: Finding) -> str:
    return f"code={finding.code!r}" + (f", about={finding.about!r}" if finding.about else "")


def _told(mark: Mark) -> str:
    def told(finding: Finding) -> str:
        parts = finding.message, finding.hint, finding.code and f"[{_coded(finding)}]"
        return " ".join(filter(None, parts))

    return f"{mark.grade_id}: " + "\n".join(map(told, mark.findings))
