"""Judging a table of run times, by handing the student a solver that takes a known time."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from autograder import judge
from autograder.checks.mistakes import Mistake

NAPS = 0.0124, 0.0034  # Seconds, for the two rows of a table. Rounding them takes something off.


def napping_solver(is_first: str, result: str, every: int = 1) -> Any:
    """Waits, then returns `result`. That and `is_first`, its row, are expressions in its `x`.

    One call in `every` waits for them all, so that only their mean duration is a nap.
    """
    turns = [every * (call == every // 2) for call in range(every)]
    cycle = f"__import__('itertools').cycle({turns})"
    nap = f"next(first) * {NAPS[0]} if {is_first} else next(second) * {NAPS[1]}"
    solver = f"lambda x: __import__('time').sleep({nap}) or {result}"
    return judge.code(f"(lambda first, second: {solver})({cycle}, {cycle})")


def without_seconds(make_table: Callable, *arguments: Any) -> Any:
    # No docstring, so that a message shows the plain call. `judge_seconds` checks the times.
    table = make_table(*arguments)
    is_frame = isinstance(table, pd.DataFrame)
    return table.drop(columns="seconds", errors="ignore") if is_frame else table


def judge_seconds(
    name: str, *arguments: Any, index: list, calls: int = 1, mistakes: Sequence[Mistake] = ()
) -> None:
    """Each row of name(*arguments) must give the mean duration of `calls` to a napping solver.

    The bounds are the nap and the duration of the whole call, which hold on a busy machine too.
    A stall can only loosen them, so a wrong answer has to get past them several times.
    """
    for _ in range(3):
        start = time.perf_counter()
        table = judge.call(name, *arguments)
        elapsed = time.perf_counter() - start
        seconds = _seconds(name, table, index, mistakes)
        judge.holds(
            (seconds > 0.99 * np.array(NAPS)).all() and calls * seconds.sum() < elapsed,
            "With a solver that waits for a known time, "
            "the column 'seconds' is not the mean time of one call.",
            mistakes=mistakes,
        )
    judge.uses(name, "time.perf_counter", "time.perf_counter_ns", "timeit", mistakes=mistakes)


def _seconds(name: str, table: Any, index: list, mistakes: Sequence[Mistake]) -> np.ndarray:
    judge.holds(
        isinstance(table, pd.DataFrame) and "seconds" in table,
        f"{name} should return a DataFrame with a column 'seconds'.",
    )
    judge.equal(list(table.index), index, "The index of the table", mistakes=mistakes)
    return judge.array(table["seconds"], (len(index),), "the column 'seconds'")
