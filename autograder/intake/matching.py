"""Which of a student's cells is which of the instructor's.

Text is the best evidence, then ids and tags, then the names defined, likeness, and position.
"""

from collections import defaultdict
from functools import cache

from autograder import syntax
from autograder.intake.pieces import Piece
from autograder.notebooks import Master, Slot
from autograder.text import squeezed

Matches = dict[Piece, Slot]
ALIKE = 75  # Per cent.


def match(master: Master, pieces: list[Piece]) -> Matches:
    matches = _by_text_and_tags(master, pieces)
    for guess in (_by_names, _by_likeness, _by_names_anywhere, _by_position):
        taken = set(matches.values())
        if open_slots := [slot for slot in master.slots if slot not in taken]:
            guess(master, pieces, matches, open_slots)
    return matches


def resemblance(master: Master, pieces: list[Piece]) -> float:
    """The share of the instructor's own cells that are there word for word. Ids prove nothing."""
    by_text = _indexes(master)[0]
    present = {slot for piece in pieces for slot in by_text.get(squeezed(piece.text), [])}
    fixed = {slot for slot in master.slots if slot.role != "answer" and slot.stub.strip()}
    return len(present & fixed) / len(fixed) if fixed else 1


def likeness(text: str, slot: Slot) -> float:
    from rapidfuzz import fuzz

    return fuzz.ratio(text[:5000], slot.stub[:5000])


@cache
def _indexes(
    master: Master,
) -> tuple[dict[str, list[Slot]], dict[str, Slot], dict[str, Slot]]:
    by_text = defaultdict(list)
    for slot in master.slots:
        for text in {squeezed(slot.stub), squeezed(slot.source) * (slot.role != "answer")} - {""}:
            by_text[text].append(slot)
    by_id = {slot.released["id"]: slot for slot in master.slots if "id" in slot.released}
    by_tag = {slot.grade_id: slot for slot in master.slots if slot.grade_id}
    return dict(by_text), by_id, by_tag


def _by_text_and_tags(master: Master, pieces: list[Piece]) -> Matches:
    by_text, by_id, by_tag = _indexes(master)
    same_text = {piece: by_text.get(squeezed(piece.text), []) for piece in pieces}
    # Some tools number the cells anew, which makes one cell's id another's.
    agree = [
        by_id[p.cell_id] in same for p, same in same_text.items() if same and p.cell_id in by_id
    ]
    if not (agree and all(agree)):
        by_id = {}
    matches: Matches = {}
    reached = -1
    for piece, same in same_text.items():
        claimed = [s for s in (by_id.get(piece.cell_id), by_tag.get(piece.grade_id)) if s]
        ahead = [slot for slot in same if slot.position > reached]
        # An answer may happen to equal another cell's text, so an answer's tag is believed first.
        agreed = [slot for slot in claimed if slot in same] or [
            s for s in claimed if _kept(s, same)
        ]
        if choices := agreed or ahead or same or claimed:
            matches[piece] = choices[0]
            reached = choices[0].position
    return matches


def _kept(slot: Slot, same: list[Slot]) -> bool:
    return slot.role == "answer" and all(other.role != "test" for other in same)


def _by_names(master: Master, pieces: list[Piece], matches: Matches, slots: list[Slot]) -> None:
    for slot in slots:
        asked = master.asked.get(slot)
        nearby = _between_neighbours(slot, pieces, matches) if asked else []
        if defining := [p for p in nearby if asked and asked & syntax.names_in(p.text).defines]:
            matches[defining[-1]] = slot


def _by_names_anywhere(
    master: Master, pieces: list[Piece], matches: Matches, slots: list[Slot]
) -> None:
    """An answer that lost both its tag and its place. A notebook from scratch keeps its order."""
    for slot in slots if matches else []:
        if asked := master.asked.get(slot, frozenset()) - master.reused:
            loose = [p for p in pieces if p not in matches]
            if defining := [p for p in loose if asked <= syntax.names_in(p.text).defines]:
                matches[defining[0]] = slot


def _by_likeness(master: Master, pieces: list[Piece], matches: Matches, slots: list[Slot]) -> None:
    for slot in slots:
        if slot.role != "answer":
            loose = [p for p in pieces if p not in matches and p.kind == slot.kind]
            best = max(loose, key=lambda piece: likeness(piece.text, slot), default=None)
            if best and likeness(best.text, slot) >= ALIKE:
                matches[best] = slot


def _by_position(master: Master, pieces: list[Piece], matches: Matches, slots: list[Slot]) -> None:
    for slot in slots:
        # Only right after its own prompt: in a notebook made from scratch, position says nothing.
        if slot.role == "answer" and master.slots[slot.position - 1] in matches.values():
            nearby = _between_neighbours(slot, pieces, matches)
            if fitting := [
                p for p in nearby if p.kind == slot.kind and p.text.strip() and not p.given
            ]:
                matches[fitting[0]] = slot


def _between_neighbours(slot: Slot, pieces: list[Piece], matches: Matches) -> list[Piece]:
    """The unmatched pieces that follow the nearest matched slot before this one."""
    earlier = [piece for piece, other in matches.items() if other.position < slot.position]
    if not earlier:
        return []
    anchor = max(earlier, key=lambda piece: matches[piece].position)
    following = pieces[pieces.index(anchor) + 1 :]
    end = next((n for n, piece in enumerate(following) if piece in matches), len(following))
    return following[:end]
