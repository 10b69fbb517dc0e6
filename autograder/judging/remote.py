"""Reaching the student's variables, functions and objects, which stay in the sandbox."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from autograder.checks.showing import labelled, plainly, show, show_call
from autograder.checks.verdicts import Failure, PastALimit, stub, undefined_name
from autograder.judging import session
from autograder.model import Json
from autograder.wire import messages, values
from autograder.wire.expressions import Code


class Raised(Failure):
    """The student's code raised an exception of the class named `kind`."""

    def __init__(self, message: str, name: str, kind: str, words: str, classes: str = "") -> None:
        super().__init__(message, code="raised", about=[name, kind, words])
        self.kind = kind
        self.classes = classes.split()  # The names of that class and of its bases.


@dataclass(frozen=True)
class Reply:
    value: Any
    printed: str = ""
    modified: bool = False
    classes: tuple[str, ...] = ()  # Those of the value, before it became plain data.
    arguments: Any = None  # As the call left them, if that was asked for.


class Handle:
    """An object of the student's. Calls, attributes and operators are carried out over there."""

    __array_ufunc__ = None  # So that NumPy leaves `array + handle` to the handle.
    __hash__ = object.__hash__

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

    def __setitem__(self, key: Any, item: Any) -> None:
        label = f"{self._label}[{show(key)}] = {show(item)}"
        apply("__import__('operator').setitem", self, key, item, label=label)

    def __iter__(self) -> Iterator[Any]:
        """One item at a time, since a generator need not end."""
        label = f"iter({self._label})"
        iterator = apply("iter", self, label=label)
        while isinstance(iterator, Handle) and (step := _step(iterator)):
            yield step[0]

    def __next__(self) -> Any:
        if step := _step(self):
            return step[0]
        raise Failure(
            f"`{self._label}` has too few items.", code="value.shape", about=[self._label]
        )

    def __deepcopy__(self, memo: Any) -> "Handle":
        return self


def _step(iterator: Handle) -> list[Any]:
    """The next item in a list, which is empty at the end."""
    take = "lambda items: list(__import__('itertools').islice(items, 1))"
    step = apply(take, iterator, label=f"next({iterator._label})")
    return step if isinstance(step, list) else []


def _conversion(function: str, result: Any) -> Callable[[Handle], Any]:
    """Python insists on the type of these results."""

    def convert(handle: Handle) -> Any:
        value = apply(function, handle, label=(label := f"{function}({handle._label})"))
        if type(value) is not result or (function == "len" and not 0 <= value <= sys.maxsize):
            raise _unreadable(label, f"it is {show(value)}")
        return value

    return convert


def _operator(template: str, otherwise: Any = None) -> Callable[..., Any]:
    """`template` applies it to the handle `{0}`, and to `{1}` if it has two operands."""

    def operate(*operands: Any) -> Any:
        label = template.format(*map(label_of, operands))
        if not (session.current().in_scenario or all(isinstance(o, Handle) for o in operands)):
            # In `result == 8`, an object that agrees with anything must not be asked.
            if otherwise is None:
                raise TypeError(f"`{label}` mixes a handle and data, which needs `through=`")
            return otherwise
        names = "ab"[: len(operands)]
        return apply(
            f"lambda {', '.join(names)}: {template.format(*names)}", *operands, label=label
        )

    return operate


def _add_operators() -> None:
    arithmetic = {"add": "+", "sub": "-", "mul": "*", "matmul": "@", "truediv": "/", "pow": "**"}
    arithmetic |= {"floordiv": "//", "mod": "%", "and": "&", "or": "|", "xor": "^"}
    order = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
    results = {"len": int, "str": str, "repr": str, "bool": bool, "int": int, "float": float}
    methods = {
        **{name: _operator(f"{{0}} {sign} {{1}}") for name, sign in (arithmetic | order).items()},
        **{f"r{name}": _operator(f"{{1}} {sign} {{0}}") for name, sign in arithmetic.items()},
        **{name: _conversion(name, result) for name, result in results.items()},
        "eq": _operator("{0} == {1}", otherwise=False),
        "ne": _operator("{0} != {1}", otherwise=True),
        "contains": _operator("{1} in {0}"),
        "neg": _operator("-{0}"),
        "invert": _operator("~{0}"),
        "abs": _operator("abs({0})"),
    }
    for name, method in methods.items():
        setattr(Handle, f"__{name}__", method)


_add_operators()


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
    arguments: bool = False,
) -> Reply:
    """`watch` asks whether the arguments were modified, and `arguments` for their new values."""
    call = values.encode((function, args, kwargs), _address)
    name = label or label_of(function)
    wanted = {"watch": watch, "figures": figures, "arguments": arguments}
    try:
        reply = session.current().ask({"op": "call", "call": call} | wanted)
    except PastALimit as stop:
        details = "" if label else labelled(called=show_call(name, args, kwargs))
        raise PastALimit(f"`{name}`", stop.cause, details) from None
    if "value" not in reply:
        raise _failure(reply, name, "" if label else show_call(name, args, kwargs))
    result = label or f"{name}({'…' if args or kwargs else ''})"
    printed = _text(reply, "printed", messages.MAX_PRINTED)
    if session.current().in_scenario:
        print(printed, end="")
    return Reply(
        _decoded(reply["value"], result),
        printed,
        reply.get("modified") is True,
        tuple(_text(reply, "classes").split()),
        _decoded(reply.get("arguments"), f"the arguments of {name}"),
    )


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


def _text(reply: Json, key: str, length: int = 2000) -> str:
    text = reply.get(key)
    return text[:length] if isinstance(text, str) else ""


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
    headline = f"`{name}` raised {error}: {plainly(words)}".rstrip(": ")
    message = f"{headline}\n{labelled(**details)}" if details else headline
    return Raised(message, name, error, words, _text(reply, "classes"))


def _unreadable(name: str, cause: str) -> Failure:
    return Failure(f"`{name}` could not be examined: {cause}.", code="unreadable", about=[name])


def _undefined(name: str, similar: Any) -> Failure:
    # A name that the notebook gives, or that another task asks for, is no misspelling.
    names = [n for n in similar[:3] if isinstance(n, str)] if isinstance(similar, list) else []
    return undefined_name(name, [n for n in names if not session.current().program().is_given(n)])
