"""Which students are to get a link to the web app. Those who are new join the course."""

from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook import Gradebook
from autograder.lms.roster import Person, read_roster
from autograder.lms.students import Directory


def one_student(gradebook: Gradebook, name: str) -> tuple[str, bool]:
    """The id of whoever has this id, login or email, and whether they are new."""
    directory = Directory(gradebook, "")
    person = Person(email=name) if "@" in name else Person((name,))
    matches = directory.match([person])
    if matches.clashing or matches.namesakes:
        raise UserError(f"{name!r} could be more than one student. Give their id in the course.")
    if not matches.found and (not name.isprintable() or name.split() != [name]):
        raise UserError(f"No student has the id {name!r}, and a new id may have no space in it.")
    student = matches.found.get(person) or directory.enrol(person)
    directory.save(gradebook)
    return student, bool(directory.added)


def many_students(gradebook: Gradebook, roster: Path | None) -> list[str]:
    """Those in the roster or, with none, all in the gradebook."""
    directory = Directory(gradebook, "")
    students = directory.admit(read_roster(roster)).values() if roster else list(directory.people)
    directory.save(gradebook)
    named = (student for student in students if not directory.is_stand_in(student))
    return sorted(set(named) - set(gradebook.course.excluded))
