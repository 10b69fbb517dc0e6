"""Bar charts and histograms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from autograder.checks.figures.base import Dressed, Likeness, Sighting, numbers
from autograder.checks.figures.drawn import BARS, LINES, Panel, Series
from autograder.checks.figures.moments import date_text
from autograder.checks.figures.wording import quoted, says


@dataclass(eq=False)
class Bars(Dressed):
    """Bars, a histogram, stems or a line with these heights: from left to right, or by name."""

    heights: Any
    up_to_scale: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        self.names: list[str] = []
        if isinstance(self.heights, Mapping):
            self.names = [str(name).removesuffix(" 00:00:00") for name in self.heights]
            self.heights = list(self.heights.values())
        self.heights = numbers(self.heights)

    def __str__(self) -> str:
        return self.called("bars").replace("the", f"the {len(self.heights)}", 1)

    def sketch(self) -> tuple[str, np.ndarray]:
        return "bars", np.column_stack([np.arange(len(self.heights)) + 1, self.heights])

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        for series in panel.traces:
            heights = series.heights
            if self.names and (verdict := self._by_name(series, panel)):
                yield verdict
            elif any(self._fits(each, self.up_to_scale) for each in self._readings(series)):
                yield self.dressed(series, panel, "bars")
            elif len(heights) == len(self.heights):
                yield replace(self._difference(heights, series), source=series)
            elif series.kind in BARS and abs(len(heights) - len(self.heights)) == 1:
                problem = f"There are {len(heights)} bars, not {len(self.heights)}."
                yield Sighting(Likeness.SIMILAR, "figure.data.size", problem, series)

    def _by_name(self, series: Series, panel: Panel) -> Sighting | None:
        """None if order decides, as the axis has its own words for the bars."""
        if len(series.xy) > 3 * len(self.names):
            return None
        x, drawn = series.xy[np.argsort(series.xy[:, 0], kind="stable")].T
        found = [self._named(_tick_at(each, panel)) for each in x]
        named = {place: y for place, y in zip(found, drawn, strict=True) if place is not None}
        if np.count_nonzero(list(named.values())) < np.count_nonzero(drawn):
            # A legend may name them, and a period goes by its start.
            worded = panel.ticks or len(series.by_colour()) > 1 or panel.periodic
            ways = [found, found[::-1]] if panel.lying else [found]
            agrees = any(all(at in (None, n) for n, at in enumerate(way)) for way in ways)
            return None if worded and agrees else self._misplaced(series)
        heights = numbers([named.get(place, 0) for place in range(len(self.names))])
        if self.close(self._rescaled(heights, self.up_to_scale), self.heights):
            return self.dressed(series, panel, "bars")
        if len(named) < len(self.names) - 1:
            return Sighting(Likeness.NONE)
        return replace(self._difference(heights, series), source=series)

    def _named(self, tick: str) -> int | None:
        """The longest name counts: "Guinea-Bissau" is not "Guinea"."""
        found = [name for name in self.names if says(tick, name)]
        return self.names.index(max(found, key=len)) if found else None

    def _misplaced(self, series: Series) -> Sighting | None:
        if not any(self._fits(each, self.up_to_scale) for each in self._readings(series)):
            return None
        problem = f"{self.subject('bars')} are right, but the axis does not give their names."
        return Sighting(Likeness.SLIP, "figure.data.range", problem, series)

    def _rescaled(self, heights: np.ndarray, up_to_scale: bool) -> np.ndarray:
        if up_to_scale and heights.any():
            return heights * abs(self.heights).sum() / abs(heights).sum()
        return heights

    def _readings(self, series: Series) -> Iterator[np.ndarray]:
        heights = series.heights
        yield heights
        if series.kind == "lying bars":
            yield heights[::-1]
        if series.kind in LINES and len(heights) > 1:  # Steps repeat a height at one end.
            yield heights[:-1] if heights[-1] == heights[-2] else heights
            yield heights[1:] if heights[0] == heights[1] else heights

    def _fits(self, heights: np.ndarray, up_to_scale: bool) -> bool:
        """Empty bars may be left out, or added at the ends."""
        heights, wanted = self._rescaled(heights, up_to_scale), self.heights
        if len(heights) > len(wanted):
            return self.close(np.trim_zeros(heights), np.trim_zeros(wanted))
        return self.close(heights, wanted) or self.close(heights, wanted[wanted != 0])

    def _difference(self, heights: np.ndarray, series: Series) -> Sighting:
        name, wanted = self.subject("bars"), self.heights
        if self._fits(heights, up_to_scale=True):
            factor = f"{abs(heights).sum() / abs(wanted).sum():.4g}"
            problem = f"{name} have the right shape, but {factor} times the expected heights."
            return Sighting(Likeness.SLIP, "figure.data.scaled", problem)
        if self.close(np.sort(heights), np.sort(wanted)):
            slip = "under the wrong names" if self.names else "in the wrong order"
            problem = f"{name} have the right heights, {slip}."
            return Sighting(Likeness.SLIP, "figure.data.order", problem)
        if series.kind not in BARS:
            return Sighting(Likeness.NONE)
        if self.up_to_scale:
            problem = f"{name} do not have the expected proportions."
            return Sighting(Likeness.SIMILAR, "figure.data.values", problem)
        worst = np.argmax(abs(heights - wanted))
        which = quoted(self.names[worst]) if self.names else worst + 1
        values = f"bar {which} is {heights[worst]:.6g}, not {wanted[worst]:.6g}"
        problem = f"{name} have the wrong heights: {values}."
        return Sighting(Likeness.SIMILAR, "figure.data.values", problem)


def _tick_at(position: float, panel: Panel) -> str:
    """What the axis says under a bar, which may stand beside its tick."""
    if panel.dated and 1000 < position < 3000:
        return date_text(position)
    position -= 1e-6  # Halfway between two ticks, a bar starts at the first.
    if not panel.ticks:
        return f"{position:.0f}"
    return panel.ticks[min(panel.ticks, key=lambda tick: abs(tick - position))]
