"""What the host asks a sandbox to run."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from autograder import syntax

# The methods that `try_comparisons` tries.
DIFFERENCES = ("__sub__", "__rsub__")
COMPARISONS = ("__eq__", "__lt__", "__le__", "__gt__", "__ge__", "__contains__", *DIFFERENCES)


@dataclass
class Step:
    """A piece of code to run. A step that ends its process is cut short for the replay."""

    source: str
    own: bool = True  # Whether it is the student's.
    flush: bool = True  # Whether open figures are shown and closed after it.
    stop_at: int | None = None  # The number of the first statement to leave out.
    saved_figures: Sequence[str] = ()  # Fingerprints of those that need not be drawn.
    is_test: bool = False
    public: str | None = None  # All that the history may keep of a test with hidden parts.
    tools: Sequence[str] = ()  # Names to describe afterwards. See `guest/tricks.py`.
    try_comparisons: bool = False

    @property
    def stopped_statement(self) -> str:
        """The first line of the student's statement that ended the process, if that is known."""
        if not self.own or self.stop_at is None:
            return ""
        rest = syntax.statements(self.source)[self.stop_at :]
        return ast.unparse(rest[0]).partition("\n")[0][:100] if rest else ""
