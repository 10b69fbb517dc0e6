import stat
import unicodedata
from zipfile import ZipInfo

import pytest

from autograder.lms import archive
from tests.lms.classroom import CANVAS, DUE, MOODLE, participant, worksheet, zipped


def test_canvas_names_lateness_accents_and_strangers(room):
    said = room.collect(
        {
            "sampleada_101_9001_my_1_2_work.ipynb": "a",
            unicodedata.normalize("NFD", "sämplezoë_LATE_102_9002_devoir é.py"): "z",
            "samplebo_103_link.html": "b",
            "stranger_999_9003_hw.ipynb": "s",
            "__MACOSX/._sampleada_101_9001_hw.ipynb": "junk",
        },
        *("--roster", room.write("canvas.csv", CANVAS), *DUE),
    )
    assert room.submitted("ada") == {"my_1_2_work.ipynb": "a"}
    assert room.submitted("zoe")["devoir é.py"] == "z"
    assert "late without saying by how much" in room.export("hw")["zoe"]["attention"]
    assert "no notebook or script:\n  bo" in said
    assert "'stranger_999_9003_hw.ipynb': no such student in canvas.csv" in said
    assert room.course.students("hw") == ["ada", "bo", "zoe"]


@pytest.mark.parametrize(
    "names",
    [
        ("Untitled.ipynb", "Untitled-1.ipynb"),
        ("core.ipynb", "core-1.ipynb"),
        ("core-1.ipynb", "core-2.ipynb"),
        ("lab.py", "lab-2.py"),
        ("part-1.csv", "part-2.csv"),
        ("data.csv", "data-0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d.csv"),
    ],
)
def test_files_with_like_names_are_all_kept(room, names):
    files = {f"sampleada_101_{number}_{name}": name for number, name in enumerate(names, 1)}
    room.collect(files, name="report")
    assert room.submitted("101", "report") == {name: name for name in names}


def test_a_reused_name_loses_its_number(room):
    room.write("source/hw/shapes.py", "")
    names = {"7_hw-2.ipynb": "n", "8_helper-1.py": "h", "6_shapes-2.py": "2", "5_shapes-1.py": "1"}
    room.collect({f"sampleada_101_{name}": text for name, text in names.items()})
    kept = {"hw.ipynb": "n", "helper.py": "h", "shapes.py": "2", "shapes-1.py": "1"}
    assert room.submitted("101") == kept


def test_a_much_used_name_is_still_the_students(room):
    uuid = "0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d"
    names = {"5_hw-7.ipynb": "old", f"6_hw-{uuid}.ipynb": "new", f"7_lib-{uuid}.py": "l"}
    names |= {f"8_week-1-{uuid}.csv": "w", "9_data-2.csv": "d"}
    room.collect({f"sampleada_101_{name}": text for name, text in names.items()})
    found = room.submitted("101")
    wanted = {
        "hw.ipynb": "new",
        "lib.py": "l",
        "week-1.csv": "w",
        "data.csv": "d",
        "data-2.csv": "d",
    }
    assert found.items() >= (wanted | {"hw-7.ipynb": "old"}).items()


def test_a_number_in_a_canvas_groups_name_is_not_an_id(room):
    room.enrol()
    room.collect({"team_1_101_9001_hw.py": "a", "samplebo_103_9002_1_hw.py": "b"})
    assert (room.submitted("ada"), room.submitted("bo")) == ({"hw.py": "a"}, {"1_hw.py": "b"})


@pytest.mark.parametrize("layout", ["file/hw.ipynb", "file_/hw.ipynb", "file_hw.ipynb"])
def test_moodle_takes_ids_and_times_from_the_worksheet(room, layout):
    files = {f"Course-HW-5/Zoë Sämple_12_assignsubmission_{layout}": "z"}
    room.collect(files, "--roster", room.write("sheet.csv", MOODLE), *DUE)
    assert room.submitted("zoe") == {
        "hw.ipynb": "z",
        "timestamp.txt": "2030-02-01T14:05:00+00:00\n",
    }


def test_a_moodle_student_is_the_same_person_under_next_weeks_number(room):
    room.collect({"Ada Sample_11_assignsubmission_file/hw.ipynb": "1"})
    room.collect({"Ada Sample_57_assignsubmission_file/core.ipynb": "2"}, name="core")
    assert room.submitted("ada-sample", "core") == {"core.ipynb": "2"}


@pytest.mark.parametrize("with_worksheet", [False, True])
def test_last_weeks_number_does_not_claim_another_students_work(room, with_worksheet):
    room.enrol(MOODLE)
    sheet = MOODLE.replace(" 11,", " 99,").replace(" 12,", " 11,")
    options = ("--roster", room.write("sheet.csv", sheet)) if with_worksheet else ()
    room.collect({"Zoë Sämple_11_assignsubmission_file/hw.py": "z"}, *options)
    assert room.course.students("hw") == ["zoe"]


def test_namesakes_are_never_guessed_or_merged(room):
    room.collect({f"Ada Sample_{n}_assignsubmission_file/hw.py": str(n) for n in (1, 2)})
    assert [room.submitted(s)["hw.py"] for s in room.course.students("hw")] == ["1", "2"]
    next_week = {"Ada Sample_3_assignsubmission_file/core.py": "?"}
    assert "more than one student" in room.collect(next_week, name="core", fails=True)


def test_a_namesake_who_hands_in_later_replaces_nobodys_work(room):
    for number in (1, 2):
        room.collect({f"Ada Sample_{number}_assignsubmission_file/hw.py": str(number)})
    assert [room.submitted(s)["hw.py"] for s in room.course.students("hw")] == ["1", "2"]


@pytest.mark.parametrize(
    "second",
    ["id,name\nas2,Ada Sample\n", "Identifier,Full name,Username\nParticipant 4,Ada Sample,as2\n"],
)
def test_an_id_outranks_a_name(room, second):
    room.enrol("id,name,email\nas1,Ada Sample,as1@example.edu\n")
    assert "New to the course:\n  as2" in room.enrol(second)


def test_a_class_under_other_ids_is_not_enrolled_twice(room):
    room.enrol("id,name\nS1,Ada Sample\nS2,Bo Sample\n")
    said = room.run("collect", "hw", "--roster", room.write("canvas.csv", CANVAS), fails=True)
    assert "line 4: Ada Sample (ada) has the name of S1 but another id" in said
    room.enrol("id,login\nS1,ada\nS2,bo\n")
    room.enrol(CANVAS)
    assert room.export("hw").keys() == {"S1", "S2", "zoe"}


def test_an_id_that_had_to_be_made_up_outranks_nothing(room):
    room.collect({"Ada Sample_11_assignsubmission_file/hw.py": "a"})
    room.enrol("id,name\n9001,Ada Sample\n")
    room.write("inbox/9001.py", "b")
    room.run("collect", "core", "inbox")
    assert room.submitted("ada-sample", "core") == {"9001.py": "b"}


def test_another_assignments_worksheet_dates_nothing(room):
    files = {"Ada Sample_57_assignsubmission_file/hw.py": "a"}
    said = room.collect(files, "--roster", room.write("sheet.csv", MOODLE), fails=True)
    assert "not in sheet.csv, which may be another assignment's" in said


def test_a_canvas_id_is_not_taken_for_someone_elses_student_number(room):
    room.enrol("id,name\n101,Bo Sample\nada,Ada Sample\n")
    room.collect({"sampleada_101_1_hw.py": "a"})
    assert room.course.students("hw") == ["ada"]


def test_anonymous_uploads_stay_apart(room):
    room.collect({"anon_aB3xZ_1_hw.py": "1", "LATE_anon_ab3xz_2_hw.py": "2"})
    room.collect({f"Participant_{n}_assignsubmission_file/hw.py": str(n) for n in (3, 4)})
    found = [room.submitted(student)["hw.py"] for student in room.course.students("hw")]
    assert sorted(found) == ["1", "2", "3", "4"]


def test_a_moodle_groups_upload_reaches_its_members(room):
    sheet = "Identifier,Username,Group\nParticipant 1,ada,Red\nParticipant 2,bo,Red\n"
    sheet += "Participant 3,zoe,Blue\n"
    files = {"Red_3_assignsubmission_file/hw.py": "r"}
    room.collect(files, "--roster", room.write("sheet.csv", sheet))
    assert room.course.students("hw") == ["ada", "bo"]


def test_moodle_groups_that_look_alike_stay_apart(room):
    groups = {"ada": "Lab 1.1", "bo": "Lab 11", "cy": "Default group", "di": "Twin", "ed": "Twin"}
    rows = (participant(n, login, Group=groups[login]) for n, login in enumerate(groups, 1))
    senders = ("Lab 1.1_2", "Lab 11_1", "Default group", "Twin_7", "Twin_8", "Gone_4")
    files = {f"{sender}_assignsubmission_file/hw.py": sender for sender in senders}
    said = room.collect(files, "--roster", room.write("sheet.csv", worksheet(*rows)))
    found = {student: room.submitted(student)["hw.py"] for student in room.course.students("hw")}
    assert found == {"ada": "Lab 1.1_2", "bo": "Lab 11_1", "cy": "Default group"}
    assert said.count("more than one student, group or upload") == 2
    del files["Twin_7_assignsubmission_file/hw.py"], files["Twin_8_assignsubmission_file/hw.py"]
    assert room.collect(files).count("only the worksheet says who is in this group") == 3


def test_a_plain_folder(room):
    room.enrol()
    for name in ("ada_hw.ipynb", "Zoë Sämple/notes/hw.py", "hw.ipynb", "readme.txt"):
        room.write(f"inbox/{name}", name)
    room.write("inbox/bo.zip", zipped({"work/hw.py": "b", "more.zip": zipped({"x.csv": "x"})}))
    (room.root / "inbox/Zoë Sämple/link.py").symlink_to(room.root / "nbgrader_config.py")
    said = room.run("collect", "hw", "inbox")
    assert room.submitted("ada") == {"ada_hw.ipynb": "ada_hw.ipynb"}
    assert room.submitted("bo") == {"work/hw.py": "b", "x.csv": "x"}
    assert room.submitted("zoe").keys() == {"notes/hw.py"}
    assert "'hw.ipynb': the name does not say" in said
    assert "'readme.txt': the course has no such student" in said


def test_a_zip_that_does_not_declare_its_utf8_names(room):
    data = zipped({"sampleada_101_1_caf??.py": "a"}).replace(b"caf??", "café".encode())
    room.run("collect", "hw", room.write("mac.zip", data))
    assert room.submitted("101") == {"café.py": "a"}


def test_a_name_that_a_zip_garbled_enrols_nobody(room):
    data = zipped({"Zo? Sample_1_assignsubmission_file/hw.py": "z"}).replace(b"Zo?", b"Zo\x89")
    said = room.run("collect", "hw", room.write("windows.zip", data), fails=True)
    assert "letters were lost" in said


def test_one_upload_feeds_a_group(room):
    room.collect({"sampleada_101_1_all.zip": zipped({"a.py": "a"})}, *DUE, name="report")
    assert room.submitted("101", "report") == {"a.py": "a"}
    assert room.export("report")["101"]["status"] == "ungraded"
    with room.gradebook() as book:
        assert [a.name for a in book.assignments if not a.duedate] == ["hw"]


def test_a_members_own_folder_is_said_to_win_over_the_groups(room):
    room.collect({"a_1_1_core.py": "a"}, name="core")
    said = room.collect({"a_1_2_all.py": "b"}, name="report")
    assert "core is graded from its own folder" in said


def test_collecting_again_loses_neither_work_nor_marks(room):
    first = {"sampleada_101_1_hw.py": "first"}
    room.collect(first)
    room.mark("101", 6, 3)
    room.write("submitted/101/hw/hw.py", "mended by hand")
    assert "1 unchanged" in room.collect(first)
    assert room.export("hw")["101"]["total"] == "9"

    assert "1 replaced" in room.collect({"sampleada_101_2_hw-1.py": "second"})
    assert "1 older" in room.collect(first)
    assert room.submitted("101") == {"hw.py": "second"}
    assert room.submitted(".collected")["replaced/101/1/hw.py"] == "mended by hand"
    assert [room.export("hw")["101"][column] for column in ("status", "total")] == ["ungraded", ""]
    with room.gradebook() as book:
        assert book.find_grade("essay", "hw", "hw", "101").manual_score == 3


def test_an_old_worksheet_does_not_date_a_new_upload(room):
    options = ("--roster", room.write("sheet.csv", MOODLE), *DUE)
    for text in ("on time", "who knows when", "who knows when"):
        room.collect({"Ada Sample_11_assignsubmission_file/hw.py": text}, *options)
    assert room.submitted("ada").keys() == {"hw.py"}
    assert "may be late" in room.export("hw")["ada"]["attention"]


def test_unknown_lateness_is_flagged_from_the_deadline_until_a_time_is_known(room):
    files = {"Ada Sample_11_assignsubmission_file/hw.py": "a"}
    room.collect(files)
    assert "may be late" not in room.export("hw")["ada-sample"]["attention"]
    room.run("collect", "hw", *DUE)
    assert "may be late" in room.export("hw")["ada-sample"]["attention"]
    room.collect(files, "--roster", room.write("sheet.csv", MOODLE))
    assert room.submitted("ada-sample").keys() == {"hw.py", "timestamp.txt"}


def test_an_upload_cannot_supply_the_graders_files(room):
    inside = {"hw.py": "a", "Timestamp.txt": "2001-01-01 00:00", "sub/timestamp.txt/x": "x"}
    room.collect({"a_1_1_w.zip": zipped(inside), "a_1_2_submission_secret.txt": "s"})
    assert {name for name in room.submitted("1") if "uploaded-" not in name} == {"hw.py"}


def test_nothing_is_written_outside_the_submissions_folder(room, tmp_path):
    link = ZipInfo("link.py")
    link.external_attr = stat.S_IFLNK << 16
    bad = ["../../../out.py", "..\\..\\..\\out.py", f"{tmp_path}/out.py", "x" * 300, link]
    inner = zipped(dict.fromkeys(bad, "x") | {"hw.py": "a"})
    roster = room.write("roster.csv", "id,lms_user_id\n../../out,1\n")
    files = {"a_1_1_w.zip": inner, "a_1_2_..": "x", "../out.py": "x"}
    said = room.collect(files, "--roster", roster)
    assert room.submitted("out").keys() == {"hw.py"}
    assert not list(tmp_path.rglob("out.py"))
    assert "'../out.py': an unsafe name" in said


def test_clashing_names_are_all_kept(room):
    room.collect({"a_1_1_w.zip": zipped({"hw.py": "1", "HW.py": "2", "hw.py/x.py": "3"})})
    assert sorted(room.submitted("1").values()) == ["1", "2", "3"]


def test_a_damaged_or_oversized_upload_costs_only_that_file(room, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UPLOAD_MB", 1)
    room.collect({"a_1_1_big.csv": "0" * 2**20, "a_1_2_hw.py": "a", "a_1_3_w.zip": "no zip"})
    found = room.submitted("1")
    assert found.keys() == {"hw.py"}
    assert "(past 1 MB or 1,000 files): 'big.csv'" in room.export("hw")["1"]["attention"]
    assert "(damaged): 'w.zip'" in room.export("hw")["1"]["attention"]


@pytest.mark.parametrize("nested", [False, True])
def test_a_download_past_the_limit_changes_nothing(room, monkeypatch, nested):
    monkeypatch.setattr(archive, "MAX_DOWNLOAD_MB", 1)
    name, data = ("w.zip", zipped({"hw.py": "0" * 2**19})) if nested else ("hw.py", "0" * 2**19)
    said = room.collect({f"a_{n}_1_{name}": data for n in (1, 2, 3)}, *DUE, fails=True)
    assert "limit of 1 MB" in said
    assert not (room.root / "submitted").exists()
    with room.gradebook() as book:
        assert (book.students, book.find_assignment("hw").duedate) == ([], None)


def test_a_cut_off_download_is_named(room):
    download = room.write("cut.zip", zipped({"a_1_1_hw.py": "a"})[:-10])
    assert "Download it again" in room.run("collect", "hw", download, fails=True)
