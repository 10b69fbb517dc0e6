"""Decides whether the figures that were drawn show what a test asks for, and says what is amiss."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks.codes import FindingCode
from autograder.checks.figures.base import Content, Likeness, Sighting
from autograder.checks.figures.demands import Demands
from autograder.checks.figures.drawn import Panel, by_place
from autograder.checks.figures.outline import require_outline
from autograder.checks.figures.relations import Found, faults
from autograder.checks.figures.sight import obstacle
from autograder.checks.figures.surfaces import Image
from autograder.checks.figures.wording import listed, quoted
from autograder.checks.verdicts import Failure, Unclear


@dataclass(frozen=True)
class _Attempt:
    """How near some panels come to each of the contents."""

    panels: list[Panel]
    sightings: dict[Content, Sighting]
    found: Found

    @property
    def score(self) -> int:
        return sum(sighting.likeness for sighting in self.sightings.values())

    @property
    def misses(self) -> dict[Content, Sighting]:
        return {key: each for key, each in self.sightings.items() if each.likeness < Likeness.RIGHT}


def require_figure(
    descriptions: object,
    contents: Sequence[Content],
    others: Sequence[Content | str] = (),
    **demands: Any,
) -> None:
    """Pass if one figure shows all the contents; otherwise report on the closest."""
    if not contents:
        require_outline(descriptions, **demands)
        return
    asked = Demands(**demands)
    names = [each for each in others if isinstance(each, str)]
    unshown = [each for each in others if not isinstance(each, str)]
    attempts, flaws = [], []
    with np.errstate(all="ignore"):
        scopes = [each for one in asked.scopes(descriptions) for each in asked.readings(one)]
        for panels in scopes:
            attempts.append(attempt := _attempt(panels, contents, asked))
            if not attempt.misses:
                rivals = {each: _shown(each, [panels, *scopes]) for each in unshown}
                if not (flaw := _flaw(attempt, rivals, names, asked)):
                    return
                flaws.append(flaw)
        if flaws:
            raise flaws[0]
        for attempt in attempts:
            if unknown := _unreadable(attempt):
                raise Unclear(f"A figure may be right, but its {quoted(unknown)} cannot be read.")
    raise _failure(max(attempts, key=lambda attempt: attempt.score))


def _shown(content: Content, scopes: list[list[Panel]]) -> list[tuple[Panel, Sighting]]:
    """Where it is, in the first scope that has it."""
    found = (_attempt(panels, [content], Demands()).found[content] for panels in scopes)
    return next(filter(None, found), [])


def _flaw(attempt: _Attempt, others: Found, names: list[str], asked: Demands) -> Failure | None:
    """What is wrong with panels that show all the contents."""
    contents = list(attempt.found)
    places = by_place(attempt.panels)
    may_be_apart = asked.same_axes and len(list(places)) > 1
    if may_be_apart and all(_attempt(place, contents, asked).misses for place in places):
        message = "Everything is there, but it should be on one pair of axes."
        return Failure(message, code="figure.apart")
    if asked.only and _has_further_images(attempt):
        message = "Everything is there, but so are images that were not asked for."
        return Failure(message, code="figure.extra")
    return next(faults(attempt.found, others, names, asked), None)


def _has_further_images(attempt: _Attempt) -> bool:
    """A blank one, which fills a spare panel, is none."""
    wanted = sum(isinstance(content, Image) for content in attempt.found)
    drawn = sum(bool(np.ptp(each.values)) for panel in attempt.panels for each in panel.rasters)
    return 0 < wanted < drawn


def _attempt(panels: list[Panel], contents: Sequence[Content], asked: Demands) -> _Attempt:
    seen = {each: [(p, s) for p in panels for s in _sightings(each, p, asked)] for each in contents}
    options = {
        content: sorted((sighting for _, sighting in pairs), key=lambda each: -each.likeness)
        for content, pairs in seen.items()
    }
    owners: dict[Hashable, Content] = {}
    best = {}
    for level in Likeness.RIGHT, Likeness.UNLABELLED:
        for content in contents:
            if content not in best and _claim(content, level, options, owners, set()):
                best[content] = next(each for each in options[content] if each.likeness >= level)
    for content in contents:
        free = (each for each in options[content] if each.source not in owners)
        best.setdefault(content, next(free, Sighting(Likeness.NONE)))
    found = {c: [(p, s) for p, s in seen[c] if s.likeness == Likeness.RIGHT] for c in contents}
    return _Attempt(panels, {content: best[content] for content in contents}, found)


def _sightings(content: Content, panel: Panel, asked: Demands) -> Iterator[Sighting]:
    for sighting in content.sightings(panel):
        if sighting.likeness < Likeness.RIGHT:
            yield sighting
        elif sighting.series and (
            hindered := obstacle(content, sighting.series, panel, asked.any_way_up)
        ):
            yield hindered
        elif problems := (lacks := asked.lacks(panel)) or asked.untruths(panel):
            code: FindingCode = "figure.labels" if lacks else "figure.untrue"
            text = " ".join(problems.values())
            yield Sighting(Likeness.UNLABELLED, code, text, sighting.source, tuple(problems))
        else:
            yield sighting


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
    absent = [each for each in misses if not misses[each].problem]
    names = listed(map(str, absent)) if absent else ""
    code: FindingCode = "figure.data.absent"
    about = list(dict.fromkeys(name for each in absent for name in each.about))
    if not attempt.score:
        return Failure(f"No figure was found that shows {names}.", code=code, about=about)
    content, sighting = min(
        misses.items(), key=lambda miss: (not miss[1].problem, miss[1].likeness)
    )
    has_wrong_data = sighting.likeness <= Likeness.SLIP
    if has_wrong_data or not absent:  # Missing data matter more than how the rest is dressed.
        code, about = sighting.code, [*content.about, *sighting.about]
    message = (
        f"{sighting.problem} The figure does not show {names}." if absent else sighting.problem
    )
    if not has_wrong_data or (sketch := content.sketch()) is None:
        return Failure(message.strip(), code=code, about=about)
    from autograder.checks.figures.picture import picture

    return Failure(message.strip(), picture=picture(*sketch), code=code, about=about)
