"""What all contents share: how well a panel shows one, and the colour and label asked for."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar

import numpy as np

from autograder.checks.codes import FindingCode
from autograder.checks.figures.colours import families, in_family
from autograder.checks.figures.drawn import BARS, LINES, Panel, Series
from autograder.checks.figures.wording import Wanted, example, quoted, says

STYLES = {"line": LINES, "markers": ("points",), "bars": BARS}


class Likeness(IntEnum):
    NONE = 0
    SIMILAR = 1  # The same kind and size, with other values.
    SLIP = 3  # A mistake that has a name, such as swapped axes.
    MISDRESSED = 6  # The right data, with the wrong colour, style or legend entry.
    UNLABELLED = 7  # Right, on axes that lack something or say something false.
    RIGHT = 8


@dataclass(frozen=True, eq=False)
class Sighting:
    """Something in a panel that is, or might have been meant as, one of the contents."""

    likeness: Likeness
    code: FindingCode = "figure.data.absent"
    problem: str = ""
    source: Hashable = None  # Two contents cannot both be the same source.
    about: tuple[str, ...] = ()
    series: Series | None = None  # What a legend would name, if it is right.
    shading: np.ndarray | None = None  # A right image's colour scale, in the unit of the test.


@dataclass(kw_only=True, eq=False)
class Content(ABC):
    """One thing that a figure must show."""

    has_direction: ClassVar[bool] = True  # On an inverted axis, a rise would read as a fall.
    means: str = ""
    in_view: bool = False  # The limits of the axes may hide none of it.
    rtol: float = 1e-4
    atol: float = 1e-8

    @abstractmethod
    def __str__(self) -> str:
        """What a message calls it."""

    @abstractmethod
    def sightings(self, panel: Panel) -> Iterator[Sighting]: ...

    @property
    def about(self) -> tuple[str, ...]:
        """What a finding calls it."""
        return (type(self).__name__,)

    def sketch(self) -> tuple[str, np.ndarray] | None:
        """The kind of picture that shows it, and the data for that."""
        return None

    def corners(self) -> np.ndarray:
        """Points whose bounding box is its own; none if it has no fixed place in the plane."""
        kind, data = self.sketch() or ("", np.empty(0))
        if kind == "regions":
            return data[:2].reshape(2, -1).T
        return data if kind in ("line", "points") else np.empty((0, 2))

    def extent(self, series: Series) -> np.ndarray:
        """The points that should be in view, given the series that shows it."""
        return series.xy

    def fixes_x(self, series: Series) -> bool:
        """Whether the series' x values are the true ones, not places for ticks to name."""
        return False

    def slack(self, expected: np.ndarray) -> np.ndarray:
        return self.atol + self.rtol * abs(expected)

    def close(self, actual: np.ndarray, expected: np.ndarray) -> bool:
        return actual.shape == expected.shape and np.allclose(
            actual, expected, self.rtol, self.atol, equal_nan=True
        )


@dataclass(kw_only=True, eq=False)
class Dressed(Content):
    """A content that may have to be of some colour or style, and be named in the legend."""

    label: bool | Wanted | None = None
    color: str | None = None
    style: str | None = None

    @property
    def name(self) -> Wanted | None:
        """The text that its entry in the legend must have."""
        if isinstance(self.label, bool) or self.label is None:
            return None
        return self.label if isinstance(self.label, tuple) else str(self.label)

    @property
    def about(self) -> tuple[str, ...]:
        names = self.name if isinstance(self.name, tuple) else [self.name]
        return super().about + tuple(filter(None, names))

    def called(self, noun: str) -> str:
        colour = f"{self.color} " if self.color else ""
        return f"the {colour}{noun}{self._for_name}"

    @property
    def _for_name(self) -> str:
        """A colour identifies it better than one of the words that its label may have."""
        is_needless = self.color and isinstance(self.name, tuple)
        return f" for {example(self.name)}" if self.name and not is_needless else ""

    def subject(self, noun: str) -> str:
        return "T" + self.called(noun)[1:]

    def has_label(self, series: Series, panel: Panel) -> bool:
        if not self.name:
            return not self.label or bool(panel.entries_for(series, borrowed=False))
        return any(says(entry.text, self.name) for entry in panel.entries_for(series))

    def has_colour(self, series: Series) -> np.ndarray:
        if self.color is None:
            return np.ones(len(series.xy), bool)
        return in_family(series.colours, self.color)

    def dressed(self, series: Series, panel: Panel, noun: str) -> Sighting:
        """The verdict on a series that has the right data."""
        if not self.has_colour(series).all():
            return self.miscoloured(series.colours[~self.has_colour(series)], noun)
        if not self.has_label(series, panel):
            return self.mislabelled(series, panel)
        return self.misstyled(series) or Sighting(Likeness.RIGHT, source=series, series=series)

    def misstyled(self, series: Series) -> Sighting | None:
        if self.style is None or series.kind in STYLES[self.style]:
            return None
        style = {"line": "a line", "markers": "markers with no line"}.get(self.style, self.style)
        problem = f"The data are right, but {self} should be drawn as {style}."
        return Sighting(Likeness.MISDRESSED, "figure.style", problem)

    def miscoloured(self, colours: np.ndarray, noun: str) -> Sighting:
        problem = f"The data are right, but the {noun}{self._for_name} that should be {self.color}"
        drawn = families(colours[:1])[0]
        problem += f" came out {drawn}."
        return Sighting(Likeness.MISDRESSED, "figure.colour", problem, about=(drawn,))

    def mislabelled(self, series: Series, panel: Panel) -> Sighting:
        name = example(self.name) if self.name else str(self)
        if not panel.legend:
            problem = f"The data are right, but there is no legend to name {name}."
            return Sighting(Likeness.MISDRESSED, "figure.labels", problem, about=("legend",))
        if self.name and (entries := panel.entries_for(series)):
            problem = f"the legend says {quoted(entries[0].text)} where it should mention {name}"
        else:
            problem = f"the legend has no entry for {name}"
        return Sighting(Likeness.MISDRESSED, "figure.entry", f"The data are right, but {problem}.")


def numbers(values: Any) -> np.ndarray:
    return np.asarray(values, float).ravel()
