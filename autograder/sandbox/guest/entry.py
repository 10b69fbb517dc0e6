"""Starts a warm parent, as a script, in a Python that need not have this package installed.

It is given the grader's own copy, and is lent the few small libraries that it may lack.
"""

import gc
import json
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path


class _Lender:
    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, *context: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self._folders[name]]) if name in self._folders else None


if __name__ == "__main__":
    gc.disable()  # Until it is warm: imports make many objects and little garbage.
    descriptor, folder, lent = sys.argv[1:]
    ours = _Lender({"autograder": str(Path(__file__).parents[3])})
    sys.meta_path[:] = [ours, *sys.meta_path, _Lender(json.loads(lent))]

    from autograder.sandbox.guest.parent import main

    main(int(descriptor), Path(folder))
