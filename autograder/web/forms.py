"""Reading what a person typed into a form."""

from math import isfinite
from secrets import token_hex

from autograder.errors import UserError
from autograder.gradebook.rubrics import Item


def points_in(text: str, what: str) -> float:
    try:
        points = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        points = float("nan")
    if not isfinite(points):
        raise UserError(f"{what} must be a number, such as 1 or 0.5.")
    return points


def text_in(typed: str) -> str:
    """Browsers send a line's end as two characters, and PostgreSQL refuses a null."""
    return typed.replace("\r\n", "\n").replace("\0", "").strip()


def item_in(points: str, text: str, note: str = "", id: str = "") -> Item:
    worth = points_in(points, "An item's points")
    return Item(id or token_hex(4), worth, text_in(text), text_in(note))
