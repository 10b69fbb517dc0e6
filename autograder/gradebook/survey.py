"""What a grading run needs to know of a class before it starts."""

from autograder.gradebook.cabinet import Cabinet
from autograder.gradebook.dossier import Record
from autograder.gradebook.finality import is_up_to_date, standing
from autograder.gradebook.people import Enrolment
from autograder.gradebook.standings import Standing


class Survey:
    def __init__(self, cabinet: Cabinet, people: dict[str, Enrolment], notes: list[str]) -> None:
        self._cabinet, self.people, self.notes = cabinet, people, notes

    def records(self) -> dict[str, Record]:
        return {s: each.record for s, each in self._cabinet.dossiers.items() if each.record}

    def current(self) -> set[str]:
        """The students whom grading again would not help."""
        dossiers, context = self._cabinet.dossiers, self._cabinet.context
        return {student for student, each in dossiers.items() if is_up_to_date(each, context)}

    def set_aside(self) -> dict[str, dict[str, list[str]]]:
        return {student: each.set_aside for student, each in self._cabinet.dossiers.items()}

    def standings(self) -> dict[str, Standing]:
        return standings_in([self._cabinet], self.people)[self._cabinet.name]


def standings_in(
    cabinets: list[Cabinet], people: dict[str, Enrolment]
) -> dict[str, dict[str, Standing]]:
    """By assignment, for the cabinets' students, or all who are enrolled or have handed in."""
    presents = [cabinet.context.present for cabinet in cabinets]
    if (chosen := cabinets[0].students) is None:
        chosen = set(people).union(*(present.hand_ins for present in presents))
    students = sorted(set(chosen) - set(presents[0].course.excluded))
    names = {student: people[student].name if student in people else "" for student in students}
    return {
        cabinet.name: {s: standing(cabinet[s], name, cabinet.context) for s, name in names.items()}
        for cabinet in cabinets
    }
