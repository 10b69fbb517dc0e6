"""Runaway code costs only its own question, and ordinary work costs nothing."""

import sys
import textwrap

import psutil
import pytest

from tests.support.classes import KINDS, GradedClass
from tests.support.courses import RIGHT, cell

LIMITS = """
c.Execute.timeout = 1
c.Autograder.memory_mb = 300
c.Autograder.disk_mb = 20
c.Autograder.processes = 8
"""
RUNAWAY = {
    "loop": ("while True: pass", "ran for more than 1 seconds"),
    "sleep": ("import time; time.sleep(600)", "waited for more than 2 seconds"),
    "exit": ("exit()", "SystemExit"),
    "hard_exit": ("import os; os._exit(0)", "ended Python"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
    "input": ("input()", "nobody is there"),
    "recursion": ("(f := lambda: f())()", "RecursionError"),
    "memory": ("import sys; sys.hoard = []\nwhile True: sys.hoard.append(b'x' * 10**7)", "300 MB"),
    "output": ("while True: print('x' * 1000)", "ran for more than"),
    "files": ("for i in range(10**9): open(f'f{i}', 'w').write('x' * 10**6)", "20 MB of files"),
    "children": ("import subprocess\nwhile True: subprocess.Popen(['sleep', '613'], start_new_session=True)", "8 processes"),
    "orphan_holds_on": ("import os, time\nif not os.fork(): time.sleep(600)\nos._exit(0)", "ended Python"),
    "garbage": ("import os\nfor fd in range(3, 30):\n    try: os.write(fd, b'\\xff' * 9)\n    except OSError: pass\n1 / 0", "refused"),
}  # fmt: skip
ORDINARY = {
    "warning": "import sys, warnings; warnings.warn('old'); print('note', file=sys.stderr)",
    "much_output": "print('x' * 30_000_000)",
    "pool": "import multiprocessing\nwith multiprocessing.Pool(2) as p: assert p.map(abs, [-1]) == [1]",
    "executor": "import concurrent.futures as f\nwith f.ProcessPoolExecutor(2) as p: assert p.submit(abs, -1).result() == 1",
    "n_jobs": "import joblib\nassert joblib.Parallel(n_jobs=2)(joblib.delayed(abs)(-i) for i in (1, 2)) == [1, 2]",
    "pip": "%pip install numpy\nassert _exit_code == 0",
    "shell": "said = !echo hello\nassert said == ['hello']",
    "timeit": "runs = []\n%timeit -n 50 -r 3 runs.append(1)\nassert runs == [1]",
    "awaits": "import asyncio\nawait asyncio.sleep(0)",
    "savefig": "import matplotlib.pyplot as plt\nplt.plot([1]); plt.savefig('a.png'); plt.show()",
    "own_files": "import pathlib, shutil, tempfile\npathlib.Path('a').touch(); shutil.copy2('a', tempfile.mkdtemp())",
    "locked_folder": "import os; os.mkdir('locked', 0)",
    "daemon": "import subprocess; subprocess.Popen(['sleep', '613'], start_new_session=True)",
    "environment": "import os; assert os.environ['NBGRADER_EXECUTION'] == 'autograde'",
}  # fmt: skip

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the limits are those of Linux")


def graded_with(course, scratch):
    (scratch := scratch / "tmp").mkdir()
    return GradedClass(course, course.autograder("grade", env={"TMPDIR": str(scratch)})), scratch


@pytest.fixture(scope="module", params=KINDS)
def runaway(request, released, tmp_path_factory):
    course = released[request.param].copy((folder := tmp_path_factory.mktemp("runaway")) / "course")
    course.configure(LIMITS)
    for name, (code, _) in RUNAWAY.items():
        course.hand_in(f"{name}_in_cell", course.answered(squares=f"{code}\n{RIGHT['squares']}"))
        function = f"def squares(n):\n{textwrap.indent(code, '    ')}"
        course.hand_in(f"{name}_in_call", course.answered(squares=function))
    course.hand_in(
        "after_the_answer", course.answered(squares=f"{RIGHT['squares']}\nwhile True: pass")
    )
    return graded_with(course, folder)


@pytest.fixture(scope="module", params=KINDS)
def ordinary(request, released, tmp_path_factory):
    course = released[request.param].copy(
        (folder := tmp_path_factory.mktemp("ordinary")) / "course"
    )
    for name, code in ORDINARY.items():
        course.hand_in(name, course.answered(squares=f"{code}\n{RIGHT['squares']}"))
    return graded_with(course, folder)


@pytest.mark.parametrize("place", ["in_cell", "in_call"])
@pytest.mark.parametrize("name", RUNAWAY)
def test_runaway_code_costs_one_question_and_is_explained(runaway, name, place):
    graded, _ = runaway
    assert graded.totals[f"{name}_{place}"] == 5
    assert RUNAWAY[name][1] in graded.shown(f"{name}_{place}")


def test_what_a_cell_defined_before_it_hung_is_kept(runaway):
    assert runaway[0].totals["after_the_answer"] == 7


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_work_costs_nothing(ordinary, name):
    assert ordinary[0].totals[name] == 7, ordinary[0].shown(name)


def test_a_magic_works_without_its_percent_sign(plain_course):
    plain_course.hand_in("sample", plain_course.answered(total="time total = sum"))
    plain_course.autograder("grade")
    assert plain_course.totals() == {"sample": 7}


def test_output_is_cut_and_figures_are_kept(ordinary):
    assert len(ordinary[0].shown("much_output")) < 100_000
    assert "image/png" in ordinary[0].shown("savefig")


def assert_nothing_is_left(scratch):
    assert list(scratch.iterdir()) == []
    folders = [process.info["cwd"] or "" for process in psutil.process_iter(["cwd"])]
    assert [folder for folder in folders if folder.startswith(str(scratch))] == []


def test_runaway_code_leaves_no_file_or_process(runaway):
    assert_nothing_is_left(runaway[1])


def test_ordinary_work_leaves_no_file_or_process(ordinary):
    assert_nothing_is_left(ordinary[1])


def test_waiting_for_a_core_is_not_charged(plain_course):
    """Eight students share one core, so each needs several times its limit on the clock."""
    plain_course.configure("c.Execute.timeout = 1")
    work = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
    for number in range(8):
        plain_course.hand_in(
            f"s{number}", plain_course.answered(squares=f"{work}\n{RIGHT['squares']}")
        )
    one_core = psutil.Process().cpu_affinity()[:1]
    plain_course.autograder(
        "grade", "--jobs", 8, preexec_fn=lambda: psutil.Process().cpu_affinity(one_core)
    )
    assert set(plain_course.totals().values()) == {7}


def test_a_submission_has_a_budget_for_all_its_cells(plain_course):
    plain_course.configure("c.Autograder.total_seconds = 1")
    work = plain_course.answered()
    naps = [cell("code", f"import time; time.sleep(0.05)  # {number}") for number in range(2900)]
    work["cells"][5:5] = naps
    plain_course.hand_in("napping", work)
    plain_course.hand_in("right")
    assert "after 1 seconds in all" in plain_course.autograder("grade", "--jobs", 1)
    scores = {name: row["auto_score"] for name, row in plain_course.grades()["napping"].items()}
    assert scores == {"total_test": 1, "squares_test": None, "middle_test": None, "essay": None}
    assert plain_course.totals()["right"] == 7
