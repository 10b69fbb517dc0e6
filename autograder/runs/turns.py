"""Sharing a machine's cores between students: each has one at most, and they take turns."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, Protocol, TypeVar


class Seat(Protocol):
    thread: ThreadPoolExecutor

    def is_warm(self, assignment: str) -> bool: ...


Place = TypeVar("Place", bound=Seat)


class Turns(Generic[Place]):
    """`take` does one piece of a student's work, and says whether there may be more."""

    def __init__(self, seats: list[Place], take: Callable[[Place, str, str], bool]) -> None:
        self._seats, self._take = seats, take
        self._lock = threading.Lock()
        self._line: dict[str, deque[str]] = {}  # The assignments of each student who waits.
        self._seated: dict[Place, str] = {}
        self.is_closed = False

    def join(self, student: str, assignment: str) -> None:
        with self._lock:
            if assignment not in (own := self._line.setdefault(student, deque())):
                own.append(assignment)
            self._call_next()

    def ahead_of(self, student: str) -> int:
        with self._lock:
            is_waiting = student in self._line and student not in self._seated.values()
            return list(self._line).index(student) if is_waiting else 0

    def close(self) -> None:
        with self._lock:
            self.is_closed = True

    def _call_next(self) -> None:
        for student in [each for each in self._line if each not in self._seated.values()]:
            if self.is_closed or not (free := [s for s in self._seats if s not in self._seated]):
                return
            assignment = self._line[student].popleft()
            if not self._line[student]:
                del self._line[student]
            seat = next((each for each in free if each.is_warm(assignment)), free[0])
            self._seated[seat] = student
            seat.thread.submit(self._serve, seat, student, assignment)

    def _serve(self, seat: Place, student: str, assignment: str) -> None:
        try:
            if self._take(seat, student, assignment):
                self.join(student, assignment)
        finally:
            with self._lock:
                del self._seated[seat]
                if student in self._line:
                    self._line[student] = self._line.pop(student)  # To the back.
                self._call_next()
