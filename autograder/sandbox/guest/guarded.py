"""Arrays that refuse arithmetic as a whole. Source alone cannot tell `B[m]` from a number."""

from typing import Any

import numpy as np


class WholeArrayArithmetic(Exception):
    pass


class _Guarded(np.ndarray):
    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc in (np.multiply, np.matmul):
            raise WholeArrayArithmetic
        options.pop("out", None)
        return getattr(ufunc, method)(*map(np.asarray, inputs), **options)


def call_guarded(function: Any, *args: Any) -> None:
    """Runs in the student's process."""
    guarded = (arg.view(_Guarded) if isinstance(arg, np.ndarray) else arg for arg in args)
    getattr(function, "py_func", function)(*guarded)
