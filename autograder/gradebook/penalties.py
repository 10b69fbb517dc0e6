"""Late penalties, from the course's own nbgrader plugin."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from autograder.course import Course
from autograder.errors import UserError
from autograder.gradebook.forms import Form

_VERY_LATE = timedelta(days=365).total_seconds()
_CONFIGURED = re.compile("plugin_class|penalty_method")


def seconds_late(form: Form, due: datetime | None) -> float:
    if not (due and form.timestamp):
        return 0.0
    return max(0.0, (form.timestamp - due - (form.extension or timedelta())).total_seconds())


def notebook_scores(form: Form, part: str = "score") -> dict[str, float]:
    """The sum of each line's `part`, by notebook: nbgrader penalises each by itself."""
    scores: dict[str, float] = defaultdict(float)
    for key, line in form.lines.items():
        scores[key.partition("/")[0]] += getattr(line, part) or 0
    return scores


def spread(penalty: float, scores: dict[str, float]) -> dict[str, float]:
    """A penalty on the whole assignment, as shares that take no notebook below zero."""
    shares = {}
    for notebook, score in sorted(scores.items()):
        shares[notebook] = min(max(penalty, 0.0), score)
        penalty -= shares[notebook]
    return shares


class LateRule:
    def __init__(self, course: Course) -> None:
        self.course = course

    def penalties(self, student: str, scores: dict[str, float], late: float) -> dict[str, float]:
        """By notebook, for work that is `late` by so many seconds. None of them is zero."""
        found = {n: self._penalty(student, score, late) for n, score in scores.items() if late}
        return {notebook: penalty for notebook, penalty in found.items() if penalty}

    def can_cost(self, student: str, form: Form) -> bool:
        return bool(self.penalties(student, notebook_scores(form, "points"), _VERY_LATE))

    def _penalty(self, student: str, score: float, late: float) -> float:
        if not _CONFIGURED.search(self.course.described):
            return 0.0  # nbgrader's default, known without its import.
        try:
            penalty = self._plugin.late_submission_penalty(student, score, late)
            return float(min(max(penalty or 0, 0), score))
        except Exception as error:
            raise UserError(f"The late penalty of {student} failed: {error!r}") from error

    @cached_property
    def _plugin(self) -> Any:
        from autograder.course.stages import QUIET, preprocessors

        assigner = preprocessors.AssignLatePenalties(config=self.course.config, log=QUIET)
        assigner.init_plugin()
        return assigner.plugin_inst
