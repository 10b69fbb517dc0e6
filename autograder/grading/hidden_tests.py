"""Running hidden regions in the judge's process, against a sandbox."""

import ast
import importlib
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from autograder import syntax
from autograder.assignment import Assignment
from autograder.checks.program import Program
from autograder.checks.verdicts import Failure, NotAttempted, PastALimit, Unclear
from autograder.files import remove_tree, write_files
from autograder.grading.haste import Haste
from autograder.grading.plain_tests import mark_for, undecided
from autograder.judging import memo
from autograder.judging.session import Session, judging
from autograder.model import Files, Finding, Json, Mark
from autograder.notebooks import Master, Slot
from autograder.sandbox.host.supervisor import Stopped
from autograder.sandbox.host.workspace import Workspace

_OWN_CPU_SECONDS = 60  # For the judge's side of one region, so that no test can hang a run.


def load_reference(assignment: Assignment, modules: set[str], folder: Path) -> Path:
    """Make `solutions` this assignment's copy in `folder`. Returns the folder of its data files."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "solutions"]:
        del sys.modules[name]
    memo.forget_all()
    for earlier in folder.glob("course-*"):
        sys.path.remove(str(earlier))
        remove_tree(earlier)
    course = Path(tempfile.mkdtemp(prefix="course-", dir=folder))
    package = {} if "solutions.py" in assignment.reference else {"solutions/__init__.py": b""}
    data = {f"files/{name}": content for name, content in assignment.files.items()}
    write_files(course, package | assignment.reference | data)
    sys.path.insert(0, str(course))
    for module in sorted(modules):
        with suppress(Exception):  # It fails again in the region, where it is reported.
            importlib.import_module(module)
    return course / "files"


class HiddenTests:
    """The hidden regions of one notebook, for one student."""

    def __init__(
        self,
        master: Master,
        files: Files,
        workspace: Workspace,
        data: Path,
        reference: str,
        haste: Haste,
    ) -> None:
        self.master, self.files, self.reference = master, files, reference
        self.workspace, self.data, self.haste = workspace, data, haste
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.ran: list[tuple[str, bool]] = []

    def put_right(self, model: str, names: frozenset[str]) -> None:
        """Rules now read the model's definitions of `names`, and its helpers if none clash."""
        asked = (s for s in syntax.statements(model) if syntax.defined_by(s) & names)
        self.ran = [(model, False), *self.ran, ("\n".join(map(ast.unparse, asked)), False)]

    def run(
        self, slot: Slot, printed: Callable[[], str], faults: dict[Slot, str], refused: list[str]
    ) -> Mark:
        """Adds to `faults` if the test breaks, and to `refused` what the sandbox was refused."""
        lost: list[tuple[float, AssertionError]] = []
        try:
            if not slot.hidden.strip():
                raise ValueError("it has no hidden region")
            self._run(slot, printed, lost, refused)
            for _, failure in lost:
                if self._is_the_references(failure):
                    raise failure
        except Unclear as doubt:
            return undecided(slot, f"{doubt} A marker will look at it.")
        except Exception as error:
            faults[slot] = (
                f"The test of {self.master.quoted(slot.grade_id)} broke: {_summary(error)}."
            )
            return undecided(slot, "This test could not be run.", "marker.broken")
        return _mark(slot, lost)

    def _run(
        self,
        slot: Slot,
        printed: Callable[[], str],
        lost: list[tuple[float, AssertionError]],
        refused: list[str],
    ) -> None:
        share = self.haste.share_for(slot, self.master)
        with self.workspace.questioning(share) as ask:
            overtimes = self.workspace.overtimes
            clock = self.workspace.cpu_time
            session = Session(
                _failing(ask, refused), clock, self._program, printed, self.data, lost
            )
            try:
                with judging(session), _cpu_limit():
                    exec(_compiled(slot), self.namespace)
            except AssertionError as failure:
                lost.append((1, failure))
            finally:
                if self.workspace.overtimes > overtimes:
                    self.haste.note_overtime(slot, share)

    def _is_the_references(self, failure: AssertionError) -> bool:
        """An `assert` is a failed check, unless it fails while the right answer is worked out."""
        modules = {f.f_globals.get("__name__") for f, _ in traceback.walk_tb(failure.__traceback__)}
        return not isinstance(failure, Failure) and bool(modules & {self.reference, memo.__name__})

    def _program(self) -> Program:
        helpers = {n[:-3]: c for n, c in self.files.items() if n.endswith(".py") and "/" not in n}
        imported = {m for source, _ in self.ran for m in syntax.imported_modules(source)}
        texts = {name: helpers[name].decode(errors="replace") for name in imported & helpers.keys()}
        return Program(self.ran, texts, self.master.all_asked)


@cache
def _compiled(slot: Slot) -> Any:
    return compile(slot.hidden, f"<{slot.grade_id}>", "exec")


def _failing(ask: Any, refused: list[str]) -> Any:
    def ask_or_fail(request: Json) -> Any:
        try:
            reply = ask(request)
        except Stopped as stop:
            raise PastALimit("Your code", str(stop)) from None
        refused.extend([what] if isinstance(what := reply.get("refused"), str) else [])
        return reply

    return ask_or_fail


@contextmanager
def _cpu_limit() -> Iterator[None]:
    def expire(*_: object) -> None:
        raise TimeoutError(f"the judge needed more than {_OWN_CPU_SECONDS} seconds")

    signal.signal(signal.SIGPROF, expire)
    signal.setitimer(signal.ITIMER_PROF, _OWN_CPU_SECONDS, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _summary(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    file = "the hidden region" if frame.filename.startswith("<") else Path(frame.filename).name
    place = f"{file}, line {frame.lineno}"
    return f"{type(error).__name__}: {str(error)[:300]} ({place})"


def _finding(failure: AssertionError) -> Finding:
    if isinstance(failure, Failure):
        return failure.finding
    return Finding(str(failure) or "A hidden test failed.", code="assertion")


def _repeats(finding: Finding, told: Finding) -> bool:
    """Two checks of one figure may word the same fault differently, but expect the same picture."""
    same_fault = (finding.code, finding.mistake) == (told.code, told.mistake)
    if finding.picture:
        return same_fault and finding.picture == told.picture
    return replace(finding, hint="") == replace(told, hint="")


def _mark(slot: Slot, lost: list[tuple[float, AssertionError]]) -> Mark:
    findings: list[Finding] = []
    for finding in (_finding(failure) for _, failure in lost):
        if any(_repeats(finding, each) for each in findings):
            continue
        is_told = any(each.hint == finding.hint for each in findings)
        findings.append(replace(finding, hint="") if is_told else finding)
    share = max(0.0, round(1 - sum(share for share, _ in lost), 12))
    mark = mark_for(slot, share, tuple(findings))
    is_blank = share == 0 and all(isinstance(failure, NotAttempted) for _, failure in lost)
    return replace(mark, status="blank") if is_blank else mark
