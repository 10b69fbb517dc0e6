"""A mark goes into a sheet only if nothing in the sheet or the download speaks against it."""

import pytest

from tests.lms.classroom import CANVAS, DUE, EXTENDED, LATE, participant, worksheet

ZERO = "--missing-as-zero"
ADA = {"Ada Sample_1_assignsubmission_file/hw.py": "a"}
NOTHING = {"status": "No submission", "at": "-"}


def sheet(room, *rows):
    return room.write("sheet.csv", worksheet(*rows))


@pytest.mark.parametrize(
    "status", ["Draft (not submitted)", "Entwurf (nicht abgegeben)", "Reopened"]
)
def test_a_draft_waits_for_a_person(room, status):
    room.collect(ADA, "--roster", sheet(room, participant(1, "ada", status=status)))
    room.mark("ada", 6, 4)
    room.collect(ADA)
    assert room.filled("sheet.csv", ZERO) == {}
    room.run("attention", "--settle", "draft")
    assert room.filled("sheet.csv") == {"ada": "10"}


def test_a_draft_counts_once_it_is_submitted(room):
    room.collect(ADA, "--roster", sheet(room, participant(1, "ada", status="Draft")))
    room.mark("ada", 6, 4)
    room.collect(ADA, "--roster", sheet(room, participant(1, "ada")))
    assert room.filled("sheet.csv") == {"ada": "10"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (participant(1, "ada", at=LATE), "they have handed in again"),
        (participant(1, "ada", status="Draft (not submitted)"), "Moodle shows a draft"),
        (participant(9, "ada"), "another Moodle assignment"),
    ],
)
def test_a_newer_worksheet_keeps_out_an_outdated_mark(room, row, cause):
    room.collect(ADA, "--roster", sheet(room, participant(1, "ada")))
    room.mark("ada", 6, 4)
    assert room.filled("sheet.csv") == {"ada": "10"}
    assert room.filled(sheet(room, row)) == {}
    assert cause in room.said


def test_no_zero_for_work_that_is_in_moodle_or_not_yet_due(room):
    rows = [participant(1, "ada"), participant(2, "bo", **NOTHING)]
    rows += [participant(3, "cy", **NOTHING, Due_date="Friday, 1 January 2100, 9:00 AM")]
    room.run("collect", "hw", "--roster", sheet(room, *rows), *DUE)
    assert room.filled("sheet.csv", ZERO) == {"bo": "0"}


@pytest.mark.parametrize("options", [(), ("--roster", "roster.csv")])
@pytest.mark.parametrize(("sender", "zeros"), [("sampleada", 2), ("adasample", 2), ("team1", 0)])
def test_no_zero_for_a_possible_member_of_a_canvas_group(room, options, sender, zeros):
    room.enrol("lms_user_id,id\n101,ada\n102,zoe\n103,bo\n")
    room.write("roster.csv", CANVAS)
    room.collect({f"{sender}_101_1_hw.py": "a"}, *options)
    room.mark("ada", 6, 4)
    assert list(room.filled("roster.csv", ZERO).values()) == ["10"] + ["0"] * zeros


def test_a_zero_replaces_no_mark_given_in_the_lms(room):
    room.enrol(CANVAS.replace("zoe,One,,", "zoe,One,7.00,").replace("bo,Two,,", "bo,Two,0.00,"))
    assert room.filled("roster.csv", ZERO) == {"ada": "0", "bo": "0"}


def test_a_canvas_groups_older_upload_cannot_overwrite_its_newer_mark(room):
    room.enrol()
    room.collect({"team1_101_1_hw.py": "old"})
    room.mark("ada", 1, 1)
    room.collect({"team1_103_2_hw-1.py": "new"})
    room.mark("bo", 6, 4)
    assert room.filled("roster.csv") == {"bo": "10"}
    assert "newer upload under bo" in room.export("hw")["ada"]["attention"]
    room.run("attention", "--settle", "superseded")
    assert room.filled("roster.csv") == {"bo": "10"}


def test_blind_work_keeps_zeros_and_partial_totals_out_of_canvas(room):
    room.enrol()
    room.collect({"anon_Ab3dE_1_core.py": "a"}, name="core")
    room.mark("ada", 6, 4, name="left")
    assert room.filled("roster.csv", ZERO, name="report") == {}
    assert "blind work may be theirs:\n  ada, zoe, bo" in room.said
    assert [room.export("report")["ada"][title] for title in ("status", "total")] == ["held", ""]
    assert room.export()["ada"]["report"] == ""
    assert "blind work may be theirs:\n  ada" in room.said


def test_only_a_mark_in_the_sheet_is_said_to_be_written(room):
    room.enrol()
    room.collect({"sampleada_101_1_hw.py": "a", "samplebo_LATE_103_2_hw.py": "b"})
    for student in ("ada", "bo"):
        room.mark(student, 6, 4)
    room.filled("roster.csv")
    assert "Written, as" in room.said
    room.filled(room.write("part.csv", CANVAS.partition('"Sample, Bo"')[0]))
    assert "Written, as" not in room.said


def test_a_blind_row_gets_no_zero_while_named_work_has_no_row(room):
    rows = participant(1), participant(2, **NOTHING)
    room.collect({"Participant_1_assignsubmission_file/hw.py": "a"}, "--roster", sheet(room, *rows))
    room.mark("participant-1", 6, 4)
    assert room.filled("sheet.csv", ZERO) == {"1": "10", "2": "0"}
    room.mark("emailed", 6, 4)
    assert room.filled("sheet.csv", ZERO) == {"1": "10"}


def test_a_blind_number_from_another_assignment_is_someone_else(room):
    room.run("collect", "core", "--roster", sheet(room, participant(1, "ada", Due_date=EXTENDED)))
    for name in ("hw", "left"):
        room.collect({"Participant_1_assignsubmission_file/x.py": name}, name=name)
    room.enrol(worksheet(participant(1, "bo")))
    assert room.course.students("hw") == ["bo"]
    assert room.course.students("left") == ["participant-1-2"]


def test_staff_who_may_see_through_blind_marking_collect_by_name(room):
    row = participant(1, "ada", name="Participant 1 (Ada Sample)")
    room.collect({"Participant_1_assignsubmission_file/hw.py": "a"}, "--roster", sheet(room, row))
    assert room.export("hw")["ada"]["name"] == "Ada Sample"


def test_revealing_shelves_work_that_is_in_the_way(room):
    room.collect({"Participant_1_assignsubmission_file/hw.py": "blind"})
    room.mark("participant-1", 6, 4)
    room.write("submitted/ada/hw/hw.py", "emailed")
    room.mark("ada", 1, 1)
    assert room.filled(sheet(room, participant(1, "ada", Username="ada"))) == {}
    room.run("collect", "hw", "--roster", "sheet.csv")
    assert room.submitted("ada") == {"hw.py": "blind"}
    assert room.submitted(".collected") == {"replaced/ada/1/hw.py": "emailed"}
    assert room.filled("sheet.csv") == {"ada": "10"}
