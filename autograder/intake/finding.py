"""Finding, among a student's files, the one that answers a notebook."""

import importlib.util
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from urllib.parse import unquote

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
_MAX_VERSIONS = 5  # Each is graded.
_DOCUMENTS = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".md", ".txt", ".tex", ".html"),
    *(".png", ".jpg", ".jpeg", ".gif", ".heic", ".webp", ".svg", ".tif", ".tiff", ".bmp"),
    *(".pptx", ".xlsx"),
)
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz")


@dataclass
class Found:
    """`work` is None if nothing can be graded; `reasons` then says why, unless nothing is there."""

    work: Work | None = None
    name: str = ""
    reasons: list[Reason] = field(default_factory=list)
    rivals: list["Found"] = field(default_factory=list)  # Other files with other answers.


def own_files(files: Files, provided: Container[str], others: Container[str] = ()) -> Files:
    """The student's work. `others` names the notebooks that are for other assignments."""
    return {
        name: data
        for name, data in files.items()
        if name not in ENVELOPE and name not in provided and PurePosixPath(name).name not in others
    }


def may_hold_answers(files: Files) -> bool:
    return any(name.lower().endswith((".ipynb", ".py", *_DOCUMENTS)) for name in files)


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
                works[name] = _from_notebook(master, pieces, siblings, neighbours, name == expected)
        except Unreadable as cause:
            problems.append(f"{printable(name)} {cause}.")
    code = "\n".join(
        c.text for work in works.values() if work for c in work.cells if c.kind == "code"
    )
    is_answered = any(work and _answers_in_code(master, work) for work in works.values())
    for name in _scripts(master, files):
        # A script that an answered notebook imports, runs or writes is a part of that notebook.
        stem = re.escape(PurePosixPath(name).stem)
        if not (
            is_answered
            and re.search(rf"(?:import|from) +[\w., ]*\b{stem}\b|\b{stem}\.py|%run +{stem}\b", code)
        ):
            try:
                works[name] = _from_script(master, files[name], neighbours)
            except Unreadable as cause:
                problems.append(f"{printable(name)} {cause}.")
    readable = {name: work for name, work in works.items() if work}
    # A copy with only a name typed into its header is no rival to one with answers.
    answered = {name: work for name, work in readable.items() if _has_answers(master, work)}
    for work in readable.values():
        work.documents = _unused(work, files, _DOCUMENTS)
        unread = _unused(work, files, _ARCHIVES) + ([] if answered else work.documents)
        texts = (f"{printable(name)} may hold answers, and was not graded." for name in unread[:3])
        work.doubts += [Reason("file_not_read", text, text) for text in texts]
    return _choose(answered or readable, expected, problems)


def _has_answers(master: Master, work: Work) -> bool:
    return _answers_in_code(master, work) or any(c.own for c in work.cells if c.role != "free")


def _answers_in_code(master: Master, work: Work) -> bool:
    own = (cell for cell in work.cells if cell.own and cell.kind == "code")
    return any(c.role == "answer" or _asked_in(master, c.text) for c in own)


def _asked_in(master: Master, *sources: str) -> set[str]:
    return {name for text in sources for name in syntax.names_in(text).defines & master.all_asked}


def _unused(work: Work, files: Files, suffixes: tuple[str, ...]) -> list[str]:
    """Files of these kinds, less those that the code uses or an answer shows."""
    code = [cell.text for cell in work.cells if cell.kind == "code"]
    shown = [link for cell in work.cells for link in re.findall(r"(?:\]\(|src=)[^\n]*", cell.text)]
    used = unquote("\n".join(code + shown)) + " requirements.txt INSTRUCTIONS.txt"
    paths = (PurePosixPath(name) for name in sorted(files) if not name.endswith(".py.txt"))
    return [str(p) for p in paths if p.suffix.lower() in suffixes and p.name not in used]


def _choose(works: dict[str, Work], expected: str, problems: list[str]) -> Found:
    answered = {name: work for name, work in works.items() if work.written}
    if not answered:
        if problems or not works:  # An untouched copy beside a damaged one is no honest zero.
            return Found(reasons=[Reason("unreadable", text, text) for text in problems])
        answered = works
    versions: dict[tuple[str, ...], str] = {}
    for name in sorted(answered, key=lambda name: (name != expected, len(name))):
        versions.setdefault(answered[name].written, name)
    names = list(versions.values())
    problems += [
        f"{printable(name)} was not graded: there are too many versions."
        for name in names[_MAX_VERSIONS:][:3]
    ]
    reasons = [Reason("file_not_read", text, text) for text in problems]
    first, *rivals = (
        Found(answered[n], n, reasons + answered[n].doubts) for n in names[:_MAX_VERSIONS]
    )
    for name in set(names) - {expected}:
        answered[name].repairs.insert(0, f"{printable(name)} was graded as {expected}.")
    return replace(first, rivals=rivals)


def _is_notebook(name: str, content: bytes) -> bool:
    looks_like_one = content.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"{" and b'"cell_type"' in content
    return name.lower().endswith(".ipynb") or looks_like_one


def _from_notebook(
    master: Master,
    pieces: list[Piece],
    siblings: Sequence[Master],
    neighbours: frozenset[str],
    has_its_name: bool,
) -> Work | None:
    """None for a notebook that answers something else."""
    likeness = resemblance(master, pieces)
    if not has_its_name and any(resemblance(other, pieces) > likeness for other in siblings):
        return None
    if neighbours and not has_its_name:
        defined = {name for piece in pieces for name in syntax.names_in(piece.text).defines}
        if defined & neighbours and not defined & master.all_asked:
            return None
    tags = {piece.grade_id for piece in pieces} - {""}
    ours = {slot.grade_id for slot in master.slots}
    # The instructor may have reworded every cell since this copy was fetched.
    is_tagged = has_its_name and any(slot.grade_id in tags for slot in master.answers)
    is_strange = likeness < _RESEMBLANCE
    answers = is_strange and _asked_in(master, *(piece.text for piece in pieces))
    if is_strange and not is_tagged and (not answers or (tags - ours and not has_its_name)):
        return None
    work = rebuild(master, pieces, match(master, pieces))
    if is_strange and not answers and master.all_asked and work.written:
        text = (
            "It has this notebook's name, but little of its text and none of the names it asks for."
        )
        work.doubts.append(Reason("other_assignment", text))
    return work


def _scripts(master: Master, files: Files) -> list[str]:
    """The Python files, less those that only help another or only try it out."""
    texts = {
        name: _source_of(content)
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


def _source_of(content: bytes) -> str:
    try:
        return importlib.util.decode_source(content)
    except (SyntaxError, UnicodeError):  # Reading it as a script will say why.
        return ""


def _from_script(master: Master, content: bytes, neighbours: frozenset[str]) -> Work | None:
    chunks = read_chunks(content)
    if not _asked_in(master, *(chunk.code for chunk in chunks)):
        return None
    return lay_out(master, chunks, neighbours)
