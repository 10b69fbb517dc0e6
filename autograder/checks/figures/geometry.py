"""Finds points among points, and tells what colour a panel has at each point of a grid."""

from collections.abc import Iterator

import numpy as np

from autograder.checks.figures.drawn import Area, Panel, Raster, colour_ids, joined

MAX_PAIRS = 3_000_000
MAX_SHADES = 16
BARE = -1  # Nothing is painted here.
BETWEEN = -2  # A gap between the markers of a dense scatter.


def locate(wanted: np.ndarray, slack: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """For each wanted point, the index of the last drawn one within `slack` of it, or -1."""
    if wanted.shape == drawn.shape and np.all(abs(wanted - drawn) <= slack):
        return np.arange(len(wanted))
    # As complex numbers, points sort by x and then by y.
    distinct, first = np.unique((drawn @ [1, 1j])[::-1], return_index=True)
    low = np.searchsorted(distinct.real, wanted[:, 0] - slack[:, 0], "left")
    high = np.searchsorted(distinct.real, wanted[:, 0] + slack[:, 0], "right")
    if len(distinct):  # Where many points share an x, as on a grid, y narrows the search too.
        left, right = distinct.real.take([low, high - 1], mode="clip")
        bottom, top = wanted[:, 1] - slack[:, 1], wanted[:, 1] + slack[:, 1]
        low = np.maximum(low, np.searchsorted(distinct, left + 1j * bottom, "left"))
        high = np.clip(np.searchsorted(distinct, right + 1j * top, "right"), low, high)
    counts = np.clip(high - low, 0, MAX_PAIRS // max(len(wanted), 1))
    owner = np.repeat(np.arange(len(wanted)), counts)
    nearby = np.arange(len(owner)) + np.repeat(low - (np.cumsum(counts) - counts), counts)
    close = abs(distinct.imag[nearby] - wanted[owner, 1]) <= slack[owner, 1]
    found = np.full(len(wanted), -1)
    np.maximum.at(found, owner[close], len(drawn) - 1 - first[nearby[close]])
    return found


def paintings(panel: Panel, x: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    """For each background of the panel, a number for its colour at every (y, x) of the grid."""
    for raster in panel.rasters:
        if min(raster.size) >= 12:  # A smaller one is a table, such as a confusion matrix.
            yield _paint_raster(raster, x, y)
    if panel.areas:
        paint = np.full((len(y), len(x)), BARE)
        for area in panel.areas:
            paint[_inside(area, x, y)] = colour_ids(area.colour)
        yield paint
    dense = [each for each in panel.series if each.kind == "points" and len(each.xy) >= 100]
    if dense:
        markers = joined(dense)
        if _scatter(markers.xy, np.zeros(len(markers.xy), int), x[::5], y[::5]).min() == 0:
            yield _scatter(markers.xy, colour_ids(markers.colours), x, y)


def _cells(edges: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The cell that holds each position, or -1."""
    sign = 1 if edges[-1] >= edges[0] else -1
    cells = np.searchsorted(sign * edges, sign * positions) - 1
    return np.where(cells < len(edges) - 1, cells, -1)


def _paint_raster(raster: Raster, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    rows, columns = _cells(raster.y_edges, y), _cells(raster.x_edges, x)
    values = raster.values[np.ix_(rows, columns)] @ [1, np.e, np.pi][: raster.values.shape[2]]
    painted = np.isfinite(values) & (rows >= 0)[:, None] & (columns >= 0)
    shades = np.unique(values[painted])
    if len(shades) > 2 * MAX_SHADES:
        shades = np.linspace(shades[0], shades[-1], MAX_SHADES, endpoint=False)
    return np.where(painted, np.searchsorted(shades, values, "right"), BARE)


def _inside(area: Area, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A point is inside if the outline crosses its row an odd number of times to its left."""
    edges = np.hstack([area.outline[:-1], area.outline[1:]])
    x0, y0, x1, y1 = edges[np.isfinite(edges).all(axis=1)].T
    rows, cut = np.nonzero((y0 <= y[:, None]) != (y1 <= y[:, None]))
    at = x0[cut] + (y[rows] - y0[cut]) * (x1 - x0)[cut] / (y1 - y0)[cut]
    crossings = np.zeros((len(y), len(x) + 1), int)
    np.add.at(crossings, (rows, np.searchsorted(x, at)), 1)
    return crossings.cumsum(axis=1)[:, :-1] % 2 == 1


def _scatter(xy: np.ndarray, ids: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    column = np.round((xy[:, 0] - x[0]) / (x[1] - x[0]))
    row = np.round((xy[:, 1] - y[0]) / (y[1] - y[0]))
    within = (column >= 0) & (column < len(x)) & (row >= 0) & (row < len(y))
    paint = np.full((len(y), len(x)), BETWEEN)
    paint[row[within].astype(int), column[within].astype(int)] = ids[within]
    return paint
