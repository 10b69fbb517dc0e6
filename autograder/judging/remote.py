"""Reaching the student's variables, functions and objects, which stay in the sandbox."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autograder.checks.showing import labelled, show, show_call
from autograder.checks.verdicts import Failure, stub, undefined_name
from autograder.judging import session
from autograder.model import Json
from autograder.wire import messages, values
from autograder.wire.expressions import Code


class Raised(Failure):
    """The student's code raised an exception of the class named `kind`."""

    def __init__(self, message: str, name: str, kind: str, words: str) -> None:
        super().__init__(message, code="raised", about=[name, kind, words])
        self.kind = kind


@dataclass(frozen=True)
class Reply:
    value: Any
    printed: str = ""
    modified: bool = False


class Handle:
    """An object of the student's. Calls, attributes and indexing are carried out over there."""

    # No public attribute of its own, since each would hide one of the student's.
    def __init__(self, address: Json, label: str, kind: str = "object") -> None:
        self._address, self._label, self._kind = address, label, kind

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return invoke(self, args, kwargs).value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return apply("getattr", self, name, label=f"{self._label}.{name}")

    def __getitem__(self, key: Any) -> Any:
        return apply("lambda x, key: x[key]", self, key, label=f"{self._label}[{show(key)}]")

    def __iter__(self) -> Iterator[Any]:
        items = apply("list", self, label=f"list({self._label})")
        return iter(items if isinstance(items, list) else [])

    def __deepcopy__(self, memo: Any) -> "Handle":
        return self

    def __repr__(self) -> str:
        return f"<{self._kind}>"


def named(name: str) -> Handle:
    return Handle({"name": name}, name)


def kind(value: Any) -> str:
    """The name of the class of a handle's object, or of plain data."""
    return value._kind if isinstance(value, Handle) else type(value).__name__


def label_of(value: Any) -> str:
    return value._label if isinstance(value, Handle) else show(value)


def apply(expression: str, *args: Any, label: str) -> Any:
    """Call the function that `expression` stands for in the sandbox. Messages call it `label`."""
    return invoke(Code(expression), args, {}, label=label).value


def invoke(
    function: Handle | Code,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    *,
    label: str = "",
    watch: bool = False,
    figures: bool = False,
) -> Reply:
    call = values.encode((function, args, kwargs), _address)
    reply = session.current().ask({"op": "call", "call": call, "watch": watch, "figures": figures})
    name = label or label_of(function)
    if "value" not in reply:
        raise _failure(reply, name, "" if label else show_call(name, args, kwargs))
    value = _decoded(reply["value"], label or f"{name}({'…' if args or kwargs else ''})")
    return Reply(value, _text(reply, "printed"), reply.get("modified") is True)


def figures() -> Any:
    reply = session.current().ask({"op": "figures"})
    if "value" not in reply:
        raise _failure(reply, "Reading your figures", "")
    return _decoded(reply["value"], "your figures")


def _address(value: Any) -> Json:
    if isinstance(value, Handle):
        return value._address
    if isinstance(value, Code):
        return {"code": value.source}
    raise TypeError(f"A {type(value).__name__} is not data. Pass it as judge.code(...).")


def _decoded(tree: Any, label: str) -> Any:
    def handle(tag: str, body: Any) -> Handle:
        match tag, body:
            case "handle", [int(number), str(class_name)]:
                return Handle({"handle": number}, label, class_name[:80])
        raise messages.WireError("it is malformed or too large")

    try:
        return values.decode(tree, handle)
    except messages.WireError as error:
        raise _unreadable(label, str(error)) from None


def _text(reply: Json, key: str) -> str:
    text = reply.get(key)
    return text[:2000] if isinstance(text, str) else ""


def _failure(reply: Json, name: str, call: str) -> Failure:
    if undefined := _text(reply, "undefined"):
        return _undefined(undefined, reply.get("similar"))
    error = _text(reply, "raised")
    if not error:
        return _unreadable(name, _text(reply, "unsendable"))
    if error == "NotImplementedError":
        return stub(name, "is not written yet, or needs something that is not")
    details = {k: v for k, v in {"called": call, "at": _text(reply, "line")}.items() if v}
    words = _text(reply, "message")
    headline = f"`{name}` raised {error}: {words}".rstrip(": ")
    return Raised(f"{headline}\n{labelled(**details)}" if details else headline, name, error, words)


def _unreadable(name: str, cause: str) -> Failure:
    return Failure(f"`{name}` could not be examined: {cause}.", code="unreadable", about=[name])


def _undefined(name: str, similar: Any) -> Failure:
    # A name that the notebook gives, or that another task asks for, is no misspelling.
    names = [n for n in similar[:3] if isinstance(n, str)] if isinstance(similar, list) else []
    return undefined_name(name, [n for n in names if not session.current().program().is_given(n)])
