"""Faults in how the contents of a figure go together, once each of them has been found."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from typing import Literal

import numpy as np

from autograder.checks.figures.base import Content, Dressed, Sighting
from autograder.checks.figures.demands import Demands
from autograder.checks.figures.drawn import Panel
from autograder.checks.figures.wording import Labelled, quoted, words_of
from autograder.checks.verdicts import Failure

DEFAULT_COLOURS = 10  # After these, Matplotlib repeats itself.

Found = dict[Content, list[tuple[Panel, Sighting]]]  # Everywhere that each is rightly shown.


def faults(found: Found, others: Found, names: list[str], asked: Demands) -> Iterator[Failure]:
    """The contents must not be taken for `others`, or for the things with those `names`."""
    places = [{panel.place for panel, _ in each} for each in found.values()]
    if asked.own_panels and not _can_part(places):
        message = "Everything is there, but each part should have a panel of its own."
        yield Failure(message, code="figure.layout", about=["own_panels"])
    if asked.in_order and not _can_ascend(places):
        message = "Everything is there, but the panels are in the wrong order."
        yield Failure(message, code="figure.layout", about=["in_order"])
    if asked.same_scale and not _share_a_scale(found):
        message = "The images are right, but a shade stands for another value in each of them."
        yield Failure(message, code="figure.shades", about=["same_scale"])
    if asked.only and any(_extras(panel, found) for each in found.values() for panel, _ in each):
        message = "Everything is there, but so are data that were not asked for."
        yield Failure(message, code="figure.extra")
    known = found | others
    for one, other in product(found, known):
        if one is not other:
            yield from _misnamed(one, other, known)
    # Not among the contents themselves, since one axis label may serve several panels.
    for one, other in product(found, others):
        axis = _captioned(one, known, "value_label")
        if axis.is_called(_captioned(other, known, "value_label")):
            message = f"The axis label {quoted(axis.label)} names something that is not shown."
            yield Failure(message, code="figure.untrue", about=[*one.about, "ylabel"])
    for one in found:
        yield from _misdescribed(one, found, names)
    for one, other in combinations(found, 2):
        if asked.panel_titles and (title := _shared_title(one, other, found)):
            message = f"Two panels have the title {quoted(title)}, so it cannot say which is which."
            yield Failure(message, code="figure.labels", about=["title", "panel_titles"])
        if _look_alike(found[one], found[other]):
            message = f"The legend cannot tell {one} from {other}: they are drawn alike."
            yield Failure(message, code="figure.colour", about=["alike"])


def _misdescribed(one: Content, found: Found, names: list[str]) -> Iterator[Failure]:
    """Labels that give it the name of something else, or another value of its parameter."""
    labels = {"legend": Labelled(one.means, "\n".join(_entries(found[one])))}
    labels["title"] = _captioned(one, found, "heading")
    labels["ylabel"] = _captioned(one, found, "value_label")
    has_company = any(_extras(panel, found) for panel, _ in found[one])
    drawn = np.concatenate([[], *(s.series.xy[:, 1] for _, s in found[one] if s.series)])
    for part, label in labels.items():
        if has_company and part != "legend":  # They may be about that.
            continue
        number = label.misquotes()
        is_misquoted = number is not None and not np.isclose(drawn, number, rtol=0.05).any()
        if is_misquoted or any(map(label.names, names)):
            where = "axis label" if part == "ylabel" else part
            message = f"The {where} says {quoted(label.label)}, which is not true of {one}."
            yield Failure(message, code="figure.untrue", about=[*one.about, part])


def _extras(panel: Panel, found: Found) -> bool:
    """Whether it has a series that is none of the contents. A rule or a marker or two is none."""
    sightings = (pair for each in found.values() for pair in each)
    shown = [s.series.xy[:, 1] for p, s in sightings if s.series and p.place == panel.place]
    heights = np.concatenate([[], *shown])
    further = (each for each in panel.series if len(each.xy) > 2 and not panel.lying)
    return any(not np.isin(each.xy[:, 1], heights).any() for each in further)


def _look_alike(mine: list[tuple[Panel, Sighting]], theirs: list[tuple[Panel, Sighting]]) -> bool:
    """Whether each has an entry of its own in the legend, and nothing shows which is which."""
    if not (_entries(mine) and _entries(theirs)) or _entries(mine) == _entries(theirs):
        return False
    return all(
        panel is another
        and len(panel.series) <= DEFAULT_COLOURS
        and not panel.texts
        and one.series is not None
        and other.series is not None
        and (one.series.colour, one.series.look) == (other.series.colour, other.series.look)
        for (panel, one), (another, other) in product(mine, theirs)
    )


def _shared_title(one: Content, other: Content, found: Found) -> str:
    """The title of both, if they mean different things and stand in different panels."""
    mine, theirs = (_captioned(each, found, "heading") for each in (one, other))
    differ = words_of(mine.means) != words_of(theirs.means)
    return mine.label if differ and mine.label.casefold() == theirs.label.casefold() else ""


def _misnamed(one: Content, other: Content, found: Found) -> Iterator[Failure]:
    mine, theirs = _entries(found[one]), _entries(found[other])
    if Labelled(one.means, "\n".join(mine)).is_called(Labelled(other.means, "\n".join(theirs))):
        message = f"The legend says {quoted(mine[0])} for {one}, but that describes other data."
        yield Failure(message, code="figure.untrue", about=[*one.about, "legend"])
    if _need_own_entries(one, other) and len(mine) == 1 and mine == theirs:
        message = f"The legend says {quoted(mine[0])} both for {one} and for {other}."
        yield Failure(message, code="figure.entry", about=one.about)
    if (titled := _captioned(one, found, "heading")).is_called(_captioned(other, found, "heading")):
        message = f"The title {quoted(titled.label)} names something that its panel does not show."
        yield Failure(message, code="figure.untrue", about=[*one.about, "title"])


def _captioned(content: Content, found: Found, part: Literal["heading", "value_label"]) -> Labelled:
    """Its panels, whose titles and axis labels may name anything that they show."""
    texts = {panel.place: getattr(panel, part) for panel, _ in found[content]}
    for panel, _ in found[content]:
        in_a_row = panel.rasters and panel.grid[0] == 1 < panel.grid[1]
        if in_a_row and part == "heading" and not panel.heading:  # The caption may stand below.
            texts[panel.place] = panel.xlabel
    beside = [each for each in found if any(panel.place in texts for panel, _ in found[each])]
    means = " ".join(each.means for each in (content, *beside))
    return Labelled(means, "\n".join(dict.fromkeys(texts.values())))


def _entries(sightings: list[tuple[Panel, Sighting]]) -> list[str]:
    """What the legend says. A bare number is read with the legend's title, as in "sick: 1"."""
    texts = (
        entry.text if re.search(r"[^\W\d]", entry.text) else f"{entry.heading} {entry.text}".strip()
        for panel, sighting in sightings
        if sighting.series
        for entry in panel.entries_for(sighting.series, borrowed=False)
    )
    return list(dict.fromkeys(texts))


def _need_own_entries(one: Content, other: Content) -> bool:
    if not (isinstance(one, Dressed) and isinstance(other, Dressed) and one.label and other.label):
        return False
    return one.label is True or one.label != other.label


def _can_part(places: list[set[tuple[int, ...]]]) -> bool:
    """Whether each can be given a place to itself. Only equal contents have a choice."""
    taken: set[tuple[int, ...]] = set()
    for choices in sorted(places, key=len):
        if not choices - taken:
            return False
        taken.add(min(choices - taken))
    return True


def _can_ascend(places: list[set[tuple[int, ...]]]) -> bool:
    last: tuple[int, ...] = ()
    for choices in places:
        if not (later := [place for place in choices if place >= last]):
            return False
        last = min(later)
    return True


def _share_a_scale(found: Found) -> bool:
    shadings = [[s.shading for _, s in each if s.shading is not None] for each in found.values()]
    first, *others = [each for each in shadings if each] or [[np.zeros(0)]]
    return any(
        all(any(np.allclose(one, another, 0.01) for another in each) for each in others)
        for one in first
    )
