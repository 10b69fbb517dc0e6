"""Speed as a ratio of CPU times, both read from the judge's own clocks."""

import math
import time
import timeit

from autograder.checks.mistakes import Function
from autograder.checks.verdicts import Failure
from autograder.judging import remote, session
from autograder.judging.answers import Case
from autograder.judging.memo import remembered

_ALLOWANCE = 0.005  # Seconds that a passing batch of calls may take; dwarfs the cost of asking.
_ATTEMPTS = 4
_BATCH = "lambda f, args, kwargs: lambda n: all([f(*args, **kwargs)] for _ in range(n))"


def require_faster(name: str, baseline: Function, case: Case, times: float) -> None:
    inputs = ("seconds", baseline, case.args, case.kwargs)
    slow = remembered(lambda: case.run(baseline, through=_seconds_per_call), *inputs)
    calls = math.ceil(_ALLOWANCE * times / slow)
    batch = remote.apply(_BATCH, remote.named(name), case.args, case.kwargs, label=name)
    remote.apply("lambda batch: batch(1)", batch, label=name)  # Compiling is not timed.
    clock = session.current().cpu_time
    for _ in range(_ATTEMPTS):
        start = clock()
        remote.apply("lambda batch, n: batch(n)", batch, calls, label=name)
        if (clock() - start) * times <= slow * calls:
            return
    raise Failure(
        f"`{name}` is not {times:g} times faster than the plain version.",
        mistake="too slow",
    )


def _seconds_per_call(function: Function, /, *args: object, **kwargs: object) -> float:
    # While the judge has a CPU alarm set, Linux advances `process_time` only in whole ticks.
    timer = timeit.Timer(lambda: function(*args, **kwargs), timer=time.thread_time)
    calls = math.ceil(0.01 / max(timer.timeit(1), 1e-6))
    return min(timer.repeat(2, calls)) / calls
