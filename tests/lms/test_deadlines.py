from datetime import datetime, timedelta

import pytest

from tests.lms.classroom import MOODLE


@pytest.fixture
def extend(room):
    room.enrol(MOODLE)

    def run(text, name="hw", fails=False):
        options = "--due", "2030-01-31 23:59", "--extensions", room.write("more.csv", text)
        return room.run("collect", name, *options, fails=fails)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "student,days\nada,1.5\n",
        "Email;Days\nADA@example.edu;1,5\n",
        "Full name,days,hours\nAda Sample,1,12\n",
        "student,extension\nAda Sample,36 hours\n",
        "Extensions, week 1\n\nid,New deadline,Reason\nada,2030-02-02 11:59,ill\n",
        "student,assignment,days\nada,HW,1.5\nada,report,7\n",
    ],
)
def test_extensions_reach_the_gradebook(room, extend, text):
    assert "Due 2030-01-31 23:59 EST" in extend(text)
    with room.gradebook() as book:
        assert book.find_assignment("hw").duedate == datetime(2030, 2, 1, 4, 59)
        assert book.find_submission("hw", "ada").extension == timedelta(hours=36)
    assert room.export("hw")["ada"]["status"] == "missing"


def test_a_groups_extension_covers_every_member(room, extend):
    extend("student,days\nada,2\n", name="report")
    with room.gradebook() as book:
        extended = {row.name: row.extension.days for row in book.student_submissions("ada")}
    assert extended == {"core": 2, "left": 2, "right": 2}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("nobody,1 day", "no student nobody"),
        ("zoe,2", "needs a unit"),
        ("zoe,1.000 days", "not a plain number"),
        ("zoe,02/03/2030 12:00", "more than one date"),
        ("zoe,2029-02-01 12:00", "after the deadline"),
        ("zoe,", "either a new deadline or a length"),
        ("zoe,1,5 days", "more cells than columns"),
        ("ada,3 days", "different extension further up"),
    ],
)
def test_one_unclear_row_changes_nothing(room, extend, row, cause):
    said = extend(f"student,extension\nada,1 day\n{row}\n", fails=True)
    assert "more.csv, line 3" in said
    assert cause in said
    with room.gradebook() as book:
        assert (book.find_assignment("hw").duedate, book.student_submissions("ada")) == (None, [])


def test_an_extension_needs_a_deadline(room):
    room.enrol()
    options = "--extensions", room.write("more.csv", "student,days\nada,1\n")
    assert "--due" in room.run("collect", "hw", *options, fails=True)
