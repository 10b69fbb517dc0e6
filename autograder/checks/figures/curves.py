"""A function, however it was sampled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from autograder.checks.figures.base import Dressed, Likeness, Sighting, numbers
from autograder.checks.figures.drawn import BARS, LINES, Panel, Series
from autograder.checks.figures.series import span, wrong_height


@dataclass(eq=False)
class Curve(Dressed):
    """A line that follows `y = f(x)` over an interval. `rtol` is a share of the range of f."""

    f: Callable[[np.ndarray], Any]
    over: tuple[float, float]
    rtol: float = field(default=1e-2, kw_only=True)
    covers: float = field(default=0.85, kw_only=True)  # The least share of `over`.
    strict: bool = field(default=False, kw_only=True)  # Smooth, and ending where `over` does.
    ends: float = field(default=0.03, kw_only=True)  # How nearly, as a share of `over`.

    def __post_init__(self) -> None:
        x = np.linspace(*self.over, 201)
        self.xy = np.column_stack([x, self._at(x)])
        self.height = np.ptp(self.xy[:, 1]) or abs(self.xy[0, 1])

    def __str__(self) -> str:
        return self.called("curve") + f" for x {span(np.array(self.over))}"

    def sketch(self) -> tuple[str, np.ndarray]:
        return "line", self.xy

    def extent(self, series: Series) -> np.ndarray:
        return self.xy

    def fixes_x(self, series: Series) -> bool:
        return True

    def _at(self, x: np.ndarray) -> np.ndarray:
        return np.broadcast_to(numbers(self.f(x)), x.shape)

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        for series in panel.traces:
            if len(series.xy) >= (2 if series.kind in LINES else 10) and series.kind not in BARS:
                yield self._judge(series, panel)

    def _judge(self, series: Series, panel: Panel) -> Sighting:
        (start, end), name = self.over, self.subject("curve")
        x, y = series.xy[np.argsort(series.xy[:, 0], kind="stable")].T
        covered = (min(x[-1], end) - max(x[0], start)) / (end - start)
        if not covered > 0.25:
            return Sighting(Likeness.NONE)
        # Corners must lie on the curve, while the strokes between them may cut it a little.
        corners = series.xy[(series.xy[:, 0] >= start) & (series.xy[:, 0] <= end)]
        at = np.linspace(max(x[0], start), min(x[-1], end), 101)
        strokes = np.column_stack([at, np.interp(at, x, y)])
        exact = corners if len(corners) > 2 else strokes
        tight = self.atol + self.rtol * self.height
        if series.kind not in LINES:  # Or noisy samples would pass for the curve fitted to them.
            tight = min(tight, 0.01 * self.height)
        loose = tight + (0.005 if self.strict else 0.08) * self.height
        if (worst := self._stray(exact, tight)) is not None:
            if series.kind not in LINES or not covered > 0.75 or x[-1] - x[0] > 3 * (end - start):
                return Sighting(Likeness.NONE)
            return replace(wrong_height(name, worst, self._at(worst[:1])[0]), source=series)
        off_the_ends = max(abs(x[0] - start), abs(x[-1] - end)) / (end - start)
        if covered < self.covers or (self.strict and off_the_ends > self.ends):
            ranges = f"{span(x)}, and should run {span(np.array(self.over))}"
            return Sighting(Likeness.SLIP, "figure.data.range", f"{name} runs {ranges}.")
        if self._often_strays(strokes, loose):
            problem = f"{name} needs more points to show its shape."
            return Sighting(Likeness.SLIP, "figure.data.size", problem)
        middles = (exact[1:] + exact[:-1]) / 2
        if series.kind in LINES and self._often_strays(middles, loose):
            problem = f"{name} zigzags: sort the points by x to join them."
            return Sighting(Likeness.SLIP, "figure.data.order", problem)
        return self.dressed(series, panel, "curve")

    def _often_strays(self, xy: np.ndarray, limit: float) -> bool:
        """A few points may be off, as those on the stroke across a jump are."""
        return bool(np.mean(abs(xy[:, 1] - self._at(xy[:, 0])) <= limit) < 0.95)

    def _stray(self, xy: np.ndarray, limit: float) -> np.ndarray | None:
        """The point that is furthest from the curve, unless all are within the limit."""
        errors = abs(xy[:, 1] - self._at(xy[:, 0]))
        return None if np.all(errors <= limit) else xy[np.argmax(errors)]
