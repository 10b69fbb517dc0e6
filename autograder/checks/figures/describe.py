"""Turns a Matplotlib figure into plain data, without rendering it. `drawn` reads the result."""

from typing import Any

import numpy as np
from matplotlib.category import StrCategoryLocator
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, ScalarFormatter

from autograder.checks.figures.artists import Description, colours_of, read_artists, style_of

MAX_TEXT = 1000


def describe(figure: Figure) -> Description:
    """One panel for each Axes that shows something. Colour bars are not panels."""
    axes = [ax for ax in figure.axes if ax.get_visible() and not hasattr(ax, "_colorbar")]
    corners = {ax: _corner(ax) for ax in axes}
    shown = [ax for ax in axes if ax.has_data() or ax.texts or ax.artists or ax.tables]
    grid = [_distinct([corners[ax][side] for ax in shown]) for side in (1, 0)]
    legends = [*figure.legends, *(each for sub in figure.subfigs for each in sub.legends)]
    legends += [legend for ax in axes for legend in _legends(ax)]
    return {
        "panels": [
            {
                **read_artists(ax),
                **_labels(ax, corners),
                "place": min(axes.index(twin) for twin in _twins(ax) if twin in corners),
                "grid": grid,
                "legend": _entries(_legends(ax)),
                "xscale": ax.get_xscale(),
                "yscale": ax.get_yscale(),
                "limits": np.array(ax.dataLim.get_points(), float),
            }
            for ax in shown
        ],
        "legend": _entries(legends),
    }


def _twins(ax: Any) -> list[Any]:
    return ax._twinned_axes.get_siblings(ax)


def _corner(ax: Any) -> np.ndarray:
    """The top left corner, as shares of the figure. A colour bar does not move it."""
    box = ax.get_position(original=True)
    if type(ax).__module__.startswith("mpl_toolkits") and (locate := ax.get_axes_locator()):
        box = locate(ax, None)  # The panels of an ImageGrid are only placed when it is rendered.
    to_figure = ax.figure.transSubfigure - ax.get_figure(root=True).transFigure
    return to_figure.transform((box.x0, box.y1))


def _distinct(positions: list[float]) -> int:
    return 1 + int(np.sum(np.diff(sorted(positions)) > 0.01))


def _labels(ax: Any, corners: dict[Any, np.ndarray]) -> Description:
    """The words around a panel. One label serves a whole column or row, as does the figure's."""
    column, row = (
        [other for other, corner in corners.items() if abs(corner - corners[ax])[side] < 0.01]
        for side in (0, 1)
    )
    figures = [ax.figure, ax.get_figure(root=True)]
    titles = [twin.get_title(side) for twin in _twins(ax) for side in ("left", "center", "right")]
    xlabel = ax.get_xlabel() or _joined([other.get_xlabel() for other in column])
    ylabel = ax.get_ylabel() or _joined([other.get_ylabel() for other in row])
    texts: list[Text] = [*ax.texts, *(text for each in figures for text in each.texts)]
    ticks = _named_ticks(ax.xaxis)
    words = [text.get_text() for text in texts if text.get_visible()]
    return {
        "title": _joined([*titles, *(each.get_suptitle() for each in figures)]),
        "xlabel": _joined([xlabel, *(each.get_supxlabel() for each in figures)]),
        "ylabel": _joined([ylabel, *(each.get_supylabel() for each in figures)]),
        "texts": [word[:MAX_TEXT] for word in (*words, *_named_ticks(ax.yaxis).values())],
        "tick_positions": np.array(list(ticks), float),
        "tick_names": [name[:MAX_TEXT] for name in ticks.values()],
    }


def _joined(texts: list[str]) -> str:
    return "\n".join(dict.fromkeys(text for text in texts if text.strip()))[:MAX_TEXT]


def _named_ticks(axis: Any) -> dict[float, str]:
    """The ticks that stand for something other than their position, such as categories."""
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    if not isinstance(locator, FixedLocator | StrCategoryLocator):
        return {}
    if isinstance(formatter, ScalarFormatter):
        return {}
    positions = list(locator())
    low, high = axis.get_data_interval()  # Beyond it, pandas repeats names from the other end.
    try:
        names = formatter.format_ticks(positions)
    except Exception:  # The formatter may be the student's own function.
        return {}
    return {at: str(name) for at, name in zip(positions, names, strict=False) if low <= at <= high}


def _legends(ax: Any) -> list[Legend]:
    return [each for each in [ax.get_legend(), *ax.artists] if isinstance(each, Legend)]


def _entries(legends: list[Legend]) -> list[Description]:
    return [
        {
            "text": text.get_text()[:MAX_TEXT],
            "colour": colours_of(handle)[0],
            "style": style_of(handle),
        }
        for legend in legends
        if legend.get_visible()
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=False)
    ]
