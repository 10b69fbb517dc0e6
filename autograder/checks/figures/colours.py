"""Colours as a person would name them."""

import numpy as np
from matplotlib.colors import rgb_to_hsv, to_rgb

# Each family reaches up to this hue, in degrees.
HUES = {17: "red", 45: "orange", 70: "yellow", 170: "green", 193: "cyan", 255: "blue"}
HUES |= {310: "purple", 335: "pink", 361: "red"}


def families(colours: np.ndarray) -> np.ndarray:
    """The name of each RGB row."""
    hue, saturation, value = rgb_to_hsv(np.nan_to_num(colours).clip(0, 1)).T
    hue = hue * 360
    names = np.array(list(HUES.values()))[np.searchsorted(list(HUES), hue)]
    exceptions = {
        "black": (value < 0.15) | ((saturation < 0.15) & (value < 0.3)),
        "white": (saturation < 0.08) & (value > 0.93),
        "grey": saturation < 0.15,
        "brown": (hue > 8) & (hue < 45) & (value < 0.66),
        "pink": (names == "red") & (saturation < 0.3),
    }
    return np.select(list(exceptions.values()), list(exceptions), names)


def in_family(colours: np.ndarray, name: str) -> np.ndarray:
    """Which RGB rows pass for the named colour."""
    if len(colours) > 1 and np.all(colours == colours[0]):
        return np.repeat(in_family(colours[:1], name), len(colours))
    return np.isin(families(colours), [name, *families(np.array([to_rgb(name)]))])
