"""Taking in one file as grading would, running it, and listing what would cost marks."""

import ast
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from traitlets.config import Config

from autograder import syntax
from autograder.checks.verdicts import Unclear
from autograder.course import Course
from autograder.course.folders import IGNORED
from autograder.course.submissions import MAX_MB, HandIn, read_submission
from autograder.downloads import DownloadFailed
from autograder.errors import UserError
from autograder.files import MANIFEST_FILE, checksum, overlay
from autograder.intake.finding import Found, find_work
from autograder.intake.work import Statement, Work
from autograder.model import Files, Submission
from autograder.notebooks import Master, Slot
from autograder.rehearsal.manifest import Manifest
from autograder.rehearsal.observing import Observation, observe
from autograder.sandbox.host.replay import MAX_STOPS
from autograder.text import without_tex

_UNWRITTEN = "NotImplementedError"


@dataclass(frozen=True)
class Check:
    title: str
    failure: str = ""
    visible: bool = True  # False for a test that is hidden altogether.
    skipped: bool = False  # An optional step that is not written.
    doubt: str = ""  # Why the check could not tell.


@dataclass(frozen=True)
class Trial:
    checks: list[Check]
    warnings: list[str]


def try_out(path: Path) -> Trial:
    if not path.is_file():
        raise UserError(f"There is no file {path.name} in {path.parent.resolve()}.")
    if path.stat().st_size > MAX_MB * 2**20:
        raise UserError(f"{path.name} is larger than the {MAX_MB} MB that can be handed in.")
    if (beside := path.with_name(MANIFEST_FILE)).exists():
        return _Rehearsal(path, Manifest.read(beside)).run()
    missing = f"{MANIFEST_FILE}, which came with the assignment, is not beside {path.name}"
    if path.suffix.lower() != ".ipynb":
        raise UserError(f"{missing}. Put your file in the assignment's folder.")
    trial = _Rehearsal(path, Manifest.guess(path)).run()
    doubt = f"{missing}. So changes to the instructor's cells and files go unnoticed."
    return Trial(trial.checks, [doubt, *trial.warnings])


class _Rehearsal:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.name, self.manifest = path.name, manifest
        self.masters = [entry.master() for entry in manifest.notebooks]
        self.folder = _read_folder(path.parent.resolve(), manifest)
        self.files = overlay(self.folder.files, {self.name: path.read_bytes()})
        self.titles: dict[str, str] = {}

    def run(self) -> Trial:
        finds = [self._find(each, {self.name: self.files[self.name]}) for each in self.masters]
        if not any(found.work for found in finds):
            names = " or ".join(f"{master.name}.ipynb" for master in self.masters)
            causes = [reason.detail for found in finds for reason in found.reasons]
            raise UserError(causes[0] if causes else f"{self.name} answers nothing in {names}.")
        checks: list[Check] = []
        warnings = [reason.text for reason in self.folder.reasons]
        for entry, master, found in zip(self.manifest.notebooks, self.masters, finds, strict=True):
            if work := found.work:
                titles = {s.grade_id: master.title_of(s.grade_id) for s in master.graded}
                self.titles = {key: without_tex(t) for key, t in (titles | entry.titles).items()}
                observations, read = observe(work, self.files, self.manifest)
                checks += self._checks(master, work, observations)
                warnings += self._repairs(work)
                warnings += self._troubles(master, work, observations)
                warnings += self._unanswered(work)
                warnings += self._file_warnings(work, read)
                warnings += self._rivals(master)
        warnings += _other_versions(self.manifest)
        return Trial(checks, list(dict.fromkeys(warnings)))

    def _find(self, master: Master, files: Files) -> Found:
        return find_work(master, files, self.masters, frozenset(self.manifest.neighbours))

    def _checks(
        self, master: Master, work: Work, observations: list[Observation]
    ) -> Iterator[Check]:
        reached = {seen.statement.cell: seen for seen in observations}
        unwritten = {o.statement.cell.slot for o in observations if o.error == _UNWRITTEN}
        optional = _optional_answers(master)
        skipped = optional & (unwritten | _undefined_answers(master, work))
        for cell in work.cells:
            if cell.slot and cell.role == "test" and cell.runs:
                title, answer = self.titles[cell.slot.grade_id], master.question_of[cell.slot]
                failure = _failure(reached.get(cell), answer in unwritten)
                visible = bool(syntax.statements(cell.text))
                if answer in skipped and (failure or not visible):
                    yield Check(title, skipped=True)
                elif (seen := reached.get(cell)) and seen.error == Unclear.__name__:
                    yield Check(title, doubt=seen.message)
                else:
                    yield Check(title, failure, visible)

    def _repairs(self, work: Work) -> list[str]:
        # The first repair of a script is that it stands in for the notebook, which is no news.
        repairs = work.repairs[1:] if work.script else work.repairs
        return [f"Repaired, as grading would: {repair}" for repair in repairs]

    def _troubles(
        self, master: Master, work: Work, observations: list[Observation]
    ) -> Iterator[str]:
        limit, is_setup = self.manifest.cpu_seconds, True
        for seen in observations:
            where, cell = _describe(seen.statement), seen.statement.cell
            is_setup &= cell.role != "answer"
            if cell.role == "test" and master.judged:
                continue  # Grading runs the hidden tests in its place.
            is_given = is_setup and not cell.own  # Grading has its data and libraries at hand.
            if seen.stopped:
                lost = "the rest of that cell" if work.script is None else "it"
                yield f"{where} {seen.stopped}. Grading would go on without {lost}."
            elif (seen.seconds or 0) > limit / 2 and not is_given:
                yield (
                    f"{where} took {seen.seconds:.1f} s here. The time limit is {limit:g} s, "
                    "and the grading machine may be slower."
                )
            # The instructor's later cells fail for want of an answer, which the checks report.
            if seen.error == DownloadFailed.__name__:
                yield seen.message
            elif (cell.own or is_setup) and seen.error not in ("", _UNWRITTEN):
                yield f"{where} stopped with {_error(seen)}"

    def _unanswered(self, work: Work) -> Iterator[str]:
        for cell in work.cells:
            if cell.slot and cell.role == "answer" and cell.slot.points and not cell.own:
                yield f"No written answer was found under: {self.titles[cell.slot.grade_id]}"

    def _file_warnings(self, work: Work, read: set[str]) -> Iterator[str]:
        for name in sorted(read - {self.name}):
            if not self.manifest.supplies(name):
                yield f"Hand in {name} too: your code reads it."
        for name, original in self.manifest.provided.items():
            if name in self.files and checksum(self.files[name]) != original:
                yield f"You changed {name}, but grading uses the instructor's copy."
        for path in sorted(_outside_files(work)):
            yield f"{path} is on your computer only. Keep it beside your work, and hand it in too."

    def _rivals(self, master: Master) -> Iterator[str]:
        own = {name: file for name, file in self.files.items() if not self.manifest.supplies(name)}
        found = self._find(master, own)
        for other in (each.name for each in [found, *found.rivals] if each.work):
            if other != self.name:
                yield f"If you hand in the whole folder, {other} is graded too, or in its place."
        yield from (
            f"If you hand in the whole folder: {each.detail or each.text}" for each in found.reasons
        )


def _read_folder(folder: Path, manifest: Manifest) -> Submission:
    """As grading reads it. Data sets and a virtual environment do not count towards its limits."""
    environments = [path.parent.name for path in folder.glob("*/pyvenv.cfg")]
    config = Config({"CourseDirectory": {"ignore": [*IGNORED, *environments, *manifest.data]}})
    own = read_submission(Course(config, folder), HandIn("", folder))
    data = {path.name: path.read_bytes() for name in manifest.data for path in folder.glob(name)}
    return replace(own, files=own.files | data)


def _other_versions(manifest: Manifest) -> Iterator[str]:
    """Across major versions, the same code may do something else."""
    for name, theirs in manifest.versions.items():
        with suppress(metadata.PackageNotFoundError):
            if (ours := metadata.version(name)).split(".")[0] != (major := theirs.split(".")[0]):
                yield (
                    f"This ran with {name} {ours}, and grading has {theirs}. "
                    f'To be sure, check again after: pip install "{name}=={major}.*"'
                )


def _optional_answers(master: Master) -> set[Slot]:
    """Those on which no points depend."""
    counted = {answer for test, answer in master.question_of.items() if test.points}
    return {slot for slot in master.answers if not slot.points and slot not in counted}


def _undefined_answers(master: Master, work: Work) -> set[Slot]:
    """Those of whose names the student has written none."""
    own = (cell for cell in work.cells if cell.own and cell.kind == "code")
    written = (cell.text for cell in own if not (cell.slot and cell.slot.is_blank(cell.text)))
    defined = {name for text in written for name in syntax.names_in(text).defines}
    return {slot for slot, names in master.asked.items() if names and not names & defined}


def _failure(seen: Observation | None, answer_is_stub: bool) -> str:
    if seen is None:
        return f"Not reached: the code had to be stopped {MAX_STOPS} times."
    if seen.stopped:
        return f"It {seen.stopped}."
    if seen.error == _UNWRITTEN or (seen.error and answer_is_stub):
        return "The answer is not written yet."
    return _error(seen)


def _error(seen: Observation) -> str:
    is_for_students = seen.error in ("Failure", "NotAttempted")
    text = seen.message if is_for_students else f"{seen.error}: {seen.message}"
    return text[:1000].rstrip(": ")


def _describe(statement: Statement) -> str:
    lines = [line.strip() for line in statement.source.splitlines()]
    first = next((line for line in lines if line and not line.startswith("#")), "")
    return f"The {'cell' if statement.flush else 'statement'} that begins `{first[:60]}`"


def _outside_files(work: Work) -> Iterator[str]:
    """The existing files that the student's code names by an absolute path."""
    own = (s for cell in work.cells if cell.own for s in syntax.statements(cell.text))
    for node in (node for statement in own for node in ast.walk(statement)):
        if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            # Unlike pathlib, these never raise on text that is no path.
            path = os.path.expanduser(text)  # noqa: PTH111
            if Path(path).is_absolute() and os.path.isfile(path):  # noqa: PTH113
                yield text
