"""The first page: how far each question's marking has come."""

from flask import Blueprint, render_template

from autograder.web.access import for_staff
from autograder.web.site import gradebook

routes = Blueprint("overview", __name__)


@routes.get("/")
@for_staff
def home() -> str:
    book, tables = gradebook(), {}
    for name in book.course.assignments:
        if book.course.students(name, "autograded"):
            book.take_in(name)
            tables[name] = book.progress(name)
    waiting = {name: sum(each.waiting for each in tables[name].values()) for name in tables}
    return render_template(
        "home.html",
        course=book.course.id or book.course.root.name,
        tables={name: tables[name] for name in sorted(tables, key=lambda name: not waiting[name])},
        masters={name: book.masters(name) for name in tables},
        faults={name: book.fault(name) for name in tables},
        waiting=waiting,
    )
