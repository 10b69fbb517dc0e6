"""Expressions that stand for values which are not data, so that each side builds its own."""

import importlib
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

_LIBRARIES = {"np": "numpy", "math": "math", "numba": "numba", "torch": "torch", "pd": "pandas"}


@dataclass(frozen=True)
class Code:
    """A Python expression, such as `lambda t, y: -y`, to pass to a student's function."""

    source: str

    def evaluate(self) -> Any:
        code, libraries = _prepare(self.source)
        return eval(code, dict(libraries))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.evaluate()(*args, **kwargs)

    def __repr__(self) -> str:
        return self.source


@cache
def _prepare(source: str) -> tuple[Any, dict[str, Any]]:
    named = set(re.findall(r"\w+", source)) & _LIBRARIES.keys()
    libraries = {alias: importlib.import_module(_LIBRARIES[alias]) for alias in named}
    return compile(source, "<argument>", "eval"), libraries
