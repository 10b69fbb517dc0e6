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
