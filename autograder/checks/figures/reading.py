"""Reads the description of figures that an untrusted process sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from autograder.checks.figures.artists import MAX_POINTS, SHADES
from autograder.checks.figures.colours import families
from autograder.checks.figures.describe import MAX_TEXT
from autograder.checks.figures.drawn import Area, LegendEntry, Panel, Raster, Series, colour_ids
from autograder.checks.verdicts import Failure, Unclear

MAX_FIGURES = 200
MAX_PARTS = 200_000  # Panels, series, texts and so on, over all figures.
MAX_LEGEND = 300


def read_figures(descriptions: object) -> list[list[Panel]]:
    """The panels of each figure that shows something."""
    reader = _Reader()
    try:
        figures = reader.items(descriptions, dict)[-MAX_FIGURES:]
        return [panels for pair in enumerate(figures) if (panels := reader.figure(*pair))]
    except (KeyError, ValueError) as error:
        raise Failure("Your figures could not be read.", code="unreadable") from error


@contextmanager
def doubting_the_unseen(descriptions: object) -> Iterator[None]:
    """A failure inside proves nothing if there is a figure that could not be described."""
    try:
        yield
    except Failure:
        for each in descriptions if isinstance(descriptions, list) else []:
            if isinstance(each, dict) and isinstance(cause := each.get("unseen"), str):
                raise Unclear(f"This check cannot look at your figure ({cause[:200]}).") from None
        raise


class _Reader:
    """Raises KeyError or ValueError at anything that `describe` would not have written."""

    def __init__(self) -> None:
        self.parts = 0

    def items(self, values: Any, kind: type) -> list[Any]:
        self.parts += len(_typed(values, list))
        if self.parts > MAX_PARTS:
            raise ValueError("too many parts")
        return [_typed(value, kind) for value in values]

    def pair(self, values: Any) -> tuple[int, int]:
        rows, columns = self.items(values, int)
        if not (0 < rows < 2**31 and 0 < columns < 2**31):
            raise ValueError("not a size")
        return rows, columns

    def figure(self, number: int, figure: dict[str, Any]) -> list[Panel]:
        legend = self.legend(figure["legend"])
        return [self.panel(each, number, legend) for each in self.items(figure["panels"], dict)]

    def legend(self, entries: Any) -> list[LegendEntry]:
        return list(map(_entry, self.items(entries, dict)[:MAX_LEGEND]))

    def panel(self, panel: dict[str, Any], number: int, legend: list[LegendEntry]) -> Panel:
        self.parts += len(legend)  # Each panel may have to search it.
        series = map(_series, self.items(panel["series"], dict))
        ticks = _array(panel["tick_positions"], None).tolist(), self.items(panel["tick_names"], str)
        words = ("title", "heading", "xlabel", "ylabel", "xscale", "yscale")
        return Panel(
            series=[each for each in series if len(each.xy)],
            rasters=[self.raster(each) for each in self.items(panel["rasters"], dict)],
            areas=[
                Area(_array(each["outline"], None, 2)[: 2 * MAX_POINTS], _array(each["colour"], 3))
                for each in self.items(panel["areas"], dict)
            ],
            unknown=self.items(panel["unknown"], str),
            limits=_array(panel["limits"], 2, 2),
            view=_array(panel["view"], 2, 2),
            written=[self.ticks(panel["written"], axis) for axis in "xy"],
            place=(number, *self.pair(panel["place"])),
            grid=self.pair(panel["grid"]),
            legend=self.legend(panel["legend"]) or legend,
            texts=self.items(panel["texts"], str),
            ticks=dict(zip(*ticks, strict=True)),
            x_ticks=self.items(panel["x_ticks"], str),
            value_ticks=self.items(panel["value_ticks"], str),
            tick_factor=_typed(panel["tick_factor"], float),
            buried=_typed(panel["buried"], bool),
            dated=_typed(panel["dated"], bool),
            periodic=_typed(panel["periodic"], bool),
            **{name: _typed(panel[name], str) for name in words},
        )

    def ticks(self, written: Any, axis: str) -> dict[float, str]:
        places, texts = self.items(_typed(written, dict)[axis], object)
        return dict(zip(_array(places, None).tolist(), self.items(texts, str), strict=True))

    def raster(self, raster: dict[str, Any]) -> Raster:
        values = _array(raster["values"], None, None, None)
        rows, columns, channels = values.shape
        if not values.size or channels not in (1, 3):
            raise ValueError("not an image")
        edges = _array(raster["x_edges"], columns + 1), _array(raster["y_edges"], rows + 1)
        upside_down = _typed(raster["upside_down"], bool)
        shading = _array(raster["limits"], 2), _array(raster["shades"], SHADES, 3)
        caption = _typed(raster["caption"], str)
        return Raster(values, self.pair(raster["size"]), *edges, upside_down, *shading, caption)


def _entry(entry: dict[str, Any]) -> LegendEntry:
    text, heading, style = (_typed(entry[name], str) for name in ("text", "heading", "style"))
    rgb = _array(entry["colour"], 3)
    return LegendEntry(text, heading, int(colour_ids(rgb)), str(families(rgb[None])[0]), style)


def _series(series: dict[str, Any]) -> Series:
    xy = _array(series["xy"], None, 2)
    colours = np.broadcast_to(_array(series["colours"], None, 3), (len(xy), 3))
    present = np.isfinite(xy).all(axis=1)
    kind, label, style = (_typed(series[name], str) for name in ("kind", "label", "style"))
    thinned, faint = (_typed(series[name], bool) for name in ("thinned", "faint"))
    look = _typed(series["look"], str)
    return Series(kind, xy[present], colours[present], label, style, thinned, look, faint)


def _typed(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"not a {kind.__name__}")
    return value[:MAX_TEXT] if kind is str else value


def _array(value: Any, *shape: int | None) -> np.ndarray:
    if _typed(value, np.ndarray).dtype.kind != "f":
        raise ValueError("not numbers")
    if any(size not in (None, actual) for size, actual in zip(shape, value.shape, strict=True)):
        raise ValueError("wrong shape")
    return np.asarray(value, float)
