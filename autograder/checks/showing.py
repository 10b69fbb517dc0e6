"""Values and calls as short text for a student."""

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
        small = frame.iloc[:5, :5].map(self._cell)
        text = small.rename(index=self._cell, columns=self._cell).to_string()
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


def labelled(**lines: str) -> str:
    """Lines such as "expected: 3", with the texts aligned."""
    width = max(map(len, lines)) + 4
    return "\n".join(
        f"  {label}:".ljust(width) + text.replace("\n", "\n" + " " * width)
        for label, text in lines.items()
    )
