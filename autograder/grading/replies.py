"""What a sandbox says about a step, checked for its form. It may all be lies."""

from contextlib import suppress
from typing import Any

import msgspec

from autograder import inert
from autograder.model import Json


class StepReport(msgspec.Struct):
    outputs: list[Any] = []
    raised: str | None = None
    refused: str = ""  # A path, or in words what the confinement refused.
    printed: str = ""  # This and the next three come from a test's own code.
    complaint: str = ""  # Its stderr,
    suite: str = ""  # but for unittest's, of which only a failure is told.
    stray: str = ""  # The stderr of libraries and other processes, which may be anyone's.
    pried: bool = False
    tools: dict[str, list[str]] = {}
    pliant: list[str] = []
    unseeded: list[str] = []

    @property
    def error(self) -> Json | None:
        return next((item for item in self.outputs if item["output_type"] == "error"), None)

    @property
    def last_value(self) -> str | None:
        values = (item for item in self.outputs if item["output_type"] == "execute_result")
        return next((item["data"]["text/plain"] for item in values), None)


def report_of(reply: Json) -> StepReport:
    with suppress(msgspec.ValidationError):
        report = msgspec.convert(reply, StepReport)
        report.outputs = inert.outputs(report.outputs)
        if report.raised and not report.error:
            report.outputs += failure("Error", "The cell failed.").outputs
        return report
    return failure("Error", "The cell sent the grader a malformed reply.")


def failure(name: str, message: str) -> StepReport:
    error = {"output_type": "error", "ename": name, "evalue": message, "traceback": [message]}
    return StepReport([error], name)


def in_words(error: Json | None) -> str:
    return f"{error['ename']}: {error['evalue'][:300]}".rstrip(": ") if error else ""
