"""The signed-in student's own work on one assignment. No address can name anyone else's."""

import threading
from datetime import datetime
from functools import cached_property

from flask import abort, g, request

from autograder.gradebook.attempts import Attempt, counting, unfiled
from autograder.gradebook.dossier import utc_now
from autograder.gradebook.standings import Standing
from autograder.gradebook.windows import Window
from autograder.lms import attempts
from autograder.reports.verdict import Sheet
from autograder.text import counted
from autograder.web.site import gradebook, site

MAX_UPLOAD_MB = 50
ARRIVAL = "arrival"  # A header that only the server can set: it puts those of clients in capitals.
_PATIENCE_SECONDS = 10
_waiters = threading.Semaphore(24)  # The server's other threads stay free for uploads.


class Folio:
    def __init__(self, name: str) -> None:
        self.name, self.student, self.book = name, g.person.name, gradebook()

    @classmethod
    def of(cls, name: str) -> "Folio":
        return cls(name) if name in attempts.listed(gradebook()) else abort(404)

    @cached_property
    def window(self) -> Window:
        return self.book.register.window(self.name)

    @cached_property
    def attempts(self) -> list[Attempt]:
        return self.book.register.attempts(self.name, self.student)

    @cached_property
    def sheets(self) -> dict[int, Sheet]:
        """By the number of the attempt. They are as old as `attempts`, to agree on which counts."""
        answered = [each.number for each in self.attempts if each.is_void is not None]
        verdicts = self.book.register.verdicts(self.name, self.student)
        return {n: Sheet(verdicts[n], self.book.masters(self.name)) for n in answered}

    @cached_property
    def standing(self) -> Standing:
        """It holds all that the hidden tests found."""
        if self.is_open:
            abort(403, "The feedback has not been published yet.")
        return self.book.standing(self.name, self.student)

    @property
    def title(self) -> str:
        masters = self.book.masters(self.name)
        return masters[0].title if len(masters) == 1 else self.name

    @property
    def due(self) -> datetime | None:
        return self.window.due_for(self.student)

    @property
    def is_overdue(self) -> bool:
        return bool(self.due and self.due < self.window.now)

    @property
    def is_open(self) -> bool:
        return self.window.is_open_to(self.student)

    @property
    def left(self) -> int:
        return max(0, self.book.course.settings.attempts - len(self.attempts))

    @cached_property
    def counting(self) -> Attempt | None:
        """None too if work that came by another way has taken its place."""
        attempt = counting(self.attempts, self.due)
        return None if attempt and attempts.is_displaced(self.book.course, attempt) else attempt

    @property
    def has_other_work(self) -> bool:
        return not self.counting and attempts.has_work(self.book.course, self.name, self.student)

    @property
    def better(self) -> Attempt | None:
        """One that did better in the tests than the one that counts, and is no later."""
        counts = self.counting and self.sheets.get(self.counting.number)
        earlier = (each for each in self.attempts if self.counting and each.at < self.counting.at)
        scores = {
            each: self.sheets[each.number].score for each in earlier if each.number in self.sheets
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and counts and self.is_open and scores[best] > counts.score else None

    def attempt(self, number: int) -> Attempt:
        return next((each for each in self.attempts if each.number == number), None) or abort(404)

    def accept(self, uploads: list[tuple[str, bytes]]) -> Attempt:
        if sum(len(content) for _, content in uploads) > MAX_UPLOAD_MB * 2**20:
            abort(413, f"That is more than {MAX_UPLOAD_MB} MB, so it was not handed in.")
        at = request.environ.get(f"HTTP_{ARRIVAL}")
        moment = datetime.fromisoformat(at) if at else utc_now()
        attempt = attempts.accept(self.book, self.name, self.student, uploads, moment)
        site().grading.turns.join(self.student, self.name)
        return attempt

    def catch_up(self) -> None:
        """A choice or a new deadline may have made another attempt count."""
        if unfiled(self.attempts, self.due):
            site().grading.turns.join(self.student, self.name)

    def wait_for(self, number: int) -> None:
        """Until a verdict comes, for a while, unless too many are waiting already."""
        event = site().grading.next_verdict(self.name, self.student)
        waiting = self.book.register.unanswered(assignment=self.name, student=self.student)
        if any(each.number == number for each in waiting) and _waiters.acquire(blocking=False):
            try:
                event.wait(_PATIENCE_SECONDS)
            finally:
                _waiters.release()

    @property
    def delay(self) -> str:
        """Why a verdict has not come."""
        if self.name in site().grading.faults:
            return "Grading is held up on our side. Your work is safe, and will be graded."
        ahead = site().grading.turns.ahead_of(self.student)
        return f"Waiting behind {counted(ahead, 'other')}…" if ahead else "Grading…"
