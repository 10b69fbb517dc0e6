"""Every address of `autograder serve`, visited as staff and a student would in a term."""

import html
import re
import time
from itertools import islice
from statistics import median
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests

from autograder.course import Course
from autograder.gradebook import open_gradebook
from autograder.gradebook.dossier import Choice
from autograder.gradebook.rubrics import Ticks, as_given
from autograder.web.app import create_app
from autograder.web.site import Site
from benchmarks.classroom import Classroom
from benchmarks.tables import Unmeasured
from benchmarks.workloads import ESSAY, NAME

VISITS, ATTEMPTS = 3, 3
_STUDENT, _WITH_TWO_FILES = "sample00001", "sample00003"
_NEEDS_A_HUB = {"access.from_the_hub"}
_COPY_ATTEMPTS = f"""
    insert into autograder_attempt
    select assignment, id, number, at, title, digest, follows_other_work, chosen, is_filed, verdict
    from autograder_attempt, student where id != '{_STUDENT}'
"""


class Tour:
    """The seconds that each step took, and the views that no step has reached."""

    def __init__(self, room: Classroom) -> None:
        self.room, self.seconds = room, dict[str, float]()
        views = create_app(Site(Course.load(room.root))).url_map
        self.router = views.bind("")
        self.unvisited = {rule.endpoint for rule in views.iter_rules()} - _NEEDS_A_HUB

    def take(self) -> dict[str, float]:
        room = self.room
        question, start = _mark_half(room), time.perf_counter()
        with room.serving("autograder", "serve", "--port=0") as printed:
            link = next(line for line in printed if "/enter/" in line).strip()
            self.seconds["`autograder serve`, until it listens"] = time.perf_counter() - start
            staff = _Visitor(self, link)
            student = _Visitor(self, room.output("autograder", "invite", _STUDENT).strip())
            _marking(staff, question)
            _rubric(staff, question)
            _attention(staff, room)
            _handing_in(student, room)
            _after_the_deadline(staff, student, room)
        if self.unvisited:
            raise Unmeasured(f"Not visited: {', '.join(sorted(self.unvisited))}.")
        return self.seconds


class _Visitor:
    """A step with no title is not timed. A time includes the page that a form leads to."""

    def __init__(self, tour: Tour, link: str) -> None:
        self.tour, self.link, self._session = tour, link, requests.Session()
        self._session.trust_env = False
        tour.seconds.setdefault("Signing in", self._send("GET", link))
        self._proof = self.field("proof")

    def open(self, title: str, address: str) -> None:
        self._send("GET", address)
        if title:
            self.tour.seconds[title] = median(self._send("GET", address) for _ in range(VISITS))

    def post(self, title: str, address: str, files: Any = None, **form: Any) -> None:
        taken = self._send("POST", address, data=form | {"proof": self._proof}, files=files)
        self.tour.seconds |= {title: taken} if title else {}

    def sign_out(self) -> None:
        taken = self._send("POST", "/leave", data={"proof": self._proof}, allow_redirects=False)
        self.tour.seconds["Signing out"] = taken

    def field(self, name: str) -> str:
        return self.fields(name)[0]

    def fields(self, name: str) -> list[str]:
        found = re.findall(rf'name="{name}"[^>]*? value="([^"]*)"', self.page.text)
        return list(map(html.unescape, found))

    def _send(self, method: str, address: str, **content: Any) -> float:
        start = time.perf_counter()
        self.page = self._session.request(method, urljoin(self.link, address), **content)
        taken = time.perf_counter() - start
        if not self.page.ok:
            raise Unmeasured(f"{method} {address} gave {self.page.status_code}: {self.page.text}")
        for sent in (each.request for each in (*self.page.history, self.page)):
            view, _ = self.tour.router.match(urlsplit(sent.path_url).path, sent.method)
            self.tour.unvisited.discard(view)
        return taken


def _mark_half(room: Classroom) -> str:
    """By the rubric, with a comment. Returns the question's address."""
    with open_gradebook(Course.load(room.root)) as book:
        desk = next(each for each in book.desks(NAME) if each.slot.grade_id == ESSAY)
        desk.revise(desk.rubric, desk.rubric.version, "sample marker")
        given = as_given(Ticks((desk.rubric.items[0].id,)), 1)
        answers = iter(desk.answers()[::2])
        while some := list(islice(answers, 10)):
            made = {
                each.student: [
                    Choice("mark", desk.key, [given, None], each.basis),
                    Choice("comment", desk.key, "Say why the mean does not.", each.basis),
                ]
                for each in some
            }
            book.decide(NAME, made, "sample marker")
    return f"/mark/{NAME}/{desk.id}"


def _marking(staff: _Visitor, question: str) -> None:
    staff.open("The first page", "/")
    staff.open("Its style sheet", "/app.css")
    staff.open("A question's answers", question)
    staff.post("Showing names", "/names", back="/")
    staff.post("Giving a question to markers", f"{question}/markers")
    staff.post("Taking an answer", f"{question}/next")
    answer = urlsplit(staff.page.url).path
    staff.open("Its whole notebook", f"{answer}/notebook")
    staff.post("Keeping hold of it", f"{answer}/hold")
    staff.post("Previewing a comment", f"{question}/preview", comment="*Good*: $x^2$")
    staff.open("The answer", answer)
    form = {"version": staff.field("version"), "by_rubric": "", "item": staff.field("item")}
    staff.post("Adding a rubric item", f"{answer}/item", new_points=0, new_text="Neat.", **form)
    staff.post("Saving a mark", answer, **form)
    staff.post("Undoing it", f"/changes/{NAME}", at=staff.field("at"), back=answer)
    staff.open("The list of changes", f"/changes/{NAME}")


def _rubric(staff: _Visitor, question: str) -> None:
    staff.open("The rubric", address := f"{question}/rubric")
    ids = list(filter(None, staff.fields("id")))
    form: dict[str, Any] = {"id": ids, "text": ids, "note": [""] * len(ids), "start": "zero"}
    form |= {"points": [0.5] * len(ids), "was": staff.field("was")}
    staff.post("Previewing a changed rubric", address, **form)
    staff.post("Changing a rubric", address, confirmed=staff.field("confirmed"), **form)


def _attention(staff: _Visitor, room: Classroom) -> None:
    work = room.root / "submitted" / _WITH_TWO_FILES / NAME
    (work / "other.ipynb").write_bytes(room.notebooks("submitted")[0].read_bytes())
    queue, case = f"/attention/{NAME}", f"/attention/{NAME}/{_WITH_TWO_FILES}"
    staff.post("Grading one student again", f"{queue}/grade", student=_WITH_TWO_FILES)
    staff.open("The attention summary", "/attention/summary")
    staff.open("The attention queue", "/attention")
    staff.open("A file that was handed in", f"{case}/file?name=other.ipynb")
    staff.open("One case", case)
    reason = {name: staff.field(name) for name in ("student", "ids", "code")}
    staff.post("Settling it", f"{queue}/settle", **reason)
    staff.post("Choosing the other file", f"{case}/choose", rival=staff.field("rival"))


def _handing_in(student: _Visitor, room: Classroom) -> None:
    work = f"/work/{NAME}"
    first, *others = (next(room.root.glob(f"submitted/*0000{n}/*/*.ipynb")) for n in (4, 6, 8))
    student.open("A student's assignments", "/work")
    student.open("The handout", f"{work}/handout")
    student.open("", "/api/assignments")
    room.run("autograder", "submit", first, "--to", student.link)  # This starts a judge.
    student.tour.unvisited -= {"terminal.hand_in", "terminal.verdict"}
    submitting = room.run("autograder", "submit", others[0], "--to", student.link)
    student.tour.seconds["`autograder submit`, until the verdict"] = submitting
    student.post("Handing in", work, {"files": (first.name, others[1].read_bytes())})
    student.open("", f"{work}/attempts/{ATTEMPTS}/wait")
    student.open("An assignment, with its verdict", work)
    student.open("Downloading an attempt", f"{work}/attempts/1")
    student.post("Choosing an attempt", f"{work}/attempts/1")
    room.wait_until_graded(NAME)


def _after_the_deadline(staff: _Visitor, student: _Visitor, room: Classroom) -> None:
    room.query(_COPY_ATTEMPTS)
    staff.open("Who has handed in", "/students")
    staff.post("Publishing", f"/students/{NAME}/publish")
    student.open("A student's feedback", f"/work/{NAME}/feedback/{NAME}")
    student.open("Their marks", f"/work/{NAME}")
    about = {"question": student.field("question")}
    student.post("Asking for another look", f"/work/{NAME}/appeals", reason="Why?", **about)
    staff.post("Replying", f"/students/{NAME}/{_STUDENT}/reply", reply="See the test.", **about)
    student.sign_out()
