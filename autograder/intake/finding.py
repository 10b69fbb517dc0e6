"""Finding, among a student's files, the one that answers a notebook."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder import syntax
from autograder.files import ENVELOPE
from autograder.intake.matching import match, resemblance
from autograder.intake.pieces import Piece, Unreadable, read_pieces
from autograder.intake.rebuild import rebuild
from autograder.intake.script_layout import lay_out
from autograder.intake.scripts import read_chunks
from autograder.intake.wordings import bring_up_to_date
from autograder.intake.work import Work
from autograder.model import Files, Wordings
from autograder.notebooks import Master
from autograder.reasons import Reason
from autograder.text import printable

_RESEMBLANCE = 0.4  # The share of the instructor's cells that marks a notebook as a copy of it.


@dataclass
class Found:
    """`work` is None if nothing can be graded; `reasons` then says why, unless nothing is there."""

    work: Work | None = None
    name: str = ""
    reasons: list[Reason] = field(default_factory=list)


def own_files(files: Files, provided: Container[str]) -> Files:
    return {
        name: data for name, data in files.items() if name not in ENVELOPE and name not in provided
    }


def find_work(
    master: Master,
    files: Files,
    siblings: Sequence[Master],
    neighbours: frozenset[str],
    wordings: Wordings | None = None,
) -> Found:
    """`siblings` are all the notebooks of the assignment; `neighbours` is as in `Assignment`."""
    expected = f"{master.name}.ipynb"
    taken = {f"{other.name}.ipynb" for other in siblings} - {expected}
    works, problems = {}, []
    for name in sorted(files.keys() - taken):
        try:
            if _is_notebook(name, files[name]):
                pieces = read_pieces(files[name])
                bring_up_to_date(master, pieces, wordings or {})
                works[name] = _from_notebook(master, pieces, siblings, name == expected)
        except Unreadable as cause:
            problems.append(f"{printable(name)} {cause}.")
    if not any(work and _answers_in_code(master, work) for work in works.values()):
        for name in _scripts(master, files):
            try:
                works[name] = _from_script(master, files[name], neighbours)
            except Unreadable as cause:
                problems.append(f"{printable(name)} {cause}.")
    readable = {name: work for name, work in works.items() if work}
    # A copy with only a name typed into its header is no rival to one with answers.
    answered = {name: work for name, work in readable.items() if _has_answers(master, work)}
    return _choose(answered or readable, expected, problems)


def _has_answers(master: Master, work: Work) -> bool:
    return _answers_in_code(master, work) or any(c.own for c in work.cells if c.role != "free")


def _answers_in_code(master: Master, work: Work) -> bool:
    own = (cell for cell in work.cells if cell.own and cell.kind == "code")
    return any(c.role == "answer" or _asked_in(master, c.text) for c in own)


def _asked_in(master: Master, *sources: str) -> set[str]:
    return {name for text in sources for name in syntax.names_in(text).defines & master.all_asked}


def _choose(works: dict[str, Work], expected: str, problems: list[str]) -> Found:
    answered = {name: work for name, work in works.items() if work.written}
    if not answered:
        if problems or not works:  # An untouched copy beside a damaged one is no honest zero.
            return Found(reasons=[Reason("unreadable", text, text) for text in problems])
        answered = works
    name = expected if expected in answered else min(answered, key=len)
    rivals = [other for other, work in answered.items() if work.written != answered[name].written]
    listed = " and ".join(map(printable, [name, *rivals][:5]))
    differ = f"{listed} hold different answers."
    if rivals and name != expected:
        advice = f"{differ} Remove all but one, and grade again."
        return Found(reasons=[Reason("unreadable", advice, differ)])
    reasons = [Reason("file_not_read", text, text) for text in problems]
    reasons += [Reason("guessed_order", text) for text in answered[name].doubts]
    if rivals:
        graded = f"{differ} The first was graded."
        reasons.insert(0, Reason("several_versions", graded, graded))
    if name != expected:
        answered[name].repairs.insert(0, f"{printable(name)} was graded as {expected}.")
    return Found(answered[name], name, reasons)


def _is_notebook(name: str, content: bytes) -> bool:
    looks_like_one = content.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"{" and b'"cell_type"' in content
    return name.lower().endswith(".ipynb") or looks_like_one


def _from_notebook(
    master: Master, pieces: list[Piece], siblings: Sequence[Master], has_its_name: bool
) -> Work | None:
    """None for a notebook that answers something else."""
    likeness = resemblance(master, pieces)
    if not has_its_name and any(resemblance(other, pieces) > likeness for other in siblings):
        return None
    tags = {piece.grade_id for piece in pieces} - {""}
    ours = {slot.grade_id for slot in master.slots}
    # The instructor may have reworded every cell since this copy was fetched.
    is_tagged = has_its_name and any(slot.grade_id in tags for slot in master.answers)
    if likeness < _RESEMBLANCE and not is_tagged:
        answers = _asked_in(master, *(piece.text for piece in pieces))
        if not answers or (tags - ours and not has_its_name):
            return None
    return rebuild(master, pieces, match(master, pieces))


def _scripts(master: Master, files: Files) -> list[str]:
    """The Python files, less those that only help another or only try it out."""
    texts = {
        name: content.decode(errors="replace")
        for name, content in sorted(files.items())
        if name.lower().endswith((".py", ".py.txt")) and not _is_notebook(name, content)
    }
    modules = {PurePosixPath(name).stem: name for name in texts}
    lesser = set()
    for name, text in texts.items():
        for other in {modules.get(module, name) for module in syntax.imported_modules(text)} - {
            name
        }:
            adds = _asked_in(master, text) - _asked_in(master, texts[other])
            lesser.add(other if adds else name)
    return [name for name in texts if name not in lesser]


def _from_script(master: Master, content: bytes, neighbours: frozenset[str]) -> Work | None:
    chunks = read_chunks(content)
    if not _asked_in(master, *(chunk.code for chunk in chunks)):
        return None
    return lay_out(master, chunks, neighbours)
