"""How a question's markers compare, and picking out the answers behind a figure."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from autograder.gradebook.answers import Answer
from autograder.text import number

WAITING = "waiting"  # In place of a score.
_ENOUGH = 10  # Answers, on both sides, for a difference between markers to be pointed out,
_WIDE = 0.25  # if their shares differ by this much.


def score_of(answer: Answer) -> str:
    return WAITING if answer.line.pending else number(answer.line.score or 0)


@dataclass(frozen=True)
class Selection:
    """An empty part selects every answer."""

    item: str
    score: str
    marker: str

    @property
    def parts(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}

    def includes(self, answer: Answer) -> bool:
        has_item = answer.marker and answer.ticks and self.item in answer.ticks.items
        return (
            bool(has_item or not self.item)
            and self.score in ("", score_of(answer))
            and self.marker in ("", answer.marker)
        )


@dataclass
class Use:
    """One marker's work on the question."""

    scores: list[float] = field(default_factory=list)
    items: Counter[str] = field(default_factory=Counter)

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    def share(self, item: str) -> float:
        return self.items[item] / len(self.scores)


class Agreement:
    def __init__(self, answers: list[Answer]) -> None:
        uses: dict[str, Use] = defaultdict(Use)
        self.everyone = Use()
        for answer in (each for each in answers if each.marker):
            for use in (uses[answer.marker], self.everyone):
                use.scores.append(answer.line.manual or 0)
                use.items.update(answer.ticks.items if answer.ticks else ())
        self.markers = dict(sorted(uses.items()))
        in_order = sorted(answers, key=lambda each: (each.line.pending, each.line.score or 0))
        self.scores = Counter(map(score_of, in_order))

    def stands_out(self, marker: str, item: str) -> bool:
        own = self.markers[marker]
        others = len(self.everyone.scores) - len(own.scores)
        if min(others, len(own.scores)) < _ENOUGH:
            return False
        theirs = (self.everyone.items[item] - own.items[item]) / others
        return abs(own.share(item) - theirs) >= _WIDE
