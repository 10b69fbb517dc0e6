"""Grading on a Dask cluster. Each of its workers runs the same judges as a single machine."""

import logging
import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from uuid import uuid4

from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.grading.pool import LocalGraders
from autograder.model import Result, Submission

try:
    import dask
    from distributed import Client, Future, KilledWorker, Worker, WorkerPlugin, get_worker
except ImportError as error:
    raise UserError(
        "--scheduler needs Dask. Run: pip install 'course-autograder[cluster]'"
    ) from error

_CHECK_SECONDS = 5  # How often a waiting job asks whether any worker is left.


class _Delivery(WorkerPlugin):
    """An assignment, which the scheduler keeps and hands once to each worker, present or future."""

    def __init__(self, assignment: Assignment) -> None:
        self.name = f"autograder-{uuid4()}"
        self.assignment = assignment

    def setup(self, worker: Worker) -> None:
        self.graders = _graders_of(worker)


@cache
def _graders_of(worker: Worker) -> LocalGraders:
    return LocalGraders(worker.state.nthreads)


def _grade(delivery_name: str, submission: Submission) -> Result:
    delivery = get_worker().plugins[delivery_name]
    assert isinstance(delivery, _Delivery)
    return delivery.graders.grade(delivery.assignment, submission)


class ClusterGraders:
    """Each slot is a thread of a Dask worker. The jobs of a lost worker go to the others."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.slots = 1
        self._deliveries: dict[int, _Delivery] = {}  # By the identity of their assignment.
        self._delivering = threading.Lock()
        self._patience = dask.config.get("distributed.comm.timeouts.connect")
        for logger in ("distributed", "distributed.client"):  # We name each cause ourselves.
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"No Dask scheduler answers at {address}.") from error

    def prepare(self, assignment: Assignment, jobs: int) -> None:
        self._require_workers()
        self.slots = max(1, sum(self._client.nthreads().values()))

    def grade(self, assignment: Assignment, submission: Submission) -> Result:
        try:
            name = self._deliver(assignment)
            return self._result(self._client.submit(_grade, name, submission, pure=False))
        except KilledWorker:
            from autograder.grading.grader import broken

            return broken(assignment.masters, submission, "each worker that took it was lost")
        except ImportError as error:
            raise UserError(f"Install the course's packages on the cluster: {error}.") from error
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise UserError(
                f"The scheduler at {self.address} was lost. Grade again to finish the class."
            ) from error

    def close(self) -> None:
        with self._delivering, suppress(OSError):
            while self._deliveries and self._client.status == "running":
                self._client.unregister_worker_plugin(self._deliveries.popitem()[1].name)
        self._client.close()

    def _deliver(self, assignment: Assignment) -> str:
        with self._delivering:
            if id(assignment) not in self._deliveries:
                self._deliveries[id(assignment)] = delivery = _Delivery(assignment)
                self._client.register_plugin(delivery)
            return self._deliveries[id(assignment)].name

    def _result(self, job: Future) -> Result:
        while not job.done():
            try:
                job.exception(timeout=_CHECK_SECONDS)
            except TimeoutError:
                self._require_workers()
        return job.result()

    def _require_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=self._patience)
        except TimeoutError as error:
            raise UserError(
                f"The cluster at {self.address} has no workers. Run: dask worker {self.address}"
            ) from error
