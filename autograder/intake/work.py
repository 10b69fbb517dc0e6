"""A submission, rebuilt on the instructor's notebook and ready to run."""

from dataclasses import dataclass, field
from typing import Any

from autograder.model import Json
from autograder.notebooks import Slot
from autograder.reasons import Reason
from autograder.text import squeezed


@dataclass(eq=False)
class Cell:
    kind: str
    text: str
    slot: Slot | None = None  # None for a cell that the student added.
    own: bool = False  # Whether the student wrote or changed it.
    runs: bool = True
    found: bool = True  # False for an answer that is not in the submission at all.
    aside: bool = False  # It answers no question, or one that is no longer asked.
    guessed: bool = False  # A script's comments, which may not be about this question.
    submitted_outputs: list[Any] = field(default_factory=list)
    saved_figures: list[str] = field(default_factory=list)  # See `grading/saved_figures.py`.
    attachments: Json = field(default_factory=dict)
    outputs: list[Json] = field(default_factory=list)

    @classmethod
    def of(cls, slot: Slot, found: bool = True) -> "Cell":
        """The instructor's cell, or the stub of an answer."""
        text = slot.stub if slot.role == "answer" else slot.source
        return cls(slot.kind, text, slot, runs=not slot.skipped, found=found)

    @property
    def role(self) -> str:
        return self.slot.role if self.slot else "added"


@dataclass(frozen=True)
class Statement:
    """Code to run, and the cell that shows its output."""

    cell: Cell
    source: str
    flush: bool = True  # Whether open figures are shown after it.


@dataclass
class Work:
    cells: list[Cell]
    repairs: list[str]
    script: list[Statement] | None = None  # A script runs in another order than it is shown in.
    doubts: list[Reason] = field(default_factory=list)
    # For a script, orders that run each test sooner, and the names that it sets twice over.
    earlier_orders: list[list[Statement]] = field(default_factory=list)
    given_twice: frozenset[str] = frozenset()
    documents: list[str] = field(default_factory=list)  # Other files that may hold answers.

    @property
    def statements(self) -> list[Statement]:
        if self.script is not None:
            return self.script
        return [Statement(cell, cell.text) for cell in self.cells if cell.kind == "code"]

    @property
    def written(self) -> tuple[str, ...]:
        """All that the student wrote."""
        return tuple(squeezed(cell.text) for cell in self.cells if cell.own)
