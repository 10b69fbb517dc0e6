"""Laying a script out on the instructor's notebook: code and comments under their questions."""

import re
from collections import Counter, defaultdict

from autograder import syntax
from autograder.intake.script_exports import without_instructors
from autograder.intake.script_order import earlier_orders, running_order
from autograder.intake.scripts import Chunk
from autograder.intake.work import Cell, Work
from autograder.notebooks import Master, Slot
from autograder.reasons import Reason

_UNPLACED = "*No comment could be placed here. The answer may be elsewhere in the script.*"


def lay_out(master: Master, chunks: list[Chunk], neighbours: frozenset[str]) -> Work:
    chunks = _for_this_assignment(master, without_instructors(master, chunks), neighbours)
    places = _places(master, chunks)
    cells = {slot: Cell.of(slot, found=slot.role != "answer") for slot in master.slots}
    loose = Cell("code", "", own=True)  # For a notebook with no code answer.
    homes = {chunk: cells[slot] if (slot := places[chunk]) else loose for chunk in chunks}
    written = [chunk for chunk in chunks if chunk.text]
    for home in dict.fromkeys(homes[chunk] for chunk in written):
        home.text = "\n".join(chunk.text for chunk in written if homes[chunk] is home).strip()
        home.own = home.found = home.runs = True
    _place_comments(master, chunks, places, cells)
    script = running_order(master, homes, cells)
    shown = [*cells.values(), *([loose] if loose.text else [])]
    orders = earlier_orders(master, homes, cells, script)
    return Work(shown, [], script, _doubts(master, chunks), orders, _given_twice(chunks))


def _given_twice(chunks: list[Chunk]) -> frozenset[str]:
    """The names that get a second value which is not made from the first."""
    counts = Counter(name for chunk in chunks for name in chunk.names.defines - chunk.names.needs)
    return frozenset(name for name, count in counts.items() if count > 1)


def _has_landmarks(chunks: list[Chunk]) -> bool:
    return any(chunk.given and chunk.given.role == "test" for chunk in chunks)


def _doubts(master: Master, chunks: list[Chunk]) -> list[Reason]:
    counts = Counter(name for names in master.asked.values() for name in names)
    shared = sorted({name for chunk in chunks for name in chunk.names.defines if counts[name] > 1})
    if not shared or _has_landmarks(chunks):
        return []
    text = f"Several questions ask for {shared[0]}. The script was taken to answer them in turn."
    return [Reason("guessed_order", text)]


def _for_this_assignment(
    master: Master, chunks: list[Chunk], neighbours: frozenset[str]
) -> list[Chunk]:
    """Leave out what answers the rest of the group, unless something here needs it."""
    foreign, theirs = set(neighbours), set()
    for chunk in chunks:
        defines, needs = chunk.names.defines, chunk.names.needs
        if (defines | needs) & foreign and not (defines | needs) & master.all_asked:
            theirs.add(chunk)
            foreign |= defines
        else:
            foreign -= defines
    needed: set[str] = set()
    kept = []
    for chunk in reversed(chunks):
        if chunk not in theirs or chunk.names.defines & needed:
            kept.append(chunk)
            needed = (needed - chunk.names.defines) | chunk.names.needs
    return kept[::-1]


def _places(master: Master, chunks: list[Chunk]) -> dict[Chunk, Slot | None]:
    """A statement goes to the question whose name it defines, a helper to the one that follows."""
    answers = [slot for slot in master.answers if slot.kind == "code"]
    named = _named_questions(master, chunks, answers)
    upcoming = None
    for chunk in reversed(chunks):
        is_helper = any(isinstance(s, syntax.Definition) for s in syntax.statements(chunk.code))
        upcoming = named[chunk] = named[chunk] or (upcoming if is_helper else None)
    places, current = {}, next(iter(answers), None)
    for chunk in chunks:
        current = places[chunk] = named[chunk] or current
    return places


def _named_questions(
    master: Master, chunks: list[Chunk], answers: list[Slot]
) -> dict[Chunk, Slot | None]:
    """A name that several questions ask for answers each in turn, or the one that it stands at."""
    named: dict[Chunk, Slot | None] = {}
    has_landmarks = _has_landmarks(chunks)
    given: set[tuple[Slot, str]] = set()
    reached = -1
    for chunk in chunks:
        reached = chunk.given.position if chunk.given else reached
        names = chunk.names.defines & master.all_asked
        asking = [slot for slot in answers if master.asked[slot] & names]
        ahead = [slot for slot in asking if slot.position >= reached]
        if not (has_landmarks or names & chunk.names.needs):
            ahead = [slot for slot in ahead if not any((slot, name) in given for name in names)]
        named[chunk] = slot = ahead[0] if ahead else asking[-1] if asking else None
        if slot:
            given |= {(slot, name) for name in names}
            reached = slot.position if len(asking) > 1 else reached
    return named


def _place_comments(
    master: Master,
    chunks: list[Chunk],
    places: dict[Chunk, Slot | None],
    cells: dict[Slot, Cell],
) -> None:
    """Give a written question the comments that name it, or else those after the code before it."""
    written = [slot for slot in master.answers if slot.kind != "code"]
    named, nearby = defaultdict(list), defaultdict(list)
    reached = -1
    for chunk in chunks:
        comment = "\n".join(chunk.comments).strip()
        mentioned = [
            s for s in written if re.search(rf"(?m)^\W*{re.escape(s.grade_id)}\b", comment)
        ]
        for slot in mentioned:
            named[slot].append(comment)
        following = [slot for slot in written if slot.position > reached]
        here = place.position if (place := chunk.given or places[chunk]) else reached
        if not mentioned and len(comment.split()) >= 3 and reached >= 0:
            for slot in [s for s in following if s.position < here] or following[:1]:
                nearby[slot].append(comment)
        reached = here if chunk.code or chunk.given else reached
    for slot in written:
        cells[slot].text = "\n\n".join(named[slot] or nearby[slot]) or _UNPLACED
        cells[slot].own = bool(named[slot] or nearby[slot])
        cells[slot].guessed = cells[slot].own and not named[slot]
