"""A student's request for another look at one question, and the reply. Both are decisions."""

from dataclasses import dataclass

from autograder.errors import UserError
from autograder.gradebook.dossier import UNKNOWN, Choice, Dossier

LONGEST = 2000  # Characters, of a request or a reply.


@dataclass(frozen=True)
class Appeal:
    key: str  # The question, by `key_of`.
    reason: str
    score: float | None  # When the student asked.
    reply: str | None = None  # Empty if it was settled without a word.

    @property
    def choice(self) -> Choice:
        return Choice("appeal", self.key, [_within_limit(self.reason), self.score], UNKNOWN)

    def answered_with(self, reply: str) -> Choice:
        return Choice("reply", self.key, _within_limit(reply), UNKNOWN)


def appeals_in(dossier: Dossier) -> dict[str, Appeal]:
    asked = dossier.latest("appeal")
    replies = dossier.latest("reply") if asked else {}
    return {key: Appeal(key, why, score, replies.get(key)) for key, (why, score) in asked.items()}


def _within_limit(text: str) -> str:
    if len(text) > LONGEST:
        raise UserError(f"That is {len(text):,} characters long, and the limit is {LONGEST:,}.")
    return text
