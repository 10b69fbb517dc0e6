"""Remembers the figures that a process draws, even those that it closes or clears."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autograder.checks.figures.cells import Run, runs_of_task
from autograder.checks.figures.describe import Description, describe, panels_of
from autograder.checks.kernel import running_shell

MAX_FIGURES = 200
MAX_ITEMS = 1_000_000
MAX_BYTES = 48_000_000
# Every artist that joins an Axes goes through one of these methods.
DRAWING = ("add_artist", "add_collection", "add_image", "add_line", "add_patch", "add_table")
WRITING = ("annotate", "text")


@dataclass
class _Entry:
    """A figure, as it was drawn after one mark."""

    figure: Figure
    position: int
    run: Run
    earlier: "_Entry | None" = None  # What `forget` goes back to.
    snapshot: Description | None = None

    def description(self) -> Description:
        try:
            return self.snapshot or describe(self.figure)
        except Exception as error:  # It may be the student's next `plot` that asks.
            return _unseen(error)

    def shows_something(self) -> bool:
        return _matters(self.snapshot) if self.snapshot else bool(panels_of(self.figure))


class _Record:
    def __init__(self) -> None:
        self.entries: dict[object, _Entry] = {}  # Oldest first; by figure until that is cleared.
        self.position = 0  # Counts the artists drawn.
        self.marked = 0
        self.runs = [Run()]  # Without a kernel, all is one run.
        self.watching = False
        self.clearing = False  # Clearing a figure resets its Axes, which is not drawing.
        self.shell: Any = None
        self.blindness: list[Description] = []  # Stands for all figures, if we cannot follow them.

    def touch(self, figure: Figure) -> None:
        """Note that the figure is about to be drawn on."""
        if self.clearing:
            return
        self.follow_cells()
        entry = self.entries.pop(figure, None)
        if entry and entry.position < self.marked:
            entry.snapshot = entry.description()
            entry = _Entry(figure, self.position, self.runs[-1], earlier=entry)
        entry = entry or _Entry(figure, self.position, self.runs[-1])
        entry.run = self.runs[-1]
        self.entries[figure] = entry
        self.position += 1
        if len(self.entries) > MAX_FIGURES:
            del self.entries[next(iter(self.entries))]

    def keep(self, figure: Figure) -> None:
        """Note that the figure is about to be wiped."""
        if entry := self.entries.pop(figure, None):
            entry.snapshot = entry.description()
            if _matters(entry.snapshot):
                self.entries[object()] = entry

    def follow_cells(self) -> None:
        shell = running_shell()
        if shell is not None and shell is not self.shell:
            self.shell = shell
            shell.events.register("pre_run_cell", self.next_cell)

    def next_cell(self, info: Any) -> None:
        self.runs.append(Run(info.raw_cell, info.cell_id))


_record = _Record()


def watch() -> None:
    """Remember every figure that is drawn from now on."""
    if not _record.watching:
        _record.watching = True
        try:
            _hook_drawing()
            _prove_hooks()
        except Exception as error:
            _record.blindness = [_unseen(error)]


def mark() -> int:
    """A position in the record, for `described` and `forget`. Only drawing moves it."""
    _record.marked = _record.position
    return _record.position


def described(since: int = 0) -> list[Description]:
    """The figures drawn on since a position, oldest first."""
    entries = [entry for entry in _record.entries.values() if entry.position >= since]
    return _sendable(entries)


def of_this_task() -> list[Description]:
    """The figures that a check in the running cell is about."""
    entries = [entry for entry in _record.entries.values() if entry.shows_something()]
    runs = runs_of_task(_record.runs, {entry.run for entry in entries})
    return _sendable([entry for entry in entries if entry.run in runs])


def forget(since: int) -> None:
    """Drop what was drawn since a position, and close the figures that were begun since."""
    for key, newest in list(_record.entries.items()):
        entry: _Entry | None = newest
        while entry and entry.position >= since:
            entry = entry.earlier
        if entry:
            _record.entries[key] = entry
        else:
            del _record.entries[key]
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close(newest.figure)  # Or the next `plt.plot` would bring it back.


def _hook_drawing() -> None:
    _record.follow_cells()
    for method in (*DRAWING, *WRITING):
        _before(Axes, method, lambda ax: _record.touch(ax.figure.figure))
    _before(Axes, "clear", _keep_axes)
    Figure.clear = _keeping(Figure.clear)  # type: ignore[method-assign]


def _prove_hooks() -> None:
    """Matplotlib promises neither that drawing goes through them, nor how a colour bar is told."""
    start, ax = mark(), (figure := Figure()).subplots()
    try:
        for draw in (ax.plot, ax.scatter, ax.bar):
            before = _record.position
            draw([0, 1], [1, 2])
            if _record.position == before:
                raise RuntimeError(f"`{draw.__name__}` goes unnoticed")
        figure.colorbar(ax.imshow([[0, 1]]))
        if [(len(p["series"]), len(p["rasters"])) for p in describe(figure)["panels"]] != [(3, 1)]:
            raise RuntimeError("a trial figure is misread")
    finally:
        forget(start)


def _unseen(error: Exception) -> Description:
    cause = f"with Matplotlib {matplotlib.__version__}, {type(error).__name__}: {error}"
    return {"panels": [], "legend": [], "unseen": cause}


def _matters(description: Description) -> bool:
    return bool(description["panels"]) or "unseen" in description


def _before(owner: type, name: str, hook: Callable[[Any], None]) -> None:
    method = getattr(owner, name)

    @wraps(method)
    def hooked(self: Any, *args: Any, **kwargs: Any) -> Any:
        hook(self)
        return method(self, *args, **kwargs)

    setattr(owner, name, hooked)


def _keeping(clear: Callable[..., None]) -> Callable[..., None]:
    @wraps(clear)
    def hooked(figure: Figure, *args: Any, **kwargs: Any) -> None:
        _record.keep(figure)
        _record.clearing = True
        try:
            clear(figure, *args, **kwargs)
        finally:
            _record.clearing = False

    return hooked


def _keep_axes(ax: Any) -> None:
    figure = ax.figure.figure
    if ax in figure.axes and ax.has_data():  # An Axes also clears itself while it is built.
        _record.keep(figure)
    _record.touch(figure)


def _sendable(entries: list[_Entry]) -> list[Description]:
    """Describe the figures that show something, leaving out the largest if they do not all fit."""
    found = _record.blindness or list(filter(_matters, map(_Entry.description, entries)))
    shares = np.array([_share_of_wire(each) for each in found])
    order = np.argsort(shares)
    return [found[index] for index in sorted(order[np.cumsum(shares[order]) <= 1])]


def _share_of_wire(value: object) -> float:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return 1 / MAX_ITEMS + sum(map(_share_of_wire, value))
    size = len(value) if isinstance(value, str) else getattr(value, "nbytes", 0)
    return 1 / MAX_ITEMS + size / MAX_BYTES
