"""Telling the instructor's earlier words from the student's own.

A student's copy keeps the text that it was released with, however the source changes afterwards.
"""

from collections.abc import Iterable

from autograder.files import digest
from autograder.intake.pieces import Piece
from autograder.model import Wordings
from autograder.notebooks import Master
from autograder.text import squeezed


def with_released(known: Wordings, masters: Iterable[Master]) -> Wordings:
    """`known`, and the texts of the releases as they are now."""
    wordings = dict(known)
    for slot in (slot for master in masters for slot in master.slots if slot.is_released):
        key = _key(slot.stub)
        wordings[key] = sorted({*wordings.get(key, ()), slot.identity})
    return wordings


def bring_up_to_date(master: Master, pieces: list[Piece], wordings: Wordings) -> None:
    """Give untouched cells today's text, and mark what belongs to cells that have gone."""
    slots = {slot.identity: slot for slot in master.slots if slot.identity}
    current = {squeezed(slot.stub) for slot in master.slots}
    gone = {identity for identities in wordings.values() for identity in identities} - slots.keys()
    for piece in pieces:
        piece.retired = piece.grade_id in gone - {""}
        owners = [] if squeezed(piece.text) in current else wordings.get(_key(piece.text), [])
        tagged = slots.get(piece.grade_id)
        if not owners or (tagged and tagged.identity not in owners):
            continue
        slot = tagged or next((slots[owner] for owner in owners if owner in slots), None)
        # Code that students may change runs as they have it, as it would in Jupyter.
        if slot and (slot.role, slot.kind) != ("free", "code"):
            piece.text = slot.stub
        else:
            piece.given = True


def _key(text: str) -> str:
    return digest(squeezed(text))[:16]
