"""Where a shell that grades departs from a notebook's. `autograder check` applies this too."""

import asyncio
import re
import traceback
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any


def adopt(shell: Any) -> None:
    shell.register_magic_function(partial(_time_once, shell), "line_cell", "timeit")
    shell.ask_exit = _end_the_cell
    asyncio.run = partial(_run_beside, asyncio.run)
    shell.user_ns["__file__"] = "submission.py"


def _run_beside(run: Any, main: Any, **options: Any) -> Any:
    """`asyncio.run`, which a script may call, and which a running loop would refuse."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run, main, **options).result()


def _end_the_cell() -> None:
    raise SystemExit


def _time_once(shell: Any, line: str, cell: str | None = None) -> Any:
    """`%timeit`, with one run in place of thousands."""
    options, statement = re.match(r"((?:\s*-(?:[nrpv]\s*\w+|[oqtc]+\b))*)(.*)", line, re.S).groups()  # type: ignore[union-attr]
    kept = " ".join(re.findall(r"-(?:v\s*\w+|[oq]+)", options))
    timeit = shell.magics_manager.registry["ExecutionMagics"].timeit
    caller = next(f for f, _ in traceback.walk_stack(None) if f.f_globals is shell.user_ns)
    return timeit(f"-n1 -r1 {kept} {statement}", cell, local_ns=caller.f_locals)
