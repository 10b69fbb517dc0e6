"""Collecting what a cell prints and displays, as notebook outputs of bounded size."""

import base64
import io
import os
import sys
from contextlib import suppress
from typing import Any

from autograder.model import Json
from autograder.sandbox.guest.witness import witness

MAX_OUTPUTS = 100
MAX_DISPLAY_BYTES = 8 * 2**20
TRUNCATED = "\n… the rest of the output is cut off.\n"


class Outputs:
    def __init__(self) -> None:
        self.text_limit = 0
        self.clear()

    def clear(self) -> None:
        self.items: list[Json] = []
        self._text_left = self.text_limit
        self._display_left = MAX_DISPLAY_BYTES

    def take(self) -> list[Json]:
        taken = self.items
        self.clear()
        return taken

    def wipe(self) -> None:
        """What a cell's own `clear_output` does. It cannot hide an error."""
        errors = [item for item in self.take() if item["output_type"] == "error"]
        self.items += errors[:1]

    @property
    def full(self) -> bool:
        return len(self.items) >= MAX_OUTPUTS or self._display_left <= 0

    def write(self, stream: str, text: str) -> None:
        if self._text_left < 0 or self.full or not text:
            return
        kept = text if len(text) <= self._text_left else text[: self._text_left] + TRUNCATED
        self._text_left -= len(text)
        if self.items and self.items[-1].get("name") == stream:
            self.items[-1]["text"] += kept
        else:
            self.items.append({"output_type": "stream", "name": stream, "text": kept})

    def display(self, data: Json, kind: str = "display_data") -> None:
        texts = {
            mime: base64.b64encode(content).decode() if isinstance(content, bytes) else content
            for mime, content in data.items()
            if isinstance(content, str | bytes)
        }
        if "text/plain" in texts:
            texts["text/plain"] = texts["text/plain"][: self.text_limit]
        self._display_left -= sum(map(len, texts.values()))
        if not self.full:
            self.items.append({"output_type": kind, "data": texts})
        elif kind == "execute_result" and all(i["output_type"] != kind for i in self.items):
            # A result can be a score, so there is always room for its text.
            plain = {"text/plain": texts.get("text/plain", "")}
            self.items.append({"output_type": kind, "data": plain})

    def error(self, name: str, message: str, lines: list[str]) -> None:
        """Errors decide marks, so there is always room for the first."""
        if not (self.full and self.items and self.items[-1]["output_type"] == "error"):
            report = {"ename": name, "evalue": message[:2000], "traceback": lines}
            self.items.append({"output_type": "error", **report})


class Stream(io.TextIOBase):
    """Stands in for `sys.stdout` or `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, outputs: Outputs, name: str, descriptor: int) -> None:
        self._outputs, self._name, self._descriptor = outputs, name, descriptor

    def write(self, text: Any) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if witness.is_test:
            witness.hear(self._name, text, sys._getframe(1))
        self._outputs.write(self._name, text)
        return len(text)

    def fileno(self) -> int:
        return self._descriptor

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """One cell must not be able to silence the others."""


def drain(outputs: Outputs) -> None:
    """Move what child processes and C code wrote to the files behind 1 and 2 into `outputs`."""
    for descriptor, stream in ((1, "stdout"), (2, "stderr")):
        with suppress(OSError):
            if written := os.pread(descriptor, outputs.text_limit + 1, 0).decode(errors="replace"):
                outputs.write(stream, written)
                os.ftruncate(descriptor, 0)
                witness.overhear(written)
                if witness.is_test and stream == "stderr":
                    witness.note("stray", written)
