"""One student's answer to one question, as its marker sees it."""

from dataclasses import dataclass
from typing import Any

from autograder.files import digest
from autograder.gradebook.bases import Basis
from autograder.gradebook.context import Context
from autograder.gradebook.dossier import Decision, Dossier
from autograder.gradebook.forms import FormLine
from autograder.gradebook.pile import handle_of
from autograder.gradebook.rubrics import Ticks, ticks_in
from autograder.gradebook.scoring import mark_ruling, scored
from autograder.model import Mark


@dataclass(frozen=True)
class Answer:
    student: str
    handle: str
    basis: str
    line: FormLine
    given: Any  # The first part of a person's mark, as it is stored.
    comment: str
    mark: Mark | None  # What grading found.
    decision: Decision | None  # The latest that gave it a mark.

    @property
    def ticks(self) -> Ticks | None:
        return ticks_in(self.given)

    @property
    def marker(self) -> str:
        """Whose mark it has, unless it still waits for one."""
        is_marked = self.given is not None and not self.line.pending
        return self.decision.who if self.decision and is_marked else ""

    @property
    def version(self) -> str:
        """It changes with all that a save would overwrite or judge, and with nothing else."""
        return self._state(Basis.of(self.basis)._replace(outputs=""))  # Those may be random.

    def is_like(self, other: "Answer") -> bool:
        """The same answer in the same state. Code must also have given the same."""
        ours, theirs = (a._state(Basis.of(a.basis)._replace(causes="")) for a in (self, other))
        return ours == theirs

    def _state(self, basis: Basis) -> str:
        return digest([basis, self.given, self.comment, self.line.pending])[:16]


def read_answer(dossier: Dossier, context: Context, key: str, comment_key: str) -> Answer | None:
    """The dossier must have been noticed."""
    points = context.layout.points.get(key)
    if points is None or not dossier.is_graded or key not in dossier.marks:
        return None
    given, _ = mark_ruling(dossier, key, points).value or (None, None)
    made = [d for d in dossier.in_force if (d.choice.matter, d.choice.subject) == ("mark", key)]
    return Answer(
        student=dossier.student,
        handle=handle_of(context.present.name, key, dossier.student),
        basis=dossier.basis_of(key, points),
        line=scored(dossier, context).form.lines[key],
        given=given,
        comment=dossier.latest("comment").get(comment_key) or "",
        mark=dossier.marks[key],
        decision=next((d for d in reversed(made) if d.choice.value[0] == given), None),
    )
