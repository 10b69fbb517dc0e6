"""Reads the data out of the artists of one Axes, as series, rasters and filled areas."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib import collections, dates, patches
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba_array
from matplotlib.container import BarContainer
from matplotlib.contour import ContourSet
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.ticker import ScalarFormatter

from autograder.checks.figures.moments import as_years
from autograder.checks.figures.paint import colours_of, is_faint, look_of, style_of

Description = dict[str, Any]
Parts = Iterator[tuple[str, Any]]  # Each with the name of the panel's list that it belongs in.

MAX_POINTS = 100_000  # Of one artist; more are thinned out.
MAX_SIDE = 512  # Of a raster.
MAX_ARTISTS = 12_000  # Of one Axes.
MAX_PATHS = 500  # Of one collection.
SHADES = 5  # Samples of a colour map.


def read_artists(ax: Any) -> Description:
    panel: Description = {"series": [], "rasters": [], "areas": [], "unknown": []}
    ax.get_xlim()  # Settles the limits, which place `axhline` and its like.
    if "Period" in _converter(ax) and not _period(ax):
        raise RuntimeError("the dates of this version of pandas cannot be read")
    bars = [each for each in ax.containers if isinstance(each, BarContainer)]
    in_bars = {patch for container in bars for patch in container}
    artists = [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.artists, *ax.tables]
    chosen = {each for each in artists if each not in in_bars and _is_seen(each)}
    artists = sorted(filter(chosen.__contains__, ax.get_children()), key=Artist.get_zorder)
    panel["buried"] = False
    for artist in [*bars, *artists][:MAX_ARTISTS]:
        try:
            parts = list(_read(artist, ax))
            for xy in (part["xy"] for name, part in parts if name == "series"):
                xy[:, 0] = _dates_as_years(xy[:, 0], ax)
        except Exception:  # Students can put anything in an artist.
            parts = [("unknown", type(artist).__name__)]
        for name, part in parts:
            panel[name].append(part)
            if name == "series" and part["kind"] == "points":
                panel["buried"] = False
            elif name in ("rasters", "areas") and panel["series"] and _is_opaque(artist):
                panel["buried"] = True
    periodic = bool(_period(ax))
    x = np.full(2, np.nan) if periodic else _dates_as_years(_floats(ax.get_xlim()), ax)
    panel["view"] = np.column_stack([x, _floats(ax.get_ylim())])
    if ax.name != "rectilinear":  # A polar axis wraps around.
        panel["view"][:] = np.nan
    return panel | {"dated": _has_dates(ax) or periodic, "periodic": periodic}


def _dates_as_years(x: np.ndarray, ax: Any) -> np.ndarray:
    if frequency := _period(ax):
        from pandas import PeriodDtype, arrays

        with warnings.catch_warnings(action="ignore"):  # It plots working days in a deprecated way.
            nearest = np.nan_to_num(x).round().astype("i8")  # A bar may stand beside its period.
            periods = arrays.PeriodArray(nearest, PeriodDtype(frequency))
            return as_years(periods.to_timestamp().to_numpy())
    if _has_dates(ax):
        return as_years(np.datetime64(dates.get_epoch()) + (x * 86400).round().astype("m8[s]"))
    return x


def _has_dates(ax: Any) -> bool:
    return "Date" in _converter(ax)


def _period(ax: Any) -> Any:
    """The periods that pandas counts along the axis, if it does. Nothing public tells."""
    sharing = [ax, *ax.get_shared_x_axes().get_siblings(ax)]
    return next(filter(None, (getattr(each.xaxis, "freq", None) for each in sharing)), None)


def _converter(ax: Any) -> str:
    axis = ax.xaxis  # Its getter came with Matplotlib 3.10.
    return type(axis.get_converter() if hasattr(axis, "get_converter") else axis.converter).__name__


def _is_opaque(artist: Any) -> bool:
    alpha = artist.get_alpha()
    faces = artist.get_facecolor() if hasattr(artist, "get_facecolor") else "black"
    return bool(np.all(to_rgba_array(faces)[:, 3] == 1) and np.all(alpha is None or alpha == 1))


def _is_seen(artist: Any) -> bool:
    return artist.get_visible() and not np.array_equal(artist.get_alpha(), 0)


def _read(artist: Any, ax: Any) -> Parts:
    match artist:
        case Legend() | patches.FancyArrow() | patches.FancyArrowPatch():
            pass
        case _ if ax.name == "3d":
            yield "unknown", type(artist).__name__
        case BarContainer():
            yield from _bars(artist)
        case Line2D():
            yield from _line(artist, ax)
        case collections.PathCollection():
            xy = _in_data(artist.get_offsets(), artist.get_offset_transform(), ax)
            yield from _series("points", xy, artist)
        case collections.LineCollection():
            yield from _segments(artist, ax)
        case patches.StepPatch():
            heights, edges, _ = artist.get_data()
            yield from _series("bars", np.column_stack([edges[:-1], heights]), artist)
        case AxesImage():
            yield "rasters", _image(artist)
        case collections.QuadMesh() | collections.PolyQuadMesh():
            yield "rasters", _mesh(artist)
        case ContourSet():
            yield from _contours(artist)
        case patches.Polygon() | patches.Rectangle():
            yield from _shapes([artist.get_path()], artist, ax)
        case collections.PolyCollection() if np.size(artist.get_offsets()) <= 2:  # Not `hexbin`.
            yield from _shapes(artist.get_paths(), artist, ax)
        case _:
            yield "unknown", type(artist).__name__


def _floats(values: Any) -> np.ndarray:
    return np.ma.array(values, dtype=float, copy=True).filled(np.nan)


def _in_data(xy: Any, transform: Any, ax: Any) -> np.ndarray:
    xy = _floats(xy)
    return xy if transform is ax.transData else (transform - ax.transData).transform(xy)


def _series(kind: str, xy: np.ndarray, artist: Any, colours: np.ndarray | None = None) -> Parts:
    if not len(xy):
        return
    stride = -(-len(xy) // MAX_POINTS)
    colours = colours_of(artist) if colours is None else colours
    yield (
        "series",
        {
            "kind": kind,
            "xy": xy[::stride].copy(),
            "colours": colours if len(colours) == 1 else np.resize(colours, (len(xy), 3))[::stride],
            "label": str(artist.get_label()),
            "style": style_of(artist),
            "thinned": stride > 1,
            "look": look_of(artist),
            "faint": is_faint(artist, len(xy)),
        },
    )


def _line(line: Line2D, ax: Any) -> Parts:
    xy = _in_data(line.get_xydata(), line.get_transform(), ax)
    marked = str(line.get_marker()).strip().lower() not in ("", "none")
    if line.get_linestyle() != "None" and line.get_linewidth() > 0 and len(xy) > 1:
        yield from _series("marked line" if marked else "line", xy, line)
    elif marked:
        yield from _series("points", xy, line)


def _bars(container: Any) -> Parts:
    bars = [bar for bar in container if _is_seen(bar) and bar.axes]
    lying = container.orientation == "horizontal"
    xy = [
        (bar.get_center()[1], bar.get_width()) if lying else (bar.get_center()[0], bar.get_height())
        for bar in bars
    ]
    colours = np.array([colours_of(bar)[0] for bar in bars])
    yield from _series("lying bars" if lying else "bars", _floats(xy), container, colours)


def _segments(lines: Any, ax: Any) -> Parts:
    paths = [_in_data(path.vertices, lines.get_transform(), ax) for path in lines.get_paths()]
    colours = np.resize(to_rgba_array(lines.get_edgecolor())[:, :3], (len(paths), 3))
    if paths and all(len(xy) == 2 and xy[0, 0] == xy[1, 0] for xy in paths):
        yield from _series("bars", np.array([xy[1] for xy in paths]), lines, colours)  # Stems.
    elif len(paths) > MAX_PATHS:
        yield from _series("line", np.concatenate(paths), lines, colours[:1])
    else:
        for xy, colour in zip(paths, colours, strict=True):
            yield from _series("line", xy, lines, colour[None])


def _image(image: AxesImage) -> Description:
    values = _floats(image.get_array())
    left, right, bottom, top = image.get_extent()
    first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
    rows, columns = values.shape[:2]
    x, y = np.linspace(left, right, columns + 1), np.linspace(first, last, rows + 1)
    return _raster(values, x, y, image)


def _mesh(mesh: Any) -> Description:
    corners = _floats(mesh.get_coordinates())
    x, y = corners[0, :, 0], corners[:, 0, 1]
    values = _floats(mesh.get_array())
    if values.ndim == 1:
        values = values.reshape(len(y) - 1, len(x) - 1)
    if x[0] == x[-1]:  # The grid came from `meshgrid(..., indexing="ij")`.
        return _raster(values.swapaxes(0, 1), corners[:, 0, 0], corners[0, :, 1], mesh)
    return _raster(values, x, y, mesh)


def _raster(values: np.ndarray, x: np.ndarray, y: np.ndarray, artist: Any) -> Description:
    rows, columns = values.shape[:2]
    down, across = -(-rows // MAX_SIDE), -(-columns // MAX_SIDE)
    return {
        "values": np.atleast_3d(values)[::down, ::across, :3].copy(),
        "size": [rows, columns],
        "x_edges": np.append(x[:columns:across], x[-1]),
        "y_edges": np.append(y[:rows:down], y[-1]),
        "upside_down": bool((y[-1] > y[0]) != artist.axes.yaxis_inverted()),
        "caption": _caption(artist),
        **_shading(artist),
    }


def _caption(artist: Any) -> str:
    bar = artist.colorbar
    if bar is None or not isinstance(bar.formatter, ScalarFormatter):
        return ""
    return str(bar.ax.get_ylabel() or bar.ax.get_xlabel() or bar.ax.get_title())


def _shading(artist: Any) -> Description:
    """The values at the two ends of the colour scale, and some colours along it."""
    values, steps = artist.get_array(), np.linspace(0, 1, SHADES)
    if values.ndim == 3:  # Colours already, whose channels each run from dark to bright.
        top = 255 if values.dtype.kind in "iu" else 1
        return {"limits": _floats([0, top]), "shades": np.column_stack([steps] * 3)}
    return {"limits": _floats(artist.get_clim()), "shades": artist.get_cmap()(steps)[:, :3]}


def _contours(contours: Any) -> Parts:
    colours = np.resize(colours_of(contours), (len(contours.get_paths()), 3))
    for path, colour in zip(contours.get_paths(), colours, strict=True):
        if contours.filled:
            yield from _area(path, colour)
        else:
            for xy in path.to_polygons(closed_only=False)[:MAX_PATHS]:
                yield from _series("line", xy, contours, colour[None])


def _shapes(paths: Sequence[Path], artist: Any, ax: Any) -> Parts:
    """Polygons fill an area, and those shaped like stairs are histograms as well."""
    for path in paths[:MAX_PATHS]:
        xy = _in_data(path.vertices, artist.get_transform(), ax)
        if to_rgba_array(artist.get_facecolor())[:, 3].any():
            yield from _area(Path(xy, path.codes), colours_of(artist)[0])
        across, up = np.diff(xy, axis=0).T != 0
        if len(xy) > 5 and not np.any(across & up):
            treads = np.column_stack([(xy[:-1, 0] + xy[1:, 0]) / 2, xy[1:, 1]])[across]
            treads = treads[np.argsort(-treads[:, 1], kind="stable")]
            _, highest = np.unique(treads[:, 0], return_index=True)
            yield from _series("bars", treads[highest], artist)


def _area(path: Path, colour: np.ndarray) -> Parts:
    """The outline as closed rings, with a row of NaN after each."""
    vertices = np.asarray(path.vertices)
    starts = [] if path.codes is None else np.flatnonzero(path.codes == Path.MOVETO)[1:].tolist()
    stride = len(vertices) // MAX_POINTS + 1
    rings = [ring[::stride] for ring in np.split(vertices, starts) if len(ring)]
    if rings:
        outline = np.vstack([rows for ring in rings for rows in (ring, ring[0], [np.nan] * 2)])
        yield "areas", {"outline": outline, "colour": colour}
