"""What would change if a course were graded here: a run that writes nothing into it."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from math import isclose

from autograder.course import Course
from autograder.course.assignments import load_assignment
from autograder.course.submissions import HandIn, hand_ins, read_submission
from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.gradebook.forms import key_of
from autograder.grading.pool import Graders, in_parallel, run_the_model
from autograder.grading.replies import in_words
from autograder.model import Json, Mark, NotebookResult, Result
from autograder.notebooks import grading_of, read_notebook, text_of
from autograder.text import number, printable, some


@dataclass(frozen=True)
class Difference:
    student: str
    cell: str
    theirs: float | None
    ours: float | None
    why: str


def compare(
    course: Course, gradebook: Gradebook, name: str, graders: Graders, confined: bool
) -> Iterator[str]:
    stored = gradebook.automatic_scores(name)
    work = hand_ins(course, name)
    unscored = [
        w.student
        for w in work
        if not any(s is not None for s in stored.get(w.student, {}).values())
    ]
    work = [each for each in work if each.student not in unscored]
    differences: list[Difference] = []
    notes: tuple[str, ...] = ()
    if work:
        assignment = load_assignment(course, name, confined, keep=False)
        assignment = replace(assignment, draw=False, wordings=gradebook.history(name).wordings)
        graders.prepare(assignment, len(work))
        assignment = assignment.with_baseline(run_the_model(assignment, graders))
        notes = assignment.baseline.notes

        def grade(hand_in: HandIn) -> Result:
            return graders.grade(assignment, read_submission(course, hand_in))

        with closing(in_parallel(grade, work, graders)) as results:
            for result in results:
                differences += _differences(course, name, result, stored[result.student])
    same = len(work) - len({each.student for each in differences})
    yield f"{name}: {same} of {len(work)} submissions get the same automatic scores"
    yield from (f"  {note}" for note in notes)
    if unscored:
        yield f"  Not compared, having no scores in the gradebook: {some(unscored)}"
    for each in sorted(differences, key=lambda each: each.student):
        yield printable(
            f"  {each.student}  {each.cell}  {_shown(each.theirs)} → {_shown(each.ours)}"
        )
        yield printable(f"      {each.why}")


def _shown(score: float | None) -> str:
    return "to a marker" if score is None else number(score)


def _differences(
    course: Course, name: str, result: Result, stored: dict[str, float | None]
) -> Iterator[Difference]:
    for notebook in result.notebooks:
        for mark in notebook.marks:
            theirs, ours = stored.get(key := key_of(notebook.name, mark.grade_id)), mark.score
            if theirs != ours and (theirs is None or ours is None or not isclose(theirs, ours)):
                cell = _saved_cell(course, name, result.student, notebook.name, mark.grade_id)
                why = (
                    _why(mark, notebook, cell)
                    if key in stored
                    else "The gradebook lacks this cell."
                )
                yield Difference(result.student, key, theirs, ours, " ".join(why.split())[:600])


def _saved_cell(course: Course, name: str, student: str, notebook: str, cell: str) -> Json | None:
    with suppress(OSError, UserError):
        path = course.folder("autograded", name, student) / f"{notebook}.ipynb"
        return next(
            (c for c in read_notebook(path)["cells"] if grading_of(c).get("grade_id") == cell), None
        )
    return None


def _why(mark: Mark, notebook: NotebookResult, saved: Json | None) -> str:
    if not mark.is_test:
        now = "the answer is blank." if mark.score == 0 else "there may be an answer to mark."
        parts = [f"Here {now}", *(reason.text for reason in notebook.reasons)]
    elif mark.score is None:
        parts = [reason.text for reason in notebook.reasons]
    else:
        now = " ".join(finding.message for finding in mark.findings) or "it passes."
        parts = [f"Here: {now}", f"Before: {_what_it_showed(saved)}"]
    return " ".join([*parts, *notebook.repairs])


def _what_it_showed(cell: Json | None) -> str:
    if cell is None:
        return "the test is not in the graded notebook."
    if "skip-execution" in cell["metadata"].get("tags", []):
        return "the student's tag kept it from running."
    for output in cell.get("outputs", []):
        if output["output_type"] == "error":
            return f"{in_words(output)}."
        if output.get("name") == "stderr":
            said = "".join(text_of(o["text"]) for o in cell["outputs"] if o.get("name") == "stderr")
            return f"stderr counted as a failure: {said[:150]}"
        if output["output_type"] == "execute_result":
            return f"it ended in {text_of(output['data'].get('text/plain'))[:80]}."
    return "it showed no failure."
