"""Grading's notes for staff name a cell by its id. A page names it by its title."""

import re
from collections.abc import Iterable

from markupsafe import Markup

from autograder.notebooks import Master
from autograder.reports import markup

# An id may be an ordinary word too, so it counts only where the sentence shows it to be one.
_MENTION = re.compile(
    r"""
      ^`(?P<quoted>[\w-]+)`(?=\ was\ marked)
    | ^(?P<leading>[\w-]+)(?=\ needs\ a\ marker)
    | (?P<lead>\b(?:cell|test|answer\ to|passes)\ )(?P<named>[\w-]+)
    """,
    re.VERBOSE,
)


def titled(text: str, masters: Iterable[Master]) -> Markup:
    owners = {slot.grade_id: master for master in masters for slot in master.slots}
    parts, done = [], 0
    for found in _MENTION.finditer(text):
        if master := owners.get(cell := found["quoted"] or found["leading"] or found["named"]):
            before = markup.message(text[done : found.start()] + (found["lead"] or ""))
            parts += [before, Markup("“{}”").format(markup.phrase(master.title_of(cell)))]
            done = found.end()
    return Markup().join([*parts, markup.message(text[done:])])
