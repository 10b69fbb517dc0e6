"""A class from each LMS's download to its sheet and its feedback archive, with real grading.

Ada and Ada are namesakes, Bo has an extension, Cy is late, and Di hands in nothing.
"""

import io
import re
from unittest import mock
from zipfile import ZipFile

import nbformat
import pytest

from tests.lms.classroom import (
    CONFIG,
    DUE,
    EXTENDED,
    LATE,
    ON_TIME,
    participant,
    worksheet,
    zipped,
)
from tests.support.courses import answer, graded_test, notebook

NAMES = {"ada": "Ada", "ada2": "Ada", "bo": "Bo", "cy": "Cy", "di": "Di"}
ZERO = "--missing-as-zero"


def written(code):
    tests = [
        graded_test("code", 6, "assert mark >= 6"),
        graded_test("more", 4, "assert mark >= 10"),
    ]
    return nbformat.writes(nbformat.from_dict(notebook([answer("answer", code), *tests])))


def work(author, mark=10):
    return written(f"mark = {mark}  # by {author}.")


@pytest.fixture
def room(room):
    room.write("nbgrader_config.py", CONFIG + 'c.LateSubmissionPlugin.penalty_method = "zero"\n')
    room.write("source/hw/hw.ipynb", written("### BEGIN SOLUTION\nmark = 10\n### END SOLUTION"))
    room.write("release/hw/hw.ipynb", written("raise NotImplementedError"))
    room.enrol(
        "id,name,email,lms_user_id\n"
        + "".join(
            f"{login},{name} Sample,{login}@example.edu,{number}\n"
            for number, (login, name) in enumerate(NAMES.items(), 101)
        )
    )
    return room


def grade(room):
    return room.run("grade", "hw", "--unconfined")


def archive(room, lms):
    room.said = room.run("feedback", "hw", "--zip")
    with ZipFile(room.root / f"reports/hw-feedback-{lms}.zip") as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def author(feedback):
    (found,) = set(re.findall(rb"# by (\w+)\.", feedback))
    return found.decode()


def in_moodle(room):
    """Whose work each participant is sent, reading the names as Moodle does."""
    sent = {}
    for name, content in archive(room, "moodle").items():
        _, number, *plugin, _ = name.split("_", 4)
        assert plugin == ["assignsubmission", "file"]
        sent[int(number)] = author(content)
    return sent


def in_canvas(room):
    """Whose work goes to each submission and attachment, reading the names as Canvas does."""
    sent = {}
    for name, content in archive(room, "canvas").items():
        parts = [part for part in name.split("_") if part != "LATE"]
        ids = parts[1:3] if parts[0] == "anon" else [part for part in parts if part.isdigit()][:2]
        sent["/".join(ids)] = author(content)
    return sent


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("in_groups", [False, True])
def test_moodle(room, blind, in_groups):
    """In groups, Bo works with the second Ada, and a group's number is another person's."""
    groups = dict(zip(NAMES, ("Red", "Blue", "Blue", "Green", "Grey"), strict=True))
    numbers = {login: number for number, login in enumerate(NAMES, 1)}
    times = {"ada": "Monday, 28 January 2030, 9:00 AM", "bo": LATE, "cy": LATE, "di": "-"}
    handed_in = {"ada": work("ada", 0), "ada2": work("ada2", 6), "bo": work("bo"), "cy": work("cy")}
    if in_groups:
        times["ada2"], handed_in["bo"] = LATE, handed_in["ada2"]
    extended = {"bo", "ada2"} if in_groups else {"bo"}

    def sheet(blind):
        rows = [
            participant(
                number,
                "" if blind else login,
                f"{NAMES[login]} Sample",
                "Submitted" + f" - Extension granted until: {EXTENDED}" * (login in extended),
                times.get(login, ON_TIME),
                **({"Group": groups[login]} if in_groups else {}),
            )
            for login, number in numbers.items()
        ]
        return room.write("sheet.csv", worksheet(*rows))

    def sender(login):
        if in_groups:
            return f"{groups[login]}_{len(groups[login])}"
        return f"{'Participant' if blind else NAMES[login] + ' Sample'}_{numbers[login]}"

    for _ in ("first", "again"):
        files = {f"{sender(s)}_assignsubmission_file/hw.ipynb": nb for s, nb in handed_in.items()}
        room.collect(files, "--roster", sheet(blind), *DUE)
        grade(room)
        times["ada"], handed_in["ada"] = ON_TIME, work("ada")

    marks = {"ada": "10", "ada2": "6", "bo": "6" if in_groups else "10", "cy": "0", "di": "0"}
    feedback = {1: "ada", 2: "ada2", 3: "ada2" if in_groups else "bo", 4: "cy"}
    assert list(room.filled(sheet(blind), ZERO).values()) == list(marks.values())
    assert room.filled(sheet(blind=False), ZERO) == marks
    assert in_moodle(room) == feedback

    room.run("collect", "hw", "--roster", "sheet.csv")
    assert {s: row["total"] for s, row in room.export("hw").items()} == marks | {"di": ""}
    assert in_moodle(room) == feedback


def gradebook(room):
    rows = (f'"Sample, {NAMES[s]}",{n},{s},One,4,\n' for n, s in enumerate(NAMES, 101))
    header = "Student,ID,SIS Login ID,Section,Quiz (5),HW (71)\nPoints Possible,,,,5,10\n"
    return room.write("canvas.csv", header + "".join(rows))


def extend_bo(room):
    more = room.write("more.csv", "student,days\nbo,2\n")
    room.run("collect", "hw", *DUE, "--extensions", more)


def test_canvas_in_the_open(room):
    """Cy and Di are a group, which Canvas files under Cy."""
    files = {
        "sampleada_101_1_hw.ipynb": work("ada", 0),
        "sampleada_102_2_hw.ipynb": work("ada2", 6),
    }
    files |= {"samplebo_LATE_103_3_hw.ipynb": work("bo"), "team1_104_4_hw.ipynb": work("cy", 6)}
    room.collect(files, "--roster", gradebook(room))
    grade(room)
    del files["sampleada_101_1_hw.ipynb"]
    room.collect(files | {"sampleada_101_5_hw-1.ipynb": work("ada")})
    extend_bo(room)
    room.write("submitted/bo/hw/timestamp.txt", "2030-02-01T09:05-05:00")
    grade(room)
    assert room.filled("canvas.csv", ZERO) == {"ada": "10", "ada2": "6", "bo": "10", "cy": "6"}
    assert in_canvas(room) == {"101/5": "ada", "102/2": "ada2", "103/3": "bo", "104/4": "cy"}


def test_canvas_blind(room):
    files = {"anon_zzzzz_1_hw.ipynb": work("ada", 0), "anon_AAAAA_2_hw.ipynb": work("ada2", 6)}
    files |= {"LATE_anon_12345_3_hw.ipynb": work("bo")}
    room.collect(files, "--roster", gradebook(room))
    extend_bo(room)
    del files["anon_zzzzz_1_hw.ipynb"]
    room.collect(files | {"anon_zzzzz_5_hw-1.ipynb": work("ada")})
    room.write("submitted/anon-12345/hw/timestamp.txt", "2030-02-01T09:05-05:00")
    grade(room)
    with room.gradebook() as book:
        book.find_grade("more", "hw", "hw", "anon-AAAAA").extra_credit = 0.5
        book.db.commit()
    assert room.filled("canvas.csv", ZERO) == {}
    assert in_canvas(room) == {"zzzzz/5": "ada", "AAAAA/2": "ada2", "12345/3": "bo"}

    named = {"sampleada_101_5_hw-1.ipynb": work("ada"), "sampleada_102_2_hw.ipynb": work("ada2", 6)}
    said = room.collect(named | {"samplebo_LATE_103_3_hw.ipynb": work("bo")})
    assert "3 unchanged" in said
    marks = {"ada": "10", "ada2": "6.5", "bo": "10", "cy": "0", "di": "0"}
    assert room.filled("canvas.csv", ZERO) == marks
    assert room.export("hw").keys() == NAMES.keys()
    assert in_canvas(room) == {"101/5": "ada", "102/2": "ada2", "103/3": "bo"}


def test_a_penalty_is_not_written_while_an_extension_may_lift_it(room):
    blind, named = (participant(1, login, at=LATE) for login in ("", "bo"))
    files = {"Participant_1_assignsubmission_file/hw.ipynb": work("bo")}
    room.collect(files, "--roster", room.write("blind.csv", worksheet(blind)), *DUE)
    grade(room)
    assert room.filled("blind.csv") == {"1": "0"}
    assert room.filled(room.write("new.csv", worksheet(blind | {"Due date": EXTENDED}))) == {}
    extend_bo(room)
    assert room.filled("blind.csv") == room.filled(room.write("new.csv", worksheet(named))) == {}
    room.run("collect", "hw", "--roster", "new.csv")
    assert room.filled("blind.csv") == {"1": "10"}


def test_an_interrupted_reveal_is_finished_by_the_next_collect(room):
    room.collect({"Participant_1_assignsubmission_file/hw.ipynb": work("bo", 6)})
    grade(room)
    with room.gradebook() as book:
        book.find_grade("more", "hw", "hw", "participant-1").manual_score = 2
        book.find_comment("answer", "hw", "hw", "participant-1").manual_comment = "Nearly."
        book.db.commit()
    options = "collect", "hw", "--roster", room.write("sheet.csv", worksheet(participant(1, "bo")))
    with mock.patch("autograder.gradebook.Gradebook.hand_over", side_effect=KeyboardInterrupt):
        room.run(*options, fails=True)
    assert room.filled("sheet.csv", ZERO) == {}
    room.run(*options)
    row = room.export("hw")["bo"]
    assert (row["total"], row["comments"]) == ("8", "answer: Nearly.")
    assert "0 graded, 1 up to date" in grade(room)


def test_a_groups_pages_go_back_together(room):
    for name in ("core", "left", "right"):
        for step in ("source", "release"):
            room.write(
                f"{step}/{name}/{name}.ipynb", (room.root / step / "hw/hw.ipynb").read_text()
            )
    files = {f"Participant_1_assignsubmission_file/{n}.ipynb": work(n) for n in ("core", "left")}
    room.collect(files, name="report")
    room.run("grade", "core", "--unconfined")
    room.run("grade", "left", "--unconfined")
    room.run("feedback", "report", "--zip")
    with ZipFile(room.root / "reports/report-feedback-moodle.zip") as packed:
        sent = {name: author(packed.read(name)) for name in packed.namelist()}
    prefix = "Participant_1_assignsubmission_file"
    assert sent == {f"{prefix}_{name}-feedback.html": name for name in ("core", "left")}


def test_canvas_feedback_is_of_the_kind_that_canvas_will_call_it(room):
    files = {"sampleada_101_1_link.py": "", "sampleada_101_2_hw.ipynb": work("ada")}
    files |= {"samplebo_103_3_all.ZIP": zipped({"hw.ipynb": work("bo")})}
    room.collect(files | {"samplecy_104_4_hw.py": "mark = 10", "sampledi_105_text.html": "Sorry"})
    grade(room)
    sent = archive(room, "canvas")
    nbformat.validate(nbformat.reads(sent.pop("sampleada_101_2_feedback.ipynb").decode(), 4))
    with ZipFile(io.BytesIO(sent.pop("samplebo_103_3_feedback.zip"))) as pages:
        assert author(pages.read("hw-feedback.html")) == "bo"
    assert b"name with .html" in sent.pop("samplecy_104_4_feedback.html").splitlines()[0]
    assert not sent
    assert "only to an uploaded file:\n  di" in room.said


@pytest.mark.parametrize("then_blind", [False, True])
def test_a_moodle_groups_number_never_addresses_feedback(room, then_blind):
    room.collect({"Red_3_assignsubmission_file/hw.ipynb": work("ada")})
    if then_blind:
        room.enrol(worksheet(participant(3, Group="Blue")))
    grade(room)
    assert "collect with the grading worksheet" in room.run("feedback", "hw", "--zip", fails=True)
    assert not list(room.root.rglob("*feedback*.zip"))


def test_members_whom_canvas_marks_apart_are_not_shown_each_others_pages(room):
    files = dict.fromkeys(["samplebo_103_1_hw.ipynb", "samplecy_104_1_hw.ipynb"], work("both"))
    room.collect(files | {"sampleada_101_2_hw.ipynb": work("both")})
    grade(room)
    assert in_canvas(room) == {"101/2": "both"}
    assert "their whole group:\n  bo, cy" in room.said


def test_an_outdated_page_is_not_sent(room):
    files = {"sampleada_101_1_hw.ipynb": work("ada"), "samplebo_103_2_hw.ipynb": work("bo")}
    room.collect(files)
    grade(room)
    assert len(in_canvas(room)) == 2
    room.collect({"samplebo_103_3_hw-1.ipynb": work("bo", 6)})
    assert in_canvas(room) == {"101/1": "ada"}


def test_a_canvas_group_gets_feedback_on_its_newest_upload_only(room):
    room.collect({"team1_101_1_hw.ipynb": work("old")})
    room.collect({"team1_103_2_hw-1.ipynb": work("new")})
    grade(room)
    assert in_canvas(room) == {"103/2": "new"}
    assert "under another member:\n  ada" in room.said


def test_a_mark_waits_if_the_sheet_lacks_the_extension_that_it_rests_on(room):
    def sheet(status):
        rows = participant(1, "bo", status=status), participant(2, "cy", status=status, at=LATE)
        return room.write("sheet.csv", worksheet(*rows))

    files = {
        f"{name} Sample_{number}_assignsubmission_file/hw.ipynb": work(name)
        for number, name in enumerate(("Bo", "Cy"), 1)
    }
    room.collect(files, "--roster", sheet(f"Submitted - Extension granted until: {EXTENDED}"), *DUE)
    grade(room)
    assert room.filled("sheet.csv") == {"bo": "10", "cy": "10"}
    assert room.filled(sheet("Submitted")) == {"bo": "10"}
    assert "No longer with a deadline" in room.run("collect", "hw", "--roster", "sheet.csv")
    assert room.filled("sheet.csv") == {"bo": "10", "cy": "0"}
