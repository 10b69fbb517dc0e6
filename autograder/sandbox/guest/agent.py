"""Answers the judge's questions from inside the student's process. It knows no right answer."""

import difflib
import io
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, partial
from typing import Any

from autograder.checks.figures import capture
from autograder.model import Json
from autograder.sandbox.guest.guarded import call_guarded
from autograder.sandbox.guest.shell import notebook_frames
from autograder.sandbox.guest.witness import witness
from autograder.wire import messages, values
from autograder.wire.expressions import Code


class _Undefined(messages.WireError):
    """A request names a variable that the student has not defined."""


class _Printed(io.StringIO):
    """Keeps only the start of what is written."""

    def write(self, text: str) -> int:
        if self.tell() < messages.MAX_PRINTED:
            super().write(text[: messages.MAX_PRINTED])
        return len(text)


class Agent:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.kept: list[Any] = []

    def answer(self, request: Json) -> bytes:
        """Carry out a request, and frame the reply."""
        try:
            return messages.frame(getattr(self, request["op"])(request) | witness.take())
        except _Undefined as undefined:
            (name,) = undefined.args
            return messages.frame({"undefined": name, "similar": self._similar(name)})
        except messages.WireError as error:
            return messages.frame({"unsendable": str(error)})
        except BaseException as error:
            witness.failure(error)
            frames = notebook_frames(error)
            kind, line = type(error).__name__, frames[-1].line if frames else ""
            classes = " ".join(each.__name__ for each in type(error).__mro__)
            reply = {"raised": kind, "classes": classes, "message": str(error)[:500], "line": line}
            return messages.frame(reply | witness.take())

    def call(self, request: Json) -> Json:
        # An expression that occurs twice in a call is one object, as a name would be.
        function, args, kwargs = values.decode(request["call"], cache(self._resolve))
        before = values.snapshot(args, kwargs) if request["watch"] else None
        start, printed = capture.mark(), _Printed()
        try:
            with redirect_stdout(printed), redirect_stderr(_Printed()):
                result = function(*args, **kwargs)
            if request["figures"]:
                result = capture.described(start)
        finally:
            capture.forget(start)  # What a call draws is not among the student's own figures.
        arguments = values.data_among(args, kwargs) if request["arguments"] else None
        return {
            "value": values.encode(result, self._keep),
            "printed": printed.getvalue(),
            "modified": before is not None and before != values.snapshot(args, kwargs),
            "classes": " ".join(values.classes_of(result)),
            "arguments": values.encode(arguments, self._keep),
        }

    def figures(self, request: Json) -> Json:
        return {"value": values.encode(capture.described(), self._keep)}

    def _keep(self, value: Any) -> Json:
        self.kept.append(value)
        return {"handle": [len(self.kept) - 1, type(value).__name__]}

    def _resolve(self, kind: str, body: Any) -> Any:
        if kind == "handle":
            return self.kept[body]
        if kind == "guarded":
            return partial(call_guarded, self._resolve("name", body))
        if kind == "code":
            return Code(body).evaluate()
        if body not in self.namespace:
            raise _Undefined(body)
        return self.namespace[body]

    def _similar(self, name: str) -> list[str]:
        known = {n.lower(): n for n in self.namespace if isinstance(n, str) and n[:1] != "_"}
        return [known[n] for n in difflib.get_close_matches(name.lower(), known, 3, cutoff=0.8)]
