"""Choosing which of a student's files counts, where several hold different answers."""

from autograder.course.submissions import read_submission
from autograder.gradebook.context import Context
from autograder.gradebook.dossier import Choice


def choices(context: Context, student: str) -> dict[str, Choice]:
    """By the name of the file that each would make count. They stand while the work does."""
    present = context.present
    if (hand_in := present.hand_in(student)) is None:
        return {}
    _, finds = present.find(read_submission(present.course, hand_in).files, context.wordings)
    rivals = {m: {each.name for each in (found, *found.rivals)} for m, found in finds.items()}
    work, offered = present.inputs(student)["work"], {}
    for master, names in rivals.items():
        # A script may also be all that answers another notebook.
        needed = {name for other in rivals.keys() - {master} for name in rivals[other]}
        for name in sorted(names):
            if (rest := names - {name}) and not rest & needed:
                offered[name] = Choice("version", master.name, sorted(rest), work)
    return offered
