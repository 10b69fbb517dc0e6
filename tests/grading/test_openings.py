"""The instructor's first cells run once for the class, unless that could change a mark."""

import pytest

from tests.support.courses import answer, cell, graded_test
from tests.support.office import Office

pytestmark = pytest.mark.xdist_group("openings")

TABLE = "".join(f"{n}\n" for n in range(100_000))
STAMP = "import os\nprint('opened in', os.getpid())\n"
SPOILS = """
rows.clear()
import mmap, os
with open("table.txt", "r+b") as file:
    mmap.mmap(file.fileno(), 0)[:1] = b"7"
    os.posix_fallocate(file.fileno(), 0, 10)
value = 0
"""


def taught(tmp_path, graders, setup, model, test, **answers):
    cells = [cell("code", STAMP + setup, "setup"), answer("value", model), graded_test("value_test", 1, test)]  # fmt: skip
    office = Office.open(tmp_path, graders, cells, files={"source/ps1/table.txt": TABLE})
    for student, text in ({"x": model, "y": model} | answers).items():
        office.hand_in(student, office.answered({"value": text}))
        office.hand_in(student, TABLE, "table.txt")
    return office


def openers(office, *students):
    return {office.autograded(s)["cells"][0]["outputs"][0]["text"] for s in students}


def test_students_start_alike_whatever_those_before_them_did(tmp_path, graders):
    setup = "import random\nrandom.seed(1)\nrows = open('table.txt').read().split()"
    model = "value = len(rows), open('table.txt').read(1), random.randrange(1000)"
    office = taught(tmp_path, graders, setup, model, "assert value == (100_000, '0', 137)", w=SPOILS)  # fmt: skip
    office.autograder("grade")
    assert office.scores("value_test") == {"w": 0, "x": 1, "y": 1}
    assert len(openers(office, "w", "x", "y")) == 1


def test_the_data_is_on_disk_once_however_the_class_trickles_in(tmp_path, graders):
    office = taught(tmp_path, graders, "", "value = 1", "assert value == 1")
    office.autograder("grade", "--student", "x")
    office.autograder("grade")
    copies = list(office.root.glob("autograded/*/ps1/table.txt"))
    assert [path.read_text() for path in copies] == [TABLE] * 2
    assert len({path.stat().st_ino for path in copies}) == 1
    assert office.exported() == {"x": 1, "y": 1}


@pytest.mark.parametrize(
    ("setup", "model"),
    [
        ("file = open('table.txt')", "value = file.readline() == '0\\n'"),
        ("import mmap\nshared = mmap.mmap(-1, 1)", "value = not shared[0]\nshared[0] = 1"),
        ("import numpy as np\nraw = np.memmap('table.txt', mode='c')", "value = raw[0] == 48"),
        ("os.mkdir('plots')", "value = os.path.isdir('plots')"),
        ("from concurrent.futures import ThreadPoolExecutor as Pool\npool = Pool(1)\npool.submit(int)", "value = pool.submit(bool, 1).result()"),
        ("import asyncio\nloop = asyncio.get_event_loop()", "value = not loop.is_closed()"),
    ],
    ids=["open file", "shared memory", "mapped file", "new folder", "thread", "event loop"],
)  # fmt: skip
def test_what_a_fork_cannot_copy_is_made_for_each_student(tmp_path, graders, setup, model):
    office = taught(tmp_path, graders, setup, model, "assert value")
    office.autograder("grade")
    assert office.scores("value_test") == {"x": 1, "y": 1}
    assert len(openers(office, "x", "y")) == 2


def test_the_opening_sees_a_students_own_file(tmp_path, graders):
    setup = "extra = os.path.exists('mine.txt')"
    office = taught(tmp_path, graders, setup, "value = not extra", "assert value", z="value = extra")  # fmt: skip
    office.hand_in("z", "", "mine.txt")
    office.autograder("grade")
    assert office.scores("value_test") == {"x": 1, "y": 1, "z": 1}
