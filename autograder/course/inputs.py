"""Digests of all that an automatic mark comes from. It is current while they stay the same."""

from datetime import datetime
from pathlib import Path
from typing import Any

from autograder import __version__
from autograder.course import datasets
from autograder.course.assignments import (
    has_autotests,
    neighbours,
    reference_files,
    source_files,
)
from autograder.course.folders import Course
from autograder.files import ENVELOPE, LITTER, digest, walk
from autograder.model import Submission
from autograder.notebooks import DEFAULT_KERNEL, Master, Slot

Inputs = dict[str, str]

_CALLED = {
    "version": "the autograder's version",
    "work": "the work handed in",
    "choice": "the choice of version",
    "time": "the time of handing in",
    "tests": "the source notebook",
    "reference": "the reference",
    "data": "the data",
    "settings": "the settings",
}


def class_inputs(course: Course, name: str, masters: list[Master], keep: bool = False) -> Inputs:
    """Those that all students share. `keep` is as for `datasets.grading_files`."""
    settings = course.settings
    readable = [course.root / folder for folder in settings.readable]
    parts = {
        "version": __version__,
        "tests": [list(map(graded_content, masters)), _autotest_templates(course, masters)],
        "reference": reference_files(course, masters),
        "data": source_files(course, name) | datasets.grading_files(course, name, keep)[0],
        "settings": [
            [vars(course.limits), settings.unconfined, settings.readable, settings.second_chance],
            [sorted(course.editable(name)), sorted(neighbours(course, name, masters))],
            list(map(_listing, readable)),
            *sorted({course.kernel or master.kernel for master in masters} - {DEFAULT_KERNEL}),
        ],
    }
    return {part: digest(content)[:16] for part, content in parts.items()}


def own_inputs(submission: Submission, time: datetime | None) -> Inputs:
    work = {name: data for name, data in submission.files.items() if name not in ENVELOPE}
    problems = [reason.code for reason in submission.reasons]
    parts = {
        "work": [work | submission.copies, submission.optional, problems],
        "time": [str(time), [submission.files.get(name) for name in ENVELOPE]],
    }
    return {part: digest(content)[:16] for part, content in parts.items()}


def choice_inputs(set_aside: list[str]) -> Inputs:
    return {"choice": digest(set_aside)[:16]} if set_aside else {}


def changes(then: Inputs, now: Inputs) -> list[str]:
    """What differs, in words. Another version may digest the same things in another way."""
    changed = [part for part in _CALLED if then.get(part) != now.get(part)]
    return [_CALLED[part] for part in (changed[:1] if "version" in changed else changed)]


def graded_content(master: Master, hidden: bool = True) -> list[Any]:
    """What can change a mark. Prose cannot. AUTOTEST lines count as written, before their salt."""

    def code(slot: Slot) -> str:
        return slot.source if hidden or slot.role != "test" else slot.visible

    return [
        master.name,
        *(
            (
                slot.grade_id,
                slot.role,
                slot.points,
                slot.skipped,
                slot.kind == "code" and code(slot),
            )
            for slot in master.slots
            if slot.kind == "code" or slot.role in ("answer", "task")
        ),
    ]


def _autotest_templates(course: Course, masters: list[Master]) -> bytes:
    """The course's own. One beside the notebook counts as data."""
    path = course.root / course.setting("InstantiateTests.autotest_filename", "autotests.yml")
    used = any(has_autotests(course, slot) for master in masters for slot in master.slots)
    return path.read_bytes() if used and path.is_file() else b""


def _listing(readable: Path) -> list[Any]:
    """Shared folders can be too large to read, so their files count by size and time."""
    paths = walk(readable, LITTER) if readable.is_dir() else [readable]
    states = ((path, path.stat()) for path in paths if path.exists())
    return [(path.name, state.st_size, int(state.st_mtime)) for path, state in states]
