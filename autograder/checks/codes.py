"""The codes of findings. They are stored, and courses name them: add, but never rename."""

import difflib
from typing import Literal, get_args

# `docs/checks.md` says what each means. A dot makes a family, which a mistake can name as a whole.
FindingCode = Literal[
    "custom",
    "assertion",
    "blank.name",
    "blank.stub",
    "blank.figure",
    "misspelt",
    "raised",
    "not-raised",
    "modified",
    "printed",
    "stopped",
    "unreadable",
    "value.type",
    "value.shape",
    "value.lacks",
    "value.extra",
    "value.content",
    "value.filled",
    "value.not-finite",
    "chance.impossible",
    "chance.never",
    "chance.frequency",
    "rule.loops-only",
    "rule.whole-rows",
    "rule.no-loops",
    "rule.uses",
    "rule.avoids",
    "rule.imports",
    "rule.compiled",
    "rule.speed",
    "rule.source",
    "figure.count",
    "figure.labels",
    "figure.entry",
    "figure.untrue",
    "figure.colour",
    "figure.style",
    "figure.shades",
    "figure.view",
    "figure.extra",
    "figure.apart",
    "figure.layout",
    "figure.canvas",
    "figure.data.absent",
    "figure.data.values",
    "figure.data.size",
    "figure.data.range",
    "figure.data.scaled",
    "figure.data.order",
    "figure.data.swapped",
    "second-chance",
    "marker.unclear",
    "marker.broken",
]
CODES: tuple[FindingCode, ...] = get_args(FindingCode)


def lineage(code: str) -> list[str]:
    """A dotted name and its families: "a.b.c" gives "a", "a.b" and "a.b.c"."""
    parts = code.split(".")
    return [".".join(parts[: n + 1]) for n in range(len(parts))]


def require_known(code: str) -> None:
    known = {name for each in CODES for name in lineage(each)}
    if code not in known:
        similar = difflib.get_close_matches(code, known, n=1)
        advice = f"Did you mean {similar[0]!r}?" if similar else "docs/checks.md lists the codes."
        raise ValueError(f"No finding has the code {code!r}. {advice}")
