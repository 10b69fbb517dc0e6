"""A regrade redoes exactly what is stale, and loses nothing that a marker did."""

import os
import resource
import signal
import time

import psutil
import pytest

from tests.support.courses import (
    REFERENCE,
    RIGHT,
    WRONG_SQUARES,
    cell,
    graded_test,
    judged_cells,
    plain_cells,
)


def test_only_what_is_stale_is_redone(judged_course):
    course = judged_course
    course.hand_in("right")
    course.hand_in("wrong", course.answered(squares=WRONG_SQUARES))
    assert "2 graded" in course.run("autograder", "grade")  # Its digests must hold in any process.

    course.write({"solutions/unrelated.py": "x = 1"})
    course.write_source([cell("markdown", "A new introduction."), *judged_cells()])
    assert "0 graded, 2 up to date" in course.autograder("grade")

    course.hand_in("wrong")
    printed = course.autograder("grade")
    assert "1 graded, 1 up to date" in printed and "wrong  5 → 7" in printed

    course.write({"source/ps1/data.txt": "new"})
    assert "2 graded" in course.autograder("grade")

    course.write({"solutions/ps1.py": REFERENCE.replace("sum(values)", "sum(values) + 1")})
    assert "right  7 → 6" in course.autograder("grade")
    assert "1 graded" in course.autograder("grade", "--force", "--student", "right")


def test_tests_can_be_added_fixed_and_removed_after_marking(plain_course):
    course = plain_course
    course.hand_in("sample")
    course.autograder("grade")
    course.mark_by_hand("sample", "essay", 6, "Good.")
    course.mark_by_hand("sample", "total_test", 0.5)

    cells = [each for each in plain_cells() if each.get("id") != "total_test"]
    course.write_source([*cells, graded_test("late_test", 16, "", "assert total([]) == 0")])
    assert "sample  7 → 22" in course.autograder("grade")

    grades = course.grades()["sample"]
    assert grades.keys() == {"squares_test", "middle_test", "essay", "late_test"}
    assert (grades["essay"]["manual_score"], grades["essay"]["needs_manual_grade"]) == (6, 0)
    assert course.sql("select 1 from comment where manual_comment = 'Good.'")
    course.nbgrader("generate_feedback", "ps1")

    course.write_source(plain_cells())
    course.autograder("grade")
    assert course.grades()["sample"]["total_test"]["manual_score"] == 0.5


@pytest.mark.parametrize("first_grader", ["autograder grade", "nbgrader autograde"])
def test_a_manual_mark_is_questioned_only_if_its_answer_changed(plain_course, first_grader):
    course = plain_course
    course.hand_in("sample")
    course.fork(*first_grader.split(), "ps1")
    course.mark_by_hand("sample", "essay", 6)
    course.mark_by_hand("sample", "middle_test", 3)

    course.hand_in("sample", course.answered(essay="Second thoughts.", squares=WRONG_SQUARES))
    assert "“Why prefer the median to the mean?” was marked by hand" in course.autograder("grade")
    grades = course.grades()["sample"]
    assert (grades["essay"]["manual_score"], grades["essay"]["needs_manual_grade"]) == (6, 1)
    assert grades["middle_test"]["needs_manual_grade"] == 0


def test_no_score_is_left_over_from_an_earlier_submission(plain_course):
    plain_course.hand_in("sample")
    plain_course.autograder("grade")
    plain_course.hand_in("sample", "{")
    plain_course.autograder("grade")
    assert {row["auto_score"] for row in plain_course.grades()["sample"].values()} == {None}


def test_a_fresh_clone_can_grade(judged_course):
    (judged_course.root / "gradebook.db").unlink()
    judged_course.hand_in("sample")
    judged_course.autograder("grade")
    assert judged_course.totals() == {"sample": 7}
    judged_course.nbgrader("export")


def test_random_answers_repeat(plain_course):
    draws = """import random, numba
print(random.random(), np.random.rand(), np.random.default_rng().random(), hash("a"))
print(numba.njit(lambda: np.random.rand())())
"""
    plain_course.hand_in("sample", plain_course.answered(total=draws + RIGHT["total"]))
    plain_course.run("autograder", "grade")
    first = plain_course.autograded("sample")
    plain_course.run("autograder", "grade", "--force")
    assert plain_course.autograded("sample") == first and plain_course.totals() == {"sample": 7}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_is_finished_by_the_next(plain_course, tmp_path, blow):
    course = plain_course
    course.configure(f"c.Autograder.readable = [{str(tmp_path / 'gate')!r}]")
    (gate := tmp_path / "gate").mkdir()
    (scratch := tmp_path / "tmp").mkdir()
    waits = f"import os, time\nwhile not os.listdir({str(gate)!r}): time.sleep(0.05)\n"
    for number in range(4):
        course.hand_in(f"quick{number}")
    course.hand_in("slow", course.answered(total=waits + RIGHT["total"]))

    run = course.start("autograder", "grade", env={"TMPDIR": str(scratch)}, start_new_session=True)
    wait_for((course.root / "autograded/quick3/ps1").exists)
    assert "Another autograder command" in course.autograder("grade", fails=True)
    started = psutil.Process(run.pid).children(recursive=True)
    os.killpg(run.pid, blow)
    assert "Traceback" not in run.communicate()[0]
    wait_for(lambda: not any(p.is_running() and p.status() != "zombie" for p in started))
    assert list(scratch.iterdir()) == []
    assert course.sql("pragma integrity_check") == [{"integrity_check": "ok"}]

    (gate / "open").touch()
    course.autograder("grade")
    assert list(course.totals().values()) == [7] * 5


def test_a_gradebook_that_cannot_grow_stays_sound(plain_course):
    for number in range(60):
        plain_course.hand_in(f"sample{number}")
    room = (plain_course.root / "gradebook.db").stat().st_size + 20_000

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    printed = plain_course.autograder("grade", fails=True, preexec_fn=fill_the_disk)
    assert "gradebook could not be used" in printed and "Traceback" not in printed
    plain_course.autograder("grade")
    assert list(plain_course.totals().values()) == [7] * 60


@pytest.mark.parametrize(("kills", "status"), [(1, "marked"), (2, "held")])
def test_a_sandbox_killed_from_outside_is_no_zero(plain_course, kills, status):
    waits = "import time\nopen('begun', 'w').close() or time.sleep(3)\n"
    work = plain_course.answered(total=waits + RIGHT["total"], essay="YOUR ANSWER HERE")
    plain_course.hand_in("sample", work)
    run, killed = plain_course.start("autograder", "grade", "--jobs", 1), set()

    def kill_what_has_begun():
        for process in psutil.Process(run.pid).children(recursive=True):
            if process.pid not in killed and os.access(f"/proc/{process.pid}/cwd/begun", os.F_OK):
                killed.add(process.pid)
                process.kill()
        return len(killed) >= kills

    wait_for(kill_what_has_begun)
    run.communicate()
    assert f"sample,,{status},{'7' * (kills == 1)}," in plain_course.autograder(
        "export", "ps1", "-o", "-"
    )
