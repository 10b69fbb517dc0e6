"""Checks for hidden regions. They run in the trusted process; `docs/checks.md` is the manual."""

import sys
from pathlib import Path

from autograder.checks.compare import Either
from autograder.checks.figures.contents import Bars, Curve, Image, Line, Points, Regions, Text
from autograder.checks.mistakes import Mistakes
from autograder.checks.verdicts import Failure, Unclear
from autograder.judging.credit import any_of, part
from autograder.judging.fetching import (
    array,
    call,
    data,
    each,
    handle,
    like,
    printed,
    repeat,
    set_attribute,
    value,
)
from autograder.judging.memo import once
from autograder.judging.methods import (
    avoids,
    compiled,
    faster,
    imports_only,
    loops_only,
    no_loops,
    uses,
    vectorised,
)
from autograder.judging.remote import Handle, kind
from autograder.judging.results import (
    case,
    distribution,
    equal,
    figure,
    function,
    holds,
    raises,
    variable,
)
from autograder.wire.expressions import Code as code

__all__ = [
    "Bars",
    "Curve",
    "Either",
    "Failure",
    "Handle",
    "Image",
    "Line",
    "Mistakes",
    "Points",
    "Regions",
    "Text",
    "Unclear",
    "any_of",
    "array",
    "avoids",
    "call",
    "case",
    "code",
    "compiled",
    "data",
    "distribution",
    "each",
    "equal",
    "faster",
    "figure",
    "function",
    "handle",
    "holds",
    "imports_only",
    "kind",
    "like",
    "loops_only",
    "no_loops",
    "once",
    "part",
    "printed",
    "raises",
    "repeat",
    "set_attribute",
    "uses",
    "value",
    "variable",
    "vectorised",
]


def _find_solutions() -> None:
    """Under Run All, make `solutions` the package of the course that holds the notebook."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "solutions").is_dir() and (folder / "nbgrader_config.py").is_file():
            sys.path.insert(0, str(folder))
            return


if "ipykernel" in sys.modules:
    _find_solutions()
