"""A judge's process. It takes assignments and submissions from its standard input."""

import gc
import os
import pickle
import queue
import sys
import threading
from typing import Any, BinaryIO

from autograder.assignment import Assignment
from autograder.errors import UserError


def _listen(orders: BinaryIO, inbox: queue.SimpleQueue[Any], grader: Any) -> None:
    """End at once, even in the middle of a job, when the command that started us has gone."""
    try:
        while True:
            inbox.put(pickle.load(orders))
    finally:
        try:
            grader.bench.close()
        finally:
            os._exit(0)


def main() -> None:
    gc.disable()  # Until the first assignment is loaded: imports make little garbage.
    from autograder.grading.grader import Grader

    results = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What tests print must not reach that pipe.
    grader = Grader()
    os.chdir(grader.bench.folder)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, inbox, grader)).start()
    try:
        while True:
            if isinstance(order := inbox.get(), Assignment):
                gc.unfreeze()
                grader.load(order)
                gc.freeze()  # Collections need not walk the libraries again for each student.
                gc.enable()
            else:
                pickle.dump(_outcome(grader, order), results)
                results.flush()
    finally:
        os._exit(1)


def _outcome(grader: Any, submission: Any) -> Any:
    try:
        return grader.grade(submission)
    except (UserError, OSError) as error:
        return error


if __name__ == "__main__":
    main()
