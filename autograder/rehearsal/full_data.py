"""Telling which steps work on data that grading cuts down, so that their time here says nothing."""

from collections.abc import Callable

from autograder import syntax
from autograder.files import is_among
from autograder.rehearsal import probe
from autograder.sandbox.scratch import Scratch

PATIENCE = 10  # Such a step may take this many times the limit.


class FullData:
    """Follows the data from its files into the names of one kernel."""

    def __init__(self, patterns: list[str], scratch: Scratch) -> None:
        self._patterns, self._scratch = patterns, scratch
        self._names: set[str] = set()

    def watch(self, source: str) -> Callable[[], bool]:
        """Call before running `source`. The result tells whether it has used the data so far."""
        names, start = syntax.names_in(source), probe.log_position(self._scratch)
        has_used = bool(names.needs & self._names)

        def is_used() -> bool:
            nonlocal has_used
            if self._patterns and not has_used:
                read = probe.files_read(self._scratch, start)
                has_used = any(is_among(name, self._patterns) for name in read)
            if has_used:
                self._names |= names.defines - syntax.imported_names(source)
            return has_used

        return is_used
