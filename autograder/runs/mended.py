"""Telling that only hidden tests have changed since a student was graded, and which."""

from collections.abc import Callable

from autograder.course.inputs import Inputs, changes, graded_content
from autograder.files import digest
from autograder.gradebook.dossier import Record
from autograder.grading.mending import hidden_digests
from autograder.model import Earlier, Files
from autograder.notebooks import Master, parse_notebook


def split_tests(masters: tuple[Master, ...]) -> Inputs:
    """The input "tests" in two parts: the last notebook's hidden regions, and all the rest."""
    *others, last = masters
    hidden, handed_on = hidden_digests(last)
    frame = [list(map(graded_content, others)), graded_content(last, hidden=False), handed_on]
    return {"frame": digest(frame)[:16], "hidden": " ".join(hidden)}


def earlier_run(
    last: Master, record: Record, inputs: Inputs, read_saved: Callable[[], Files]
) -> Earlier | None:
    """`read_saved` gives the notebooks in `autograded/`, which only a mend needs."""
    then, result = record.inputs, record.result
    is_mend = then.get("frame") == inputs["frame"] and then["hidden"] != inputs["hidden"]
    if not is_mend or changes(then | {"tests": inputs["tests"]}, inputs):
        return None
    if result.reasons or result.absent or digest(saved := read_saved()) != record.saved:
        return None
    digests = zip(last.graded, then["hidden"].split(), inputs["hidden"].split(), strict=True)
    mended = frozenset(slot.grade_id for slot, old, new in digests if old != new)
    name = f"{last.name}.ipynb"
    return Earlier(result.notebooks[-1], parse_notebook(saved[name], name), mended)
