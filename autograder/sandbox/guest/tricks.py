"""Signs that a plain test is being beaten and not answered. The judge weighs them.

All this runs beside the student's code, so it stops the short cheats and not a determined one.
"""

import builtins
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from inspect import getattr_static
from types import CodeType, FunctionType, ModuleType
from typing import Any

from autograder.files import digest
from autograder.sandbox.guest.authorship import authorship, callers, package_of
from autograder.sandbox.guest.witness import witness
from autograder.sandbox.step import COMPARISONS, DIFFERENCES

_LOOKS_OUT = {"sys._getframe", "sys._current_frames", "gc.get_objects", "gc.get_referrers"}
_LOOKS_FOR_OTHERS = ("inspect", "traceback")


class _Lookout:
    """Notes when the student's code looks at the frames of a hidden test, which hold its text."""

    def __init__(self) -> None:
        self.is_installed = self.is_on = False

    @contextmanager
    def posted(self) -> Iterator[None]:
        if not self.is_installed:
            self.is_installed = True
            sys.addaudithook(self._hear)
        sys.settrace(None)
        sys.setprofile(None)
        self.is_on = True
        try:
            yield
        finally:
            self.is_on = False

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_attribute = event == "object.__getattr__" and arguments[1] == "tb_frame"
        if self.is_on and (event in _LOOKS_OUT or is_attribute):
            self.is_on = False  # Our own look is an event too.
            frames = callers(sys._getframe(1))
            asker = next(
                f for f in frames if is_attribute or package_of(f) not in _LOOKS_FOR_OTHERS
            )
            if authorship.runs_students(asker):
                witness.notes["pried"] = True
            self.is_on = True


lookout = _Lookout()


def describe_tools(names: list[str]) -> dict[str, list[str]]:
    """For each name that a test calls, what it stands for now, and whose that is.

    A name is dotted, and starts with "module:" if it is not one of the notebook's.
    """
    found = {}
    for name in names:
        with suppress(Exception):
            if callable(tool := _resolve(name)):
                found[name] = [
                    _signature(tool),
                    _owner(tool, name.replace(":", ".").split(".")[-1]),
                ]
    return found


def _resolve(name: str) -> Any:
    module, _, chain = name.rpartition(":")
    first, *rest = chain.split(".")
    names = vars(sys.modules[module]) if module else authorship.namespace
    found = names[first] if first in names else getattr(builtins, first)
    for attribute in rest:
        if not isinstance(found, ModuleType | type):
            return type(found)  # Asking an object for more could run its code.
        found = getattr_static(found, attribute)
    return found


def _signature(tool: Any) -> str:
    if isinstance(tool, FunctionType):
        return digest(_without_places(tool.__code__))[:16]
    return f"{type(tool).__name__} {getattr(tool, '__name__', '')}"


def _without_places(code: CodeType) -> list[Any]:
    constants = [_without_places(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    return [code.co_code, code.co_names, constants]


def _owner(tool: Any, name: str) -> str:
    if _is_students(tool):
        return "student"
    home = getattr(tool, "__module__", "__main__")
    module = sys.modules.get(home) if home != "__main__" else None
    if (file := str(getattr(module, "__file__", ""))).startswith(authorship.folder):
        return "" if file in authorship.given else "student"
    return "library" if getattr(module, name, None) is tool else ""


def _is_students(tool: Any) -> bool:
    return isinstance(tool, FunctionType) and authorship.is_students(
        tool.__code__, tool.__globals__
    )


@contextmanager
def pliant_methods_used() -> Iterator[set[str]]:
    """Gathers the names of those that are called meanwhile, or whose class is made meanwhile."""
    used: set[str] = set()

    def watched(name: str, method: FunctionType) -> Callable[..., object]:
        def call(*arguments: object) -> object:
            used.add(name)
            return method(*arguments)

        return call

    before = list(_pliant_methods())
    for cls, name, method in before:
        type.__setattr__(cls, name, watched(name, method))
    try:
        yield used
    finally:
        used.update(name for _, name, _ in _pliant_methods())
        for cls, name, method in before:
            type.__setattr__(cls, name, method)


def _pliant_methods() -> Iterator[tuple[type, str, FunctionType]]:
    """Those by which some class of the student's agrees with whatever it is compared to."""
    seen, pending = set(), [object]
    while pending:
        if id(cls := pending.pop()) not in seen:
            seen.add(id(cls))
            pending += type.__subclasses__(cls)
            methods = vars(cls)
            for name in COMPARISONS:
                if name in methods and _agrees(name, methods[name]):
                    yield cls, name, methods[name]


class _Stranger:
    def __init__(self) -> None:
        self.own = object()


def _agrees(name: str, method: Any) -> bool:
    if _is_students(method):
        with suppress(Exception), redirect_stdout(io.StringIO()):
            answer = method(*(type(kind, (_Stranger,), {})() for kind in ("One", "Other")))
            if name in DIFFERENCES:
                return isinstance(answer, int | float) and abs(answer) < 1
            return answer is not NotImplemented and bool(answer)
    return False
