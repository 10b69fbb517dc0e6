"""What a test asks of a figure besides its contents."""

from dataclasses import dataclass
from typing import get_args

from autograder.checks.figures.claims import false_formula, false_scale
from autograder.checks.figures.drawn import Panel
from autograder.checks.figures.reading import read_figures
from autograder.checks.figures.units import (
    Unit,
    colour_bar_problem,
    converted,
    mistakes_shares_for_counts,
    unit_problem,
)
from autograder.checks.figures.wording import Labelled, Wanted, example, quoted, says
from autograder.checks.verdicts import NotAttempted


@dataclass(frozen=True)
class Demands:
    xlabel: bool | Wanted = False
    ylabel: bool | Wanted = False
    title: bool | Wanted = False
    panel_titles: bool = False
    legend: bool = False
    xmeans: str = ""
    ymeans: str = ""
    unit: Unit | None = None
    xscale: str | None = None
    yscale: str | None = None
    grid: tuple[int, int] | None = None
    same_axes: bool = False
    own_panels: bool = False
    in_order: bool = False
    same_scale: bool = False
    several: bool = False
    only: bool = False
    any_way_up: bool = False

    def __post_init__(self) -> None:
        if self.unit not in (None, *get_args(Unit)):
            raise ValueError(f"The unit is {quoted(get_args(Unit))}, not {quoted(self.unit)}.")

    def lacks(self, panel: Panel) -> dict[str, str]:
        """A sentence for each option that the panel does not meet."""
        problems = {
            "xlabel": _wording("The x axis", "label", panel.xlabel, self.xlabel),
            "ylabel": _wording("The y axis", "label", panel.ylabel, self.ylabel),
            "title": _wording("The figure", "title", panel.title, self.title)
            or _wording("A panel", "title of its own", panel.heading, self.panel_titles),
        }
        if self.legend and not panel.legend:
            problems["legend"] = "The figure has no legend."
        for axis, actual, scale in (
            ("x", panel.xscale, self.xscale),
            ("y", panel.yscale, self.yscale),
        ):
            if scale and actual != scale:
                problems[f"{axis}scale"] = f"The {axis} axis should have a {scale} scale."
        if self.grid and panel.grid != tuple(self.grid):
            layouts = "{} × {}, not {} × {}".format(*panel.grid, *self.grid)
            problems["grid"] = f"The panels are laid out {layouts} (rows × columns)."
        return {option: problem for option, problem in problems.items() if problem}

    def untruths(self, panel: Panel) -> dict[str, str]:
        """A sentence for each thing that the panel's axes say and that is false."""
        xmeans, ymeans = (self.ymeans, self.xmeans) if panel.lying else (self.xmeans, self.ymeans)
        x, y = Labelled(xmeans, panel.xlabel), Labelled(ymeans, panel.ylabel)
        problems = {
            "xlabel": _untruth("x", x, y, panel.xscale),
            "ylabel": _untruth("y", y, x, panel.yscale),
            "swapped": "The two labels seem to have changed places." if _swapped(x, y) else "",
            "formula": false_formula(panel, self.xmeans),
            "colorbar": colour_bar_problem(panel, self.unit),
        }
        if panel.series and false_scale(panel.heading, {panel.xscale, panel.yscale}):
            problems["title"] = f"The title {quoted(panel.heading)} names a scale that no axis has."
        if problem := unit_problem(panel, self.unit):
            problems["unit"] = problem
        if mistakes_shares_for_counts(panel, self.unit):
            label = quoted(panel.value_label)
            problems["counts"] = f"The axis is labelled {label}, but shows shares of a whole."
        return {about: problem for about, problem in problems.items() if problem}

    def scopes(self, descriptions: object) -> list[list[Panel]]:
        """The groups of panels, one of which must hold everything. The latest comes first."""
        figures = read_figures(descriptions)[::-1]
        if not figures:
            raise NotAttempted("No figure was drawn.", code="blank.figure")
        return [[panel for figure in figures for panel in figure]] if self.several else figures

    def readings(self, panels: list[Panel]) -> list[list[Panel]]:
        """The panels as they are and, if that differs, in the unit of the test."""
        others = [converted(panel, self.unit) for panel in panels]
        if others == panels:
            return [panels]
        return [panels + others] if self.several else [panels, others]


def _untruth(name: str, axis: Labelled, other: Labelled, scale: str) -> str:
    if axis.without_argument().is_called(other):
        fault = "which is what the other axis shows"
    elif axis.is_foreign():
        fault = "which is not what it shows"
    elif false_scale(axis.label, {scale}, axis.means):
        fault = f"but shows the values themselves, on a {scale} scale"
    else:
        return ""
    return f"The {name} axis is labelled {quoted(axis.label)}, {fault}."


def _swapped(x: Labelled, y: Labelled) -> bool:
    """Whether each label belongs on the other axis. One false label is not enough."""
    if not (x.label and y.label):
        return False
    suspect = x.is_called(y) or y.is_called(x) or (x.is_foreign() and y.is_foreign())
    a, b = Labelled(x.means, y.label), Labelled(y.means, x.label)
    return suspect and not (a.is_called(b) or b.is_called(a) or a.is_foreign() or b.is_foreign())


def _wording(owner: str, noun: str, actual: str, wanted: bool | Wanted) -> str:
    if wanted and not actual:
        return f"{owner} has no {noun}."
    if isinstance(wanted, str | tuple) and not says(actual, wanted):
        return f"{owner} has the {noun} {quoted(actual)}, which should mention {example(wanted)}."
    return ""
