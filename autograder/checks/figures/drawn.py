"""What a figure shows, as the judge sees it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from autograder.checks.figures.colours import families

LINES = ("line", "marked line")
MARKERS = ("points", "marked line")
BARS = ("bars", "lying bars")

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
    look: str  # All but colour that tells it from others: dashes, markers, widths, opacity.
    faint: bool  # It has no size, or hardly differs from the background.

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
    def colour(self) -> int:
        return int(colour_ids(self.colours[0]))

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
    limits: np.ndarray  # The values at the ends of the colour scale.
    shades: np.ndarray  # RGB rows along it.
    caption: str  # The label of its colour bar, unless the bar's ticks are reworded.


@dataclass(frozen=True, eq=False)
class Area:
    outline: np.ndarray
    colour: np.ndarray


@dataclass(frozen=True, eq=False)
class LegendEntry:
    text: str
    heading: str  # The title of its legend.
    colour: int
    family: str  # Of the colour, such as "red".
    style: str


@dataclass(frozen=True, eq=False)
class Panel:
    series: list[Series]
    rasters: list[Raster]
    areas: list[Area]
    unknown: list[str]  # The classes of the artists that could not be read.
    limits: np.ndarray  # The lowest and the highest (x, y) of all artists.
    view: np.ndarray  # The (x, y) of the bottom left corner and of the top right; NaN if unknown.
    written: list[dict[float, str]]  # For x and y, the ticks' texts unless Matplotlib chose them.
    place: tuple[int, ...]  # The figure, the row and the column. Twin axes share it.
    grid: tuple[int, ...]
    legend: list[LegendEntry]  # Its own, or else those of the rest of the figure.
    title: str
    heading: str  # The part of the title that is not about other panels too.
    xlabel: str
    ylabel: str
    xscale: str
    yscale: str
    texts: list[str]
    ticks: dict[float, str]  # The names along the x axis, or the y axis if bars lie.
    value_ticks: list[str]  # The texts along the other axis, unless they are plain numbers.
    x_ticks: list[str]  # Likewise along the x axis, whatever placed them.
    tick_factor: float  # The number that such a text gives for a value of 1.
    buried: bool  # Something opaque was painted after the last markers.
    dated: bool  # The x values were dates, and are now years.
    periodic: bool  # Each is the start of a period, such as a week, that pandas put in its place.
    converted: bool = False  # The values are in another unit than they were drawn in.

    @cached_property
    def lying(self) -> bool:
        """Whether values run across, as in a horizontal bar chart."""
        return any(each.kind == "lying bars" for each in self.series)

    @property
    def value_label(self) -> str:
        return self.xlabel if self.lying else self.ylabel

    @cached_property
    def traces(self) -> list[Series]:
        """All that reads as one series: an artist, one colour of it, or pieces drawn in a loop."""
        wholes = list(self.series)
        if self.lying:  # What is drawn over lying bars lies too.
            wholes += [replace(s, xy=s.xy[:, ::-1]) for s in wholes if s.kind not in BARS]
        for kinds, size in ((LINES, 2), (("points",), 1), (BARS, 1)):
            pieces = [each for each in self.series if each.kind in kinds and len(each.xy) <= size]
            if len(pieces) > 2 or (len(pieces) == 2 and size == 1):
                wholes = [each for each in wholes if each.kind not in kinds or len(each.xy) > size]
                wholes += [joined(pieces), *(pieces if len(pieces) <= MAX_COLOURS else [])]
        return list(dict.fromkeys(part for each in wholes for part in (each, *each.by_colour())))

    def entries_for(self, series: Series, borrowed: bool = True) -> list[LegendEntry]:
        """The legend entries that a reader would take for this series.

        Without one of its own, it borrows those of others in its colour, unless told not to.
        """
        alike = [entry for entry in self.legend if entry.colour == series.colour]
        if named := [entry for entry in alike or self.legend if entry.text == series.label]:
            return named
        if not borrowed:
            alike = [entry for entry in alike if not self._is_for_another(entry, series)]
        styled = [entry for entry in alike if entry.style == series.style]
        return styled or alike or self._stand_ins(series)

    def _is_for_another(self, entry: LegendEntry, series: Series) -> bool:
        return any(
            entry.text == other.label or entry.style == other.style != series.style
            for other in self.series
            if entry.colour == other.colour
        )

    def _stand_ins(self, series: Series) -> list[LegendEntry]:
        """Entries made by hand, such as a red patch for the dark red of a colour map."""
        family, used = families(series.colours[:1])[0], {each.colour for each in self.traces}
        return [each for each in self.legend if each.family == family and each.colour not in used]


def by_place(panels: list[Panel]) -> Iterable[list[Panel]]:
    places: dict[tuple[int, ...], list[Panel]] = {}
    for panel in panels:
        places.setdefault(panel.place, []).append(panel)
    return places.values()


def joined(pieces: list[Series]) -> Series:
    xy, colours = zip(*((each.xy, each.colours) for each in pieces), strict=True)
    return replace(pieces[0], xy=np.concatenate(xy), colours=np.concatenate(colours))


def colour_ids(colours: np.ndarray) -> np.ndarray:
    """One whole number for each RGB colour."""
    return np.round(np.nan_to_num(colours).clip(0, 1) * 255).astype(int) @ [65536, 256, 1]
