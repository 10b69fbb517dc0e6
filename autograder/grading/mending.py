"""A regrade after hidden tests were mended, which need not run to the notebook's end.

A later pass is kept. A later failure is tried again, since the old test may have caused it. So is a
test that the model answer fails, since the new one may.
"""

import ast
from dataclasses import dataclass, field
from functools import cache

from autograder import syntax
from autograder.baseline import Baseline
from autograder.files import digest
from autograder.intake.work import Statement, Work
from autograder.model import Earlier, Json, Mark
from autograder.notebooks import Master, Slot


def hidden_digests(master: Master) -> tuple[list[str], str]:
    """One for each graded cell's hidden region, and one for what later cells take from them."""
    needed: set[str] = set()
    handed_on = []
    for slot in reversed([slot for slot in master.slots if slot.kind == "code"]):
        if not (master.is_python and syntax.parse(slot.hidden)):
            handed_on.append(slot.hidden)
        elif syntax.names_in(slot.hidden).defines & needed:
            defining = filter(syntax.defined_by, syntax.statements(slot.hidden))
            handed_on += map(ast.unparse, defining)
        handed_on += _loans(master, slot)
        needed |= syntax.names_in(slot.source).needs
    return [digest(slot.hidden)[:8] for slot in master.graded], digest(handed_on)


@dataclass
class Rest:
    """The end of a notebook, as the earlier run left it."""

    statements: int = 0
    marks: dict[Slot, Mark] = field(default_factory=dict)


def kept_rest(master: Master, work: Work, earlier: Earlier | None, baseline: Baseline) -> Rest:
    if not (earlier and work.script is None and _is_the_same(work, earlier.notebook)):
        return Rest()
    marks = {mark.grade_id: mark for mark in earlier.result.marks}
    mended = (slot for slot in master.graded if slot.grade_id in earlier.mended)
    if any(marks[test.grade_id].status != "passed" and _loans(master, test) for test in mended):
        return Rest()  # It may now get further, to a loan that it never made.
    answered = {cell.slot for cell in work.cells if cell.own}
    rest, statements = Rest(), work.statements
    for statement in reversed(statements):
        if (slot := statement.cell.slot) and slot.role == "test":
            mark = marks[slot.grade_id]
            is_clean_pass = mark.status == "passed" and not mark.findings
            is_untried = mark.status == "blank" and master.question_of[slot] not in answered
            is_broken = baseline.normal(master.name, slot.grade_id).fault
            if slot.grade_id in earlier.mended or is_broken or not (is_clean_pass or is_untried):
                break
            rest.marks[slot] = mark
        rest.statements += 1
    saved = _code_cells(earlier.notebook)
    for statement, cell in zip(reversed(statements), saved[::-1][: rest.statements], strict=False):
        statement.cell.outputs = [each for each in cell["outputs"] if _is_regenerated(each)]
    return rest


@cache
def _loans(master: Master, test: Slot) -> list[str]:
    """The calls that pass a variable of the notebook to code that may change it for later cells."""
    if master.judged or not (master.is_python and test.hidden):
        return []
    code = [each for s in master.slots if s.kind == "code" for each in syntax.statements(s.source)]
    own = [each for each in code if not isinstance(each, syntax.Import)]
    defined = {name for each in own for name in syntax.defined_by(each)}
    functions = {each.name for each in own if isinstance(each, syntax.Definition)}
    variables = (defined - functions) & syntax.names_in(test.hidden).needs
    return [
        ast.unparse(call)
        for statement in syntax.statements(test.hidden)
        for call in ast.walk(statement)
        if isinstance(call, ast.Call) and syntax.used_by(call.func) & defined
        if any(syntax.used_by(each) & variables for each in (*call.args, *call.keywords))
    ]


def _is_the_same(work: Work, notebook: Json) -> bool:
    """Intake may lay the same file out anew, once the instructor's prose has changed."""
    saved, statements = _code_cells(notebook), work.statements
    return len(saved) == len(statements) and all(map(_is_from, saved, statements))


def _is_from(cell: Json, statement: Statement) -> bool:
    return statement.cell.role == "test" or cell["source"] == statement.source


def _code_cells(notebook: Json) -> list[Json]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def _is_regenerated(output: Json) -> bool:
    return not output.get("metadata", {}).get("submitted")
