"""Laying a script out on the instructor's notebook: code and comments under their questions."""

import ast
import re
from collections import defaultdict

from autograder import syntax
from autograder.intake.scripts import Chunk
from autograder.intake.work import Cell, Statement, Work
from autograder.notebooks import Blueprint, Slot

_UNPLACED = "*No comment could be placed here. The answer may be elsewhere in the script.*"


def lay_out(blueprint: Blueprint, chunks: list[Chunk], neighbours: frozenset[str]) -> Work:
    chunks = _for_this_assignment(blueprint, _without_instructors(blueprint, chunks), neighbours)
    places = _places(blueprint, chunks)
    cells = {slot: Cell.of(slot, found=slot.role != "answer") for slot in blueprint.slots}
    loose = Cell("code", "", own=True)  # For a notebook with no code answer.
    homes = {chunk: cells[slot] if (slot := places[chunk]) else loose for chunk in chunks}
    for home in dict.fromkeys(homes.values()):
        home.text = "\n".join(chunk.text for chunk in chunks if homes[chunk] is home).strip()
        home.own = home.found = home.runs = True
    _place_comments(blueprint, chunks, places, cells)

    before, after = _given_cells(blueprint, cells)
    script = [
        *(Statement(cell, cell.text) for cell in before),
        *(Statement(homes[chunk], chunk.code, flush=False) for chunk in chunks if chunk.code),
        Statement(homes[chunks[-1]], ""),
        *(Statement(cell, cell.text) for cell in after),
    ]
    return Work([*cells.values(), *([loose] if loose.text else [])], [], script)


def _without_instructors(blueprint: Blueprint, chunks: list[Chunk]) -> list[Chunk]:
    """Drop the checks, demonstrations and prose that an exported notebook brings along."""
    given = [slot for slot in blueprint.slots if slot.role in ("locked", "test")]
    code = {
        ast.dump(s) for slot in given if slot.kind == "code" for s in syntax.statements(slot.stub)
    }
    own = {ast.dump(s) for slot in blueprint.answers for s in syntax.statements(slot.source)}
    prose = {_words(line) for slot in blueprint.slots for line in slot.stub.splitlines()} - {""}
    kept: list[Chunk] = []
    for chunk in chunks:
        comments = [line for line in chunk.comments if _words(line) not in prose]
        statements = syntax.statements(chunk.code)
        # A statement such as `plt.show()` may be the student's too, and does no harm.
        theirs = bool(statements) and all(
            ast.dump(s) in code - own and not _is_drawing(s) for s in statements
        )
        kept.append(Chunk(comments, "" if theirs else chunk.code))
    return [chunk for chunk in kept if chunk.text or chunk is kept[-1]]


def _is_drawing(statement: ast.stmt) -> bool:
    return bool(re.search(r"\b(plt|ax|axes|fig)\b", ast.unparse(statement)))


def _words(line: str) -> str:
    return " ".join(re.findall(r"\w+", line))


def _for_this_assignment(
    blueprint: Blueprint, chunks: list[Chunk], neighbours: frozenset[str]
) -> list[Chunk]:
    """Leave out what answers the rest of the group, unless something here needs it."""
    foreign, theirs = set(neighbours), set()
    for chunk in chunks:
        defines, needs = chunk.names.defines, chunk.names.needs
        if (defines | needs) & foreign and not (defines | needs) & blueprint.all_asked:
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


def _places(blueprint: Blueprint, chunks: list[Chunk]) -> dict[Chunk, Slot | None]:
    """A statement goes to the question whose name it defines, a helper to the one that follows."""
    answers = [slot for slot in blueprint.answers if slot.kind == "code"]
    named = {
        chunk: next((slot for slot in answers if blueprint.asked[slot] & chunk.names.defines), None)
        for chunk in chunks
    }
    upcoming = None
    for chunk in reversed(chunks):
        is_helper = any(isinstance(s, syntax.Definition) for s in syntax.statements(chunk.code))
        upcoming = named[chunk] = named[chunk] or (upcoming if is_helper else None)
    places, current = {}, next(iter(answers), None)
    for chunk in chunks:
        current = places[chunk] = named[chunk] or current
    return places


def _place_comments(
    blueprint: Blueprint,
    chunks: list[Chunk],
    places: dict[Chunk, Slot | None],
    cells: dict[Slot, Cell],
) -> None:
    """Give a written question the comments that name it, or else those after the code before it."""
    written = [slot for slot in blueprint.answers if slot.kind != "code"]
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
        here = place.position if (place := places[chunk]) else reached
        if not mentioned and len(comment.split()) >= 3 and reached >= 0:
            for slot in [s for s in following if s.position < here] or following[:1]:
                nearby[slot].append(comment)
        reached = here if chunk.code else reached
    for slot in written:
        cells[slot].text = "\n\n".join(named[slot] or nearby[slot]) or _UNPLACED
        cells[slot].own = bool(named[slot] or nearby[slot])


def _given_cells(blueprint: Blueprint, cells: dict[Slot, Cell]) -> tuple[list[Cell], list[Cell]]:
    """The instructor's code that can run before the script, and the rest with the tests."""
    before, after = [], []
    answered = {name for slot in blueprint.answers for name in slot.defines}
    for slot, cell in cells.items():
        if slot.kind == "code" and slot.role != "answer":
            if slot.role == "test" or syntax.names_in(slot.source).needs & answered:
                after.append(cell)
                answered |= slot.defines
            else:
                before.append(cell)
                answered -= slot.defines
    return before, after
