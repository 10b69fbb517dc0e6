"""How an artist looks."""

from typing import Any

import numpy as np
from matplotlib import collections, patches
from matplotlib.colors import to_rgb, to_rgba_array
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D

from autograder.files import checksum

_TRAITS = ["linestyle", "linewidth", "alpha", "hatch", "edgecolor", "sizes", "marker", "markersize"]
_TRAITS += ["markerfacecolor", "markeredgecolor", "facecolor", "fillstyle", "drawstyle"]


def colours_of(artist: Any) -> np.ndarray:
    """RGB rows: one for the whole artist, or one for each of its points. NaN if it has none."""
    choices: list[Any] = []
    if isinstance(artist, Line2D):
        dots = [artist.get_markerfacecolor(), artist.get_markeredgecolor()]
        choices = dots if artist.get_linestyle() == "None" else [artist.get_color()]
    elif isinstance(artist, collections.Collection | patches.Patch):
        if isinstance(artist, collections.Collection):
            artist.update_scalarmappable()
        choices = [artist.get_facecolor(), artist.get_edgecolor()]
    seen = (rgba[:, :3] for rgba in map(to_rgba_array, choices) if rgba[:, 3].any())
    return next(seen, np.full((1, 3), np.nan)).astype(np.float32)


def style_of(artist: Any) -> str:
    """What tells it from others of its colour, in a legend as in the plot."""
    if isinstance(artist, Line2D):
        return f"{artist.get_linestyle()} {artist.get_marker()}"
    return "patch" if isinstance(artist, patches.Patch | BarContainer) else ""


def look_of(artist: Any) -> str:
    """Equal for two artists that a reader cannot tell apart."""
    if isinstance(artist, BarContainer):
        artist = artist[0]
    traits = [getattr(artist, f"get_{name}", str)() for name in _TRAITS]
    if isinstance(artist, collections.PathCollection):
        traits += [path.vertices for path in artist.get_paths()[:1]]
    traits.append(getattr(artist, "_unscaled_dash_pattern", ""))  # Nothing public gives dashes.
    plain = (each[:12].tobytes() if isinstance(each, np.ndarray) else each for each in traits)
    return checksum(repr(list(plain)).encode())[:16]


def is_faint(artist: Any, points: int) -> bool:
    """Whether it leaves no mark on a bare background. Many pale markers add up."""
    if isinstance(artist, BarContainer):
        return all(is_faint(bar, 1) for bar in artist if bar.axes)
    paints: list[Any]
    if isinstance(artist, Line2D):
        paints = [artist.get_color()] if artist.get_linestyle() != "None" else []
        if str(artist.get_marker()).lower() != "none" and artist.get_markersize():
            paints += [artist.get_markerfacecolor(), artist.get_markeredgecolor()]
        paints = [to_rgba_array(each, artist.get_alpha()) for each in paints]
    elif isinstance(artist, collections.PathCollection) and not artist.get_sizes().any():
        return True
    else:
        paints = [to_rgba_array(artist.get_facecolor()), to_rgba_array(artist.get_edgecolor())]
    rgba = np.vstack([np.zeros((1, 4)), *paints])
    contrast = rgba[:, 3] * abs(rgba[:, :3] - _background(artist.axes)).max(axis=1)
    return bool(contrast.max() < (0.03 if points < 1000 else 0.003))


def _background(ax: Any) -> tuple[float, float, float]:
    layers = [ax.patch] if ax.axison and ax.get_frame_on() else []
    layers += [ax.figure.patch, ax.figure.figure.patch]
    colours = (each.get_facecolor() for each in layers if each.get_visible())
    return to_rgb(next((each for each in colours if each[3] > 0.5), "white"))
