"""The arguments of one call, and what a function of the judge's does with them."""

import io
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from autograder.checks.mistakes import Function
from autograder.judging.memo import remembered
from autograder.judging.remote import Reply
from autograder.wire import messages, values
from autograder.wire.expressions import Code


@dataclass(frozen=True)
class Case:
    args: tuple[Any, ...]
    kwargs: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Any) -> "Case":
        return case if isinstance(case, Case) else cls(case if type(case) is tuple else (case,))

    @property
    def size(self) -> int:
        return _size(self.args)

    def run(self, function: Function, through: Function | None = None) -> Reply:
        """Call it on a private copy of the arguments, as the student's would receive them."""
        tree = values.encode((self.args, self.kwargs), lambda code: {"code": code.source})
        args, kwargs = values.decode(tree, cache(lambda _, source: Code(source).evaluate()))
        before = values.snapshot(args, kwargs)
        with redirect_stdout(io.StringIO()) as printed:
            value = through(function, *args, **kwargs) if through else function(*args, **kwargs)
        text = printed.getvalue()[: messages.MAX_PRINTED]
        if value is not None or through:
            return Reply(value, text)
        modified = before != values.snapshot(args, kwargs)
        return Reply(value, text, modified, arguments=values.data_among(args, kwargs))

    def result(self, function: Function, through: Function | None = None) -> Reply:
        inputs = (function, through, self.args, self.kwargs)
        reply: Reply = remembered(lambda: self.run(function, through), *inputs)
        return reply


def _size(value: Any) -> int:
    if isinstance(value, list | tuple):
        return 1 + sum(map(_size, value))
    return getattr(value, "size", 1)
