"""The things that a test can ask a figure to show."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.checks.figures.bars import Bars
from autograder.checks.figures.base import Content, Likeness, Sighting
from autograder.checks.figures.curves import Curve
from autograder.checks.figures.drawn import Panel
from autograder.checks.figures.series import Line, Points
from autograder.checks.figures.surfaces import Image, Regions
from autograder.checks.figures.wording import quoted, says

__all__ = ["Bars", "Content", "Curve", "Image", "Line", "Points", "Regions", "Text"]


@dataclass(eq=False)
class Text(Content):
    """A title, label or annotation that contains the text."""

    text: str

    def __str__(self) -> str:
        return f"the text {quoted(self.text)}"

    def sightings(self, panel: Panel) -> Iterator[Sighting]:
        texts = [panel.title, panel.xlabel, panel.ylabel, *panel.texts]
        texts += [*panel.ticks.values(), *panel.value_ticks]
        if any(says(text, self.text) for text in texts + [each.text for each in panel.legend]):
            yield Sighting(Likeness.RIGHT)
