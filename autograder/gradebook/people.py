"""The course's students, as nbgrader's table holds them."""

from dataclasses import asdict, dataclass

import sqlalchemy as sql
from sqlalchemy.orm import Session

from autograder.gradebook.orm import api

_STUDENTS = api.Student.__table__


@dataclass(frozen=True)
class Enrolment:
    lms_user_id: str = ""
    email: str = ""
    first_name: str = ""
    last_name: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def read_people(db: Session) -> dict[str, Enrolment]:
    query = sql.select(_STUDENTS.c.id, *(_STUDENTS.c[column] for column in asdict(Enrolment())))
    return {
        student: Enrolment(*(detail or "" for detail in details))
        for student, *details in db.execute(query.order_by(_STUDENTS.c.id))
    }


def write_people(db: Session, people: dict[str, Enrolment]) -> None:
    known = read_people(db)
    for student, person in people.items():
        if person != known.get(student):
            details = {column: detail or None for column, detail in asdict(person).items()}
            is_known = _STUDENTS.update().filter_by(id=student)
            db.execute(
                (is_known if student in known else _STUDENTS.insert().values(id=student)).values(
                    details
                )
            )
