"""Grading attempts as they come, on judges that stay warm.

The gradebook is the queue: an attempt waits until it has a verdict, and the one that counts until
it is filed with its marks. So a server that was killed finds its work again.
"""

import logging
import os
import sys
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from autograder.assignment import Assignment
from autograder.course.assignments import load_assignment
from autograder.course.folders import Busy
from autograder.course.inputs import Inputs, class_inputs
from autograder.course.submissions import Given, hand_ins, read_with_time
from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.gradebook.attempts import Attempt
from autograder.grading.pool import LocalGraders, cores
from autograder.lms.attempts import kept, put_in_place
from autograder.model import Result, Submission
from autograder.reports.withheld import Withholding
from autograder.runs.class_run import briefed
from autograder.runs.job import Job, given_with
from autograder.runs.turns import Turns

_WARM_ASSIGNMENTS = 4  # On each seat. Each keeps its libraries in memory twice.
_MOST_SEATS = 8  # By default.
_SECONDS_IF_BUSY, _SECONDS_IF_BROKEN = 2, 30  # Before another try.
_log = logging.getLogger(__name__)


class _NotRunYet(Exception):
    pass


class _Judge(LocalGraders):
    """It remembers its last result, so that filing an attempt does not run it again."""

    _last: tuple[str, Submission, Result] | None = None

    def run(self, assignment: Assignment, submission: Submission) -> Result:
        self._last = assignment.edition, submission, super().grade(assignment, submission)
        return self._last[2]

    def grade(self, assignment: Assignment, submission: Submission) -> Result:
        """For a `Job`, which works while the course is locked, and so may run no student code."""
        if submission.is_model:
            return super().grade(assignment, submission)
        if self._last and self._last[:2] == (assignment.edition, submission):
            return self._last[2]
        raise _NotRunYet(submission)


class _Seat:
    """One core. The judges that its thread starts are held to it, and so are their sandboxes."""

    def __init__(self, number: int) -> None:
        self.thread = ThreadPoolExecutor(1, "seat", _keep_to_one_core, (number,))
        self.judges: OrderedDict[str, _Judge] = OrderedDict()

    def is_warm(self, assignment: str) -> bool:
        return assignment in self.judges

    def judge_of(self, assignment: str) -> _Judge:
        self.judges.setdefault(assignment, _Judge(1))
        self.judges.move_to_end(assignment)
        if len(self.judges) > _WARM_ASSIGNMENTS:
            self.judges.popitem(last=False)[1].close()
        return self.judges[assignment]


@dataclass
class _Edition:
    """An assignment that is ready to be graded, for as long as its files stay the same."""

    inputs: Inputs
    assignment: Assignment
    given: Given
    withholding: Withholding = field(init=False)
    is_reconciled: bool = False

    def __post_init__(self) -> None:
        self.withholding = Withholding(list(self.assignment.masters), self.assignment.reference)


class LiveGrading:
    """`open_gradebook` gives the course as it is at that moment."""

    def __init__(self, open_gradebook: Callable[[], Gradebook], jobs: int | None = None) -> None:
        self._open = open_gradebook
        # Even one core is shared by two, or a runaway would hold everyone up.
        self._seats = list(map(_Seat, range(jobs or max(2, min(cores(), _MOST_SEATS)))))
        self.turns = Turns(self._seats, self._take_turn)
        self.faults: dict[str, str] = {}  # Why an assignment cannot be graded now. For staff.
        self._editions: dict[str, _Edition] = {}
        self._loading: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._filing = threading.Lock()
        self._awaited: WeakValueDictionary[tuple[str, str], threading.Event] = WeakValueDictionary()
        self._postponed: dict[str, list[str]] = {}  # Students, by assignment.
        self._lock = threading.Lock()

    def resume(self) -> None:
        """Take up whatever is waiting."""
        register = self._open().register
        unfiled = [each for name in register.assignments() for each in register.unfiled(name)]
        for attempt in register.unanswered() + unfiled:
            self.turns.join(attempt.student, attempt.assignment)

    def next_verdict(self, name: str, student: str) -> threading.Event:
        with self._lock:
            return self._awaited.setdefault((name, student), threading.Event())

    def close(self) -> None:
        self.turns.close()
        for seat in self._seats:
            for judge in list(seat.judges.values()):
                judge.close()

    def _take_turn(self, seat: _Seat, student: str, name: str) -> bool:
        try:
            book, judge = self._open(), seat.judge_of(name)
            edition = self._edition(book, name, judge)
            waiting = book.register.unanswered(assignment=name, student=student)
            if waiting:
                self._answer(book, edition, judge, waiting[0])
            for attempt in [] if waiting[1:] else book.register.unfiled(name, [student]):
                self._file(book, edition, judge, attempt)
            self.faults.pop(name, None)
            return bool(waiting[1:])
        except Busy:
            self._postpone(student, name, _SECONDS_IF_BUSY)
        except Exception as error:
            if self.faults.get(name) != str(error) and not self.turns.is_closed:
                is_ours = not isinstance(error, UserError | OSError)
                _log.error("Attempts at %s are kept, but wait: %s", name, error, exc_info=is_ours)
            self.faults[name] = str(error)
            self._postpone(student, name, _SECONDS_IF_BROKEN)
        return False

    def _answer(self, book: Gradebook, edition: _Edition, judge: _Judge, attempt: Attempt) -> None:
        """It takes no lock on the course, so students hear back while a command runs."""
        submission, _ = read_with_time(book.course, kept(book.course, attempt), edition.given)
        result = judge.run(edition.assignment, submission)
        book.register.answer(attempt, edition.withholding.result(result))
        with self._lock:
            if event := self._awaited.pop((attempt.assignment, attempt.student), None):
                event.set()

    def _file(self, book: Gradebook, edition: _Edition, judge: _Judge, attempt: Attempt) -> None:
        course, name, student = book.course, attempt.assignment, attempt.student
        set_aside = book.set_aside(name, [student])
        job = Job(course, edition.assignment, judge, edition.inputs, set_aside)
        try:
            with self._filing, course.locked(patience=0):
                if not edition.is_reconciled:
                    book.reconcile(name, list(edition.assignment.masters))
                    edition.is_reconciled = True
                put_in_place(book, attempt)
                book.record(name, list(map(job, hand_ins(course, name, student))))
                book.register.note_filed(attempt)
        except _NotRunYet as missing:
            judge.run(edition.assignment, *missing.args)
            self._file(book, edition, judge, attempt)

    def _edition(self, book: Gradebook, name: str, judge: _Judge) -> _Edition:
        course, masters = book.course, book.masters(name)
        with self._loading[name]:
            inputs = class_inputs(course, name, masters, keep=True)
            known = self._editions.get(name)
            released = [master.release for master in known.assignment.masters] if known else []
            if known and known.inputs == inputs and released == [m.release for m in masters]:
                return known
            ready = briefed(load_assignment(course, name, course.confined), inputs, book, judge)
            self._editions[name] = _Edition(inputs, ready, given_with(course, ready))
            return self._editions[name]

    def _postpone(self, student: str, name: str, seconds: float) -> None:
        with self._lock:
            if name not in self._postponed:
                timer = threading.Timer(seconds, self._try_again, [name])
                timer.daemon = True
                timer.start()
            self._postponed.setdefault(name, []).append(student)

    def _try_again(self, name: str) -> None:
        with self._lock:
            students = self._postponed.pop(name)
        for student in students:
            self.turns.join(student, name)


def _keep_to_one_core(number: int) -> None:
    if sys.platform == "linux":  # There, 0 stands for this thread alone.
        allowed = sorted(os.sched_getaffinity(os.getpid()))
        os.sched_setaffinity(0, [allowed[number % len(allowed)]])
