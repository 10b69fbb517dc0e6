"""Checks that students see and run. They guide; hidden tests decide the mark."""

import inspect
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from autograder.checks import explaining, rules, slips
from autograder.checks.compare import difference
from autograder.checks.figures import capture, fingerprints
from autograder.checks.figures.contents import Bars as Bars
from autograder.checks.figures.contents import Curve as Curve
from autograder.checks.figures.contents import Image as Image
from autograder.checks.figures.contents import Line as Line
from autograder.checks.figures.contents import Points as Points
from autograder.checks.figures.matching import require_figure
from autograder.checks.figures.outline import require_outline
from autograder.checks.figures.reading import doubting_the_unseen
from autograder.checks.figures.wording import listed
from autograder.checks.forms import Options, Shape, as_numbers, has_shape, is_frame, wrong_type
from autograder.checks.program import Program
from autograder.checks.showing import kind_of, show, show_call
from autograder.checks.verdicts import Failure, NotAttempted, Unclear
from autograder.text import words_by_line
from autograder.wire.expressions import Code
from autograder.wire.values import classes_of, plain

capture.watch()
explaining.watch()
fingerprints.stamp_displays()


def equal(actual: Any, expected: Any, **options: Any) -> None:
    """Check that a value is the expected one, allowing for rounding and for a list or an array."""
    what, classes, looseness = _first_argument(), classes_of(actual), Options(**options)
    if wrong_type(classes, looseness) or difference(actual := plain(actual), expected, looseness):
        raise _having_seen(
            actual, slips.wrong_value(what, actual, expected, looseness, classes=classes)
        )
    _passed(f"{what} is right")


def prints(text: str, function: Any, /, *args: Any, **kwargs: Any) -> None:
    """Check what a call prints. Blank lines and the width of spaces do not count."""
    with redirect_stdout(io.StringIO()) as output:
        result = function(*args, **kwargs)
    printed, call = output.getvalue(), show_call(function.__name__, args, kwargs)
    if words_by_line(printed) != words_by_line(text):
        failure = slips.wrong_text(f"`{function.__name__}`", printed, text, call, result)
        raise _having_seen(words_by_line(printed), failure)
    _passed(f"`{call}` prints the right text")


def raises(error: type[Exception], function: Any, /, *args: Any, **kwargs: Any) -> None:
    """Check that a call is refused with this class of exception."""
    call = show_call(function.__name__, args, kwargs)
    try:
        result = function(*args, **kwargs)
    except error:
        return _passed(f"`{call}` raises {error.__name__}")
    message = f"`{call}` should raise {error.__name__}, but returned {show(result)}."
    raise Failure(message, code="not-raised")


def holds(condition: Any, claim: str) -> None:
    """Check a claim such as "each row sums to 1"."""
    if not condition:
        raise Failure(f"This should hold, but does not: {claim}.")
    _passed(claim)


def shape(value: Any, expected: Shape) -> None:
    """Check the shape of an array, a list or a table. None stands for any length."""
    what = _first_argument()
    _passed(f"{what} has shape {_require_shape(what, value, expected)}")


def variable(name: str, shape: Shape | None = None, columns: list[Any] | None = None) -> None:
    """Check that a variable exists, and has the given shape and columns."""
    namespace = sys._getframe(1).f_globals
    if name not in namespace or namespace[name] is ...:
        raise explaining.undefined(name, namespace)
    value = namespace[name]
    if value is None:
        raise Failure(f"`{name}` is None.", *slips.NOT_RETURNED, code="value.type", about=[name])
    if columns is not None:
        _require_columns(f"`{name}`", value, columns)
    if shape is not None:
        _require_shape(f"`{name}`", value, shape)
    _passed(f"`{name}` {'is defined' if shape is columns is None else 'has the right form'}")


def figure(*contents: Any, **demands: Any) -> None:
    """Check that this task's figure has what it asks for, such as `lines=2, legend=True`."""
    if not (drawn := capture.of_this_task()):
        hint = "Run the cell that draws it, mend any error that stops it, and check again."
        raise NotAttempted("No figure was drawn for this task.", hint, code="blank.figure")
    try:
        with doubting_the_unseen(drawn):
            _passed(f"the figure shows {_require_figure(drawn, contents, demands)}")
    except Unclear as doubt:
        if _is_graded():
            raise
        print(f"? {doubt} It may well be right.")


def loops_only(function: Any) -> None:
    """Check that a function and its helpers do their arithmetic in loops."""
    rules.loops_only(_program(function), name := _name_of(function))
    _passed(f"`{name}` uses only loops")


def no_loops(function: Any) -> None:
    """Check that a function and its helpers work on whole arrays."""
    rules.no_loops(_program(function), name := _name_of(function))
    _passed(f"`{name}` has no loop")


def uses(function: Any, *wanted: str) -> None:
    """Check that a function or a helper refers to one of these, such as "numpy.linalg.eigh"."""
    rules.uses(_program(function), name := _name_of(function), wanted)
    _passed(f"`{name}` uses what the task asks for")


def avoids(function: Any, *banned: str) -> None:
    """Check that a function and its helpers refer to none of these."""
    rules.avoids(_program(function), name := _name_of(function), banned)
    _passed(f"`{name}` takes no forbidden shortcut")


def compiled(function: Any) -> None:
    """Check that numba has compiled a function, or a helper of it. Call the function first."""
    namespace, name = sys._getframe(1).f_globals, _name_of(function)
    helpers = rules.functions_behind(_program(function), name)[1:]
    if not Code(rules.ANY_COMPILED)(function, *map(namespace.get, helpers)):
        raise rules.not_compiled(name)
    _passed(f"{_first_argument()} is compiled")


@contextmanager
def optional(*names: str) -> Iterator[None]:
    """Around the checks of a step with no points: leaving it unwritten is then no error.

    `names` are those that the step has to define, where its stub does not.
    """
    try:
        yield
    except (NotImplementedError, NotAttempted, NameError) as error:
        is_slip = isinstance(error, NameError) and error.name not in names
        if is_slip or _is_graded():
            raise
        print("– This step is optional, and is not written yet.")


def _is_graded() -> bool:
    """Grading and `autograder check` take a cell with no error for one that passed."""
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _require_figure(drawn: object, contents: tuple[Any, ...], demands: dict[str, Any]) -> str:
    if not contents:
        return require_outline(drawn, **demands)
    require_figure(drawn, contents, **demands)
    return listed(map(str, contents))


def _having_seen(value: Any, failure: Failure) -> Failure:
    failure.seen = value
    return failure


def _passed(claim: str) -> None:
    print(f"✓ {claim}")


def _first_argument() -> str:
    """The text of the first argument in the notebook's call of a check."""
    import ast

    import executing

    call = executing.Source.executing(sys._getframe(2)).node
    return f"`{ast.unparse(call.args[0])}`" if isinstance(call, ast.Call) and call.args else "It"


def _require_shape(what: str, value: Any, expected: Shape) -> tuple[int, ...]:
    found = getattr(value if hasattr(value, "shape") else as_numbers(value), "shape", None)
    if found is None and isinstance(value, list | tuple) and len(expected) == 1:
        found = (len(value),)
    if found is not None and is_frame(value) and len(expected) == found[1] == 1:
        found = found[:1]
    if found is None or not has_shape(tuple(found), expected):
        wanted = str(expected).replace("None", "any")
        hint = slips.NOT_RETURNED if value is None else ()
        message = f"{what} should have shape {wanted}, but is {kind_of(plain(value))}."
        raise _having_seen(found, Failure(message, *hint, code="value.shape", about=[what]))
    return tuple(found)


def _require_columns(what: str, value: Any, columns: list[Any]) -> None:
    if not is_frame(value):
        message = f"{what} should be a DataFrame, but is {kind_of(plain(value))}."
        raise Failure(message, code="value.type", about=[what])
    present = list(map(str, value.columns))
    if missing := [str(column) for column in columns if str(column) not in present]:
        message = f"{what} lacks the columns {show(missing)}. It has {show(present)}."
        raise Failure(message, code="value.lacks", about=[what, *missing])


def _name_of(function: Any) -> str:
    """What the notebook calls it, which for a lambda or an alias is not its `__name__`."""
    own = getattr(function, "__name__", "")
    names = [name for name, value in sys._getframe(2).f_globals.items() if value is function]
    return own if own in names or not names else names[0]


def _program(function: Any) -> Program:
    namespace = sys._getframe(2).f_globals
    cells = namespace.get("In") or [inspect.getsource(sys.modules[function.__module__])]
    return Program([(cell, True) for cell in cells])
