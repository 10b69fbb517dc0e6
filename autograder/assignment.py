"""An assignment as plain data, which travels to the processes that grade it."""

from dataclasses import dataclass, field, replace
from secrets import token_hex

from autograder.baseline import Baseline
from autograder.model import Files, Limits, Wordings
from autograder.notebooks import Master


@dataclass(frozen=True)
class Assignment:
    """Everything needed to grade, on a machine that cannot see the course."""

    name: str
    masters: tuple[Master, ...]
    files: Files  # Laid beside the notebooks, over the student's copies.
    editable: frozenset[str]  # Those of `files` where the student's copy wins.
    reference: Files  # The part of `solutions` that the hidden tests import.
    limits: Limits
    data_origin: str = ""  # "real" or "sample" where the assignment has a data set.
    confined: bool = True
    readable: tuple[str, ...] = ()  # Folders outside Python that student code may read.
    neighbours: frozenset[str] = frozenset()  # Names that only the rest of its group defines.
    neighbour_notebooks: frozenset[str] = frozenset()  # The files of the rest of its group.
    draw: bool = True  # The audit saves the time of rendering figures,
    stop_early: bool = False  # and of the tests after one that fails.
    second_chance: bool | None = None  # By default, judged notebooks give one.
    corrects: bool = False  # This run is that chance: it puts failed answers right.
    secrets: tuple[str, ...] = ()  # Paths that a sandbox must prove it cannot read.
    private: tuple[str, ...] = ()  # Folders and files that no honest answer reaches for.
    execute: bool = True  # False keeps the saved outputs, and leaves every test to a marker.
    kernel: str = ""  # If given, it runs every notebook, whichever they name.
    wordings: Wordings = field(default_factory=dict)  # Any of them may be in a student's copy.
    baseline: Baseline = field(default_factory=Baseline)
    edition: str = field(default_factory=token_hex)  # Copies made by `replace` share it.

    def gives_second_chance(self, master: Master) -> bool:
        return master.judged if self.second_chance is None else self.second_chance

    def kernel_of(self, master: Master) -> str:
        return self.kernel or master.kernel

    def with_baseline(self, baseline: Baseline) -> "Assignment":
        files = {name: data for name, data in self.files.items() if name not in baseline.outputs}
        return replace(self, baseline=baseline, files=files)
