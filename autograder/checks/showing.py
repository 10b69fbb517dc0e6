"""Values and calls as short text for a student."""

import inspect
import re
import reprlib
import textwrap
from typing import Any

import numpy as np

from autograder.text import counted
from autograder.wire.values import is_a


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = 12
        self.maxlevel = 4
        self.maxstring = self.maxother = 200

    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.9g}"))

    def repr_int(self, value: int, level: int) -> str:
        if value.bit_length() > 10_000:
            return "an integer of thousands of digits"
        return super().repr_int(value, level)

    def repr_ndarray(self, array: np.ndarray, level: int) -> str:
        if array.dtype == object or array.size == 0:
            return f"{self.repr1(array.ravel()[:13].tolist(), level - 1)} of shape {array.shape}"
        return np.array2string(array, 88, precision=7, separator=", ", threshold=100)

    def repr_DataFrame(self, frame: Any, level: int) -> str:
        is_wide = frame.shape[1] > 5  # Its last columns are often the ones that a task adds.
        small = frame.iloc[:5, [0, 1, 2, -2, -1] if is_wide else slice(None)].map(self._cell)
        text = small.rename(index=self._cell, columns=self._cell)
        if is_wide:
            text.insert(3, "…", "…", allow_duplicates=True)
        text = text.to_string()
        whole = f"\n({counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')} in all)"
        return text if small.shape == frame.shape else text + whole

    def repr_Handle(self, handle: Any, level: int) -> str:
        return f"<{handle._kind}>"  # Its `repr` would run the student's code.

    def repr_Series(self, series: Any, level: int) -> str:
        return self.repr_DataFrame(series.to_frame(""), level).strip(" \n")

    def _cell(self, value: Any) -> str:
        if isinstance(value, float):
            return f"{value:.6g}"
        return value[:30] if isinstance(value, str) else self.repr1(value, 1)[:30]


_BRIEF = _Brief()


def show(value: Any) -> str:
    text = _BRIEF.repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 1500 else text[:1500] + " …"


def show_around(value: Any, place: tuple[int, ...]) -> str:
    """The part of an array, Series or frame that has the entry at `place` near its middle."""
    window = tuple(slice(max(at - 2, 0), max(at - 2, 0) + 5) for at in place)
    if not isinstance(value, np.ndarray):
        part = value.iloc[window]
        whole = " × ".join(map(str, value.shape))
        return show(part) + ("" if part.shape == value.shape else f"\n(part of {whole} entries)")
    ends = zip(window, value.shape, strict=True)
    where = ", ".join(f"{each.start}:{min(each.stop, size)}" for each, size in ends)
    return f"{show(value[window])} (the part [{where}])"


def kind_of(value: Any) -> str:
    """What a value is, to follow "it is"."""
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if is_a(value, "pandas", "DataFrame") or is_a(value, "pandas", "Series"):
        return f"a {type(value).__name__} of shape {value.shape}"
    if isinstance(value, list | tuple | dict | set):
        return f"a {type(value).__name__} of length {len(value)}"
    return show(value)


def show_call(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    shown = [*map(show, args), *(f"{key}={show(value)}" for key, value in kwargs.items())]
    if any("\n" in text for text in shown) or sum(map(len, shown)) > 80:
        return f"{name}(\n" + textwrap.indent(",\n".join(shown), "    ") + "\n)"
    return f"{name}({', '.join(shown)})"


def show_steps(name: str, scenario: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    """What a scenario did with `name`: its docstring, and its arguments by their names."""
    signature = inspect.signature(scenario)
    if any(each.kind is each.VAR_POSITIONAL for each in signature.parameters.values()):
        call = show_call(name, args, kwargs)  # It passes them on.
        return f"{scenario.__doc__.strip()}\nas {call}" if scenario.__doc__ else call
    _, *given = signature.bind(name, *args, **kwargs).arguments.items()
    lines = [(scenario.__doc__ or f"{name}, in a test of several steps").strip()]
    for parameter, value in given:
        start = f"with {parameter} = "
        lines.append(start + show(value).replace("\n", "\n" + " " * len(start)))
    return "\n".join(lines)


def plainly(error: str) -> str:
    """The text of an error, with NumPy's talk of gufuncs and core dimensions put in plain words."""
    return re.sub(
        r"(?<=matmul: )Input operand 1 has a mismatch.*size (\d+) is different from (\d+)\)",
        r"the two sides of `@` do not fit. A row of the left one has length \2, "
        r"but a column of the right one has length \1.",
        error,
    )


def labelled(**lines: str) -> str:
    """Lines such as "expected: 3", with the texts aligned."""
    width = max(map(len, lines)) + 4
    return "\n".join(
        f"  {label}:".ljust(width) + text.replace("\n", "\n" + " " * width)
        for label, text in lines.items()
    )
