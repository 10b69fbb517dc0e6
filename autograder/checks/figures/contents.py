"""The things that a test can ask a figure to show."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.checks.figures.bars import Bars
from autograder.checks.figures.base import Content, Likeness, Sighting, quoted, says
from autograder.checks.figures.drawn import Panel
from autograder.checks.figures.series import Curve, Line, Points
from autograder.checks.figures.surfaces import Image, Regions

__all__ = ["Bars", "Content", "Curve", "Image", "Line", "Points", "Regions", "Text"]


@dataclass(eq=False)
class Text(Content):
    """A title, label or annotation that contains the text."""

    text: str

    def __str__(self) -> str:
        return f"the text {quoted(self.text)}"

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        texts = [panel.title, panel.xlabel, panel.ylabel, *panel.texts, *panel.ticks.values()]
        if any(says(text, self.text) for text in texts + [each.text for each in panel.legend]):
            yield Sighting(Likeness.RIGHT)
