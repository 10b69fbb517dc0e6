"""Right data that a reader would not see, or would misread."""

import numpy as np

from autograder.checks.figures.base import Content, Likeness, Sighting
from autograder.checks.figures.claims import false_tick
from autograder.checks.figures.drawn import BARS, Panel, Series


def obstacle(content: Content, series: Series, panel: Panel, any_way_up: bool) -> Sighting | None:
    """What stands between a reader and the content, which the series rightly holds."""
    has_bars_behind = series.kind not in BARS and any(each.kind in BARS for each in panel.series)
    if series.faint and not (panel.rasters or panel.areas or has_bars_behind):
        return _hidden(f"The data are right, but {content} cannot be seen.", "faint")
    if _share_in_view(series.xy, panel) < 1:
        share = _share_in_view(content.extent(series), panel)
        # A log axis has no place for a zero.
        if share < (1 if content.in_view and panel.yscale == "linear" else 0.5):
            part = "most" if share < 0.5 else "part"
            return _hidden(f"The limits of the axes cut off {part} of {content}.", "limits")
    if panel.lying:
        return None
    for axis, (start, end), ticks in zip("xy", panel.view.T, panel.written, strict=True):
        is_free = axis == "x" and series.kind in BARS
        if start > end and content.has_direction and not (any_way_up or is_free or panel.rasters):
            return _hidden(f"The data are right, but the {axis} axis runs backwards.", "inverted")
        if (tick := false_tick(ticks)) and (axis == "y" or content.fixes_x(series)):
            problem = f"The data are right, but the {axis} axis has the tick {tick}."
            return Sighting(Likeness.MISDRESSED, "figure.untrue", problem, about=("ticks",))
    return None


def _hidden(problem: str, cause: str) -> Sighting:
    return Sighting(Likeness.MISDRESSED, "figure.view", problem, about=(cause,))


def _share_in_view(xy: np.ndarray, panel: Panel) -> float:
    low, high = np.sort(panel.view, axis=0)
    margin = 1e-3 * (high - low)
    turns = [xy, xy[:, ::-1]] if panel.lying else [xy]
    outside = ((each < low - margin) | (each > high + margin) for each in turns)
    return max(1 - each.any(axis=1).mean() for each in outside)
