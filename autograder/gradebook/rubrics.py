"""A question's rubric, and the score that a marker's ticks come to under it."""

from math import fsum
from typing import Any

import msgspec
from msgspec import Struct

from autograder.files import digest


class Item(Struct, frozen=True):
    id: str  # It stays when the rest is edited.
    points: float
    text: str  # Students read this, if it applies to them,
    note: str = ""  # and never this.


class Ticks(Struct, frozen=True):
    """A mark given by rubric. Its score follows from whatever the items are worth now."""

    items: tuple[str, ...] = ()
    adjustment: float = 0


class Breakdown(Struct, frozen=True):
    """How a score came about, with nothing in it that is for markers alone."""

    start: float
    items: tuple[tuple[float, str], ...]
    adjustment: float


class Rubric(Struct, frozen=True):
    items: tuple[Item, ...] = ()
    from_full: bool = False  # Whether a score starts from full marks, and not from zero.

    @property
    def version(self) -> str:
        return digest(msgspec.to_builtins(self))[:16]

    def start(self, points: float) -> float:
        return points if self.from_full else 0.0

    def breakdown(self, ticks: Ticks, points: float) -> Breakdown:
        applied = ((item.points, item.text) for item in self.items if item.id in ticks.items)
        return Breakdown(self.start(points), tuple(applied), ticks.adjustment)

    def score(self, ticks: Ticks, points: float) -> float:
        parts = self.breakdown(ticks, points)
        total = fsum([parts.start, *(each for each, _ in parts.items), parts.adjustment])
        return min(max(0.0, round(total, 6)), points)


def ticks_in(given: Any) -> Ticks | None:
    """The first part of a stored mark is a number, None, or what `as_given` made."""
    return msgspec.convert(given, Ticks) if isinstance(given, dict) else None


def as_given(ticks: Ticks, score: float) -> dict[str, Any]:
    """`score` only records what the marker saw."""
    return {"items": list(ticks.items), "adjustment": ticks.adjustment, "score": score}
