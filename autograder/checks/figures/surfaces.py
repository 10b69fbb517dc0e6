"""The contents that cover an area: images and decision regions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autograder.checks.codes import FindingCode
from autograder.checks.figures.artists import MAX_SIDE
from autograder.checks.figures.base import Content, Likeness, Sighting
from autograder.checks.figures.drawn import Panel, Raster
from autograder.checks.figures.geometry import BARE, BETWEEN, paintings
from autograder.checks.figures.wording import quoted

GRID = 60  # Regions are compared on this many points each way.
MAX_TILES = 100
UNITS = (100, 255)  # Values from 0 to 1 make the same picture when they run up to these.
BURYING = Sighting(Likeness.MISDRESSED, "figure.style", "The filled regions hide the points.")


@dataclass(eq=False)
class Image(Content):
    """An image or heatmap; `up_to_scale` allows any `a * values + b`."""

    values: Any
    up_to_scale: bool = field(default=False, kw_only=True)
    grey: bool = field(default=False, kw_only=True)
    positive: bool = field(default=False, kw_only=True)  # Larger values are lighter.
    contrast: bool = field(default=False, kw_only=True)
    upright: bool = field(default=False, kw_only=True)
    numbered: bool = field(default=False, kw_only=True)  # Rows and columns stand for 0, 1, 2, …

    def __post_init__(self) -> None:
        self.values = np.atleast_3d(np.asarray(self.values, float))[..., :3]
        self.size = self.values.shape[:2]
        self.units = (1,) if np.any(abs(self.values) > 1 + 1e-6) else (1, *UNITS)

    def __str__(self) -> str:
        return f"the image of {self.size[0]} × {self.size[1]} values"

    def sketch(self) -> tuple[str, np.ndarray]:
        return "image", self.values.mean(axis=2)

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        for raster in panel.rasters:
            for number, tile in enumerate(self._tiles(raster)):
                if unit := next((u for u in self.units if self._fits(tile, u, raster)), None):
                    verdict = self._misread(raster, panel) or self._shaded(tile, unit, raster)
                    yield replace(verdict, source=(raster, number))
            if raster.size in (self.size, self.size[::-1]):
                yield self._difference(raster)
            elif np.prod(raster.size) == np.prod(self.size):
                sizes = "{} × {}, not {} × {}".format(*raster.size, *self.size)
                problem = f"The image is {sizes}."
                yield Sighting(Likeness.SIMILAR, "figure.data.size", problem, (raster, 0))

    def _tiles(self, raster: Raster) -> list[np.ndarray]:
        """The image itself, or its parts if several were stacked into one."""
        if raster.size == self.size:
            return [raster.values]
        (down, across), rest = np.divmod(raster.size, self.size)
        if rest.any() or down * across > MAX_TILES or raster.size != raster.values.shape[:2]:
            return []
        return [tile for row in np.vsplit(raster.values, down) for tile in np.hsplit(row, across)]

    def _fits(self, drawn: np.ndarray, unit: int, raster: Raster) -> bool:
        versions = [self.values[::-1]] if raster.upside_down else []
        if not (raster.upside_down and self.upright):
            versions.append(self.values)
        rounding = 1 / 255 if unit == 255 else 0  # Bytes are rounded or cut off.
        return any(self._equal(drawn / unit, each, self.up_to_scale, rounding) for each in versions)

    def _misread(self, raster: Raster, panel: Panel) -> Sighting | None:
        """What the axes do to an image that has the right values."""
        edges = raster.x_edges, raster.y_edges
        if self.upright and np.diff(panel.view[:, 0]) * (edges[0][-1] - edges[0][0]) < 0:
            problem = "The image is mirrored from left to right."
            return Sighting(Likeness.MISDRESSED, "figure.data.order", problem)
        for axis, ends, view, ticks in zip("xy", edges, panel.view.T, panel.written, strict=True):
            middles = (ends[1:] + ends[:-1]) / 2
            cut_off = (middles < view.min()) | (middles > view.max())
            if raster.size == self.size and cut_off.mean() >= 0.5:
                problem = "The limits of the axes cut off much of the image."
                return Sighting(Likeness.MISDRESSED, "figure.view", problem, about=("limits",))
            if not (self.numbered and raster.size == self.size):
                continue
            # Matplotlib's own ticks may stand at a cell's middle or at its start.
            if not ticks and np.mean(abs(middles - np.arange(len(middles)))) > 0.75:
                problem = f"The {axis} axis does not number the cells 0, 1, 2, …"
                return Sighting(Likeness.MISDRESSED, "figure.untrue", problem, about=("ticks",))
            for at, text in ticks.items():
                beside = np.flatnonzero(abs(middles - at) <= 0.501 * abs(np.diff(ends)))
                if text.isdecimal() and len(beside) == 1 and int(text) != beside[0]:
                    problem = f"The {axis} axis has the tick {quoted(text)} for {beside[0]}."
                    return Sighting(Likeness.MISDRESSED, "figure.untrue", problem, about=("ticks",))
        return None

    def _shaded(self, drawn: np.ndarray, unit: int, raster: Raster) -> Sighting:
        """The verdict on an image that has the right values."""
        if (self.contrast or unit > 1) and _is_washed_out(drawn, raster):
            scale = "a colour scale from {:.4g} to {:.4g}".format(*raster.limits)
            problem = f"The image is there, but can hardly be seen on {scale}."
            return Sighting(Likeness.MISDRESSED, "figure.shades", problem, about=("contrast",))
        if self.grey and np.ptp(raster.shades, axis=1).max() > 0.25:
            problem = "The image is right, but should be in shades of grey."
            return Sighting(Likeness.MISDRESSED, "figure.shades", problem, about=("grey",))
        if self.positive and raster.shades[0].sum() > raster.shades[-1].sum():
            problem = "The image is a negative: its colour scale runs from light to dark."
            return Sighting(Likeness.MISDRESSED, "figure.shades", problem, about=("positive",))
        return Sighting(Likeness.RIGHT, shading=np.append(raster.limits / unit, raster.shades))

    def _equal(
        self, drawn: np.ndarray, wanted: np.ndarray, up_to_scale: bool, rounding: float = 0
    ) -> bool:
        down, across = (-(-side // MAX_SIDE) for side in wanted.shape[:2])
        wanted = wanted[::down, ::across]
        if drawn.shape[:2] != wanted.shape[:2]:
            return False
        drawn, wanted = np.broadcast_arrays(drawn, wanted)  # Grey may come as three channels.
        present = np.isfinite(wanted)
        if np.allclose(drawn, wanted, self.rtol, self.atol + rounding, equal_nan=True):
            return True
        if not up_to_scale or not np.array_equal(np.isfinite(drawn), present):
            return False
        drawn, wanted = (each[present] - each[present].mean() for each in (drawn, wanted))
        errors = abs(drawn * (drawn @ wanted) / (drawn @ drawn) - wanted)
        return bool(np.all(errors <= self.atol + max(self.rtol, 1 / 255) * np.ptp(wanted)))

    def _difference(self, raster: Raster) -> Sighting:
        transposed = "is transposed: its rows and columns are swapped"
        slips: list[tuple[FindingCode, str, np.ndarray]] = [
            ("figure.data.swapped", transposed, self.values.swapaxes(0, 1)),
            ("figure.data.order", "is upside down", self.values[::-1]),
            ("figure.data.order", "is mirrored from left to right", self.values[:, ::-1]),
        ]
        if raster.upside_down and self.upright:
            slips.append(("figure.data.order", "is upside down", self.values))
        for code, slip, values in slips:
            if self._equal(raster.values, values, self.up_to_scale):
                return Sighting(Likeness.SLIP, code, f"The image {slip}.", (raster, 0))
        if self._equal(raster.values, self.values, up_to_scale=True):
            problem = "The image has the right pattern, but its values are scaled or shifted."
            return Sighting(Likeness.SLIP, "figure.data.scaled", problem, (raster, 0))
        problem = "An image of the right size is there, but it does not show the expected values."
        return Sighting(Likeness.SIMILAR, "figure.data.values", problem, (raster, 0))


@dataclass(eq=False)
class Regions(Content):
    """Filled areas that split the plane as `predict` does. `rtol` is the share that may differ."""

    predict: Callable[[np.ndarray], Any]
    x: tuple[float, float]
    y: tuple[float, float]
    rtol: float = field(default=0.01, kw_only=True)
    behind: bool = field(default=False, kw_only=True)
    solid: bool = field(default=False, kw_only=True)  # One colour for each class, to the edges.

    def __post_init__(self) -> None:
        self.grid = [np.linspace(*ends, 2 * GRID + 1)[1::2] for ends in (self.x, self.y)]
        points = np.column_stack([each.ravel() for each in np.meshgrid(*self.grid)])
        _, classes = np.unique(np.asarray(self.predict(points)), return_inverse=True)
        self.classes = classes.reshape(GRID, GRID)

    def __str__(self) -> str:
        return f"the filled regions of {self.classes.max() + 1} classes"

    def sketch(self) -> tuple[str, np.ndarray]:
        return "regions", np.array([*np.meshgrid(*self.grid), self.classes])

    @cached_property
    def inland(self) -> np.ndarray:
        """The points away from a border, whose class a coarser mesh gets right too."""
        around = sliding_window_view(np.pad(self.classes, 1, "edge"), (3, 3))
        return np.ptp(around, axis=(2, 3)) == 0

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        x, y = self.grid
        for paint in paintings(panel, x, y):
            if self._fits(paint):
                yield self._finish(paint, panel)
            elif np.mean(paint == BARE) < 0.2:
                problem = "The filled regions do not follow the classes that should be predicted."
                yield Sighting(Likeness.SIMILAR, "figure.data.values", problem)
            elif np.mean(paint == BARE) < 0.8:
                yield self._too_small()
        if any(self._fits(paint.T) for paint in paintings(panel, y, x)):
            problem = "The regions are there, but x and y are swapped."
            yield Sighting(Likeness.SLIP, "figure.data.swapped", problem)

    def _finish(self, paint: np.ndarray, panel: Panel) -> Sighting:
        """The verdict on regions that have the right borders."""
        if self.behind and panel.buried:
            return BURYING
        if not self.solid:
            return Sighting(Likeness.RIGHT)
        if 0.05 < np.mean(paint == BARE) < 0.2:  # More is a class that is left white.
            return self._too_small()
        if (stray := self._stray_share(paint)) > 0.2:
            problem = "The region of a class has several colours, and should have one."
            return Sighting(Likeness.MISDRESSED, "figure.colour", problem, about=("solid",))
        if stray > self.rtol:
            problem = "The border between the regions is rough: it needs a finer grid."
            return Sighting(Likeness.MISDRESSED, "figure.data.size", problem)
        return Sighting(Likeness.RIGHT)

    def _stray_share(self, paint: np.ndarray) -> float:
        """How much of the plane is not in the usual colour of its class."""
        counted = self._counted(paint)
        shades, classes = paint[counted], self.classes[counted]
        tallies = (
            np.unique(shades[classes == each], return_counts=True)[1] for each in set(classes)
        )
        return float(1 - sum(map(max, tallies)) / len(shades))

    def _too_small(self) -> Sighting:
        window = "x from {:.4g} to {:.4g} and y from {:.4g} to {:.4g}".format(*self.x, *self.y)
        problem = f"The filled regions should cover {window}."
        return Sighting(Likeness.SIMILAR, "figure.data.range", problem)

    def _counted(self, paint: np.ndarray) -> np.ndarray:
        counted = self.inland & (paint != BETWEEN)
        if np.mean(paint == BARE) < 0.2:  # A bare margin, rather than a class that is left white.
            counted &= paint != BARE
        return counted

    def _fits(self, paint: np.ndarray) -> bool:
        """Whether the colour at a point tells its class."""
        counted = self._counted(paint)
        classes = self.classes[counted]
        shades, shade = np.unique(paint[counted], return_inverse=True)
        if not 0 < len(shades) <= 16 * (self.classes.max() + 1):
            return False
        table = np.zeros((len(shades), self.classes.max() + 1))
        np.add.at(table, (shade, classes), 1)
        right = table.argmax(axis=1)[shade] == classes
        shares = [right[classes == each].mean() for each in np.unique(classes)]
        return bool(right.mean() >= 1 - self.rtol and min(shares) > 0.5)


def _is_washed_out(values: np.ndarray, raster: Raster) -> bool:
    """Whether the values use little of the colour scale, or many of them lie beyond its ends."""
    values, (low, high) = values[np.isfinite(values)], raster.limits
    if not values.size or not np.ptp(values):
        return False
    shown = (values - low) / (high - low)
    return bool(np.ptp(shown.clip(0, 1)) < 0.15 or np.mean(abs(shown - 0.5) > 0.501) > 1 / 3)
