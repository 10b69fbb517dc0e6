"""What the model run showed to be normal. It is plain data, so that it can travel and be stored."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Normal:
    """One test, as it went for the model answer."""

    fault: str = ""  # Why the model answer does not pass it, if it should.
    best: float | None = None  # Its score, where a plain test gives it only partial credit.
    last_value: Literal["unknown", "score", "display"] = "unknown"
    has_stray_output: bool = False
    tools: dict[str, list[str]] = field(default_factory=dict)
    tricks: tuple[str, ...] = ()  # What would be suspect in a student, but the task needs.
    needs_own_answer: bool = False  # The model's earlier answers alone earn nothing in it.


@dataclass(frozen=True)
class Baseline:
    tests: dict[str, dict[str, Normal]] = field(default_factory=dict)  # By notebook, then cell.
    lessons: dict[str, list[int]] = field(default_factory=dict)  # Where instructor's cells raise.
    refused: tuple[str, ...] = ()  # What the confinement kept from the instructor's code too.
    outputs: tuple[str, ...] = ()  # Files beside the source that the model answer makes.
    notes: tuple[str, ...] = ()  # For the instructor, once.
    shares_openings: bool = False  # The model passes when its first cells run once for all.

    def normal(self, notebook: str, test: str) -> Normal:
        return self.tests.get(notebook, {}).get(test, Normal())

    @property
    def is_sound(self) -> bool:
        """Otherwise the machine may be at fault, and it is not worth remembering."""
        faults = (test.fault for tests in self.tests.values() for test in tests.values())
        return not (self.refused or any(faults))
