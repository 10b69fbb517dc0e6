"""Whose code a frame is running: the student's, the instructor's, or a library's."""

import os
import sys
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any


class Authorship:
    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {}
        self.folder = "\0"
        self.given: set[str] = set()  # The file names of the instructor's cells and modules.
        self.own: set[str] = set()  # Those of the student's cells.

    def move_in(self, namespace: dict[str, Any], folder: str, given: list[str]) -> None:
        self.namespace, self.folder = namespace, folder + os.sep
        self.given = {self.folder + name for name in given}

    def is_students(self, code: CodeType, names: dict[str, Any]) -> bool:
        """`names` are the code's globals."""
        if (file := code.co_filename) in self.given:
            return False
        # Magics compile their code under other names, but leave its functions in the notebook.
        is_function_of_a_cell = names is self.namespace and code.co_name != "<module>"
        return file in self.own or file.startswith(self.folder) or is_function_of_a_cell

    def runs_students(self, frame: FrameType) -> bool:
        return self.is_students(frame.f_code, frame.f_globals)

    def runs_instructors(self, frame: FrameType) -> bool:
        is_cell = frame.f_globals is self.namespace
        return frame.f_code.co_filename in self.given or (is_cell and not self.runs_students(frame))


authorship = Authorship()


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def is_standard(frame: FrameType) -> bool:
    return package_of(frame) in sys.stdlib_module_names
