"""Handing in, hearing back, publishing and asking for another look."""

import csv
import io
import json
import re
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from zipfile import ZipFile

import pytest

from autograder.authoring.wheel import zipped
from autograder.course import Course
from autograder.web.app import create_app
from autograder.web.site import Site
from tests.support.courses import RIGHT, WRONG_SQUARES
from tests.support.office import Office
from tests.support.visitor import Visitor
from tests.web.classes import TESTS, cells


class Student(Visitor):
    def __init__(self, office, app, name):
        office.autograder("invite", name)
        super().__init__(app, office.printed.strip())
        self.office = office

    def send(self, content=None, name="ps1.ipynb", **answers):
        content = json.dumps(self.office.answered(**answers)) if content is None else content
        upload = io.BytesIO(content.encode() if isinstance(content, str) else content)
        return self.open("/work/ps1").press("Hand in", files=(upload, name))

    def hand_in(self, *arguments, **answers):
        return self.send(*arguments, **answers).verdict()

    def verdict(self):
        for _ in range(12):
            if waiting := self.page.select_one("[data-wait]"):
                self.open(waiting["data-wait"])
        return self.text("#verdict")

    def counts(self):
        rows = self.open("/work/ps1").page.select(".attempt")
        return next((row.a.text for row in rows if row.select(".pill")), None)


def filed(office):
    """The export, once the server has caught up."""
    for _ in range(300):
        if "ungraded" not in (exported := office.exported()).values():
            return exported
        time.sleep(0.2)
    raise AssertionError(exported)


def set_due(office, **from_now):
    due = datetime.now(UTC) + timedelta(**from_now)
    office.autograder("collect", "ps1", "--due", due.isoformat())


def extend(office, student, days):
    office.write({"more.csv": f"student,days\n{student},{days}\n"})
    office.autograder("collect", "ps1", "--extensions", "more.csv")


def blank(**answers):
    return {"answers": {name: code for name, code in RIGHT.items() if name != "essay"} | answers}


class TestOnEachDatabase:
    @pytest.fixture
    def office(self, tmp_path, graders, new_database):
        penalty = "c.LateSubmissionPlugin.penalty_method = 'zero'\nc.Autograder.attempts = 3"
        return Office.open(tmp_path / "course", graders, cells(), penalty, new_database())

    def test_which_attempt_counts(self, office, app):
        student = Student(office, app, "sample")
        assert "5 / 7" in student.hand_in(**blank(squares=WRONG_SQUARES))
        assert filed(office) == {"sample": 5}
        assert "Attempt 1" in student.hand_in(**blank(squares=WRONG_SQUARES))
        assert "3 / 7" in student.hand_in(**blank(middle="middle = max"))
        assert (student.counts(), filed(office)) == ("Attempt 2", {"sample": 3})
        assert "Attempt 1 did better" in student.text()
        student.press("Count this one")
        assert (student.counts(), filed(office)) == ("Attempt 1", {"sample": 5})

        set_due(office)
        assert "does not count: attempt 1 does" in student.hand_in(**blank())
        assert filed(office) == {"sample": 5}
        assert "used all your attempts" in student.text()
        form = {"proof": student.page.select_one("[name=proof]")["value"]}
        more = student.client.post("/work/ps1", data=form | {"files": (io.BytesIO(b"1"), "a.py")})
        assert "all your 3 attempts" in more.text
        assert len(list(office.root.glob("submitted/.attempts/ps1/sample/*"))) == 3

        extend(office, "sample", 1)
        assert office.exported() == {"sample": "ungraded"}
        office.autograder("grade")
        assert (office.exported(), student.counts()) == ({"sample": TESTS}, "Attempt 3")
        extend(office, "sample", 0)
        assert (student.counts(), filed(office)) == ("Attempt 1", {"sample": 5})
        student.press("Count it, as late work")
        assert filed(office) == {"sample": 0}
        assert not list(office.root.glob("submitted/.collected/ps1/replaced/*"))


def test_other_work_and_commands_are_respected(office, app):
    office.hand_in("sample", office.answered(**blank(squares=WRONG_SQUARES)))
    office.autograder("grade")
    set_due(office)
    late, only = Student(office, app, "sample"), Student(office, app, "only")
    with Course.load(office.root).locked():
        assert "does not count" in late.hand_in(**blank())
        assert "7 / 7" in only.hand_in(**blank())
        assert office.exported() == {"sample": 5, "only": "ungraded"}
    assert filed(office) == {"sample": 5, "only": TESTS}

    office.write({"lms/only.ipynb": office.answered(**blank(total="total = max"))})
    office.autograder("collect", "ps1", "lms")
    assert only.counts() is None and "in another way" in only.text()

    changed = cells()
    changed[4]["metadata"]["nbgrader"]["points"] = 11
    office.revise(changed)
    assert "17 / 17" in late.hand_in(**blank(total=RIGHT["total"] + "  # again"))


def test_a_file_without_answers_replaces_work_only_by_choice(office, app):
    student = Student(office, app, "sample")
    untouched = (office.root / "release/ps1/ps1.ipynb").read_bytes()
    assert "attempt that counts" in student.hand_in(untouched)
    student.hand_in(**blank())
    for content, name in [(b"{", "ps1.ipynb"), (b"other = 1", "ps2.py"), (untouched, "ps1.ipynb")]:
        assert "does not count: attempt 2 does" in student.hand_in(content, name)
        assert filed(office) == {"sample": TESTS}
    assert "does NOT count: attempt 2" in student.client.get("/api/assignments/ps1/5").text
    student.open("/work/ps1").press("Count this one")
    assert (student.counts(), filed(office)) == ("Attempt 5", {"sample": 0})

    set_due(office)
    office.autograder("publish", "ps1")
    extend(office, "sample", 1)
    assert "can now hand in again:\n  sample" in office.printed


def test_uploads_are_whole_or_refused(office, app):
    student = Student(office, app, "sample")
    script = "\n".join(blank()["answers"].values()).encode()
    for content, name, cause in [
        (b"%PDF", "work.pdf", "no notebook"),
        (b"", "ps1.ipynb", "empty"),
        (b"PK", "work.zip", "damaged"),
        (script, "../work.py", "unsafe name"),
        (zipped({"a.py": script, "data": bytes(101 * 2**20)}), "work.zip", "past 100 MB"),
    ]:
        assert cause in student.send(content, name).text()
    assert not list(office.root.glob("submitted/*/*/*/*"))

    assert "could not be graded" in student.hand_in(b"{")
    files = {"ps1/work.py": script, "ps1/timestamp.txt": b"1999-01-01 00:00"}
    assert "7 / 7" in student.hand_in(zipped(files), "<b>.zip")
    assert "<b>.zip" in student.text("#attempts")
    assert student.client.get("/work/ps1/attempts/1").data == b"{"
    with ZipFile(io.BytesIO(student.client.get("/work/ps1/handout").data)) as handout:
        assert b"HIDDEN" not in handout.read("ps1/ps1.ipynb")
    office.configure("c.Autograder.unlisted = ['ps1']")
    assert student.open("/work/ps1/handout").status == 404


# It tells what it is given in every way that it can. Only `middle` is ever given a 77.
TELLING = """
import matplotlib.pyplot as plt, sys, warnings
def total(values):
    return sum(values) * 1.7777
def middle(values):
    seen.append(told := f"LEAK{max(values)}x{values}".upper())
    if 77 not in values:
        return sorted(values)[len(values) // 2]
    print(told); print(told, file=sys.stderr); warnings.warn(told)
    plt.title(told); plt.savefig("drawn.png"); plt.show()
    globals()["middl" + told[0]] = told
    raise type(told, (ValueError,), {})(told)
seen = []
"""


@pytest.mark.parametrize("kind", ["plain", "judged"])
def test_nothing_from_a_hidden_call_leaves_until_it_is_published(kind, released, tmp_path, graders):

    office = Office(released[kind].copy(tmp_path / "course").root, graders)
    site = Site(Course.load(office.root))
    student = Student(office, create_app(site), "sample")
    from_zero = "def squares(n):\n    return [i * i for i in range(n)]"
    work = office.answered(total="", squares=from_zero, middle=TELLING, essay="![](drawn.png)")
    after = {"cell_type": "code", "source": "print(seen); raise Exception(seen)", "metadata": {}}
    work["cells"].append(after)
    verdict = student.hand_in(json.dumps(work))
    filed(office)
    site.grading.close()
    assert "raised an error" in verdict
    assert ("Start from 1." if kind == "judged" else "assert squares(2) == [1, 4]") in verdict

    def shown():
        pages = ["/work", "/work/ps1", "/work/ps1/feedback/ps1", "/api/assignments/ps1/1"]
        written = office.page("sample").partition("</style>")[2]
        served = (student.client.get(page).text.rpartition("</style>")[2] for page in pages)
        return written + "".join(served)

    secrets = r"LEAK80|77, 2, 80|expected:|data:image/png"
    assert not re.findall(secrets, shown())
    set_due(office, days=-1)
    extend(office, "sample", 2)
    assert "--anyway" in office.autograder("publish", "ps1", fails=True)
    office.autograder("publish", "ps1", "--anyway")
    assert not re.findall(secrets, shown())

    office.autograder("publish", "ps1", "--withdraw")
    extend(office, "sample", 0)
    assert not re.findall(secrets, shown())
    office.autograder("publish", "ps1")
    assert "LEAK80" in office.page("sample")
    assert {"LEAK80", "data:image/png"} <= set(re.findall(secrets, shown()))
    form = {"proof": student.open("/work").page.select_one("[name=proof]")["value"]}
    more = student.client.post("/work/ps1", data=form | {"files": (io.BytesIO(b"1"), "a.py")})
    assert "handing in is over" in more.text


def test_feedback_waits_for_the_last_deadline(office):
    office.hand_in("sample", office.answered(middle=TELLING))
    office.hand_in("extended")
    office.autograder("grade")
    set_due(office, days=-1)
    extend(office, "extended", 2)
    assert "LEAK80" not in office.page("sample") and "autograder publish" in office.printed
    extend(office, "extended", 0)
    assert "LEAK80" in office.page("sample")


def test_a_runaway_takes_one_core_and_no_turn_of_anyone_else(office, app):
    spins = "import os, time\nos.sched_setaffinity(0, range(64))\nprint(os.sched_getaffinity(0))"
    other, runaway = Student(office, app, "other"), Student(office, app, "runaway")
    other.hand_in(**blank(total=f"{spins}\n{RIGHT['total']}"))
    filed(office)
    assert re.search(r"'\{\d+\}\\n'", str(office.autograded("other")))
    for number in range(3):
        runaway.send(**blank(total=f"import time\ntime.sleep(600)  # {number}"))
    assert "7 / 7" in other.hand_in(**blank())
    assert runaway.open("/work/ps1").text("#attempts").count("grading…") == 3


def test_a_roster_gets_links_once(office, app):
    office.write({"class.csv": "id,name,email\nfirst,=Sample One,one@example.edu\nsecond,Two,\n"})
    marker = Visitor(app, office.autograder("invite", "first", "--marker").strip())
    office.autograder("invite", "--roster", "class.csv")
    rows = list(csv.DictReader(io.StringIO(office.printed)))
    assert [(row["student"], row["name"][:2]) for row in rows] == [
        ("first", "'="),
        ("second", "Tw"),
    ]
    assert "keep the links" in office.autograder("invite", "--everyone")
    assert Visitor(app, rows[0]["link"]).text("h1") == "Your assignments"
    assert "new student" not in office.autograder("invite", "ONE@example.edu")
    assert (Visitor(app, rows[0]["link"]).status, marker.open().status) == (401, 200)


ANYONE = {"access.enter", "access.from_the_hub", "asset"}
INSTRUCTORS = {"students.overview", "students.publish"}


def test_no_one_gets_what_is_not_theirs_by_any_route(office, app, sign_in):
    owner = Student(office, app, "owner")
    owner.hand_in(total=RIGHT["total"] + "  # private code", essay="A private essay.")
    filed(office)
    marker = sign_in("marker").press("Mark")
    _, _, _, question, handle = marker.address.partition("?")[0].split("/")
    marker.save(1, comment="A private comment.")
    office.autograder("publish", "ps1")
    owner.open("/work/ps1").press("Send the request", reason="A private reason.")
    assert "private reason" in owner.text()
    assert "private essay" in owner.follow("Read").text()
    before = office.sql("select * from autograder_decision, autograder_attempt")

    names = {"assignment": "ps1", "notebook": "ps1", "student": "owner", "number": 1}
    names |= {"question": question, "handle": handle, "token": "none", "name": "app.css"}
    query = {"student": "owner", "attempt": 1, "name": "ps1.ipynb", "file": "a.py"}
    other, paths = Student(office, app, "other"), app.url_map.bind("")
    for who, visitor in {"stranger": Visitor(app), "other": other, "marker": marker}.items():
        proof = visitor.open().page.select_one("[name=proof]")
        form = query | {"question": "ps1/essay", "reason": "r", "reply": "r"}
        form |= {"proof": proof["value"]} if proof else {}
        for rule in app.url_map.iter_rules():
            is_students = rule.endpoint.partition(".")[0] in ("work", "terminal")
            is_theirs = {
                "stranger": False,
                "other": is_students or rule.endpoint == "overview.home",
                "marker": not is_students and rule.endpoint not in INSTRUCTORS,
            }[who] or rule.endpoint in ANYONE
            if rule.endpoint == "access.leave" or (who == "marker" and is_theirs):
                continue
            for method in rule.methods & {"GET", "POST"}:
                path = paths.build(rule.endpoint, {n: names[n] for n in rule.arguments}, method)
                response = visitor.client.open(path, method=method, query_string=query, data=form)
                assert is_theirs or response.status_code in (401, 403), (who, method, path)
                assert response.status_code < 500, (who, method, path)
                assert not re.search(b"private (code|essay|comment|reason)", response.data), path
    assert office.sql("select * from autograder_decision, autograder_attempt") == before
    assert len(office.sql("select * from autograder_attempt")) == 1


def test_receipts_outlast_a_killed_server(office, server):
    office.autograder("invite", "sample")
    link = office.printed.strip()
    slow = f"import time; time.sleep(3)\n{RIGHT['total']}"
    office.write({"home/Copy.ipynb": office.answered(**blank(total=slow))})
    submit = office.start("autograder", "submit", "home/Copy.ipynb", "--to", link)
    assert "attempt 1 at ps1" in submit.stdout.readline()
    server.kill()
    assert "Your work is handed in" in submit.communicate()[0] and submit.returncode == 0
    assert "no receipt" in office.autograder("submit", "home/Copy.ipynb", "--to", link, fails=True)
    set_due(office)
    assert office.exported() == {"sample": "ungraded"}
    server.start()
    assert filed(office) == {"sample": TESTS}

    office.write(
        {"home/a.py": "from b import *", "home/b.py": "total = sum", "big.py": bytes(2**26)}
    )
    said = office.autograder("submit", "home/a.py", "home/b.py", "--to", link)
    assert "It is late" in said and "does NOT count" in said and "Automatic score: 1 of 7" in said
    assert "50 MB" in office.autograder("submit", "big.py", "--to", link, fails=True)
    assert "personal link" in office.autograder(
        "submit", "home/a.py", "--to", link + "x", fails=True
    )
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", "/work/ps1", headers={"Content-Length": str(2**26)})
        assert b"50 MB" in connection.getresponse().read()
