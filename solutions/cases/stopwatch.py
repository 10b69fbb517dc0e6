"""Judging a table of run times, by handing the student a solver that takes a known time."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from autograder import judge
from autograder.checks.mistakes import Mistake

NAP = 0.01


def napping_solver(*shape: int, every: int = 1) -> Any:
    """Waits, then returns ones in the shape that the task promises of a solver's result.

    One call in `every` waits for them all, so that only their mean duration is a nap.
    """
    naps = [0.0] * every
    naps[every // 2] = every * NAP
    solver = f"lambda _: __import__('time').sleep(next(naps)) or np.ones({shape})"
    return judge.code(f"(lambda naps: {solver})(__import__('itertools').cycle({naps}))")


def without_seconds(make_table: Callable, *arguments: Any) -> Any:
    # No docstring, so that a message shows the plain call. `judge_seconds` checks the times.
    table = make_table(*arguments)
    is_frame = isinstance(table, pd.DataFrame)
    return table.drop(columns="seconds", errors="ignore") if is_frame else table


def judge_seconds(
    name: str, *arguments: Any, calls: int = 1, mistakes: Sequence[Mistake] = ()
) -> None:
    """Each row of name(*arguments) must give the mean duration of `calls` to a napping solver.

    The bounds are the nap and the duration of the whole call, which hold on a busy machine too.
    A stall can only loosen them, so a wrong answer has to get past them several times.
    """
    for _ in range(3):
        _judge_one_call(name, arguments, calls, mistakes)


def _judge_one_call(name: str, arguments: tuple, calls: int, mistakes: Sequence[Mistake]) -> None:
    start = time.perf_counter()
    table = judge.call(name, *arguments)
    elapsed = time.perf_counter() - start
    judge.holds(
        isinstance(table, pd.DataFrame) and "seconds" in table and len(table) > 0,
        f"{name} should return a DataFrame with a column 'seconds'.",
    )
    seconds = judge.array(table["seconds"], (None,), "the column 'seconds'")
    judge.holds(
        seconds.min() > 0.9 * NAP and calls * seconds.sum() < elapsed,
        f"With a solver that waits for {NAP} s on average, "
        "the column 'seconds' is not the mean time of one call.",
        mistakes=mistakes,
    )
