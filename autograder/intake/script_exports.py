"""Telling the instructor's code and prose from the student's, in a notebook saved as a script."""

import ast
import re
from collections.abc import Iterator

from autograder import syntax
from autograder.intake.scripts import Chunk
from autograder.notebooks import Master, Slot


def without_instructors(master: Master, chunks: list[Chunk]) -> list[Chunk]:
    """Each of the instructor's cells leaves only a landmark: a chunk with `given` and no code."""
    kept = list(_without_prose(master, _without_code(master, chunks)))
    return [chunk for chunk in kept if chunk.text or chunk.given or chunk is kept[-1]]


def _without_code(master: Master, chunks: list[Chunk]) -> Iterator[Chunk]:
    given = [slot for slot in master.slots if slot.kind == "code" and slot.role != "answer"]
    own = {shape for slot in master.answers for shape in _shapes(slot.source)}
    whole = _whole_cells([s for s in given if not own.issuperset(_shapes(s.stub))], chunks)
    fixed = {shape: s for s in given if s.role != "free" for shape in _shapes(s.stub)}
    skipped = [chunk for chunk, slot in whole.items() if slot.skipped]
    running = [c.code for c in chunks if c not in whole] + [
        s.source for s in given if not s.skipped
    ]
    needed = syntax.relied_on([chunk.code for chunk in skipped], running)
    for chunk in chunks:
        if chunk.code in needed:
            yield chunk
            continue
        homes = [fixed.get(shape) if shape not in own else None for shape in _shapes(chunk.code)]
        stray = bool(homes) and all(slot and not _may_be_own(chunk, slot) for slot in homes)
        yield Chunk(chunk.comments, "" if stray or chunk in whole else chunk.code, whole.get(chunk))


def _without_prose(master: Master, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    homes: dict[str, set[Slot]] = {}
    for slot in master.slots:
        for words in filter(None, map(_words, slot.stub.splitlines())):
            homes.setdefault(words, set()).add(slot)
    for chunk in chunks:
        comments: list[str] = []
        for line in chunk.comments:
            match list(homes.get(_words(line), [])):
                case []:
                    comments.append(line)
                case [slot] if slot.kind != "code" and slot.role != "answer":
                    yield Chunk(comments, "", slot)
                    comments = []
        yield Chunk(comments, chunk.code, chunk.given)


def _shapes(source: str) -> list[str]:
    """The statements apart from layout and magics, which each exporter writes differently."""
    return [s for s in map(ast.dump, syntax.statements(source)) if "id='get_ipython'" not in s]


def _whole_cells(slots: list[Slot], chunks: list[Chunk]) -> dict[Chunk, Slot]:
    """The runs of statements that repeat one of these cells from start to end."""
    pairs = [(shape, chunk) for chunk in chunks for shape in _shapes(chunk.code)]
    shapes = [shape for shape, _ in pairs]
    whole: dict[Chunk, Slot] = {}
    for slot in slots:
        cell = _shapes(slot.stub)
        for start in (n for n in range(len(shapes)) if shapes[n : n + len(cell)] == cell):
            run = dict.fromkeys((chunk for _, chunk in pairs[start : start + len(cell)]), slot)
            if not run.keys() & whole.keys() and [s for c in run for s in _shapes(c.code)] == cell:
                whole |= run
                break
    return whole


def _may_be_own(chunk: Chunk, slot: Slot) -> bool:
    """Whether a statement that is also in `slot` may draw, import or reset data for an answer."""
    first = syntax.statements(chunk.code)[0]
    if isinstance(first, syntax.Import):
        return slot.skipped or slot.role == "test"  # Nothing else would run it in time.
    assigns = isinstance(first, ast.Assign) and slot.role != "test"
    return assigns or bool(re.search(r"\b(plt|ax|axes|fig)\b|seed\(", chunk.code))


def _words(line: str) -> str:
    return " ".join(re.findall(r"\w+", line))
