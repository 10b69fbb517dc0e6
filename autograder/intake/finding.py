"""Finding, among a student's files, the one that answers a notebook."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder import syntax
from autograder.intake.folder import printable
from autograder.intake.matching import match, resemblance
from autograder.intake.pieces import Unreadable, read_pieces
from autograder.intake.rebuild import rebuild
from autograder.intake.script_layout import lay_out
from autograder.intake.scripts import read_chunks
from autograder.intake.work import Work
from autograder.model import Files
from autograder.notebooks import Blueprint

_RESEMBLANCE = 0.4  # The share of the instructor's cells that marks a notebook as a copy of it.


@dataclass
class Found:
    """`work` is None if nothing can be graded; `flags` then says why, unless nothing is there."""

    work: Work | None = None
    name: str = ""
    flags: list[str] = field(default_factory=list)


def find_work(
    blueprint: Blueprint, files: Files, siblings: list[Blueprint], neighbours: frozenset[str]
) -> Found:
    """`siblings` are all the notebooks of the assignment; `neighbours` is as in `Assignment`."""
    expected = f"{blueprint.name}.ipynb"
    taken = {f"{other.name}.ipynb" for other in siblings} - {expected}
    works, problems = {}, []
    for name in sorted(files.keys() - taken):
        try:
            if _is_notebook(name, files[name]):
                works[name] = _from_notebook(blueprint, files[name], siblings, name == expected)
        except Unreadable as cause:
            problems.append(f"{printable(name)} {cause}.")
    if not any(work and work.written for work in works.values()):
        for name in _scripts(files):
            try:
                works[name] = _from_script(blueprint, files[name], neighbours)
            except Unreadable as cause:
                problems.append(f"{printable(name)} {cause}.")
    return _choose({name: work for name, work in works.items() if work}, expected, problems)


def _choose(works: dict[str, Work], expected: str, problems: list[str]) -> Found:
    answered = {name: work for name, work in works.items() if work.written}
    if not answered:
        if problems or not works:  # An untouched copy beside a damaged one is no honest zero.
            return Found(flags=problems)
        answered = works
    name = expected if expected in answered else min(answered, key=len)
    rivals = [other for other, work in answered.items() if work.written != answered[name].written]
    listed = " and ".join(map(printable, [name, *rivals][:5]))
    if rivals and name != expected:
        return Found(
            flags=[f"{listed} hold different answers. Remove all but one, and grade again."]
        )
    flags = [f"{listed} hold different answers. The first was graded."] if rivals else []
    if name != expected:
        answered[name].repairs.insert(0, f"{printable(name)} was graded as {expected}.")
    return Found(answered[name], name, flags + problems)


def _is_notebook(name: str, content: bytes) -> bool:
    looks_like_one = content.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"{" and b'"cell_type"' in content
    return name.lower().endswith(".ipynb") or looks_like_one


def _from_notebook(
    blueprint: Blueprint, content: bytes, siblings: list[Blueprint], has_its_name: bool
) -> Work | None:
    """None for a notebook that answers something else."""
    pieces = read_pieces(content)
    likeness = resemblance(blueprint, pieces)
    if not has_its_name and any(resemblance(other, pieces) > likeness for other in siblings):
        return None
    if likeness < _RESEMBLANCE:
        defined = {name for piece in pieces for name in syntax.names_in(piece.text).defines}
        tags = {piece.grade_id for piece in pieces} - {slot.grade_id for slot in blueprint.slots}
        if not defined & blueprint.all_asked or (tags - {""} and not has_its_name):
            return None
    return rebuild(blueprint, pieces, match(blueprint, pieces))


def _scripts(files: Files) -> list[str]:
    """The Python files that no other one imports."""
    texts = {
        name: content.decode(errors="replace")
        for name, content in sorted(files.items())
        if name.lower().endswith((".py", ".py.txt")) and not _is_notebook(name, content)
    }
    imported = {
        module
        for name, text in texts.items()
        for module in syntax.imported_modules(text) - {PurePosixPath(name).stem}
    }
    return [name for name in texts if PurePosixPath(name).stem not in imported]


def _from_script(blueprint: Blueprint, content: bytes, neighbours: frozenset[str]) -> Work | None:
    chunks = read_chunks(content)
    if not any(chunk.names.defines & blueprint.all_asked for chunk in chunks):
        return None
    return lay_out(blueprint, chunks, neighbours)
