"""An instructor's notebook as a row of slots, each with its role in grading."""

import ast
import json
import re
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from autograder import syntax
from autograder.errors import UserError
from autograder.headings import headings_in
from autograder.model import Json
from autograder.text import squeezed, without_tex

DEFAULT_KERNEL = "python3"
HIDDEN = re.compile(r"^.*BEGIN HIDDEN TESTS.*\n((?:.*\n)*?).*END HIDDEN TESTS.*\n?", re.MULTILINE)
SCHEME = re.compile(HIDDEN.pattern.replace("HIDDEN TESTS", "MARK SCHEME"), re.MULTILINE)
SOLUTION = re.compile(r"^( *).*BEGIN SOLUTION.*\n((?:.*\n)*?).*END SOLUTION.*\n?", re.MULTILINE)
# By its text, so that a slip in one hidden region cannot send them all into the sandbox.
_JUDGE = re.compile(
    r"^\s*(?:(?:from|import)\s+autograder\.judge\b|from\s+autograder\s+import[\s\w,(]*\bjudge\b)",
    re.MULTILINE,
)
_UNWRITTEN = re.compile(r"\s*(#.*|pass|\.\.\.|return( None)?|raise NotImplementedError.*)?")

Role = Literal[
    "free",  # No nbgrader role: students may change it.
    "locked",
    "answer",  # Manually graded too, if it has points.
    "test",
    "task",
]


def read_notebook(path: Path) -> Json:
    return parse_notebook(path.read_bytes(), path)


def parse_notebook(content: bytes, path: Path | str) -> Json:
    """A notebook of the instructor's or of ours, with each source as one string."""
    try:
        notebook: Json = json.loads(content)
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is not a notebook in format 4: {error}") from error
    return notebook


def write_notebook(path: Path, notebook: Json) -> None:
    """As Jupyter would save it."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    path.write_text(text + "\n", encoding="utf-8")


def grading_of(cell: Json) -> Json:
    return dict(cell["metadata"].get("nbgrader", {}))


def text_of(value: Any) -> str:
    """A notebook's text, which is a string or a list of lines."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair.


def without_markers(source: str) -> str:
    return SOLUTION.sub(r"\2", source)


@dataclass(frozen=True, eq=False)
class Slot:
    position: int
    cell: Json
    handed_out: Json | None  # The same cell as students received it, unless it is newer than that.

    @property
    def is_released(self) -> bool:
        return self.handed_out is not None

    @cached_property
    def released(self) -> Json:
        return self.handed_out or _unreleased(self.cell)

    @property
    def source(self) -> str:
        return str(self.cell["source"])

    @property
    def stub(self) -> str:
        return str(self.released["source"])

    @property
    def kind(self) -> str:
        return str(self.cell["cell_type"])

    @cached_property
    def grade_id(self) -> str:
        return str(grading_of(self.cell).get("grade_id", ""))

    @property
    def identity(self) -> str:
        """What tells this cell from one release to the next, if anything does."""
        return self.grade_id or str(self.cell.get("id", ""))

    @cached_property
    def role(self) -> Role:
        flags = grading_of(self.cell)
        if flags.get("solution"):
            return "answer"
        if flags.get("task") or (flags.get("grade") and self.kind != "code"):
            return "task"
        return "test" if flags.get("grade") else "locked" if flags.get("locked") else "free"

    @cached_property
    def points(self) -> float | None:
        """None for a cell that is not graded."""
        flags = grading_of(self.cell)
        return float(flags.get("points", 0)) if flags.get("grade") or flags.get("task") else None

    @property
    def skipped(self) -> bool:
        return "skip-execution" in self.cell["metadata"].get("tags", [])

    @cached_property
    def hidden(self) -> str:
        return "".join(HIDDEN.findall(self.source)) if self.kind == "code" else ""

    @cached_property
    def visible(self) -> str:
        return HIDDEN.sub("", self.source).rstrip("\n")

    @cached_property
    def preparation(self) -> str:
        """The visible statements of a test that define names. Students may rely on those."""
        defining = filter(syntax.defined_by, syntax.statements(self.visible))
        return "\n".join(ast.unparse(each) for each in defining if not syntax.is_check(each))

    @cached_property
    def has_model(self) -> bool:
        """Whether this answer cell holds an answer, and not only a place for one."""
        written = "".join([region for _, region in SOLUTION.findall(self.source)] or self.source)
        is_stub = squeezed(self.source) == squeezed(self.stub)
        return not is_stub and not all(map(_UNWRITTEN.fullmatch, written.splitlines()))

    def is_blank(self, text: str) -> bool:
        """Whether `text` adds nothing to the stub but comments, `pass` and the like."""
        added = set(text.splitlines()) - set(self.stub.splitlines())
        return all(map(_UNWRITTEN.fullmatch, added))

    @cached_property
    def secret_prose(self) -> str:
        """The Markdown that only markers may see."""
        if self.kind == "code":
            return ""
        regions = "".join(text for _, text in SOLUTION.findall(self.source))
        model = (regions or self.source) if self.role == "answer" else ""
        return model + "".join(SCHEME.findall(self.source))

    @cached_property
    def defines(self) -> frozenset[str]:
        return syntax.names_in(self.visible).defines if self.kind == "code" else frozenset()


class Master:
    """One of the instructor's notebooks, beside the version that students received."""

    def __init__(self, name: str, source: Json, release: Json | None = None) -> None:
        self.name, self.source, self.release = name, source, release or {"cells": []}
        self.metadata: Json = source["metadata"]
        kernelspec, about = (self.metadata.get(key, {}) for key in ("kernelspec", "language_info"))
        self.kernel = str(kernelspec.get("name") or DEFAULT_KERNEL)
        self.language = str(kernelspec.get("language") or about.get("name") or "python").lower()
        # Only then do we read its code. Some of another language's would parse, and mean otherwise.
        self.is_python = "python" in self.language
        pairs = _beside_release(source["cells"], self.release["cells"])
        self.slots = [Slot(position, *pair) for position, pair in enumerate(pairs)]
        self.answers = [slot for slot in self.slots if slot.role == "answer"]
        self.graded = [slot for slot in self.slots if slot.points is not None]
        self.hidden_imports = {m for s in self.slots for m in syntax.imported_modules(s.hidden)}
        self.judged = any(_JUDGE.search(slot.hidden) for slot in self.slots)

    def __reduce__(self) -> tuple[Any, ...]:
        return Master, (self.name, self.source, self.release)

    @cached_property
    def title(self) -> str:
        return next(filter(None, map(headings_in, self.release["cells"])), [self.name])[0]

    def title_of(self, grade_id: str) -> str:
        """What people call a cell: the released heading above it, and more where that is shared."""
        return self._titles.get(grade_id, "A question that is no longer asked")

    def quoted(self, grade_id: str) -> str:
        """Its title, for a sentence in plain text."""
        return f"“{without_tex(self.title_of(grade_id))}”"

    def place_of(self, slot: Slot) -> str:
        """Where a student finds a cell, in plain text, as in "a cell …"."""
        heading = without_tex(self._heading_above[slot])
        return f"under “{heading}”" if heading else f"at position {slot.position + 1}"

    @cached_property
    def _heading_above(self) -> dict[Slot, str]:
        above, heading = {}, ""
        for slot in self.slots:
            if slot.role != "answer" and slot.is_released:
                heading = [heading, *headings_in(slot.released)][-1]
            above[slot] = heading
        return above

    @cached_property
    def _titles(self) -> dict[str, str]:
        above = {s: "" if text == self.title else text for s, text in self._heading_above.items()}
        titles = {slot.grade_id: above[slot] or self.title for slot in self.slots if slot.grade_id}
        for number, slot in enumerate(self.graded, start=1):
            heading, label = above[slot], self._label(slot)
            beside = [other for other in self.graded if above[other] == heading]
            is_telling = label and list(map(self._label, beside)).count(label) == 1
            if not heading:
                titles[slot.grade_id] = f"Question {number}" + f": {label}" * bool(label)
            elif len(beside) > 1:
                more = f": {label}" if is_telling else f", part {beside.index(slot) + 1}"
                titles[slot.grade_id] = heading + more
        return titles

    def _label(self, slot: Slot) -> str:
        if slot.role == "answer" and slot.kind != "code":
            return "written answer"
        names = self.asked.get(self.question_of.get(slot) or slot, ())
        return ", ".join(f"`{name}`" for name in sorted(names)) if len(names) <= 2 else ""

    @cached_property
    def asked(self) -> dict[Slot, frozenset[str]]:
        """The names that each answer has to define: those that its stub or a test mentions."""
        if not self.is_python:
            return dict.fromkeys(self.answers, frozenset())
        tests = [slot.source for slot in self.slots if slot.role == "test"]
        tested = {name for source in tests for name in _mentioned(source)}
        given = {name for slot in self.slots if slot.role == "locked" for name in slot.defines}
        return {
            slot: (
                slot.defines
                - syntax.imported_names(slot.source)
                - (given - syntax.names_in(slot.stub).defines)
            )
            & (tested | syntax.names_in(slot.stub).defines)
            for slot in self.answers
        }

    @cached_property
    def all_asked(self) -> frozenset[str]:
        return frozenset().union(*self.asked.values())

    @cached_property
    def reused(self) -> frozenset[str]:
        """Names that more than one answer defines, so that a name does not tell the question."""
        counts = Counter(name for slot in self.answers for name in slot.defines)
        return frozenset(name for name, count in counts.items() if count > 1)

    @cached_property
    def question_of(self) -> dict[Slot, Slot | None]:
        """For each test, the latest code answer before it."""
        questions, latest = {}, None
        for slot in self.slots:
            latest = slot if slot.role == "answer" and slot.kind == "code" else latest
            if slot.role == "test":
                questions[slot] = latest
        return questions

    @cached_property
    def uses_checks(self) -> bool:
        return "autograder.check" in self.libraries

    @cached_property
    def libraries(self) -> set[str]:
        """The modules that running it will import into a sandbox."""
        code = [slot for slot in self.slots if slot.kind == "code" and not slot.skipped]
        sources = [slot.visible if self.judged else slot.source for slot in code]
        modules = {module for source in sources for module in syntax.imported_modules(source)}
        modules |= {"autograder.check"} if self.judged else set()
        return {module for module in modules if module.partition(".")[0] != "solutions"}


def _has_role(cell: Json) -> bool:
    return any(grading_of(cell).get(flag) for flag in ("grade", "solution", "locked", "task"))


def _beside_release(source: list[Json], release: list[Json]) -> list[tuple[Json, Json | None]]:
    """Each cell with its released version, if it has one.

    Cells with no role count as they were handed out, since the source's may be scratch cells.
    """
    released = {_identity(cell): cell for cell in release}
    pairs: list[tuple[Json, Json | None]] = []
    now, then = list(map(_identity, source)), list(map(_identity, release))
    for kind, start, end, first, last in SequenceMatcher(None, now, then, False).get_opcodes():
        if kind == "equal":
            same = zip(source[start:end], release[first:last], strict=True)
            pairs += [(cell if _has_role(cell) else out, out) for cell, out in same]
        else:
            pairs += [(out, out) for out in release[first:last] if not _has_role(out)]
            kept = (cell for cell in source[start:end] if _has_role(cell) or not release)
            pairs += [(cell, released.get(_identity(cell))) for cell in kept]
    return pairs


def _identity(cell: Json) -> str:
    return str(grading_of(cell).get("grade_id") or cell.get("id") or cell["source"])


def _unreleased(cell: Json) -> Json:
    """Stands in for a cell that was added after the release. It must hold nothing secret."""
    is_answer = grading_of(cell).get("solution")
    return cell | {"source": "" if is_answer else SCHEME.sub("", HIDDEN.sub("", cell["source"]))}


def _mentioned(source: str) -> set[str]:
    nodes = [node for statement in syntax.statements(source) for node in ast.walk(statement)]
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    return texts | syntax.names_in(source).needs


def is_ours(cell: Json) -> bool:
    """Whether our grading, and not stock nbgrader's, saved this as an instructor's cell."""
    return isinstance(cell["metadata"].get("autograder"), dict)
