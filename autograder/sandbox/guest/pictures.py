"""Inline figures as JupyterLab shows them, for less work. Figures are most of a typical run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from IPython.core import pylabtools
from IPython.core.formatters import DisplayFormatter

from autograder.model import SAME_FIGURE

_print_figure = pylabtools.print_figure


class Formatter(DisplayFormatter):
    saved_figures: Sequence[str] = ()  # The running cell's.

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        may_be_saved = self.saved_figures and "image/png" in self.active_types
        if may_be_saved and (found := _fingerprint(obj)) in self.saved_figures:
            return {"text/plain": SAME_FIGURE + found}, {}
        return super().format(obj, include, exclude)


def _fingerprint(shown: object) -> str:
    from matplotlib.figure import Figure

    from autograder.checks.figures.fingerprints import fingerprint

    return fingerprint(shown) if isinstance(shown, Figure) else ""


def install() -> None:
    pylabtools.print_figure = _quickly


def _quickly(
    fig: Any, fmt: str = "png", bbox_inches: Any = "tight", *args: Any, **kwargs: Any
) -> Any:
    if fmt == "png":
        kwargs.setdefault("pil_kwargs", {"compress_level": 1})
        flat = fig.axes and all(axes.name == "rectilinear" for axes in fig.axes)
        if bbox_inches == "tight" and flat and fig.get_layout_engine() is None:
            # Matplotlib would draw the figure once more to find this box, which only a layout
            # engine or a projection needs.
            bbox_inches = fig.get_tightbbox().padded(0.1)
    return _print_figure(fig, fmt, bbox_inches, *args, **kwargs)


@contextmanager
def figures_forgotten() -> Iterator[None]:
    """What is drawn inside is not the student's. This loads Matplotlib, as the checks do."""
    from autograder.checks.figures import capture

    start = capture.mark()
    yield
    capture.forget(start)
