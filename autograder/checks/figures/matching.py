"""Decides whether the figures that were drawn show what a test asks for, and says what is amiss."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks.codes import FindingCode
from autograder.checks.figures.base import Content, Likeness, Sighting, quoted, says
from autograder.checks.figures.drawn import BARS, LINES, MARKERS, Panel, read_figures
from autograder.checks.verdicts import Failure, NotAttempted, Unclear


@dataclass(frozen=True)
class Labels:
    """What is asked of the panels that hold the contents."""

    xlabel: bool | str = False
    ylabel: bool | str = False
    title: bool | str = False
    legend: bool = False
    xscale: str | None = None
    yscale: str | None = None
    grid: tuple[int, int] | None = None
    same_axes: bool = False
    several: bool = False

    def problems(self, panel: Panel) -> dict[str, str]:
        """A sentence for each option that the panel does not meet."""
        problems = {
            "xlabel": _wording("The x axis", "label", panel.xlabel, self.xlabel),
            "ylabel": _wording("The y axis", "label", panel.ylabel, self.ylabel),
            "title": _wording("The figure", "title", panel.title, self.title),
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

    def scopes(self, descriptions: object) -> list[list[Panel]]:
        """The groups of panels, one of which must hold everything. The latest comes first."""
        figures = read_figures(descriptions)[::-1]
        if not figures:
            raise NotAttempted("No figure was drawn.", code="blank.figure")
        return [[panel for figure in figures for panel in figure]] if self.several else figures


@dataclass(frozen=True)
class _Attempt:
    """How near some panels come to each of the contents."""

    panels: list[Panel]
    sightings: dict[Content, Sighting]

    @property
    def score(self) -> int:
        return sum(sighting.likeness for sighting in self.sightings.values())

    @property
    def misses(self) -> dict[Content, Sighting]:
        return {key: each for key, each in self.sightings.items() if each.likeness < Likeness.RIGHT}


def require_figure(descriptions: object, contents: Sequence[Content], **labels: Any) -> None:
    """Pass if one figure shows all the contents; otherwise report on the closest."""
    if not contents:
        require_outline(descriptions, **labels)
        return
    asked = Labels(**labels)
    attempts = []
    with np.errstate(all="ignore"):
        for panels in asked.scopes(descriptions):
            attempt = _attempt(panels, contents, asked)
            if not attempt.misses and (not asked.same_axes or _together(panels, contents, asked)):
                return
            attempts.append(attempt)
        for attempt in attempts:
            if unknown := _unreadable(attempt):
                raise Unclear(f"A figure may be right, but its {quoted(unknown)} cannot be read.")
    raise _failure(max(attempts, key=lambda attempt: attempt.score))


def require_outline(
    descriptions: object,
    *,
    lines: int = 0,
    points: int = 0,
    bars: int = 0,
    images: int = 0,
    panels: int = 0,
    **labels: Any,
) -> str:
    """Pass if one figure has at least these counts, and return a phrase for what it shows."""
    asked = Labels(**labels)
    least = {"line": lines, "point": points, "bar": bars, "image": images, "panel": panels}
    scopes = asked.scopes(descriptions)
    if asked.same_axes:
        scopes = [place for scope in scopes for place in _places(scope)]
    for scope in scopes:
        labelled = [panel for panel in scope if not asked.problems(panel)]
        if labelled and not _shortfalls(labelled, least):
            counts = _counts(scope)
            nouns = [noun for noun in least if least[noun]] or ["panel"]
            return _listed([_counted(counts[noun], noun) for noun in nouns])
    closest = min(scopes, key=lambda scope: len(_shortfalls(scope, least)))
    if shortfalls := _shortfalls(closest, least):
        raise Failure(" ".join(shortfalls.values()), code="figure.count", about=shortfalls)
    problems = max(map(asked.problems, closest), key=len)
    raise Failure(" ".join(problems.values()), code="figure.labels", about=problems)


def _wording(owner: str, noun: str, actual: str, wanted: bool | str) -> str:
    if wanted and not actual:
        return f"{owner} has no {noun}."
    if isinstance(wanted, str) and not says(actual, wanted):
        return f"{owner} has the {noun} {quoted(actual)}, which should mention {quoted(wanted)}."
    return ""


def _places(panels: list[Panel]) -> Iterable[list[Panel]]:
    places: dict[Hashable, list[Panel]] = {}
    for panel in panels:
        places.setdefault(panel.place, []).append(panel)
    return places.values()


def _together(panels: list[Panel], contents: Sequence[Content], asked: Labels) -> bool:
    return any(not _attempt(place, contents, asked).misses for place in _places(panels))


def _attempt(panels: list[Panel], contents: Sequence[Content], asked: Labels) -> _Attempt:
    options = {content: _sightings(content, panels, asked) for content in contents}
    owners: dict[Hashable, Content] = {}
    best = {}
    for level in Likeness.RIGHT, Likeness.UNLABELLED:
        for content in contents:
            if content not in best and _claim(content, level, options, owners, set()):
                best[content] = next(each for each in options[content] if each.likeness >= level)
    for content in contents:
        free = (each for each in options[content] if each.source not in owners)
        best.setdefault(content, next(free, Sighting(Likeness.NONE)))
    return _Attempt(panels, {content: best[content] for content in contents})


def _sightings(content: Content, panels: list[Panel], asked: Labels) -> list[Sighting]:
    """The best first."""
    found = []
    for panel in panels:
        problems = asked.problems(panel)
        for sighting in content.sightings(panel):
            if problems and sighting.likeness == Likeness.RIGHT:
                text = " ".join(problems.values())
                sighting = Sighting(
                    Likeness.UNLABELLED, "figure.labels", text, sighting.source, tuple(problems)
                )
            found.append(sighting)
    return sorted(found, key=lambda sighting: -sighting.likeness)


def _claim(
    content: Content,
    level: Likeness,
    options: dict[Content, list[Sighting]],
    owners: dict[Hashable, Content],
    tried: set[Hashable],
) -> bool:
    """Give the content a source of its own, moving others if need be (bipartite matching)."""
    for source in (each.source for each in options[content] if each.likeness >= level):
        if source is None:
            return True
        if source not in tried:
            tried.add(source)
            if source not in owners or _claim(owners[source], level, options, owners, tried):
                owners[source] = content
                return True
    return False


def _unreadable(attempt: _Attempt) -> str:
    """An artist that cannot be read, if it lies just where all that is missing should be."""
    missing = attempt.misses
    if not missing or any(each.likeness > Likeness.NONE for each in missing.values()):
        return ""
    for panel in attempt.panels:
        if panel.unknown and _spans(panel, attempt.sightings, missing):
            return panel.unknown[0]
    return ""


def _spans(panel: Panel, contents: Iterable[Content], missing: Iterable[Content]) -> bool:
    """Whether the panel's data reach as far as the missing contents, or all of them, would."""
    boxes = {content: content.corners() for content in contents}
    if not all(len(boxes[content]) for content in missing):
        return False
    for group in (missing, boxes):
        corners = np.vstack([boxes[content] for content in group])
        box = np.array([corners.min(axis=0), corners.max(axis=0)])
        if np.all(abs(panel.limits - box) <= 0.1 * np.ptp(box, axis=0)):
            return True
    return False


def _failure(attempt: _Attempt) -> Failure:
    misses = attempt.misses
    if not misses:
        message = "Everything is there, but it should be on one pair of axes."
        return Failure(message, code="figure.apart")
    absent = [each for each in misses if not misses[each].problem]
    listed = _listed(list(map(str, absent))) if absent else ""
    code: FindingCode = "figure.data.absent"
    about = list(dict.fromkeys(name for each in absent for name in each.about))
    if not attempt.score:
        return Failure(f"No figure was found that shows {listed}.", code=code, about=about)
    content, sighting = min(
        misses.items(), key=lambda miss: (not miss[1].problem, miss[1].likeness)
    )
    has_wrong_data = sighting.likeness <= Likeness.SLIP
    if has_wrong_data or not absent:  # Missing data matter more than how the rest is dressed.
        code, about = sighting.code, [*content.about, *sighting.about]
    message = (
        f"{sighting.problem} The figure does not show {listed}." if absent else sighting.problem
    )
    if not has_wrong_data or (sketch := content.sketch()) is None:
        return Failure(message.strip(), code=code, about=about)
    from autograder.checks.figures.picture import picture

    return Failure(message.strip(), picture=picture(*sketch), code=code, about=about)


def _counts(panels: list[Panel]) -> dict[str, int]:
    """Counts as generous as the judge, which takes markers for a line and a line for bars."""
    series = [each for panel in panels for each in panel.series]
    groups = [group for each in series for group in each.by_colour() if len(group.xy) > 1]
    bars = sum(len(each.xy) for each in series if each.kind in BARS)
    return {
        "line": sum(each.kind in LINES + MARKERS for each in groups),
        "point": sum(len(each.xy) for each in series if each.kind in MARKERS),
        "bar": bars + sum(len(each.xy) for each in series if each.kind not in BARS),
        "image": sum(len(panel.rasters) or bool(panel.areas) for panel in panels),
        "panel": len({panel.place for panel in panels}),
    }


def _shortfalls(panels: list[Panel], least: dict[str, int]) -> dict[str, str]:
    """A sentence for each count that is too low, by the name of its option."""
    return {
        f"{noun}s": f"The figure has {_counted(count, noun)}; it needs at least {least[noun]}."
        for noun, count in _counts(panels).items()
        if count < least[noun]
    }


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def _listed(phrases: list[str]) -> str:
    distinct = list(dict.fromkeys(phrases))
    *first, last = distinct if len(distinct) <= 3 else [*distinct[:2], f"{len(distinct) - 2} more"]
    return f"{', '.join(first)} and {last}" if first else last
