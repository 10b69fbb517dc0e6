"""Bar charts and histograms."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from autograder.checks.figures.base import Dressed, Likeness, Sighting, numbers
from autograder.checks.figures.drawn import BARS, LINES, Panel, Series


@dataclass(eq=False)
class Bars(Dressed):
    """Bars, a histogram, stems or a line with these heights, from left to right."""

    heights: Any
    up_to_scale: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        self.heights = numbers(self.heights)

    def __str__(self) -> str:
        return self.called("bars").replace("the", f"the {len(self.heights)}", 1)

    def sketch(self) -> tuple[str, np.ndarray]:
        return "bars", np.column_stack([np.arange(len(self.heights)) + 1, self.heights])

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        for series in panel.traces:
            heights = series.heights
            if any(self._fits(each, self.up_to_scale) for each in self._readings(series)):
                yield self.dressed(series, panel, "bars")
            elif len(heights) == len(self.heights):
                yield replace(self._difference(heights, series), source=series)
            elif series.kind in BARS and abs(len(heights) - len(self.heights)) == 1:
                problem = f"There are {len(heights)} bars, not {len(self.heights)}."
                yield Sighting(Likeness.SIMILAR, "figure.data.size", problem, series)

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
        wanted = self.heights
        if up_to_scale and heights.any():
            heights = heights * abs(wanted).sum() / abs(heights).sum()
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
            problem = f"{name} have the right heights, in the wrong order."
            return Sighting(Likeness.SLIP, "figure.data.order", problem)
        if series.kind not in BARS:
            return Sighting(Likeness.NONE)
        if self.up_to_scale:
            problem = f"{name} do not have the expected proportions."
            return Sighting(Likeness.SIMILAR, "figure.data.values", problem)
        worst = np.argmax(abs(heights - wanted))
        values = f"bar {worst + 1} is {heights[worst]:.6g}, not {wanted[worst]:.6g}"
        problem = f"{name} have the wrong heights: {values}."
        return Sighting(Likeness.SIMILAR, "figure.data.values", problem)
