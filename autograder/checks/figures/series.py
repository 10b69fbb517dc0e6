"""The contents that are made of points: lines and scatters."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from autograder.checks.figures import moments
from autograder.checks.figures.base import Dressed, Likeness, Sighting, numbers
from autograder.checks.figures.drawn import BARS, LINES, MARKERS, Panel, Series, colour_ids, joined
from autograder.checks.figures.geometry import locate

SWAPPED = Sighting(
    Likeness.SLIP, "figure.data.swapped", "The values are there, but x and y are swapped."
)


@dataclass(eq=False)
class _Located(Dressed):
    """Points whose x may be numbers, dates or names."""

    x: Any
    y: Any

    def __post_init__(self) -> None:
        y = numbers(self.y)
        x = np.asarray(np.arange(len(y)) if self.x is None else self.x).ravel()
        self.all_x, self.names, self.dated = _positions(x)
        xy = np.column_stack([self.all_x, y])
        self.present = np.isfinite(xy).all(axis=1)
        self.xy = xy[self.present]
        if not len(self.xy):
            raise ValueError(f"{type(self).__name__} needs at least one point.")
        self.within = self.slack(self.xy)
        self.ahead = np.zeros(len(self.xy))
        if self.dated:  # A share of the year's number would be months.
            gaps = np.diff(np.unique(self.xy[:, 0]))
            gap = np.median(gaps) if len(gaps) else moments.DAY
            self.within[:, 0] = self.within[:, 0].clip(max=0.4 * gap)
            if x.dtype == object:
                self.ahead = numbers([moments.ahead_of_utc(each) for each in x[self.present]])

    def readings(self, series: Series, ticks: np.ndarray, panel: Panel) -> Iterator[np.ndarray]:
        """The points of a series, for each thing that its x values may stand for."""
        x, y = series.xy.T
        if panel.dated:
            yield from (np.column_stack([each, y]) for each in self._other_dates(x, panel))
        elif not (self.names and len(ticks)):
            yield series.xy
        if len(ticks):
            at, values = ticks.T
            slope = (values[-1] - values[0]) / (at[-1] - at[0]) if len(at) > 1 else 1
            beyond = slope * (x - x.clip(at[0], at[-1]))
            yield np.column_stack([np.interp(x, at, values) + beyond, y])
            # pandas puts the rows at 0, 1, 2, … and names only some of them.
            rows = np.arange(len(self.all_x))
            if np.array_equal(np.interp(at, rows, self.all_x), values):
                yield np.column_stack([np.interp(x, rows, self.all_x), y])

    def _other_dates(self, x: np.ndarray, panel: Panel) -> Iterator[np.ndarray]:
        wanted, first = np.unique(self.xy[:, 0], return_index=True)
        if np.all(wanted % 1 == 0):
            yield np.floor(x)
        if not (self.dated or self.names) and 0 <= wanted[0] < 24:
            yield moments.clock_hours(x)
        if self.dated and panel.periodic:  # A week or a month is drawn at its start.
            ends = wanted[np.searchsorted(wanted, x - moments.SECOND).clip(max=len(wanted) - 1)]
            longest = np.diff(np.unique(x)).max(initial=moments.DAY)
            inside = (ends >= x - moments.SECOND) & (ends - x < longest + moments.DAY)
            yield np.where(inside, ends, x)
            return
        if (ahead := self.ahead[first]).any():  # Matplotlib places them by UTC.
            yield x + np.interp(x, wanted - ahead, ahead)
        yield x

    def ticks(self, panel: Panel) -> np.ndarray:
        """Rows of a position on the x axis and the value that its name stands for."""
        values = {}
        for position, name in panel.ticks.items():
            with suppress(ValueError):
                values[position] = self._position(name)
        return np.array(sorted(values.items()))

    def _position(self, name: str) -> float:
        if name in self.names:
            return self.names[name]
        if self.dated:
            with suppress(ValueError):
                return moments.year_of(name)
        elif self.names:
            raise ValueError(f"{name} is not among the names.")
        return float(name)

    def fixes_x(self, series: Series) -> bool:
        is_numeric = self.x is not None and not (self.names or self.dated)
        return is_numeric and (self.includes(series.xy) or bool(self.found_in(series.xy).all()))

    def extent(self, series: Series) -> np.ndarray:
        return self.xy if self.fixes_x(series) else series.xy

    def x_text(self, x: float) -> str:
        return moments.date_text(x) if self.dated and 1000 < x < 3000 else f"{x:.6g}"

    def point_text(self, point: np.ndarray) -> str:
        return f"({self.x_text(point[0])}, {point[1]:.6g})"

    def found_in(self, xy: np.ndarray) -> np.ndarray:
        return locate(self.xy, self.within, xy) >= 0

    def includes(self, xy: np.ndarray) -> bool:
        """Whether all of these are expected points, as those of a thinned series should be."""
        slack = self.slack(xy)
        if self.dated:
            slack[:, 0] = self.within[:, 0].max()
        return bool(np.all(locate(xy, slack, self.xy) >= 0))


@dataclass(eq=False)
class Line(_Located):
    """A line or markers through these points; `x=None` for any."""

    exact: bool = field(default=False, kw_only=True)  # Through no others, and joined in order.

    def __post_init__(self) -> None:
        super().__post_init__()
        # A year is a large number, but the next year is not close to it.
        gaps = np.diff(self.xy[:, 0])
        if len(gaps) and (np.all(gaps > 0) or np.all(gaps < 0)):
            self.within[:, 0] = self.within[:, 0].clip(max=0.4 * np.median(abs(gaps)))

    def __str__(self) -> str:
        return self.called("line") + f" through {len(self.xy)} points"

    def sketch(self) -> tuple[str, np.ndarray]:
        return "line", self.xy

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        ticks = self.ticks(panel)
        for series in panel.traces:
            if series.kind in BARS or len(series.xy) < min(2, len(self.xy)):
                continue
            readings = list(self.readings(series, ticks, panel))
            if any(self._follows(xy, series) for xy in readings):
                yield self._inexact(series) or self.dressed(series, panel, "line")
            elif self.x is not None and self._follows(series.xy[:, ::-1], series):
                yield SWAPPED
            elif sighting := self._difference(max(readings[::-1], key=self._shared_x), series):
                yield replace(sighting, source=series)

    def _inexact(self, series: Series) -> Sighting | None:
        if not self.exact:
            return None
        name, count = self.subject("line"), len(np.unique(series.xy, axis=0))
        if count > len(self.xy):
            problem = f"{name} has {count} points, and should have {len(self.xy)}."
            return Sighting(Likeness.SLIP, "figure.data.size", problem, series)
        steps = np.diff(series.xy[:, 0])
        if series.kind in LINES and steps.min(initial=0) < 0 < steps.max():
            problem = f"{name} zigzags: sort the points by x to join them."
            return Sighting(Likeness.SLIP, "figure.data.order", problem, series)
        return None

    def _shared_x(self, xy: np.ndarray) -> int:
        return int(np.isin(xy[:, 0], self.xy[:, 0]).sum())

    def _follows(self, xy: np.ndarray, series: Series) -> bool:
        x, y = self.xy.T
        if series.thinned:
            return self.x is not None and self.includes(xy)
        if self.x is None:
            level = len(xy) == 2 and series.kind in LINES and xy[0, 1] == xy[1, 1]
            return self.close(np.full(len(y), xy[0, 1]) if level else series.heights, y)
        if len(xy) == 2 < len(x) and series.kind in LINES:  # Such as `axhline`.
            ends = xy[np.argsort(xy[:, 0])]
            return self.close(np.interp(x, ends[:, 0], ends[:, 1], np.nan, np.nan), y)
        # One point rules out most lines, far sooner than looking for all of them.
        plausible = (abs(xy - self.xy[-1]) <= self.within[-1]).all(axis=1).any()
        return bool(plausible and self.found_in(xy).all())

    def _difference(self, xy: np.ndarray, series: Series) -> Sighting | None:
        name, wanted = self.subject("line"), self.xy
        if len(xy) != len(wanted):
            if self.x is None or not 2 < len(xy) < len(wanted) or not self.includes(xy):
                return None
            problem = f"{name} has only {len(xy)} of its {len(wanted)} points."
            return Sighting(Likeness.SLIP, "figure.data.size", problem)
        if self.close(xy[:, 1], wanted[:, 1]):
            ranges = ", not ".join(
                f"from {self.x_text(x[0])} to {self.x_text(x[-1])}" for x in (xy.T[0], wanted.T[0])
            )
            problem = f"{name} has the right y values, but x runs {ranges}."
            return Sighting(Likeness.SLIP, "figure.data.range", problem)
        if self.x is not None:
            xy, wanted = (each[np.argsort(each[:, 0], kind="stable")] for each in (xy, wanted))
        worst = np.argmax(abs(xy - wanted)[:, 1] - self.slack(wanted[:, 1]))
        if self.x is not None and not self.close(xy[:, 0], wanted[:, 0]):
            problem = f"{name} should pass through {self.point_text(wanted[worst])}, and does not."
            sighting = Sighting(Likeness.SIMILAR, "figure.data.values", problem)
            return sighting if series.kind in LINES else None
        return wrong_height(name, xy[worst], wanted[worst, 1], self.x_text)


@dataclass(eq=False)
class Points(_Located):
    """These points, in any order, whichever calls drew them. Their colours tell `classes`."""

    has_direction = False
    classes: Any = field(default=None, kw_only=True)

    def __str__(self) -> str:
        if len(self.xy) == 1:
            return self.called("point")
        return self.called("points").replace("the", f"the {len(self.xy)}", 1)

    def sketch(self) -> tuple[str, np.ndarray]:
        return "points", self.xy

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        drawn = [each for each in panel.series if each.kind in MARKERS]
        drawn = [each for each in drawn if len(each.xy) <= 2 * len(self.xy) or not each.is_lattice]
        if not drawn:
            return
        groups = [group for each in drawn for group in each.by_colour()]
        markers = joined(groups)
        readings = self.readings(markers, self.ticks(panel), panel)
        located = ((xy, locate(self.xy, self.within, xy)) for xy in readings)
        xy, on_top = max(located, key=lambda pair: np.sum(pair[1] >= 0))
        found = on_top >= 0
        if found.all():
            yield self._dressed(groups, xy, on_top, panel)
        elif any(each.thinned and self.includes(each.xy) for each in drawn):
            yield self.dressed(markers, panel, "points")
        elif self.found_in(xy[:, ::-1]).all():
            yield SWAPPED
        elif found.mean() >= 0.3 or len(self.xy) in (len(each.xy) for each in (markers, *groups)):
            example = self.point_text(self.xy[~found][0])
            missing = f"{np.sum(~found)} missing or misplaced, such as {example}"
            likeness = Likeness.SLIP if found.mean() >= 0.3 else Likeness.SIMILAR
            yield Sighting(likeness, "figure.data.values", f"Of {self}, the figure has {missing}.")

    def _dressed(
        self, groups: list[Series], xy: np.ndarray, on_top: np.ndarray, panel: Panel
    ) -> Sighting:
        owner = np.repeat(np.arange(len(groups)), [len(each.xy) for each in groups])
        markers = joined(groups)
        coloured = self.has_colour(markers)
        right = coloured & np.array([self.has_label(each, panel) for each in groups])[owner]
        # Classes may share a point, so some of the right markers may lie under wrong ones.
        seen = right[on_top]
        if seen.all() or (seen.mean() > 0.25 and self.found_in(xy[right]).all()):
            most = groups[np.bincount(owner[on_top[seen]]).argmax()]
            flaw = self.misstyled(most) or self._unsorted(markers.colours[on_top])
            return flaw or Sighting(Likeness.RIGHT, series=most)
        wrong = on_top[~seen]
        if len(off := wrong[~coloured[wrong]]):
            verdict = self.miscoloured(markers.colours[off], "points")
            if len(markers.xy) > 10 * len(self.xy):  # It only lies among other data.
                problem = f"There is no {self.color} marker at {self.point_text(xy[off[0]])}."
                return replace(verdict, problem=problem)
            return verdict
        return self.mislabelled(groups[owner[wrong[0]]], panel)

    def _unsorted(self, colours: np.ndarray) -> Sighting | None:
        if self.classes is None:
            return None
        classes, shades = np.asarray(self.classes)[self.present], colour_ids(colours)
        pairs = Counter(zip(classes.tolist(), shades.tolist(), strict=True))
        usual = dict(pair for pair, _ in reversed(pairs.most_common()))
        fitting = sum(pairs[pair] for pair in usual.items()) / len(classes)
        # Where two classes share a point, only one of them is seen.
        if len(set(usual.values())) == len(usual) and fitting > 0.8:
            return None
        problem = "The points are right, but each class should have one colour of its own."
        return Sighting(Likeness.MISDRESSED, "figure.colour", problem, about=("classes",))


def _positions(values: np.ndarray) -> tuple[np.ndarray, dict[str, float], bool]:
    """Numbers for x values, those numbers by the values' names, and whether they are dates."""
    if values.dtype.kind == "M":
        return moments.as_years(values), {}, True
    with suppress(TypeError, ValueError):
        return values.astype(float), {}, False
    names = list(map(str, values))
    with suppress(ValueError):
        years = list(map(moments.year_of, values))
        return numbers(years), dict(zip(names, years, strict=True)), True
    order = {name: float(rank) for rank, name in enumerate(dict.fromkeys(names))}
    return numbers([order[name] for name in names]), order, False


def wrong_height(
    name: str, point: np.ndarray, expected: float, x_text: Callable[[float], str] = "{:.6g}".format
) -> Sighting:
    values = f"at x = {x_text(point[0])} it has y = {point[1]:.6g}, not {expected:.6g}"
    problem = f"{name} has the wrong values: {values}."
    if 0 < expected <= 1 and np.isclose(point[1], 100 * expected, atol=0):
        problem += " If they are per cent, the label of their axis must say so."
    return Sighting(Likeness.SIMILAR, "figure.data.values", problem)


def span(values: np.ndarray) -> str:
    return f"from {values.min():.4g} to {values.max():.4g}"
