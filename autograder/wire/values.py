"""Python, NumPy and pandas values as trees of primitives, which `wire` can carry.

Decoding builds only the types listed here, so a student's subclass arrives as plain data and
no code comes with it. What is not data is left to the caller, as a one-entry dict of its own.
"""

import datetime
import numbers
import sys
from collections import abc, deque
from collections.abc import Callable
from decimal import Decimal
from pathlib import PurePath
from typing import Any

import numpy as np

from autograder.wire.messages import MAX_BYTES, MAX_ITEMS, WireError, check_size, pack

MAX_DEPTH = 40
MAX_KEYS = 50_000  # Bounds the cost of keys that were chosen to collide.
MAX_INTEGER_BYTES = 4096

_PRIMITIVES = frozenset({type(None), bool, float, str, bytes})
_BIG = 2**63
_READY = _PRIMITIVES | {int}
_DTYPES = {np.dtype(code).str: np.dtype(code) for code in "?bhilqBHILQefdFD"}
_SEQUENCES = (list, range, deque, abc.MutableSequence, abc.KeysView, abc.ValuesView, abc.ItemsView)

Encoder = Callable[[Any], Any]
Decoder = Callable[[str, Any], Any]


def encode(value: Any, other: Encoder) -> Any:
    return _Encoding(other).tree(value, 0)


def decode(tree: Any, other: Decoder) -> Any:
    """Rebuild a value from an untrusted tree. It can fail only with `WireError`."""
    try:
        return _Decoding(other).value(tree, 0)
    except WireError:
        raise
    except Exception as error:
        raise WireError("it is malformed") from error


def plain(value: Any) -> Any:
    """A copy of `value` as the wire would deliver it. Objects that are not data stay themselves."""
    kept: list[Any] = []

    def keep(item: Any) -> Any:
        kept.append(item)
        return {"kept": len(kept) - 1}

    return decode(encode(value, keep), lambda _, position: kept[position])


def snapshot(*values: Any) -> bytes:
    """Changes whenever the data in `values` do."""
    return pack(encode(values, id))


def data_among(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """The arguments that a call can change in place, or the only one."""
    data = [
        a
        for a in (*args, *kwargs.values())
        if isinstance(a, abc.Collection) and not isinstance(a, str)
    ]
    return data[0] if len(data) == 1 else tuple(data)


def is_a(value: Any, module: str, name: str) -> bool:
    """`isinstance` for a library that need not be imported."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name, ()))


def class_name(kind: type) -> str:
    """Such as "pandas.DataFrame", or "Bag" for a class of a notebook's or the reference's."""
    package = str(kind.__module__).partition(".")[0]
    is_bare = package in ("builtins", "__main__", "solutions")
    return kind.__name__ if is_bare else f"{package}.{kind.__name__}"


def classes_of(value: Any) -> list[str]:
    """The names of its class and its bases. NumPy's numbers count as Python's too."""
    kinds = [*type(value).__mro__, *([type(value.item())] if isinstance(value, np.generic) else [])]
    # To Python a bool is an int, but a task that asks for one does not want the other.
    return [class_name(kind) for kind in kinds if not (kind is int and bool in kinds)]


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise WireError(f"it is nested more than {MAX_DEPTH} deep")


class _Encoding:
    def __init__(self, other: Encoder) -> None:
        self.other = other
        self.item_count = 0

    def tree(self, value: Any, depth: int) -> Any:
        _check_depth(depth)
        match value:
            case None | bool() | bytes():
                return value
            case np.ndarray():
                return self.array(np.asarray(value), depth)
            case np.bool_():
                return bool(value)
            case numbers.Integral():
                return _integer(int(value))
            case numbers.Real() | Decimal():
                return float(value)
            case numbers.Complex():
                return {"complex": [float(value.real), float(value.imag)]}
            case str():
                return str.__str__(value)
            case PurePath() | datetime.date() | np.datetime64():
                return str(value)
            case tuple():
                return {"tuple": self.items(value, depth)}
            case set() | frozenset():
                return {"set": self.items(value, depth)}
            case abc.Mapping():
                return {
                    "dict": [self.items(value.keys(), depth), self.items(value.values(), depth)]
                }
            case _ if isinstance(value, _SEQUENCES):
                return self.items(value, depth)
        return self.library_value(value, depth)

    def library_value(self, value: Any, depth: int) -> Any:
        if is_a(value, "torch", "Tensor"):
            return self.array(value.numpy(force=True), depth)
        if is_a(value, "pandas", "DataFrame"):
            columns = [self.column(column, depth) for _, column in value.items()]
            axes = [self.labels(value.index, depth), self.labels(value.columns, depth)]
            return {"frame": [*axes, columns]}
        if is_a(value, "pandas", "Series"):
            name = self.tree(value.name, depth + 1)
            return {"series": [self.labels(value.index, depth), name, self.column(value, depth)]}
        if is_a(value, "pandas", "Index") or is_a(value, "pandas.api.extensions", "ExtensionArray"):
            return self.column(value, depth)
        return self.other(value)

    def items(self, values: abc.Collection[Any], depth: int) -> list[Any]:
        self.item_count += len(values) + 1
        if self.item_count > MAX_ITEMS:
            raise WireError(f"it holds more than {MAX_ITEMS:,} items")
        return [
            v
            if type(v) in _PRIMITIVES or (type(v) is int and -_BIG < v < _BIG)
            else self.tree(v, depth + 1)
            for v in values
        ]

    def array(self, array: np.ndarray, depth: int) -> Any:
        check_size(array.nbytes)
        if array.dtype.str in _DTYPES:
            return {"array": [array.dtype.str, list(array.shape), array.tobytes()]}
        items = array.astype(str) if array.dtype.kind in "mM" else array
        return {"objects": [list(array.shape), self.items(items.ravel().tolist(), depth)]}

    def column(self, column: Any, depth: int) -> Any:
        if isinstance(column.dtype, np.dtype) and column.dtype != object:
            return self.array(column.to_numpy(), depth)
        items = np.array(column, dtype=object)
        items[sys.modules["pandas"].isna(items)] = np.nan
        return self.array(items, depth)

    def labels(self, index: Any, depth: int) -> Any:
        return [self.items(index.names, depth), self.column(index, depth)]


def _integer(value: int) -> Any:
    if -_BIG < value < _BIG:
        return value
    return {"integer": value.to_bytes(value.bit_length() // 8 + 1, signed=True)}


class _Decoding:
    def __init__(self, other: Decoder) -> None:
        self.other = other

    def value(self, tree: Any, depth: int) -> Any:
        _check_depth(depth)
        if type(tree) in _READY:
            return tree
        if type(tree) is list:
            return self.items(tree, depth)
        [(kind, body)] = tree.items()
        match kind, body:
            case "tuple", list():
                return tuple(self.items(body, depth))
            case "set", list():
                return set(self.keys(body, depth))
            case "dict", [list(keys), list(values)]:
                return dict(zip(self.keys(keys, depth), self.items(values, depth), strict=True))
            case "integer", bytes() if len(body) <= MAX_INTEGER_BYTES:
                return int.from_bytes(body, signed=True)
            case "complex", [float(real), float(imaginary)]:
                return complex(real, imaginary)
            case "array", [str(dtype), list(shape), bytes(data)]:
                return _shaped(np.frombuffer(data, _DTYPES[dtype]).copy(), shape)
            case "objects", [list(shape), list(items)]:
                return _shaped(np.fromiter(self.items(items, depth), object, len(items)), shape)
            case "series", [index, name, column]:
                return self.series(index, name, column, depth + 1)
            case "frame", [index, names, list(columns)]:
                return self.frame(index, names, columns, depth + 1)
        return self.other(kind, body)

    def items(self, trees: list[Any], depth: int) -> list[Any]:
        return [t if type(t) in _READY else self.value(t, depth + 1) for t in trees]

    def keys(self, trees: list[Any], depth: int) -> list[Any]:
        if len(trees) > MAX_KEYS:
            raise WireError(f"it has more than {MAX_KEYS:,} keys or columns")
        return self.items(trees, depth)

    def column(self, tree: Any, depth: int) -> Any:
        values = self.value(tree, depth)
        if not isinstance(values, np.ndarray) or values.ndim != 1:
            raise WireError("it is malformed")
        return values.tolist() if values.dtype == object else values

    def labels(self, tree: Any, depth: int) -> Any:
        import pandas as pd

        names, labels = tree
        index = pd.Index(self.column(labels, depth))
        return index.set_names(self.items(names, depth)) if len(names) == index.nlevels else index

    def series(self, index: Any, name: Any, column: Any, depth: int) -> Any:
        import pandas as pd

        labels = self.labels(index, depth)
        return pd.Series(self.column(column, depth), labels, name=self.value(name, depth))

    def frame(self, index: Any, names: Any, columns: list[Any], depth: int) -> Any:
        import pandas as pd

        if len(columns) > MAX_KEYS:
            raise WireError(f"it has more than {MAX_KEYS:,} keys or columns")
        data = {position: self.column(column, depth) for position, column in enumerate(columns)}
        frame = pd.DataFrame(data, index=self.labels(index, depth))
        frame.columns = self.labels(names, depth)
        return frame


def _shaped(array: np.ndarray, shape: list[int]) -> np.ndarray:
    # An empty array costs no bytes, however long its other sides claim to be.
    if np.prod([max(side, 1) for side in shape], dtype=float) > (
        MAX_BYTES if array.size else MAX_ITEMS
    ):
        raise WireError("its shape is too large")
    return array.reshape(shape)
