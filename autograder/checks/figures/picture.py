"""A small picture of what was expected."""

from base64 import b64encode
from functools import lru_cache
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure

from autograder.checks.figures import capture


def picture(kind: str, data: np.ndarray) -> str:
    """A PNG in base64. A class makes the same mistakes, so each picture is drawn once."""
    return _render(kind, data.shape, data.astype(float).tobytes())


@lru_cache(maxsize=64)
def _render(kind: str, shape: tuple[int, ...], raw: bytes) -> str:
    data = np.frombuffer(raw).reshape(shape)
    start = capture.mark()
    figure = Figure(figsize=(3.6, 2.6))
    figure.subplots_adjust(0.19, 0.11, 0.95, 0.89)  # A tight layout would draw it twice.
    ax = figure.add_subplot(title="Expected")
    match kind:
        case "line":
            ax.plot(*data.T)
        case "points":
            ax.scatter(data[:, 0], data[:, 1], s=8)
        case "bars":
            ax.bar(data[:, 0], data[:, 1])
        case "image":
            ax.imshow(data, cmap="gray")
        case "regions":
            ax.pcolormesh(*data, cmap="Pastel2")
    capture.forget(start)  # Under Run All the judge shares a process with the notebook.
    png = BytesIO()
    figure.savefig(png, format="png", dpi=80)
    return b64encode(png.getvalue()).decode()
