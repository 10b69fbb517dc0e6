"""The plain data that flows from intake through grading to the reports."""

from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.baseline import Baseline
from autograder.reasons import Reason

Json = dict[str, Any]
Files = dict[str, bytes]  # Contents by relative POSIX path.
Wordings = dict[str, list[str]]  # By the digest of each text ever released, the cells that had it.

FINGERPRINT = "autograder_figure"  # In the metadata of a figure that a student's kernel showed.
SAME_FIGURE = "The saved figure "  # With its fingerprint, the sandbox shows this in its place.


@dataclass(frozen=True)
class Limits:
    """What one submission may use. `docs/protection.md` says what happens past each limit."""

    cpu_seconds: float = 30
    memory_mb: int = 2048
    disk_mb: int = 512
    processes: int = 32
    output_kb: int = 64
    total_seconds: int | None = None

    @property
    def in_all(self) -> float:
        """The seconds for all cells together. Ten that run away use only half of the default."""
        return self.total_seconds or 20 * self.cpu_seconds


@dataclass(frozen=True)
class Submission:
    """What one student handed in."""

    student: str
    files: Files
    reasons: tuple[Reason, ...] = ()  # Why some of it could not be taken in.
    optional: bool = False  # An upload for a whole group, which need not answer this assignment.
    is_model: bool = False  # It has no files, and asks for the model run.
    copies: dict[str, str] = field(default_factory=dict)  # Checksums, in place of given files.
    earlier: "Earlier | None" = None


Status = Literal[
    "passed",
    "partial",
    "failed",
    "blank",  # Not attempted.
    "manual",  # A written answer, waiting for a marker.
    "unclear",  # Meant to be automatic, but a person must decide.
]


@dataclass(frozen=True)
class Finding:
    """One thing that a test tells the student. It never quotes hidden or reference code."""

    message: str
    hint: str = ""
    mistake: str = ""  # A short name, by which the class report counts it.
    picture: str = ""  # A PNG in base64.
    code: str = ""  # What went wrong, however `message` words it. See `checks/codes.py`.
    about: tuple[str, ...] = ()  # What the code applies to: a name, an exception's class, …


@dataclass(frozen=True)
class Mark:
    """The outcome of one graded cell. `score` is None until a marker gives one."""

    grade_id: str
    points: float
    score: float | None
    status: Status
    findings: tuple[Finding, ...] = ()
    is_test: bool = True


@dataclass(frozen=True)
class NotebookResult:
    """One graded notebook, without the notebook itself."""

    name: str
    marks: tuple[Mark, ...]
    comments: dict[str, str] = field(default_factory=dict)  # By the id of an answer cell.
    work: dict[str, str] = field(default_factory=dict)  # A digest of what each mark is for.
    repairs: tuple[str, ...] = ()  # What intake put right, at no cost to the student.
    reasons: tuple[Reason, ...] = ()
    runs: dict[str, tuple[str, str]] = field(default_factory=dict)  # See `run_digests`.


@dataclass(frozen=True)
class Earlier:
    """How the last notebook was graded, when nothing but hidden tests has changed since."""

    result: NotebookResult
    notebook: Json  # As in `autograded/`.
    mended: frozenset[str]


@dataclass(frozen=True)
class Result:
    """A graded submission. The gradebook stores `notebooks`; `autograded/` stores `executed`."""

    student: str
    notebooks: tuple[NotebookResult, ...]
    executed: dict[str, Json] = field(default_factory=dict)
    absent: bool = False  # An optional submission held nothing for this assignment.
    pictures: Files = field(default_factory=dict)  # Those that its Markdown links to, by link.
    baseline: Baseline | None = None  # Of the model run.

    @property
    def marks(self) -> list[Mark]:
        return [mark for notebook in self.notebooks for mark in notebook.marks]

    @property
    def score(self) -> float:
        return sum(mark.score or 0 for mark in self.marks)

    @property
    def reasons(self) -> list[Reason]:
        return [reason for notebook in self.notebooks for reason in notebook.reasons]

    @property
    def repairs(self) -> list[str]:
        return [repair for notebook in self.notebooks for repair in notebook.repairs]
