"""Choosing which of a student's files counts, where several hold different answers."""

from dataclasses import dataclass

from autograder.course.submissions import read_submission
from autograder.files import digest
from autograder.gradebook.context import Context
from autograder.gradebook.dossier import Choice, Dossier


@dataclass(frozen=True)
class Rival:
    name: str
    choice: Choice  # Makes it count, for as long as the work stays the same.
    is_chosen: bool

    @property
    def id(self) -> str:
        return digest(vars(self.choice))[:16]


def find_rivals(dossier: Dossier, context: Context) -> list[Rival]:
    present = context.present
    if (hand_in := present.hand_in(dossier.student)) is None:
        return []
    _, finds = present.find(read_submission(present.course, hand_in).files, context.wordings)
    files = {m: {each.name for each in (found, *found.rivals)} for m, found in finds.items()}
    work, rivals = present.inputs(dossier.student)["work"], []
    for master, names in files.items():
        # A script may also be all that answers another notebook.
        needed = {name for other in files.keys() - {master} for name in files[other]}
        for name in sorted(names):
            if (rest := names - {name}) and not rest & needed:
                choice = Choice("version", master.name, sorted(rest), work)
                rivals.append(Rival(name, choice, rest <= set(dossier.set_aside.get(work, ()))))
    return rivals
