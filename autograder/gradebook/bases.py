"""The parts of what a marker judged, and when a mark for it still applies."""

from typing import NamedTuple, Self


class Basis(NamedTuple):
    """It is stored as these words. Only a mark on code that the student wrote has the last two."""

    work: str = ""
    verdict: str = ""
    points: str = ""
    causes: str = ""  # Of the outputs: the student's earlier code and modules, and any failure.
    outputs: str = ""

    @classmethod
    def of(cls, stored: str) -> Self:
        return cls(*stored.split())

    def changes_since(self, earlier: "Basis") -> list[str]:
        """Outputs that differ by chance are no change, nor is earlier code that leaves them be."""
        pairs = zip(self, earlier, strict=True)
        work, verdict, points, *run = (bool(now and then and now != then) for now, then in pairs)
        changes = {
            "the work": work,
            "the test's verdict": verdict,
            "the points": points,
            "its output": all(run) and not work,
        }
        return [part for part, has_changed in changes.items() if has_changed]


def still_applies(then: str, now: str, is_latest: bool) -> bool:
    """Where it is not known what the code gave, a mark never comes back over a later one."""
    if then == now:
        return True
    earlier, today = Basis.of(then), Basis.of(now)
    is_comparable = is_latest or bool(earlier.outputs) == bool(today.outputs)
    return bool(now) and is_comparable and not today.changes_since(earlier)
