"""Getting a student's values, in a form that a test can compute with."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks.compare import choices_of
from autograder.checks.forms import (
    Mismatch,
    Options,
    Shape,
    as_numbers,
    conform,
    has_shape,
    is_frame,
)
from autograder.checks.showing import kind_of
from autograder.checks.verdicts import Failure
from autograder.judging import answers, remote, session
from autograder.judging.remote import Handle
from autograder.wire.values import plain


def value(name: str) -> Any:
    """The student's variable as plain data, or a handle to it."""
    return answers.fetch(name).value


def handle(name: str) -> Handle:
    """A handle to the student's variable, even if it is data: `judge.handle("frame").head()`."""
    return remote.named(name)


def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    return remote.named(name)(*args, **kwargs)


def printed(name: str | None = None, /, *args: Any, **kwargs: Any) -> str:
    """What a call of the student's function prints or, with no name, what the answer cell did."""
    if name is None:
        return session.current().printed()
    return remote.invoke(remote.named(name), args, kwargs).printed


def repeat(function: str | Handle, times: int, *args: Any) -> list[Any]:
    """The results of `times` calls, made in one round trip."""
    handle = remote.named(function) if isinstance(function, str) else function
    return _results("lambda f, n, args: [f(*args) for _ in range(n)]", handle, times, args)


def each(name: str, arguments: Iterable[Any]) -> list[Any]:
    """The results of one call for each argument, made in one round trip."""
    arguments = list(arguments)
    calls = "lambda f, _, arguments: [f(argument) for argument in arguments]"
    return _results(calls, remote.named(name), len(arguments), arguments)


def _results(calls: str, handle: Handle, times: int, args: Sequence[Any]) -> list[Any]:
    name = remote.label_of(handle)
    results = remote.apply(calls, handle, times, args, label=name)
    if not isinstance(results, list) or len(results) != times:
        raise Failure("The calls could not be repeated.", code="unreadable", about=[name])
    return results


def set_attribute(handle: Handle, name: str, new_value: Any) -> None:
    remote.apply("setattr", handle, name, new_value, label=f"setting {name}")


def like(actual: Any, template: Any, what: str, **options: Any) -> Any:
    """`actual` in the form and shape of `template`, so that test code can compute with it."""
    try:
        return conform(plain(actual), choices_of(template)[0], Options(**options))
    except Mismatch as mismatch:
        message = f"{what} has the wrong form: {mismatch}."
        raise Failure(message, code=mismatch.code, about=[what, *mismatch.about]) from None


def array(actual: Any, shape: Shape, what: str) -> Any:
    """`actual` as a finite float array of `shape`, or as a float for the shape `()`."""
    numbers = as_numbers(actual := plain(actual))
    if numbers is not None and ((numbers.size == 1 and not shape) or is_frame(actual)):
        numbers = numbers.squeeze() if len(shape) < 2 else numbers
    if numbers is None or not has_shape(numbers.shape, shape):
        wanted = f"numbers in shape {shape}".replace("None", "any") if shape else "a number"
        message = f"{what} should be {wanted}, but is {kind_of(actual)}."
        raise Failure(
            message, code="value.type" if numbers is None else "value.shape", about=[what]
        )
    if not np.isfinite(numbers).all():
        raise Failure(f"{what} holds NaN or infinity.", code="value.not-finite", about=[what])
    if not np.allclose(numbers.imag, 0):
        raise Failure(f"{what} holds complex numbers.", code="value.type", about=[what])
    return numbers.real.astype(float)[()]


def data(name: str) -> Path:
    """The instructor's copy of a file that lies beside the notebook."""
    return session.current().data_folder / name
