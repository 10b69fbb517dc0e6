"""How a check says that it did not pass."""

from collections.abc import Iterable
from itertools import islice

from autograder.checks.codes import FindingCode, require_known
from autograder.model import Finding

_MAX_DETAILS, _MAX_DETAIL_LENGTH = 20, 200  # A student's code can supply them.


class Failure(AssertionError):
    """The student's answer is wrong. The message is for the student."""

    seen: object = None  # What a visible check found, by which it may know a common mistake.

    def __init__(
        self,
        message: str,
        hint: str = "",
        mistake: str = "",
        picture: str = "",
        *,
        code: FindingCode = "custom",
        about: Iterable[str] = (),
    ) -> None:
        super().__init__(message)
        require_known(code)
        details = (each.strip("`")[:_MAX_DETAIL_LENGTH] for each in islice(about, _MAX_DETAILS))
        self.finding = Finding(message, hint, mistake, picture, code, tuple(details))

    def __str__(self) -> str:
        hint = f"\nHint: {self.finding.hint}" if self.finding.hint else ""
        return self.finding.message + hint

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the checker's own code."""
        return [f"✗ {self}"]


class NotAttempted(Failure):
    """The answer is missing, or is still the stub."""


class PastALimit(Failure):
    """The student's code was stopped. `cause` is as in "ran for more than 30 seconds"."""

    def __init__(self, who: str, cause: str, details: str = "") -> None:
        message = f"{who} {cause}, and was stopped.\n{details}".rstrip()
        super().__init__(message, mistake="past a limit", code="stopped", about=[who])
        self.cause = cause


class Unclear(Exception):
    """The answer may be right, but only a marker can tell."""


def undefined_name(name: str, similar: list[str]) -> Failure:
    if similar:
        hint = f"You defined `{similar[0][:80]}`. The name must be exactly `{name}`."
        return Failure(
            f"`{name}` is not defined.", hint, "name misspelt", code="misspelt", about=[name]
        )
    message = f"`{name}` is not defined: its cell is not written yet, or stops with an error."
    return NotAttempted(message, mistake="not attempted", code="blank.name", about=[name])


def stub(name: str, state: str) -> Failure:
    message = f"`{name}` {state}."
    return NotAttempted(message, mistake="not attempted", code="blank.stub", about=[name])
