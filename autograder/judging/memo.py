"""Results of the reference, computed once for a class instead of once for each student."""

import copy
import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any

from cachetools import LRUCache

from autograder.judging import session
from autograder.wire import messages, values
from autograder.wire.expressions import Code

_results: LRUCache[Any, Any] = LRUCache(maxsize=4096)


class _Personal(Exception):
    """An input may differ from one student to the next in a way that no key can see."""


def remembered(compute: Callable[[], Any], *inputs: Any) -> Any:
    """`compute()`, reused while `inputs` stay the same. Callers must not change the result."""
    functions: list[Any] = []

    def identify(value: Any) -> Any:
        if isinstance(value, Code):
            return {"code": value.source}
        if isinstance(value, partial):
            return values.encode((value.func, value.args, value.keywords), identify)
        if not _belongs_to_a_module(value):
            raise _Personal
        functions.append(value)
        return {"function": len(functions)}

    try:
        digest = hashlib.sha256(messages.pack(values.encode(inputs, identify))).digest()
    except (_Personal, messages.WireError):
        return compute()
    key = (digest, *functions)
    if key in _results:
        return _results[key]
    asked = session.questions_asked()
    result = compute()
    if session.questions_asked() == asked:  # Otherwise it depends on this student's answers.
        _results[key] = result
    return result


def once(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`function(*args, **kwargs)`, computed once for the class."""

    def compute() -> Any:
        return function(*copy.deepcopy(args), **copy.deepcopy(kwargs))

    return copy.deepcopy(remembered(compute, "once", function, args, kwargs))


def forget_all() -> None:
    _results.clear()


def _belongs_to_a_module(value: Any) -> bool:
    """A closure, or a function written in a hidden region, can see one student's values."""
    if not callable(value) or type(value).__module__.startswith("autograder."):
        return False
    is_local = "<locals>" in getattr(value, "__qualname__", "<locals>")
    module = getattr(value, "__module__", None)
    return not is_local and not hasattr(value, "__self__") and module not in (None, "__main__")
