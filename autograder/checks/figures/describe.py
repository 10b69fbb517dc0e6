"""Turns a Matplotlib figure into plain data, without rendering it. `reading` is the way back."""

import re
from typing import Any

import numpy as np
from matplotlib.category import StrCategoryLocator
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, LogFormatter, ScalarFormatter

from autograder.checks.figures.artists import Description, read_artists
from autograder.checks.figures.paint import colours_of, style_of

MAX_TEXT = 1000


def describe(figure: Figure) -> Description:
    corners = {ax: _corner(ax) for ax in _axes(figure)}
    shown = panels_of(figure)
    rows = _ranks([-corners[ax][1] for ax in shown])
    columns = _ranks([corners[ax][0] for ax in shown])
    legends = [*figure.legends, *(each for sub in figure.subfigs for each in sub.legends)]
    legends += [legend for ax in corners for legend in _legends(ax)]
    panels = [
        {
            **(artists := read_artists(ax)),
            **_labels(ax, corners),
            **_ticks(ax, any(each["kind"] == "lying bars" for each in artists["series"])),
            "place": [row + 1, column + 1],
            "grid": [max(rows) + 1, max(columns) + 1],
            "legend": _entries(_legends(ax)),
            "xscale": ax.get_xscale(),
            "yscale": ax.get_yscale(),
            "limits": np.array(ax.dataLim.get_points(), float),
        }
        for ax, row, column in zip(shown, rows, columns, strict=True)
    ]
    return {"panels": panels, "legend": _entries(legends)}


def panels_of(figure: Figure) -> list[Any]:
    """Each Axes that shows something."""
    return [ax for ax in _axes(figure) if ax.has_data() or ax.texts or ax.artists or ax.tables]


def _axes(figure: Figure) -> list[Any]:
    # Nothing public tells that an Axes is a colour bar.
    return [ax for ax in figure.axes if ax.get_visible() and not hasattr(ax, "_colorbar")]


def _corner(ax: Any) -> np.ndarray:
    """The top left corner, as shares of the figure. A colour bar does not move it."""
    box = ax.get_position(original=True)
    if type(ax).__module__.startswith("mpl_toolkits") and (locate := ax.get_axes_locator()):
        box = locate(ax, None)  # The panels of an ImageGrid are only placed when it is rendered.
    to_figure = ax.figure.transSubfigure - ax.figure.figure.transFigure
    return to_figure.transform((box.x0, box.y1))


def _ranks(positions: list[float]) -> list[int]:
    """The row or column of each position, from 0."""
    ordered = np.sort(positions)
    starts = ordered[1:][np.diff(ordered) > 0.01]
    return np.searchsorted(starts, positions, "right").tolist()


def _labels(ax: Any, corners: dict[Any, np.ndarray]) -> Description:
    """The words around a panel. One label serves a whole column or row, as does the figure's."""
    column, row = (
        [other for other, corner in corners.items() if abs(corner - corners[ax])[side] < 0.01]
        for side in (0, 1)
    )
    figures = [ax.figure, ax.figure.figure]
    twins = [other for other in column if other in row]
    titles = [twin.get_title(side) for twin in twins for side in ("left", "center", "right")]
    titles += [each.get_suptitle() for each in figures if set(_axes(each)) <= set(twins)]
    xlabel = ax.get_xlabel() or _joined([other.get_xlabel() for other in column])
    ylabel = ax.get_ylabel() or _joined([other.get_ylabel() for other in row])
    texts: list[Text] = [*ax.texts, *(text for each in figures for text in each.texts)]
    words = [text.get_text() for text in texts if text.get_visible()]
    return {
        "title": _joined([*titles, *(each.get_suptitle() for each in figures)]),
        "heading": _joined(titles),
        "xlabel": _joined([xlabel, *(each.get_supxlabel() for each in figures)]),
        "ylabel": _joined([ylabel, *(each.get_supylabel() for each in figures)]),
        "texts": [word[:MAX_TEXT] for word in words],
    }


def _ticks(ax: Any, lying: bool) -> Description:
    """The names along the axis of positions, and how the axis of values writes its numbers."""
    positions, values = (ax.yaxis, ax.xaxis) if lying else (ax.xaxis, ax.yaxis)
    names = _named_ticks(positions)
    written = _tick_texts(values)
    at = max(written, key=abs, default=0)
    number = re.search(r"\d+\.?\d*", written.get(at, ""))
    return {
        "tick_positions": np.array(list(names), float),
        "tick_names": list(names.values()),
        "x_ticks": list(_tick_texts(ax.xaxis).values()),
        "value_ticks": list(written.values()),
        "written": {"x": _written(ax.xaxis), "y": _written(ax.yaxis)},
        "tick_factor": float(number[0]) / abs(float(at)) if number and at else 1.0,
    }


def _written(axis: Any) -> list[Any]:
    """The places and texts of the ticks in view, on an axis of plain numbers."""
    low, high = sorted(axis.get_view_interval())
    ticks = {} if axis.have_units() else _tick_texts(axis)
    ticks = {at: text for at, text in ticks.items() if low <= at <= high}
    return [np.array(list(ticks), float), list(ticks.values())]


def _joined(texts: list[str]) -> str:
    return "\n".join(dict.fromkeys(text for text in texts if text.strip()))[:MAX_TEXT]


def _named_ticks(axis: Any) -> dict[float, str]:
    """The ticks that stand for something other than their position, such as categories."""
    if not isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
        return {}
    low, high = axis.get_data_interval()  # Beyond it, pandas repeats names from the other end.
    return {at: name for at, name in _tick_texts(axis).items() if low <= at <= high}


def _tick_texts(axis: Any) -> dict[float, str]:
    """Empty if the ticks are plain numbers."""
    formatter = axis.get_major_formatter()
    if isinstance(formatter, ScalarFormatter | LogFormatter):
        return {}
    try:
        positions = list(axis.get_majorticklocs())
        names = formatter.format_ticks(positions)
    except Exception:  # The formatter may be the student's own function.
        return {}
    return {at: str(name)[:MAX_TEXT] for at, name in zip(positions, names, strict=False)}


def _legends(ax: Any) -> list[Legend]:
    return [each for each in [ax.get_legend(), *ax.artists] if isinstance(each, Legend)]


def _entries(legends: list[Legend]) -> list[Description]:
    return [
        {
            "text": text.get_text()[:MAX_TEXT],
            "heading": legend.get_title().get_text()[:MAX_TEXT],
            "colour": colours_of(handle)[0],
            "style": style_of(handle),
        }
        for legend in legends
        if legend.get_visible()
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=False)
    ]
