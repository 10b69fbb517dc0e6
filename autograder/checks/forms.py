"""Bringing a student's value into the form of the expected one: a list for an array, and so on."""

import numbers
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks.codes import FindingCode
from autograder.checks.showing import kind_of, show
from autograder.wire.values import class_name, is_a

Shape = tuple[int | None, ...]  # None stands for any length.

_TRUTHS = ("True or False", "truth values")
_ELEMENTS = {"b": bool, "i": int, "u": int, "f": float, "c": complex}


@dataclass(frozen=True)
class Options:
    """How loose a comparison is. `docs/checks.md` describes each."""

    rtol: float = 1e-6
    atol: float = 1e-9
    flat: bool = False
    up_to_sign: bool = False
    any_order: bool = False
    extra_columns: bool = False
    of_type: type | tuple[type, ...] = ()
    dtype: type | None = None
    view: Callable[[Any], Any] | None = None


class Mismatch(Exception):
    """Two values differ. The message is a clause about the student's: "it has shape (3,)"."""

    row = 0  # Of a column that differs.
    negated = False  # The expected column was, since either sign is allowed.
    excerpts: tuple[str, str] | None = None  # Of both values, if their starts would not show it.

    def __init__(self, code: FindingCode, clause: str, *about: str) -> None:
        super().__init__(clause)
        self.code, self.about = code, about


def is_frame(value: Any) -> bool:
    return is_a(value, "pandas", "DataFrame")


def is_series(value: Any) -> bool:
    return is_a(value, "pandas", "Series")


def has_shape(found: tuple[int, ...], wanted: Shape) -> bool:
    sides = zip(found, wanted, strict=False)
    return len(found) == len(wanted) and all(want in (None, side) for side, want in sides)


def as_numbers(value: Any) -> np.ndarray | None:
    """`value` as a numeric array, if it is a number or a regular nest of numbers."""
    if is_frame(value) or is_series(value):
        value = value.to_numpy()
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    if not _only_numbers(value):
        return None
    try:
        array = np.asarray(value)
        return array.astype(float) if array.dtype == object else array
    except (ValueError, TypeError, OverflowError):
        return None


def _only_numbers(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(type(item) in (int, float) or _only_numbers(item) for item in value)
    if is_series(value) or isinstance(value, np.ndarray):
        return value.dtype.kind in "biufc"
    return isinstance(value, numbers.Number | np.bool_)


def wrong_type(classes: Sequence[str], options: Options) -> Mismatch | None:
    """`classes` is from `classes_of`, since plain data no longer shows its class."""
    kinds = options.of_type if isinstance(options.of_type, tuple) else (options.of_type,)
    if not kinds or any(class_name(kind) in classes for kind in kinds):
        return None
    wanted, found = " or ".join(map(class_name, kinds)), next(iter(classes), "unknown")
    return Mismatch("value.type", f"its type is {found}, not {wanted}")


def conform(actual: Any, template: Any, options: Options) -> Any:
    """`actual` with the type, shape and labels of `template`. Both are plain data."""
    if is_frame(template):
        return _frame(actual, template, options)
    if is_series(template):
        return _series(actual, template, options)
    if isinstance(template, dict):
        return _mapping(actual, template, options)
    if isinstance(template, set):
        return _members(actual)
    if isinstance(actual, set):
        if not options.any_order:
            raise Mismatch(
                "value.type", f"it is a set, which has no order, not {kind_of(template)}"
            )
        actual = list(actual)
    if not isinstance(template, tuple) and (numeric := as_numbers(template)) is not None:
        return _array(actual, numeric, options)
    if isinstance(template, tuple | list | np.ndarray):
        items = _items(actual, len(template))
        if options.any_order:
            return items
        conformed = [_entry(n, items[n], model, options) for n, model in enumerate(template)]
        return tuple(conformed) if isinstance(template, tuple) else conformed
    return _single(actual, template)


def _entry(key: Any, actual: Any, template: Any, options: Options) -> Any:
    """`conform` for one entry of a container, which a mismatch then names."""
    try:
        return conform(actual, template, options)
    except Mismatch as mismatch:
        clause = f"in its entry [{show(key)}], {mismatch}"
        raise Mismatch(mismatch.code, clause, *mismatch.about) from None


def label(key: Any) -> str:
    """One spelling for 3, 3.0 and "3" as a key or a row's label."""
    if isinstance(key, tuple):
        return ", ".join(map(label, key))
    if isinstance(key, float) and key.is_integer():
        key = int(key)
    return (
        str(key) if isinstance(key, str) or (type(key) is int and abs(key) < 2**63) else show(key)
    )


def _single(actual: Any, template: Any) -> Any:
    if (is_series(actual) or isinstance(actual, np.ndarray)) and actual.size == 1:
        actual = actual.item()
    if not isinstance(actual, type(template)):
        wanted = "text" if isinstance(template, str) else kind_of(template)
        raise Mismatch("value.type", f"it is {kind_of(actual)}, not {wanted}")
    return actual


def _array(actual: Any, template: np.ndarray, options: Options) -> Any:
    array = as_numbers(actual)
    if array is None:
        one, many = _TRUTHS if template.dtype == bool else ("a number", "numbers")
        wanted = f"{many} in shape {template.shape}" if template.ndim else one
        raise Mismatch("value.type", f"it is {kind_of(actual)}, not {wanted}")
    if options.dtype and array.size and _ELEMENTS[array.dtype.kind] is not options.dtype:
        found, wanted = _ELEMENTS[array.dtype.kind].__name__, options.dtype.__name__
        raise Mismatch("value.type", f"it holds numbers of type {found}, not {wanted}")
    if template.ndim == 0:
        if array.size != 1 or isinstance(actual, list | tuple):
            raise Mismatch("value.shape", f"it is {kind_of(actual)}, not a single number")
        return array.item()
    one_column = is_frame(actual) and template.ndim == 1 and array.shape[1] == 1
    if (options.flat or one_column) and array.squeeze().shape == template.squeeze().shape:
        return array.reshape(template.shape)
    if array.shape != template.shape:
        raise Mismatch("value.shape", f"it has shape {array.shape}, not {template.shape}")
    return array


def _members(actual: Any) -> set[Any]:
    """A list may stand for a set, if nothing in it occurs twice."""
    items = _items(actual, None)
    try:
        members = set(items)
    except TypeError:
        raise Mismatch("value.type", f"it is {kind_of(actual)}, not a set") from None
    if len(members) < len(items):
        raise Mismatch("value.extra", "some of its items occur twice")
    return members


def _items(actual: Any, length: int | None) -> list[Any]:
    if is_frame(actual):
        actual = actual.iloc[:, 0] if actual.shape[1] == 1 else actual.to_numpy()
    is_array = isinstance(actual, np.ndarray) and actual.ndim > 0
    if not (is_array or is_series(actual) or isinstance(actual, list | tuple | set)):
        wanted = "a set" if length is None else f"a sequence of {length} items"
        raise Mismatch("value.type", f"it is {kind_of(actual)}, not {wanted}")
    if length not in (None, len(actual)):
        raise Mismatch("value.shape", f"it has {len(actual)} items, not {length}")
    return list(actual)


def _positions(actual: Any, wanted: Any, noun: str, extra: bool = False) -> list[int]:
    """Where each wanted label stands among the actual ones."""
    have, need = list(map(label, actual)), list(map(label, wanted))
    if have == need:
        return list(range(len(need)))
    where = {name: position for position, name in enumerate(have)}
    if missing := [name for name in need if name not in where]:
        lacked = [key for key in wanted if label(key) not in where]
        needed = set(need)
        unasked = [key for key in actual if label(key) not in needed]
        has = f"{_listed(unasked)} instead" if unasked and len(have) > 5 else _listed(actual)
        clause = f"it lacks the {noun} {_listed(lacked)}; it has {has}"
        raise Mismatch("value.lacks", clause, *missing)
    if not extra and (unwanted := sorted(where.keys() - set(need))):
        spare = _listed(key for key in actual if label(key) in unwanted)
        raise Mismatch("value.extra", f"it should not have the {noun} {spare}", *unwanted)
    if len(where) < len(have):
        raise Mismatch("value.extra", f"some of its {noun} occur twice")
    return [where[name] for name in need]


def _listed(keys: Iterable[Any]) -> str:
    """Numbers go without quotes, or a student would make strings of them."""
    return show([key if type(key) in (int, float) else label(key) for key in keys])


def _mapping(actual: Any, template: dict[Any, Any], options: Options) -> dict[Any, Any]:
    if not (isinstance(actual, dict) or is_series(actual)):
        raise Mismatch("value.type", f"it is {kind_of(actual)}, not a dict")
    items = [item for _, item in actual.items()]
    order = zip(template, _positions(actual.keys(), template, "keys"), strict=True)
    return {key: _entry(key, items[position], template[key], options) for key, position in order}


def _rows(actual: Any, template: Any, options: Options) -> Any:
    if len(actual) != len(template):
        raise Mismatch("value.shape", f"it has {len(actual)} rows, not {len(template)}")
    numbered = np.array_equal(template.index, np.arange(len(template)))
    if options.any_order or numbered:
        return actual.set_axis(template.index)
    order = _positions(actual.index, template.index, "row labels")
    return actual.iloc[order].set_axis(template.index)


def _series(actual: Any, template: Any, options: Options) -> Any:
    series = type(template)
    if is_frame(actual) and actual.shape[1] == 1:
        actual = actual.iloc[:, 0]
    elif isinstance(actual, dict):
        actual = series(list(actual.values()), list(actual))
    elif not is_series(actual):
        actual = series(list(conform(actual, template.to_numpy(), options)), template.index)
    return _numeric_like(_rows(actual, template, options), template, "it")


def _frame(actual: Any, template: Any, options: Options) -> Any:
    if is_series(actual) and template.shape[1] == 1:
        actual = actual.to_frame(template.columns[0])
    if not is_frame(actual):
        raise Mismatch("value.type", f"it is {kind_of(actual)}, not a DataFrame")
    order = _positions(actual.columns, template.columns, "columns", options.extra_columns)
    frame = _rows(actual.iloc[:, order].set_axis(template.columns, axis=1), template, options)
    for position, dtypes in enumerate(zip(frame.dtypes, template.dtypes, strict=True)):
        if dtypes[0] != dtypes[1]:
            what = f"its column {template.columns[position]!r}"
            column = _numeric_like(frame.iloc[:, position], template.iloc[:, position], what)
            frame.isetitem(position, column)
    return frame


def _numeric_like(column: Any, template: Any, what: str) -> Any:
    if template.dtype.kind not in "biufc" or column.dtype.kind in "biufc":
        return column
    values = as_numbers(column)
    if values is None or values.ndim != 1:
        raise Mismatch("value.type", f"{what} holds something other than numbers")
    return type(column)(values, column.index)
