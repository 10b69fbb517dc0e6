"""Known wrong answers, and versions of the reference that make them."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from types import FunctionType, ModuleType
from typing import Any, TypeGuard

from autograder.checks.codes import lineage, require_known
from autograder.checks.verdicts import Failure, NotAttempted

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Mistake:
    """An edit of the model answer that students really make. See `docs/checks.md`."""

    name: str
    cell: str = field(kw_only=True)
    edit: dict[str, str] = field(kw_only=True)
    hint: str = field(kw_only=True)
    gives: Function | None = field(kw_only=True, default=None)
    code: str = field(kw_only=True, default="")
    about: str | tuple[str, ...] = field(kw_only=True, default=())
    says: str = field(kw_only=True, default="")

    def __post_init__(self) -> None:
        if self.code:
            require_known(self.code)
        elif self.about:
            raise ValueError(f"The mistake {self.name!r} has `about`, which needs a `code`.")

    def shows_in(self, failure: Failure) -> bool:
        """Whether the failure has the `code`, `about` and `says` that this mistake gives."""
        finding = failure.finding
        if not self.code:
            attempted = not isinstance(failure, NotAttempted)
            return attempted and bool(self.says) and self.says in finding.message
        about = {self.about} if isinstance(self.about, str) else set(self.about)
        return (
            self.code in lineage(finding.code)
            and (not about or not about.isdisjoint(finding.about))
            and self.says in finding.message
        )

    def fits(self, source: str) -> bool:
        return all(old in source for old in self.edit)

    def apply(self, source: str) -> str:
        for old, new in self.edit.items():
            source = source.replace(old, new)
        return source

    def explain(self, failure: Failure) -> Failure:
        failure.finding = replace(failure.finding, hint=self.hint, mistake=self.name)
        return failure

    def version_of(self, reference: Function | None) -> Function | None:
        """What takes the place of `reference` under this mistake, if that is known."""
        if self.gives or self.code or self.says or reference is None:
            return self.gives
        target = inspect.unwrap(getattr(reference, "func", reference))
        name = getattr(target, "__name__", "")
        return _rebound(reference, lambda module: _edited(module, self, name))


Mistakes = Sequence[Mistake]


@contextmanager
def hinting(mistakes: Iterable[Mistake]) -> Iterator[None]:
    """Give a failure the hint of the first mistake that shows in it."""
    try:
        yield
    except Failure as failure:
        mistakes = list(mistakes)
        explained = any(mistake.hint == failure.finding.hint for mistake in mistakes)
        for mistake in [] if explained else mistakes:
            if mistake.shows_in(failure):
                raise mistake.explain(failure) from None
        raise


def with_helpers(reference: Function, helpers: dict[str, Any]) -> Function | None:
    """`reference`, calling `helpers` in place of its module's functions of those names."""

    def patched(module: ModuleType) -> ModuleType:
        copy = _run_module(module, inspect.getsource(module))
        vars(copy).update(helpers)
        return copy

    return _rebound(reference, patched)


def _rebound(function: Any, swap: Callable[[ModuleType], ModuleType | None]) -> Function | None:
    """`function` as it would be with the reference's modules swapped. None if none is."""
    if isinstance(function, partial):
        inner = _rebound(function.func, swap)
        return inner and partial(inner, *function.args, **function.keywords)
    home = sys.modules.get(getattr(function, "__module__", ""))
    name = getattr(function, "__name__", "")
    if _is_reference(home) and getattr(home, name, None) is function:
        return getattr(swap(home), name, None)
    if not isinstance(function, FunctionType):
        return None
    used: dict[str, Any] = {
        name: function.__globals__.get(name) for name in function.__code__.co_names
    }
    swapped = {name: new for name, old in used.items() if _is_reference(old) and (new := swap(old))}
    namespace = function.__globals__ | swapped
    copy = FunctionType(
        function.__code__, namespace, None, function.__defaults__, function.__closure__
    )
    return copy if swapped else None


def _is_reference(value: Any) -> TypeGuard[ModuleType]:
    return isinstance(value, ModuleType) and value.__name__.startswith("solutions.")


@lru_cache(maxsize=512)
def _edited(module: ModuleType, mistake: Mistake, name: str) -> ModuleType | None:
    """A copy of `module` with the mistake made in the definition `name`, or else anywhere."""
    source = inspect.getsource(module)
    found: Any = getattr(module, name, module)
    target = inspect.unwrap(found)
    definition = inspect.getsource(target) if inspect.getmodule(target) is module else source
    for part in (definition, source):
        if mistake.fits(part):
            return _run_module(module, source.replace(part, mistake.apply(part)))
    return None


def _run_module(original: ModuleType, source: str) -> ModuleType:
    module = ModuleType(original.__name__)
    module.__file__ = original.__file__
    exec(_compiled(source, str(original.__file__)), vars(module))
    return module


@lru_cache(maxsize=64)
def _compiled(source: str, filename: str) -> Any:
    return compile(source, filename, "exec")
