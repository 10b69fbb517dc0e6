"""Checks a figure by how much it shows, which gives no data away."""

from typing import Any

from autograder.checks.figures.demands import Demands
from autograder.checks.figures.drawn import BARS, LINES, MARKERS, Panel, by_place
from autograder.checks.figures.wording import listed
from autograder.checks.verdicts import Failure
from autograder.text import counted


def require_outline(
    descriptions: object,
    *,
    lines: int = 0,
    points: int = 0,
    bars: int = 0,
    images: int = 0,
    panels: int = 0,
    **demands: Any,
) -> str:
    """Pass if one figure has at least these counts, and return a phrase for what it shows."""
    asked = Demands(**demands)
    if asked.own_panels or asked.in_order or asked.same_scale or asked.unit or asked.only:
        raise ValueError("own_panels, in_order, same_scale, only and unit need contents.")
    least = {"line": lines, "point": points, "bar": bars, "image": images, "panel": panels}
    scopes = asked.scopes(descriptions)
    if asked.same_axes:
        scopes = [place for scope in scopes for place in by_place(scope)]
    for scope in scopes:
        labelled = [each for each in scope if not asked.lacks(each) and not asked.untruths(each)]
        if labelled and not _shortfalls(labelled, least):
            counts = _counts(scope)
            nouns = [noun for noun in least if least[noun]] or ["panel"]
            return listed(counted(counts[noun], noun) for noun in nouns)
    closest = min(scopes, key=lambda scope: len(_shortfalls(scope, least)))
    if shortfalls := _shortfalls(closest, least):
        raise Failure(" ".join(shortfalls.values()), code="figure.count", about=shortfalls)
    if lacks := max(map(asked.lacks, closest), key=len):
        raise Failure(" ".join(lacks.values()), code="figure.labels", about=lacks)
    untruths = max(map(asked.untruths, closest), key=len)
    raise Failure(" ".join(untruths.values()), code="figure.untrue", about=untruths)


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
        f"{noun}s": f"The figure has {counted(count, noun)}; it needs at least {least[noun]}."
        for noun, count in _counts(panels).items()
        if count < least[noun]
    }
