from datetime import datetime, timedelta

import pytest

from tests.lms.classroom import CANVAS, DUE, EXTENDED, LATE, MOODLE, participant, worksheet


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


def test_a_blank_assignment_under_a_named_one_may_be_a_merged_cell(room, extend):
    said = extend("assignment,student,days\ncore,ada,1\n,zoe,2\n", fails=True)
    assert "line 3: name the assignment" in said
    extend("assignment,student,days\n,zoe,2\ncore,ada,1\n")
    assert room.extensions() == {"zoe": 48}


def test_an_extension_needs_a_deadline(room):
    room.enrol()
    options = "--extensions", room.write("more.csv", "student,days\nada,1\n")
    assert "--due" in room.run("collect", "hw", *options, fails=True)


def test_an_extension_goes_by_any_id_that_a_roster_gave_and_never_by_name_against_one(room):
    room.enrol(CANVAS)
    options = "collect", "hw", *DUE, "--extensions"
    stranger = room.write("more.csv", "id,name,days\n555,Ada Sample,1\n")
    assert "no student Ada Sample (555)" in room.run(*options, stranger, fails=True)
    room.run(*options, room.write("more.csv", "id,name,days\n7,Ada Sample,1\n"))
    assert room.extensions() == {"ada": 24}


@pytest.mark.parametrize(
    "columns",
    [
        {"status": f"Submitted for grading - Extension granted until: {EXTENDED}"},
        {"status": f"Submitted - 2 hours 1 min late -  - Extension granted until: {EXTENDED} - -"},
        {"status": "Remis - Prolongation accordée jusqu'au&nbsp;: samedi 2 février 2030, 23:59"},
        {"status": "Keine Abgabe - Abgabeende verlängert bis: Samstag, 2. Februar 2030, 23:59"},
        {"status": "Enviado - Plazo ampliado hasta: sábado, 2 de febrero de 2030, 23:59"},
        {"status": f"Submitted - Extension granted until: {EXTENDED}", "Due_date": LATE},
        {"status": "No submission - Assignment is overdue by: 3 days 1 hour", "Due_date": EXTENDED},
        {"Ab": "", "Termin": EXTENDED, "Bis": "Sunday, 3 March 2030, 11:59 PM"},
    ],
)
def test_moodles_own_deadlines_become_extensions(room, columns):
    room.enrol(worksheet(participant(1, "ada", **columns), participant(2, "bo")))
    assert "deadline of their own in Moodle:\n  ada" in room.run("collect", "hw", *DUE)
    assert room.extensions() == {"ada": 48}


def test_a_moodle_deadline_stays_put_and_the_longer_extension_counts(room):
    def collect(*options, due):
        rows = participant(1, "ada", Due_date=due), participant(2, "bo", Due_date=due)
        room.run("collect", "hw", "--roster", room.write("sheet.csv", worksheet(*rows)), *options)
        return room.extensions()

    more = room.write("more.csv", "student,days\nada,1\nbo,3\n")
    assert collect(*DUE, "--extensions", more, due=EXTENDED) == {"ada": 48, "bo": 72}
    assert collect("--due", "2030-02-01 23:59", due=EXTENDED) == {"ada": 24, "bo": 72}
    assert collect(due="") == {"bo": 72}


@pytest.mark.parametrize(
    ("due", "extensions"), [("2030-02-02 23:59", {"ada": -24}), ("2030-02-03 01:00", {})]
)
def test_an_earlier_override_counts_unless_the_deadline_gives_everyone_grace(room, due, extensions):
    early = "Friday, 1 February 2030, 11:59 PM"
    sheet = worksheet(
        participant(1, "ada", Due_date=early), participant(2, "bo", Due_date=EXTENDED)
    )
    room.run("collect", "hw", "--roster", room.write("sheet.csv", sheet), "--due", due)
    assert room.extensions() == extensions


def test_an_unclear_moodle_deadline_changes_nothing(room):
    sheet = room.write("sheet.csv", worksheet(participant(1, "ada", Due_date="02/03/2030 12:00")))
    said = room.run("collect", "hw", "--roster", sheet, *DUE, fails=True)
    assert "line 2: '02/03/2030 12:00' could be more than one date" in said
    with room.gradebook() as book:
        assert book.students == []


def test_a_member_keeps_its_own_deadline_when_its_group_gets_one(room):
    def days():
        with room.gradebook() as book:
            return [book.find_assignment(name).duedate.day for name in ("core", "left")]

    rows = [participant(n, who, Due_date=EXTENDED) for n, who in enumerate(("ada", "bo"), 1)]
    room.enrol(worksheet(*rows))
    room.collect({"ada.ipynb": "a"}, "--due", "2030-01-20 12:00", name="core")
    options = "--roster", "roster.csv", "--due", "2030-02-02 23:59"
    assert "core keeps its own deadline" in room.run("collect", "report", *options)
    assert (days(), room.extensions("core")) == ([20, 3], {})

    more = room.write("more.csv", "student,days\nada,1\nbo,1\n")
    room.run("collect", "report", "--due", "2030-02-05 12:00", "--extensions", more)
    assert (days(), room.extensions("core")) == ([20, 5], {"bo": 24})
    assert room.extensions("left") == {"ada": 24, "bo": 24}


def test_an_extension_goes_by_a_canvas_id_that_is_nobody_elses_number(room):
    room.enrol(CANVAS.replace("009", "101"))
    options = "collect", "hw", *DUE, "--extensions"
    for row, cause in {"101,,1": "more than one student", "102,Bo Sample,1": "no student"}.items():
        assert cause in room.run(
            *options, room.write("more.csv", f"id,name,days\n{row}"), fails=True
        )
    room.run(*options, room.write("more.csv", "student,days\n102,3\n"))
    assert room.extensions() == {"zoe": 72}


WORK = {
    f"{name} Sample_{n}_assignsubmission_file/hw.py": "a" for n, name in ((1, "Ada"), (2, "Bo"))
}
GRANTED = f"Submitted - Extension granted until: {EXTENDED}"


def collect_with(room, *rows, files=WORK):
    options = "--roster", room.write("sheet.csv", worksheet(*rows)), *DUE
    return room.collect(files, *options) if files else room.run("collect", "hw", *options)


@pytest.mark.parametrize("files", [WORK, None])
def test_an_older_worksheet_takes_nothing_back(room, files):
    collect_with(room, participant(1, "ada", at=LATE), participant(2, "bo", status=GRANTED))
    before = room.submitted("ada")
    said = collect_with(
        room, participant(1, "ada"), participant(2, "bo", status="Draft"), files=files
    )
    assert "worksheet is older" in said
    assert "draft" not in said
    assert (room.submitted("ada"), room.extensions()) == (before, {"bo": 48})


def test_a_worksheet_from_before_the_work_leaves_its_extension(room):
    collect_with(room, participant(1, "ada"), participant(2, "bo", status=GRANTED, at=LATE))
    collect_with(room, participant(2, "bo", status="No submission", at="-"), files=None)
    assert room.extensions() == {"bo": 48}


def test_times_in_another_zone_are_a_correction_that_needs_grading(room):
    for hour in (11, 6):
        at = f"Thursday, 31 January 2030, {hour}:17 PM"
        said = collect_with(room, participant(1, "ada", at=at), participant(2, "bo", at=at))
    assert "new time of handing in:\n  ada, bo\n" in said
    assert "Next: autograder grade hw" in said
    assert room.submitted("ada")["timestamp.txt"].startswith("2030-01-31T23:17")


def test_another_assignments_worksheet_gives_nobody_a_deadline(room):
    collect_with(room, participant(1, "ada"), participant(2, "bo"), participant(3, "cy", at="-"))
    rows = (participant(n, who, Due_date=EXTENDED) for n, who in enumerate(("ada", "bo", "cy"), 7))
    assert "another Moodle assignment" in collect_with(room, *rows, files=None)
    assert room.extensions() == {}


def test_a_class_list_alone_gives_times_to_the_work_that_is_here(room):
    room.enrol()
    room.collect({"sampleada_LATE_101_1_hw.py": "a"}, *DUE)
    times = "id,submitted\nada,2030-02-01 09:00\nbo,2030-02-01 09:00\n"
    said = room.enrol(times)
    assert room.submitted("ada")["timestamp.txt"].startswith("2030-02-01T14:00")
    assert "no work here to give it to:\n  bo" in said
    assert "Next: autograder grade hw" in said
    assert "Next" not in room.enrol(times)
