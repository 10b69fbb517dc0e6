"""What a figure shows, read from a description that an untrusted process sent."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from autograder.checks.figures.artists import MAX_POINTS
from autograder.checks.figures.describe import MAX_TEXT
from autograder.checks.verdicts import Failure

LINES = ("line", "marked line")
MARKERS = ("points", "marked line")
BARS = ("bars", "lying bars")

MAX_FIGURES = 200
MAX_PARTS = 200_000  # Panels, series, texts and so on, over all figures.
MAX_LEGEND = 300
MAX_COLOURS = 30  # With more, a series is shaded, not grouped.


@dataclass(frozen=True, eq=False)
class Series:
    """A line, markers, or bars as (position, height). Missing values are left out."""

    kind: str
    xy: np.ndarray
    colours: np.ndarray  # An RGB row for each point.
    label: str
    style: str
    thinned: bool

    def by_colour(self) -> list["Series"]:
        if np.all(self.colours == self.colours[0]):
            return [self]
        ids = colour_ids(self.colours)
        distinct = np.unique(ids)
        if not 1 < len(distinct) <= MAX_COLOURS:
            return [self]
        return [
            replace(self, xy=self.xy[ids == each], colours=self.colours[ids == each])
            for each in distinct
        ]

    @cached_property
    def heights(self) -> np.ndarray:
        """The y values from left to right."""
        return self.xy[np.argsort(self.xy[:, 0], kind="stable"), 1]

    @cached_property
    def is_lattice(self) -> bool:
        """Markers on a full grid paint a background; they are not data."""
        columns, rows = (len(np.unique(values)) for values in self.xy.T)
        return min(columns, rows) >= 20 and columns * rows <= len(self.xy)


@dataclass(frozen=True, eq=False)
class Raster:
    values: np.ndarray  # Rows, columns and channels; thinned out if `size` is larger.
    size: tuple[int, ...]
    x_edges: np.ndarray
    y_edges: np.ndarray
    upside_down: bool  # The first row is at the bottom.


@dataclass(frozen=True, eq=False)
class Area:
    outline: np.ndarray
    colour: np.ndarray


@dataclass(frozen=True, eq=False)
class LegendEntry:
    text: str
    colour: int
    style: str


@dataclass(frozen=True, eq=False)
class Panel:
    series: list[Series]
    rasters: list[Raster]
    areas: list[Area]
    unknown: list[str]  # The classes of the artists that could not be read.
    limits: np.ndarray  # The lowest and the highest (x, y) of all artists.
    place: tuple[int, int]  # The figure, and the spot in it, which twin axes share.
    grid: tuple[int, ...]
    legend: list[LegendEntry]  # Its own, or else those of the rest of the figure.
    title: str
    xlabel: str
    ylabel: str
    xscale: str
    yscale: str
    texts: list[str]
    ticks: dict[float, str]  # The names along the x axis.
    dated: bool  # The x values were dates, and are now years.

    @cached_property
    def traces(self) -> list[Series]:
        """All that reads as one series: an artist, one colour of it, or pieces drawn in a loop."""
        wholes = list(self.series)
        for kinds, size in ((LINES, 2), (("points",), 1), (BARS, 1)):
            pieces = [each for each in self.series if each.kind in kinds and len(each.xy) <= size]
            if len(pieces) > 2 or (len(pieces) == 2 and size == 1):
                wholes = [each for each in wholes if each.kind not in kinds or len(each.xy) > size]
                wholes += [joined(pieces), *(pieces if len(pieces) <= MAX_COLOURS else [])]
        return list(dict.fromkeys(part for each in wholes for part in (each, *each.by_colour())))

    def names_of(self, series: Series) -> list[str]:
        """The legend entries that a reader would take for this series."""
        colour = int(colour_ids(series.colours[0]))
        alike = [entry for entry in self.legend if entry.colour == colour]
        named = [entry for entry in alike or self.legend if entry.text == series.label]
        styled = [entry for entry in alike if entry.style == series.style]
        return [entry.text for entry in named or styled or alike]


def joined(pieces: list[Series]) -> Series:
    xy, colours = zip(*((each.xy, each.colours) for each in pieces), strict=True)
    return replace(pieces[0], xy=np.concatenate(xy), colours=np.concatenate(colours))


def colour_ids(colours: np.ndarray) -> np.ndarray:
    """One whole number for each RGB colour."""
    return np.round(np.nan_to_num(colours).clip(0, 1) * 255).astype(int) @ [65536, 256, 1]


def read_figures(descriptions: object) -> list[list[Panel]]:
    """The panels of each figure that shows something."""
    reader = _Reader()
    try:
        figures = reader.items(descriptions, dict)[-MAX_FIGURES:]
        return [panels for pair in enumerate(figures) if (panels := reader.figure(*pair))]
    except (KeyError, ValueError) as error:
        raise Failure("Your figures could not be read.", code="unreadable") from error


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
        return [
            LegendEntry(
                _typed(one["text"], str),
                int(colour_ids(_array(one["colour"], 3))),
                _typed(one["style"], str),
            )
            for one in self.items(entries, dict)[:MAX_LEGEND]
        ]

    def panel(self, panel: dict[str, Any], number: int, legend: list[LegendEntry]) -> Panel:
        self.parts += len(legend)  # Each panel may have to search it.
        series = map(_series, self.items(panel["series"], dict))
        ticks = _array(panel["tick_positions"], None).tolist(), self.items(panel["tick_names"], str)
        words = ("title", "xlabel", "ylabel", "xscale", "yscale")
        return Panel(
            series=[each for each in series if len(each.xy)],
            rasters=[self.raster(each) for each in self.items(panel["rasters"], dict)],
            areas=[
                Area(_array(each["outline"], None, 2)[: 2 * MAX_POINTS], _array(each["colour"], 3))
                for each in self.items(panel["areas"], dict)
            ],
            unknown=self.items(panel["unknown"], str),
            limits=_array(panel["limits"], 2, 2),
            place=(number, _typed(panel["place"], int)),
            grid=self.pair(panel["grid"]),
            legend=self.legend(panel["legend"]) or legend,
            texts=self.items(panel["texts"], str),
            ticks=dict(zip(*ticks, strict=True)),
            dated=_typed(panel["dated"], bool),
            **{name: _typed(panel[name], str) for name in words},
        )

    def raster(self, raster: dict[str, Any]) -> Raster:
        values = _array(raster["values"], None, None, None)
        rows, columns, channels = values.shape
        if not values.size or channels not in (1, 3):
            raise ValueError("not an image")
        edges = _array(raster["x_edges"], columns + 1), _array(raster["y_edges"], rows + 1)
        return Raster(
            values, self.pair(raster["size"]), *edges, _typed(raster["upside_down"], bool)
        )


def _series(series: dict[str, Any]) -> Series:
    xy = _array(series["xy"], None, 2)
    colours = np.broadcast_to(_array(series["colours"], None, 3), (len(xy), 3))
    present = np.isfinite(xy).all(axis=1)
    kind, label, style = (_typed(series[name], str) for name in ("kind", "label", "style"))
    return Series(
        kind, xy[present], colours[present], label, style, _typed(series["thinned"], bool)
    )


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
