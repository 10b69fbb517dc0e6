"""How a check says that it did not pass."""

from autograder.model import Finding


class Failure(AssertionError):
    """The student's answer is wrong. The message is for the student."""

    def __init__(self, message: str, hint: str = "", mistake: str = "", picture: str = "") -> None:
        super().__init__(message)
        self.finding = Finding(message, hint, mistake, picture)

    def __str__(self) -> str:
        hint = f"\nHint: {self.finding.hint}" if self.finding.hint else ""
        return self.finding.message + hint

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the checker's own code."""
        return [f"✗ {self}"]


class NotAttempted(Failure):
    """The answer is missing, or is still the stub."""


class Unclear(Exception):
    """The answer may be right, but only a marker can tell."""


def undefined_name(name: str, similar: list[str]) -> Failure:
    if similar:
        hint = f"You defined `{similar[0][:80]}`. The name must be exactly `{name}`."
        return Failure(f"`{name}` is not defined.", hint, "name misspelt")
    message = f"`{name}` is not defined: its cell is not written yet, or stops with an error."
    return NotAttempted(message, mistake="not attempted")
