"""The class report: how the class did, what it got wrong, and who needs a look."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from statistics import fmean, median
from urllib.parse import quote

from autograder.course import Course
from autograder.course.assignments import read_masters
from autograder.errors import UserError
from autograder.gradebook import Gradebook, open_gradebook
from autograder.gradebook.standings import GroupStanding, Standing
from autograder.model import Mark, Result
from autograder.notebooks import Master
from autograder.reports import markup, pages
from autograder.reports.feedback_page import State, questions_of, state_of

MOST = 0.8  # A question is singled out when this share of the class earns under half its points,
ENOUGH = 5  # if that makes at least this many students.
MAX_BARS = 20


@dataclass(frozen=True)
class Distribution:
    """Totals so far. Work with no mark at all is left out, or it would look like a zero."""

    totals: list[float]
    points: float

    @classmethod
    def of(cls, everyone: Iterable[Standing | GroupStanding]) -> "Distribution":
        scored = [one for one in everyone if has_score(one)]
        return cls([one.total for one in scored], max((one.points for one in scored), default=0))

    @property
    def median(self) -> float:
        return median(self.totals)

    @property
    def mean(self) -> float:
        return fmean(self.totals)

    @property
    def bars(self) -> list[tuple[int, int]]:
        """The lowest total of each bar, and how many students it holds."""
        top = int(max(self.points, *self.totals))
        width = max(1, ceil(top / MAX_BARS))
        counts = Counter(int(total // width) * width for total in self.totals)
        return [(low, counts[low]) for low in range(0, top + 1, width)]


@dataclass
class Tally:
    """How the class did on one question."""

    title: str
    points: float
    states: Counter[State] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)

    @property
    def success(self) -> float | None:
        """The share of the points earned, once half of the answers are marked.

        Blank answers are marked first, so an earlier figure would be far too low.
        """
        if not self.points:
            return self.states["right"] / self.states.total()
        if 2 * len(self.scores) < self.states.total():
            return None
        return fmean(self.scores) / self.points

    @property
    def failures(self) -> int:
        return sum(score < self.points / 2 for score in self.scores)

    @property
    def nearly_all_fail(self) -> bool:
        return self.failures >= max(ENOUGH, MOST * self.states.total())


@dataclass
class CommonMistake:
    name: str
    question: str
    hint: str
    students: list[str] = field(default_factory=list)


class Section:
    """The part of the report about one assignment."""

    def __init__(self, name: str, table: dict[str, Standing], of: list[Master]) -> None:
        self.name, self.title = name, of[0].title if len(of) == 1 else name
        self.everyone = list(table.values())
        self.statuses = Counter(one.status for one in self.everyone)
        self.graded = [one for one in self.everyone if one.is_graded]
        self.distribution = Distribution.of(self.graded)
        self.questions: dict[tuple[str, str], Tally] = {}
        self.attention: dict[str, list[str]] = defaultdict(list)  # Students, by reason.
        self.repairs: dict[str, list[str]] = defaultdict(list)
        self._mistakes: dict[tuple[str, str], CommonMistake] = {}
        self._masters = of
        for one in self.graded:
            self._add(one, one.result or Result(one.student, ()))
        for one in self.everyone:
            for reason in one.attention:
                self.attention[markup.message(reason)].append(one.student)

    @property
    def mistakes(self) -> list[CommonMistake]:
        return sorted(self._mistakes.values(), key=lambda mistake: -len(mistake.students))

    @property
    def to_look_at(self) -> int:
        return len(set().union(*self.attention.values()))

    def _add(self, standing: Standing, result: Result) -> None:
        marks = {(n.name, mark.grade_id): mark for n in result.notebooks for mark in n.marks}
        for master in self._masters:
            for question in questions_of(master, standing):
                if (key := (master.name, question.cell)) not in self.questions:
                    prefix = f"{master.name}: " if len(self._masters) > 1 else ""
                    title = prefix + master.title_of(question.cell)
                    self.questions[key] = Tally(title, question.points)
                tally, mark = self.questions[key], marks.get(key)
                tally.states[state_of(question, mark)] += 1
                if question.settled:
                    tally.scores.append(question.score or 0)
                if mark and mark.status != "blank":
                    self._count_mistakes(standing.student, tally.title, mark)
        for repair in dict.fromkeys(result.repairs):
            self.repairs[markup.message(repair)].append(standing.student)

    def _count_mistakes(self, student: str, question: str, mark: Mark) -> None:
        for name, hint in {f.mistake: f.hint for f in mark.findings if f.mistake}.items():
            first = CommonMistake(name, question, hint)
            self._mistakes.setdefault((question, name), first).students.append(student)


def write_report(course: Course, name: str | None) -> Path:
    """The report on an assignment, on a group or, for None, on all that has been handed in."""
    assignments, name = course.select(name), name and name.rstrip("/")
    with open_gradebook(course) as gradebook:
        sections = list(_sections(course, gradebook, assignments))
        group = course.groups.get(name or "")
        together = gradebook.group_standings(group).values() if group else ()
    if not sections:
        raise UserError(f"Nothing has been handed in for {name or 'this course'}.")
    path = course.root / "reports" / f"{name or 'course'}.html"
    page = pages.render(
        "report.html",
        title=sections[0].title if len(assignments) == 1 else name or course.id or "The course",
        overall=Distribution.of(together),
        sections=sections,
        has_score=has_score,
        single=len(assignments) == 1,
        links={section.name: _links(course, section, path.parent) for section in sections},
    )
    return pages.save(path, page)


def _sections(course: Course, gradebook: Gradebook, names: list[str]) -> Iterator[Section]:
    for name in names:
        table = gradebook.standings(name)
        if any(one.handed_in for one in table.values()):
            yield Section(name, table, read_masters(course, name))


def _links(course: Course, section: Section, start: Path) -> dict[str, dict[str, str]]:
    """The address of each feedback page that has been written, by student and notebook."""
    return {
        one.student: {
            page.stem: quote(os.fsencode(Path(os.path.relpath(page, start)).as_posix()))
            for page in sorted(course.folder("feedback", section.name, one.student).glob("*.html"))
        }
        for one in section.graded
    }


def has_score(one: Standing | GroupStanding) -> bool:
    parts = [one] if isinstance(one, Standing) else one.parts.values()
    return any(question.score is not None for part in parts for question in part.questions)
