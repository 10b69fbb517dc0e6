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
from autograder.checks.showing import show
from autograder.wire.values import plain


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
        _columns_equal(actual, expected, options, where)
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
    for (name, wanted), (_, column) in zip(expected.items(), actual.items(), strict=True):
        try:
            _columns_equal(column, wanted, options, f"[{show(name)}]")
        except Mismatch as mismatch:
            mismatch.about += (label(name),)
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
        raise Mismatch("value.filled" if expected.isna().iloc[row] else "value.content", clause)


def _numbers_equal(
    actual: np.ndarray, expected: np.ndarray, options: Options, where: str, rows: Any = None
) -> None:
    if options.up_to_sign:
        agreement = np.nansum(np.real(np.atleast_1d(actual * np.conj(expected))), axis=0)
        expected = expected * np.where(agreement < 0, -1, 1)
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
    count = f" ({np.sum(~close)} of {close.size} entries differ)" if close.size > 1 else ""
    raise Mismatch("value.filled" if np.isnan(expected[first]) else "value.content", clause + count)


def _sorted_numbers(array: np.ndarray) -> np.ndarray:
    # Single precision, so that rounding noise does not decide the order of equal keys.
    keys = np.float32(array.reshape(len(array), -1).real)
    return np.sort(array) if array.ndim == 1 else array[np.lexsort(np.transpose(keys)[::-1])]


def _instead(where: str, actual: Any, expected: Any) -> str:
    return f"{f'its entry {where}' if where else 'it'} is {show(actual)}, not {show(expected)}"
