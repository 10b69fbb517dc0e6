"""Speed as a ratio of CPU times, both read from the judge's own clocks."""

import math
import time
import timeit

from autograder.checks.mistakes import Function
from autograder.checks.verdicts import Failure, Unclear
from autograder.judging import remote, session
from autograder.judging.cases import Case
from autograder.judging.memo import remembered

_ALLOWANCE = 0.005  # Seconds that a passing batch of calls may take; dwarfs the cost of asking.
_ROUNDS = 5
_NOISE = 1.5  # A ratio that misses by less than this factor might pass on another machine.
_RUNAWAY = 5  # A ratio that wins by this factor needs no fresh timing of the baseline.
_BATCH = "lambda f, args, kwargs: lambda n: all([f(*args, **kwargs)] for _ in range(n))"


def require_faster(name: str, baseline: Function, case: Case, times: float) -> None:
    ratio = _speed_up(name, baseline, case, times)
    if ratio < times / _NOISE:
        message = f"`{name}` is not {times:g} times faster than the plain version."
        raise Failure(message, mistake="too slow", code="rule.speed", about=[name])
    if ratio < times:
        raise Unclear(f"`{name}` is too near {times:g} times faster for a timing to decide.")


def _speed_up(name: str, baseline: Function, case: Case, times: float) -> float:
    """The ratio of each side's best time, since a busy machine can only add to one."""

    def time_baseline() -> float:
        return float(case.run(baseline, through=_seconds_per_call).value)

    slow = remembered(time_baseline, "seconds", baseline, case.args, case.kwargs)
    calls = math.ceil(_ALLOWANCE * times / slow)
    batch = remote.apply(_BATCH, remote.named(name), case.args, case.kwargs, label=name)
    remote.apply("lambda batch: batch(1)", batch, label=name)  # Compiling is not timed.
    clock, fast = session.current().cpu_time, math.inf
    for _ in range(_ROUNDS):
        start = clock()
        remote.apply("lambda batch, n: batch(n)", batch, calls, label=name)
        fast = min(fast, max(clock() - start, 1e-9) / calls)
        if slow / fast < times * _RUNAWAY:  # The class's baseline may date from a busier moment.
            slow = min(slow, time_baseline())
        if slow / fast >= times * _NOISE:
            break
    return float(slow / fast)


def _seconds_per_call(function: Function, /, *args: object, **kwargs: object) -> float:
    # While the judge has a CPU alarm set, Linux advances `process_time` only in whole ticks.
    timer = timeit.Timer(lambda: function(*args, **kwargs), timer=time.thread_time)
    calls = math.ceil(0.01 / max(timer.timeit(1), 1e-6))
    return min(timer.repeat(2, calls)) / calls
