"""Whether a student's value equals the expected one, and where it first differs."""

from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.forms import (
    Mismatch,
    Options,
    as_numbers,
    conform,
    is_frame,
    is_series,
    label,
)
from autograder.checks.showing import show, show_around
from autograder.wire.values import plain

SHOWN_ROWS = 5  # Of a frame; and at least three of its columns, and of an array's entries.


class Either:
    """Several right answers. Messages speak of the first."""

    def __init__(self, *choices: Any) -> None:
        self.choices = choices

    def __repr__(self) -> str:
        return show(self.choices[0])


def choices_of(expected: Any) -> list[Any]:
    return list(map(plain, expected.choices if isinstance(expected, Either) else [expected]))


def difference(actual: Any, expected: Any, options: Options) -> Mismatch | None:
    """How plain `actual` differs from `expected`, or None if it does not."""
    mismatches = []
    for choice in choices_of(expected):
        try:
            with np.errstate(all="ignore"):
                _require(actual, choice, options)
        except Mismatch as mismatch:
            mismatches.append(mismatch)
        else:
            return None
    return mismatches[0]


def _require(actual: Any, expected: Any, options: Options) -> None:
    actual = conform(actual, expected, options)
    if options.view is None:
        return _require_equal(actual, expected, options, "")
    expected = plain(options.view(conform(expected, expected, options)))
    try:
        actual = plain(options.view(actual))
    except (ArithmeticError, LookupError, ValueError) as error:
        raise Mismatch("value.type", "its values are not of the kind asked for") from error
    if difference(actual, expected, replace(options, view=None)):
        raise Mismatch("value.content", "its values are not right")


def _require_equal(actual: Any, expected: Any, options: Options, where: str) -> None:
    """Compare values that have the same form."""
    if is_frame(expected):
        _frames_equal(actual, expected, options)
    elif is_series(expected):
        try:
            _columns_equal(actual, expected, options, where)
        except Mismatch as mismatch:
            if (mismatch.row >= SHOWN_ROWS or mismatch.negated) and not options.any_order:
                compared = -expected if mismatch.negated else expected
                mismatch.excerpts = _around(actual, compared, (mismatch.row,))
            raise
    elif isinstance(expected, dict):
        for key, item in expected.items():
            _require_equal(actual[key], item, options, f"{where}[{show(key)}]")
    elif isinstance(expected, set):
        _same_members(list(actual), list(expected), options)
    elif not isinstance(expected, tuple) and (numbers := as_numbers(expected)) is not None:
        _numbers_equal(np.asarray(actual), numbers, options, where)
    elif isinstance(expected, tuple | list | np.ndarray):
        _sequences_equal(list(actual), list(expected), options, where)
    elif actual != expected:
        raise Mismatch("value.content", _instead(where, actual, expected), label(actual))


def _sequences_equal(actual: list[Any], expected: list[Any], options: Options, where: str) -> None:
    if not options.any_order:
        for position, (item, wanted) in enumerate(zip(actual, expected, strict=True)):
            _require_equal(item, wanted, options, f"{where}[{position}]")
    else:
        _same_members(actual, expected, options)


def _same_members(actual: list[Any], expected: list[Any], options: Options) -> None:
    ordered = replace(options, any_order=False)
    actual = sorted(actual, key=show)
    for wanted in sorted(expected, key=show):
        matches = (n for n, item in enumerate(actual) if not difference(item, wanted, ordered))
        if (match := next(matches, None)) is None:
            raise Mismatch("value.lacks", f"it lacks {show(wanted)}", label(wanted))
        del actual[match]
    if actual:
        raise Mismatch("value.extra", f"it should not have {show(actual[0])}", label(actual[0]))


def _frames_equal(actual: Any, expected: Any, options: Options) -> None:
    if options.any_order:
        actual, expected = _sorted_rows(actual), _sorted_rows(expected)
        options = replace(options, any_order=False)
    for position, ((name, wanted), (_, column)) in enumerate(
        zip(expected.items(), actual.items(), strict=True)
    ):
        try:
            _columns_equal(column, wanted, options, f"[{show(name)}]")
        except Mismatch as mismatch:
            mismatch.about += (label(name),)
            is_elided = mismatch.row >= SHOWN_ROWS or 3 <= position < expected.shape[1] - 2
            if is_elided or mismatch.negated:
                compared = expected.copy()
                compared.isetitem(position, -wanted if mismatch.negated else wanted)
                mismatch.excerpts = _around(actual, compared, (mismatch.row, position))
            raise


def _sorted_rows(frame: Any) -> Any:
    keys = [
        np.float32(column.to_numpy().real)
        if column.dtype.kind in "biufc"
        else np.array([label(item) for item in column])
        for _, column in frame.items()
    ]
    return frame.iloc[np.lexsort(keys[::-1])].reset_index(drop=True)


def _columns_equal(actual: Any, expected: Any, options: Options, where: str) -> None:
    if expected.dtype.kind in "biufc":
        return _numbers_equal(
            actual.to_numpy(), expected.to_numpy(), options, where, expected.index
        )
    have, need = actual.tolist(), expected.tolist()
    if set(map(type, have + need)) != {str}:
        have, need = list(map(label, have)), list(map(label, need))
    if options.any_order:
        have, need = sorted(have), sorted(need)
    if have != need:
        row = next(n for n, pair in enumerate(zip(have, need, strict=True)) if pair[0] != pair[1])
        clause = _instead(f"{where}[{show(expected.index[row])}]", have[row], need[row])
        mismatch = Mismatch(
            "value.filled" if expected.isna().iloc[row] else "value.content", clause
        )
        mismatch.row = row
        raise mismatch


def _numbers_equal(
    actual: np.ndarray, expected: np.ndarray, options: Options, where: str, rows: Any = None
) -> None:
    signs = np.ones((), int)
    if options.up_to_sign:
        agreement = np.nansum(np.real(np.atleast_1d(actual * np.conj(expected))), axis=0)
        expected = expected * (signs := np.where(agreement < 0, -1, 1))
    if options.any_order and expected.ndim and expected.size:
        actual, expected = _sorted_numbers(actual), _sorted_numbers(expected)
    if actual.dtype.kind in "biu" and expected.dtype.kind in "biu" and options.atol < 1:
        close = actual == expected
    else:
        close = np.isclose(actual, expected, options.rtol, options.atol, equal_nan=True)
    if close.all():
        return
    first = tuple(map(int, np.argwhere(~close)[0])) if expected.ndim else ()
    place = list(first) if rows is None else f"[{show(rows[first[0]])}]"
    clause = _instead(f"{where}{place if first else ''}", actual[first], expected[first])
    clause += _extent(~close, rows)
    if is_turned := np.broadcast_to(signs, close.shape)[first] < 0:
        clause += ". Either sign is allowed, so the expected values were negated to match yours"
    mismatch = Mismatch("value.filled" if np.isnan(expected[first]) else "value.content", clause)
    mismatch.row, mismatch.negated = first[0] if first else 0, bool(is_turned)
    is_elided = close.size > 12 and max(first) >= 3
    if rows is None and is_elided:
        mismatch.excerpts = _around(actual, expected, first)
    elif rows is None and is_turned:
        mismatch.excerpts = show(actual), show(expected)
    raise mismatch


def _extent(differs: np.ndarray, rows: Any) -> str:
    """How many entries differ and, in a long column, where."""
    if differs.size == 1:
        return ""
    count, at = f"{differs.sum()} of {differs.size} entries differ", np.flatnonzero(differs)
    if rows is None or not 1 < len(at) < differs.size > SHOWN_ROWS:
        return f" ({count})"
    if np.ptp(at) == len(at) - 1:
        return f" ({count}, in rows {show(rows[at[0]])} to {show(rows[at[-1]])})"
    some = ", ".join(show(rows[each]) for each in at[:4])
    return f" ({count}, in rows {some}{' and others' if len(at) > 4 else ''})"


def _around(actual: Any, expected: Any, place: tuple[int, ...]) -> tuple[str, str]:
    return show_around(actual, place), show_around(expected, place)


def _sorted_numbers(array: np.ndarray) -> np.ndarray:
    # Single precision, so that rounding noise does not decide the order of equal keys.
    keys = np.float32(array.reshape(len(array), -1).real)
    return np.sort(array) if array.ndim == 1 else array[np.lexsort(np.transpose(keys)[::-1])]


def _instead(where: str, actual: Any, expected: Any) -> str:
    have, need = show(actual), show(expected)
    if have.endswith(".0") != need.endswith(".0"):  # Or "772, not 773.0" would blame the type.
        have, need = have.removesuffix(".0"), need.removesuffix(".0")
    return f"{f'its entry {where}' if where else 'it'} is {have}, not {need}"
