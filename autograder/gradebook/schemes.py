"""Reading the marking scheme in a source notebook. `docs/marking.md` gives its written form."""

import re
from dataclasses import dataclass

from autograder.files import digest
from autograder.gradebook.rubrics import Item, Rubric
from autograder.notebooks import SCHEME, Slot, without_markers

_OPENING = re.compile(r"^[#* ]*marking scheme\b[.:* ]*", re.IGNORECASE | re.MULTILINE)
_COMMENT_SIGN = re.compile(r"^ *# ?", re.MULTILINE)
_COMMENT = re.compile(r".*(?:\n *#.*)*")
_MODEL_LABEL = re.compile(r"\A\s*\*\*model answer[.:]?\*\*[.:]?", re.IGNORECASE)
_ITEM = re.compile(
    r"""
    ^[-*]\ +(?P<points>[-+−]?\d*\.?\d+)\ +(?:point|mark)s?\ *:\ *
    (?P<text>.+(?:\n(?!\ *[-*]\ ).+)*)
    (?P<notes>(?:\n+\ +\S.*)*)
    """,
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_BULLET = re.compile(r"^ *[-*] ", re.MULTILINE)


@dataclass(frozen=True)
class Scheme:
    """All that the source holds for the markers of one cell."""

    model: str  # In the cell's own language.
    advice: str  # Whatever is in the scheme beside its items.
    rubric: Rubric


def read_scheme(slot: Slot) -> Scheme:
    model, scheme = _split(slot)
    if slot.kind == "code":
        scheme = _COMMENT_SIGN.sub("", scheme)
    items = tuple({item.id: item for item in map(_item, _ITEM.finditer(scheme))}.values())
    worth = [item.points for item in items]
    only_deducts = bool(items) and min(worth) < 0 and max(worth) <= 0
    advice = _OPENING.sub("", _ITEM.sub("", scheme)).strip()
    return Scheme(_MODEL_LABEL.sub("", model).strip(), advice, Rubric(items, only_deducts))


def _split(slot: Slot) -> tuple[str, str]:
    """The model answer and the scheme."""
    regions, model = "".join(SCHEME.findall(slot.source)), ""
    if slot.role == "answer" and slot.source.strip() != slot.stub.strip():
        model = without_markers(SCHEME.sub("", slot.source))
    if regions or not (found := _OPENING.search(model)):
        return model, regions
    before, rest = model[: found.start()], model[found.start() :]
    comment = _COMMENT.match(rest) if slot.kind == "code" else None
    end = comment.end() if comment else len(rest)
    return before + rest[end + 1 :], rest[:end]


def _item(found: re.Match[str]) -> Item:
    text, note = (" ".join(t.split()) for t in (found["text"], _BULLET.sub("", found["notes"])))
    points = float(found["points"].replace("−", "-"))
    return Item(digest([text, points])[:8], points, text, note)
