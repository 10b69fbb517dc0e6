"""Slips that look the same in every assignment."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from autograder.checks.compare import choices_of, difference
from autograder.checks.forms import Options, as_numbers, wrong_type
from autograder.checks.showing import labelled, show
from autograder.checks.verdicts import Failure
from autograder.text import words_by_line

Slip = tuple[str, str]  # A hint, and the slip's name.

PRINTED = (
    "Your function prints its result but does not return it. Use `return`.",
    "printed but not returned",
)
RETURNED = ("Your function returns its text but does not `print` it.", "returned but not printed")
NOT_RETURNED = ("The result is None. Is a `return` missing?", "nothing returned")
MODIFIED = ("Work on a copy, so that the caller's data stay as they were.", "input modified")
TRANSPOSED = ("Your result is transposed: its rows should be its columns.", "transposed")
REVERSED = ("The values are right, but in reverse order.", "reversed order")
SCALED = ("Look for a constant or a sign.", "off by a constant factor")
FIXED = (PRINTED, RETURNED, NOT_RETURNED, MODIFIED, TRANSPOSED, REVERSED, SCALED)


def wrong_value(
    what: str,
    actual: Any,
    expected: Any,
    options: Options,
    call: str = "",
    printed: str = "",
    classes: Sequence[str] = (),
    elsewhere: Iterable[tuple[Any, Any]] = (),
) -> Failure:
    """The failure for a value that differs, with a hint if the difference is a common slip.

    One small case can look like a slip by chance, so the (actual, expected) pairs that failed
    `elsewhere` must look like it too.
    """
    mismatch = wrong_type(classes, options) if classes else None
    mismatch = mismatch or difference(actual, expected, options)
    assert mismatch
    verdict, lines = ("gave a wrong result", {"called": call}) if call else ("is not right", {})
    got, wanted = mismatch.excerpts or (show(actual), show(expected))
    details = labelled(**lines, expected=wanted, got=got)
    if actual is None:
        slip = PRINTED if printed.strip() else NOT_RETURNED
    else:
        slip = _numeric_slip(actual, expected, options)
        if slip[1] and any(_numeric_slip(*pair, options)[1] != slip[1] for pair in elsewhere):
            slip = "", ""
    message = f"{what} {verdict}: {mismatch}.\n{details}"
    return Failure(message, *slip, code=mismatch.code, about=[what, *mismatch.about])


def wrong_text(what: str, printed: str, expected: str, call: str, result: Any) -> Failure:
    """The failure for a call that printed something else. It shows the first line that differs."""
    lines = zip_longest(*(map(" ".join, words_by_line(text)) for text in (printed, expected)))
    number, pair = next((n, pair) for n, pair in enumerate(lines, 1) if pair[0] != pair[1])
    got, wanted = ("nothing" if line is None else show(line) for line in pair)
    verdict = f"printed something else in line {number}" if printed.strip() else "printed nothing"
    details = labelled(called=call, expected=wanted, got=got)
    slip = RETURNED if isinstance(result, str) and not printed.strip() else ("", "")
    return Failure(f"{what} {verdict}.\n{details}", *slip, code="printed", about=[what])


def _numeric_slip(actual: Any, expected: Any, options: Options) -> Slip:
    have, need = as_numbers(actual), as_numbers(choices_of(expected)[0])
    options = replace(options, view=None, any_order=False)

    def fits(candidate: np.ndarray) -> bool:
        return difference(candidate, need, options) is None

    if have is None or need is None or fits(have):
        return "", ""
    if have.ndim == 2 and fits(have.T):
        return TRANSPOSED
    if have.ndim and (fits(have[::-1]) or fits(have[..., ::-1])):
        return REVERSED
    if have.shape == need.shape and (factor := _factor(have, need)) and fits(have / factor):
        return f"Your result is {factor:.6g} times the right one. {SCALED[0]}", SCALED[1]
    return "", ""


def _factor(have: np.ndarray, need: np.ndarray) -> float:
    """The multiple of `need` that `have` may be, or 0. Any one number is a multiple of another."""
    with np.errstate(all="ignore"):
        factor = float(np.real(np.sum(have * 1.0 * need) / np.sum(need * 1.0 * need)))
    telling = (
        np.unique(need[need != 0]).size > 1 or np.isclose(factor, [-1, 0.01, 0.5, 2, 100]).any()
    )
    return factor if np.isfinite(factor) and telling else 0
