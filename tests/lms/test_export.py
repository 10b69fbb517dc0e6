from datetime import datetime

import pytest

from tests.lms.classroom import CANVAS, MOODLE


def column(rows, title):
    return [row[title] for row in rows.values()]


def test_the_table_tells_every_status_apart(room):
    room.enrol()
    room.mark("ada", 5.5, 3, extra_credit=0.25)
    room.mark("zoe", 6)
    room.mark("redo", 6, 4, needs_manual_grade=True)
    room.write("submitted/new/hw/hw.py", "")
    rows = room.export("hw")
    titles = "status", "hw/code", "hw/essay", "total"
    assert {student: [row[t] for t in titles] for student, row in rows.items()} == {
        "ada": ["marked", "5.5", "3.25", "8.75"],
        "bo": ["missing", "", "", ""],
        "new": ["ungraded", "", "", ""],
        "redo": ["unmarked", "6", "", ""],
        "zoe": ["unmarked", "6", "", ""],
    }
    assert rows["zoe"]["name"] == "Zoë Sämple"


def test_marks_for_work_that_the_exchange_has_replaced_are_held_back(room):
    room.mark("ada", 6, 4)
    with room.gradebook() as book:
        book.update_or_create_submission("hw", "ada", timestamp=datetime(2030, 1, 5, 12))
    room.write("submitted/ada/hw/timestamp.txt", "2030-01-05 12:00:00.000000 UTC")
    assert room.export("hw")["ada"]["status"] == "marked"
    room.write("submitted/ada/hw/timestamp.txt", "2030-01-06 12:00:00.000000 UTC")
    assert room.export("hw")["ada"]["status"] == "ungraded"


def test_a_group_upload_waits_for_every_required_member(room):
    room.collect({"a_1_1_all.py": "a"}, name="report")
    room.mark("1", 6, 4, name="left")
    assert room.export("report")["1"]["status"] == "ungraded"


def test_the_export_agrees_with_nbgrader(room):
    room.mark("ada", 2, 3, auto_score=0, extra_credit=1)
    with room.gradebook() as book:
        comment = book.find_comment("essay", "hw", "hw", "ada")
        comment.auto_comment, comment.manual_comment = "No response.", "See the next cell."
        book.db.commit()
        theirs = book.find_submission("hw", "ada")
        ours = room.export("hw")["ada"]
        assert (
            (float(ours["total"]), float(ours["out of"]))
            == (theirs.score, theirs.max_score)
            == (6, 10)
        )
    assert ours["comments"] == "essay: See the next cell."


@pytest.mark.parametrize(
    ("marks", "status", "total"),
    [
        ({"core": (6, 4), "left": (3, 2)}, "marked", "15"),
        ({"core": (6, 4), "left": (3, 2), "right": (6, 1)}, "marked", "17"),
        ({"core": (6, 4), "left": (3, 2), "right": (1, None)}, "marked", "15"),
        ({"core": (6, 4), "left": (3, 2), "right": (2, None)}, "unmarked", ""),
        ({"core": (6, None), "left": (3, 2)}, "unmarked", ""),
        ({"core": (6, 4), "left": (0, None)}, "unmarked", ""),
        ({"core": (6, 4)}, "marked", "10"),
        ({"left": (3, 2)}, "marked", "5"),
        ({}, "missing", ""),
    ],
)
def test_a_group_counts_the_best_project(room, marks, status, total):
    room.enrol()
    for name, scores in marks.items():
        room.mark("ada", *scores, name=name)
    row = room.export("report")["ada"]
    assert (row["status"], row["total"], row["out of"]) == (status, total, "20")


def test_a_total_that_lacks_a_part_is_pointed_out(room):
    room.enrol()
    room.mark("ada", 6, 4, name="core")
    room.mark("bo", 6, 4, name="left")
    room.export("report", "--into", "roster.csv")
    assert "no graded work for left or right:\n  ada\n" in room.said
    assert "no graded work for core:\n  bo\n" in room.said


def test_a_group_has_one_column_and_an_unchosen_project_is_not_missing(room):
    room.enrol()
    room.mark("ada", 6, 4, name="core")
    room.mark("ada", 3, 2, name="left")
    assert room.export("right")["ada"]["status"] == "not chosen"
    assert room.export()["ada"] == {
        **{"student": "ada", "name": "Ada Sample", "report": "15", "report status": "marked"},
        **{"hw": "", "hw status": "missing"},
    }
    rows = room.export("report", "--into", "roster.csv")
    assert column(rows, "Report (72)") == ["20", "15"]


@pytest.mark.parametrize(("options", "missing"), [((), {}), (("--missing-as-zero",), {"bo": "0"})])
@pytest.mark.parametrize("sheet", [CANVAS, MOODLE])
def test_unmarked_work_is_never_a_zero(room, sheet, options, missing):
    room.enrol(sheet)
    room.mark("ada", 5.5, 3)
    room.mark("zoe", 0)
    room.mark("visitor", 6, 4)
    assert room.filled("roster.csv", *options) == {"ada": "8.5"} | missing
    assert "marking is finished:\n  zoe" in room.said
    assert "no row in roster.csv:\n  visitor" in room.said


def test_only_the_grade_changes_in_a_worksheet(room):
    room.enrol(MOODLE)
    room.mark("ada", 6, 1)
    room.run("export", "hw", "--into", "roster.csv")
    written = (room.root / "reports/hw-moodle.csv").read_text(encoding="utf-8-sig")
    assert written == MOODLE.replace("Submitted,,", "Submitted,7,", 1)


@pytest.mark.parametrize("split_names", [False, True])
def test_a_canvas_sheet_holds_nothing_that_could_undo_a_newer_mark(room, split_names):
    sheet = CANVAS
    if split_names:
        sheet = "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Notes,HW (71),Quiz (5)\n"
        sheet += "Points Possible,,,,,,,10,5\nSample,Ada,101,007,ada,One,,,4\nSample,Bo,103,,bo,Two,,2,\n"
    room.enrol(sheet)
    room.mark("ada", 6, 1)
    assert room.run("export", "hw", "--into", "roster.csv", "-o", "-").splitlines()[:4] == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW (71)",
        "    Points Possible,,,,,10",
        '"Sample, Ada",101,007,ada,One,7',
        "Left as they were, with nothing handed in:",
    ]


def test_a_translated_worksheet_keeps_its_decimal_comma_and_its_maximum(room):
    sheet = "\ufeffIdentificador,Nome completo,Nota,Nota máxima\n"
    room.enrol(sheet + 'Participante7,Ada,,"100,00"\nParticipante8,Bo,,"100,00"\n')
    room.mark("ada", 5.25, 3)
    room.mark("bo", 6, 4, extra_credit=1)
    assert "--scale" in room.run("export", "hw", "--into", "roster.csv", fails=True)
    assert column(room.export("hw", "--into", "roster.csv", "--scale"), "Nota") == ["82,5", "100"]
    assert "Cut to the maximum" in room.said
    assert column(room.export("hw", "--into", "roster.csv", "--no-scale"), "Nota") == ["8,25", "11"]


def test_canvas_columns_are_chosen_not_guessed_and_excuses_stand(room):
    room.enrol(CANVAS.replace("HW (71)", "Week 1 (71)").replace("bo,Two,", "bo,Two,EX"))
    room.mark("ada", 6, 1)
    room.mark("bo", 1, 1)
    assert "'Week 1 (71)'" in room.run("export", "hw", "--into", "roster.csv", fails=True)
    assert room.filled("roster.csv", "--column", "week 1") == {"ada": "7"}
    assert "being excused:\n  bo" in room.said


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "sep=;\n" + text.replace(",", ";").replace("; ", ", "),
        lambda text: "Grades, spring\n\n" + text + ",,,,,,,\nTotal,,,,,3\n",
        lambda text: text.replace(",00", ",").replace(",101,", ",101.0,"),
        lambda text: text.replace("Student,ID", " student ,id").replace("\n", ",,\n"),
    ],
)
def test_a_gradebook_saved_again_gives_the_same_marks(room, resave):
    room.enrol(resave(CANVAS))
    room.collect({"sampleada_101_1_hw.py": "a"})
    room.mark("ada", 5.5, 3)
    assert room.filled("roster.csv") == {"ada": "8.5"}
    assert room.export("hw").keys() == {"ada", "bo", "zoe"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CANVAS.encode("cp1252"), "CSV UTF-8"),
        (CANVAS.replace(",101,", ",1.01E+11,"), "line 4: a spreadsheet has rounded"),
        (CANVAS.replace(",103,", ",101,"), "line 6: 101 was given to Ada Sample"),
        (CANVAS.replace('Ada"', "Ada"), "line 4: a quotation mark"),
        ("id,name\nada,Ada Sample\n", "neither a Canvas gradebook"),
        ("", "no header row"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_names_the_cause(room, content, cause):
    room.enrol()
    assert cause in room.run("export", "hw", "--into", room.write("bad.csv", content), fails=True)


@pytest.mark.parametrize(
    ("name", "text"),
    [("=1+1", "'=1+1"), ("@SUM(A1)", "'@SUM(A1)"), ("-2+3", "'-2+3"), ("x;=1+1", "x;'=1+1")],
)
def test_a_name_never_becomes_a_formula(room, name, text):
    room.enrol(CANVAS.replace("Sample, Ada", name))
    room.mark("ada", 6, 4)
    assert room.export("hw")["ada"]["name"] == text
    assert room.export("hw", "--into", "roster.csv")[text]["HW (71)"] == "10"
