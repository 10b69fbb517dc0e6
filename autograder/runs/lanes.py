"""Grading many small classes side by side, each on judges of its own.

Were all judges to share one assignment, each would load it, and all but one would wait for its
model run. In a small class, that is much of the time.
"""

from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from autograder.course import Course
from autograder.course.assignments import load_assignment
from autograder.grading.pool import LocalGraders, cores
from autograder.runs.class_run import Progress, RunReport, RunRequest, grade_locked


class Lanes:
    def __init__(self, course: Course, names: list[str], request: RunRequest) -> None:
        self.course, self.names, self.request = course, names, request
        count = min(cores(), len(names))
        self._lanes = [LocalGraders(cores() // count) for _ in range(count)]

    def warm_up(self) -> None:
        """Each starts to load the libraries of its first assignment, without being waited for."""
        for lane, name in zip(self._lanes, self.names, strict=False):
            lane.prepare(load_assignment(self.course, name, self.request.confined), lane.slots)

    def grade(self, progress: Progress) -> list[RunReport]:
        idle: SimpleQueue[LocalGraders] = SimpleQueue()
        for lane in self._lanes:
            idle.put(lane)

        def on_an_idle_lane(name: str) -> RunReport:
            lane = idle.get()
            try:
                return grade_locked(self.course, name, self.request, lane, progress)
            finally:
                idle.put(lane)

        with self.course.locked(), ThreadPoolExecutor(len(self._lanes)) as threads:
            try:
                return list(threads.map(on_an_idle_lane, self.names))
            finally:
                self.close()  # After an error or Ctrl-C, this is what ends the other threads.

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()
