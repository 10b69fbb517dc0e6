"""Checks that cost a part of the points, or of which one is enough."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from autograder.checks.mistakes import Mistakes, hinting
from autograder.checks.verdicts import Failure, Unclear
from autograder.judging import session


@contextmanager
def part(share: float, *, mistakes: Mistakes = ()) -> Iterator[None]:
    """A failure in this block costs only `share` of the cell's points."""
    lost = session.current().lost
    try:
        with hinting(mistakes):
            yield
    except AssertionError as failure:
        if lost is None:
            raise
        lost.append((share, failure))


def any_of(*checks: Callable[[], object], mistakes: Mistakes = ()) -> None:
    """One of the checks passes. Otherwise the first one's failure is reported."""
    problems: list[Exception] = []
    lost = [] if (shares := session.current().lost) is None else shares
    before = len(lost)
    with hinting(mistakes):
        for check in checks:
            try:
                check()
                return
            except (Failure, Unclear) as problem:
                problems.append(problem)
                del lost[before:]  # Parts of an attempt that did not count.
        raise next((p for p in problems if isinstance(p, Unclear)), problems[0])
