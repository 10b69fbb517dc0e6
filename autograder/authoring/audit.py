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
from autograder.authoring.mishaps import Mishap, mishaps
from autograder.authoring.mutations import mutations
from autograder.checks.mistakes import Mistake
from autograder.course import Course
from autograder.grading.pool import Graders, in_parallel, run_the_model
from autograder.grading.problems import problem_of
from autograder.model import Files, Finding, Mark, Result, Submission

# Many mutations never end. A cell of one may take this many times as long as the model notebook.
_PATIENCE = 4
MODEL = "The model answer"


@dataclass
class Audit:
    """Failures make the audit fail. Gaps are known mistakes that are too few, or brittle."""

    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    survivors: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)  # Known mistakes that pass the visible checks.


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
        self.tests_of = {
            slot.grade_id: {test.grade_id for test in problem.tests}
            for master in self.masters
            for slot, problem in problem_of(master).items()
            if slot.role == "answer"
        }
        self.broken = {
            test: normal.fault
            for normals in self.assignment.baseline.tests.values()
            for test, normal in normals.items()
            if normal.fault
        }
        self.audit = Audit(failures=list(self.broken.values()), gaps=list(self._gaps()))

    def try_answers(self, cell: str | None = None) -> None:
        """Grade the model answer, other right answers, the blank release and known mistakes."""
        self._try(chain(self._right_and_blank(), self._known_mistakes(cell)))

    def try_mistakes(self) -> None:
        self._try(self._known_mistakes(None))

    def try_mishaps(self, cell: str | None = None) -> None:
        self._try(self._mishaps(cell))

    def _try(self, trials: Iterator[_Trial]) -> None:
        def attempt(trial: _Trial) -> tuple[str, list[str]]:
            result = self.graders.grade(self.assignment, Submission("sample", trial.files))
            return trial.kind, list(trial.problems(result))

        for kind, problems in in_parallel(attempt, trials, self.graders):
            self.audit.counts[kind] += 1
            self.audit.failures += problems
        self.audit.failures.sort()

    def right_answers(self) -> Iterator[tuple[str, Files]]:
        yield MODEL, samples.filled_in(self.assignment, self.model)
        for path in samples.other_right_answers(self.course, self.assignment.name):
            yield path.name, {path.name: path.read_bytes()}

    def made_mistakes(self, cell: str | None = None) -> Iterator[tuple[Mistake, Files]]:
        for mistake in filter(self._fits, self.catalogue.mistakes):
            if cell in (None, mistake.cell):
                yield mistake, self._with(mistake.cell, mistake.apply(self.model[mistake.cell]))

    def _fits(self, mistake: Mistake) -> bool:
        return mistake.cell in self.model and mistake.fits(self.model[mistake.cell])

    def _with(self, cell: str, answer: str) -> Files:
        return samples.filled_in(self.assignment, self.model | {cell: answer})

    def try_mutations(self, cell: str | None = None) -> None:
        hasty = self._hasty()
        tested = [
            s for b in self.masters for s in b.answers if s.grade_id in self.question_of.values()
        ]
        changes = [m for slot in tested if cell in (None, slot.grade_id) for m in mutations(slot)]

        def survives(files: Files) -> bool:
            return not self._lost(self.graders.grade(hasty, Submission("sample", files)))

        outcomes = in_parallel(
            lambda m: (m.name, survives(self._with(m.cell, m.source))), changes, self.graders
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
        for who, files in self.right_answers():
            yield _Trial("right answers", files, partial(self._rejected, who))
        yield _Trial("blank releases", samples.filled_in(self.assignment, {}), self._blank_problems)

    def _known_mistakes(self, cell: str | None) -> Iterator[_Trial]:
        self.audit.failures += [
            f"Mistake {mistake.name!r}: its edit does not fit the cell {mistake.cell}."
            for mistake in self.catalogue.mistakes
            if not self._fits(mistake)
        ]
        for mistake, files in self.made_mistakes(cell):
            yield _Trial("known mistakes", files, partial(self._mistake_problems, mistake))

    def _mishaps(self, cell: str | None) -> Iterator[_Trial]:
        for master in filter(self.assignment.gives_second_chance, self.masters):
            for slot in master.answers:
                if slot.grade_id in self.tests_of and cell in (None, slot.grade_id):
                    for mishap in mishaps(master, slot):
                        problems = partial(self._mishap_problems, mishap, slot.grade_id)
                        yield _Trial("mishaps", self._with(slot.grade_id, mishap.source), problems)

    def _lost(self, result: Result) -> list[Mark]:
        tests = self.question_of.keys() - self.broken.keys()
        return [m for m in result.marks if m.grade_id in tests and m.status != "passed"]

    def _rejected(self, who: str, result: Result) -> Iterator[str]:
        yield from self._reasons(who, result)
        for mark in self._lost(result):
            if not (who != MODEL and mark.status == "blank" and not mark.points):
                yield f"{who} is right, but was rejected by {_told(mark)}"

    def _blank_problems(self, result: Result) -> Iterator[str]:
        yield from self._reasons("The blank release", result)
        for mark in result.marks:
            if mark.grade_id in self.question_of and mark.status in ("passed", "partial"):
                yield f"The blank release earns points in {mark.grade_id}."

    def _mistake_problems(self, mistake: Mistake, result: Result) -> Iterator[str]:
        who = f"Mistake {mistake.name!r}"
        yield from self._reasons(who, result)
        own = [
            mark for mark in self._lost(result) if self.question_of[mark.grade_id] == mistake.cell
        ]
        hinted = [found for mark in own for found in mark.findings if found.hint == mistake.hint]
        if self.tests_of.get(mistake.cell, set()) & self.broken.keys():
            return
        if not own:
            yield f"{who} is wrong, but was accepted."
        elif not hinted:
            yield f"{who} did not earn its hint in {_told(own[0])}"
        elif _quotes_the_grader(mistake, hinted[0]):
            advice = f"Use its code instead: {_coded(hinted[0])}."
            self.audit.gaps.append(f"{who} relies on the grader's wording. {advice}")
        yield from self._lost_elsewhere(who, mistake.cell, result)

    def _mishap_problems(self, mishap: Mishap, cell: str, result: Result) -> Iterator[str]:
        who = f"{mishap.name.capitalize()} in {cell}"
        yield from self._reasons(who, result)
        own = self.tests_of[cell] - self.broken.keys()
        is_tested = own and cell in self.question_of.values()
        if is_tested and not any(mark.grade_id in own for mark in self._lost(result)):
            yield f"{who} was accepted."
        yield from self._lost_elsewhere(who, cell, result)

    def _lost_elsewhere(self, who: str, cell: str, result: Result) -> Iterator[str]:
        for mark in self._lost(result):
            if mark.points and mark.grade_id not in self.tests_of.get(cell, ()):
                yield f"{who} also lost points in another question, {_told(mark)}"

    def _reasons(self, who: str, result: Result) -> Iterator[str]:
        """A test that the model answer does not pass has been reported already."""
        return (f"{who}: {r.text}" for r in result.reasons if r.text not in self.broken.values())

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
