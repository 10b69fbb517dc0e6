"""The headings in a cell, without their stars and points."""

import re

from autograder.model import Json

_HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
# A bold "Question 3" that opens a cell is a heading in all but its markup.
_BOLD_HEADING = re.compile(
    r"\A\s*\*\*((?:question|exercise|problem|task) \d[^*\n]*?)[.:]?\*\*", re.I
)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_DECORATION = re.compile(
    r" *(?:[★☆]+|\([\d.]+ points?[^)]*\)|\((?:optional|(?:optional, )?no points)\))"
)


def headings_in(cell: Json) -> list[str]:
    prose = _FENCED.sub("", cell["source"]) if cell["cell_type"] == "markdown" else ""
    found = _BOLD_HEADING.findall(prose) + _HEADING.findall(prose)
    return [_DECORATION.sub("", heading).strip() for heading in found]
