import json
import shutil
import subprocess
import sys

import pytest

from tests.support.courses import (
    MISTAKES,
    PLUGIN,
    REFERENCE,
    RIGHT,
    ScratchCourse,
    answer,
    cell,
    graded_test,
    judged_cells,
)

PICTURES = {"line": "plt.plot([1, 2])\nplt.title('rise')\nplt.show()", "bar": "plt.bar([1], [2])"}
JUDGED = "from autograder import judge\njudge.variable('ratio', 0.5)"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    cells = [
        *judged_cells(),
        cell("code", "import matplotlib.pyplot as plt", "plotting"),
        answer("line", PICTURES["line"]),
        graded_test("line_test", 1, "check.figure(lines=1, title=True)", JUDGED),
        answer("bar", "ratio = 0.5\n" + PICTURES["bar"]),
        graded_test("ratio_test", 1, "", JUDGED),
    ]
    files = {"source/ps1/given.csv": "1,2"}
    config = PLUGIN + "c.Execute.timeout = 4\n"
    return ScratchCourse.create(tmp_path_factory.mktemp("course"), cells, config, files)


@pytest.fixture
def desk(course, tmp_path):
    """A student's folder, unpacked from the zip."""
    shutil.unpack_archive(course.root / "handouts/ps1.zip", tmp_path)
    return ScratchCourse(tmp_path / "ps1")


def with_cells(notebook, *sources):
    return notebook | {"cells": notebook["cells"] + [cell("code", text) for text in sources]}


def edit_manifest(desk, **changes):
    stored = json.loads((desk.root / ".autograder.json").read_text())
    desk.write({".autograder.json": stored | changes})


def test_right_answers_pass_without_warnings_and_the_folder_is_left_alone(course, desk):
    harmless = [
        "%timeit -n 10000 -r 1000 sum(range(10000))",
        "open('given.csv').read()",
        "open('out.txt', 'w').close()\nopen('out.txt').read()",
    ]
    notebook = with_cells(course.answered(**PICTURES), *harmless)
    desk.write({"ps1.ipynb": notebook, "out.txt": "kept", "unused.py": ""})
    desk.write({"env/pyvenv.cfg": "", "env/broken.ipynb": ""})
    before = {path: path.read_bytes() for path in desk.root.glob("*.*")}
    said = desk.autograder("check", "ps1.ipynb")
    assert "passed  Write `squares`" in said and "hidden  " in said
    assert "4 of 4 visible checks pass. Hidden tests decide the mark." in said
    assert "Before you hand in" not in said
    assert {path: path.read_bytes() for path in desk.root.glob("*.*")} == before


def test_failures_and_all_that_would_hurt_are_told(course, desk, tmp_path):
    (elsewhere := tmp_path / "mine.csv").touch()
    answers = {"total": "from mine import total", "squares": "def squares(n):\n    return '×→'"}
    notebook = course.answered(answers, total_test="pass", **PICTURES)
    notebook = with_cells(notebook, f"open({str(elsewhere)!r})", "open('notes/a.txt')", "1 / 0")
    desk.write({"final.ipynb": notebook, "ps1.ipynb": course.answered(), "given.csv": "3"})
    desk.write({"mine.py": RIGHT["total"], "notes/a.txt": ""})
    said = desk.autograder("check", "final.ipynb", fails=True, env={"PYTHONIOENCODING": "ascii"})
    for expected in (
        "passed  Write `total`",
        "`squares(2)` is not right",
        "The answer is not written yet.",
        "2 of 4 visible checks pass",
        "A locked cell under ?Write `total`, for 1 points? had been changed",
        "`1 / 0` stopped with ZeroDivisionError",
        "No written answer was found under: Why prefer the median",
        "Hand in mine.py too",
        "Hand in notes/a.txt too",
        "You changed given.csv",
        f"{elsewhere} is on your computer only",
        "ps1.ipynb is graded too",
    ):
        assert expected in said


def test_the_rest_is_checked_after_a_cell_that_hangs_or_crashes(course, desk):
    answers = RIGHT | PICTURES | {"total": "while True:\n    pass"}
    answers["squares"] = "import os\nos._exit(1)"
    slow = "import time\nend = time.process_time() + 2.2\nwhile time.process_time() < end: pass"
    desk.write({"ps1.ipynb": with_cells(course.answered(answers), slow)})
    said = desk.autograder("check", "ps1.ipynb", fails=True)
    assert "`while True:` ran for more than 4 seconds" in said
    assert "`import os` ended or crashed Python" in said
    assert "`import time` took 2." in said
    assert "passed  Write `middle`" in said


def test_a_stopped_cell_is_cut_short_where_grading_cuts_it(course, desk, tmp_path):
    crash = "import os\nos._exit(1)"
    answers = {
        "total": f"%time a = 1; b = 2\nopen('notes.txt')\n{RIGHT['total']}\n{crash}",
        "squares": f"{crash}\n{RIGHT['squares']}",
        "middle": f"{RIGHT['middle']}\nexit()\ndel middle",
    }
    notebook = course.answered(**answers, **PICTURES)
    desk.write({"ps1.ipynb": notebook, "notes.txt": ""})
    said = desk.autograder("check", "ps1.ipynb", fails=True)
    checked = {name for name in answers if f"passed  Write `{name}`" in said}

    course = course.copy(tmp_path / "course")
    course.write({"solutions/ps1.py": REFERENCE, "solutions/mistakes/ps1.py": MISTAKES})
    course.write({"solutions/__init__.py": "", "solutions/mistakes/__init__.py": ""})
    course.hand_in("sample", notebook)
    course.hand_in("sample", "", "notes.txt")
    course.autograder("grade")
    grades = course.grades()["sample"]
    graded = {name for name in answers if grades[f"{name}_test"]["auto_score"]}
    assert checked == graded == {"total", "middle"}
    assert "Hand in notes.txt too" in said and "stopped with SystemExit" in said


def test_a_check_that_sleeps_is_stopped_as_soon_as_in_grading(course, desk):
    edit_manifest(desk, cpu_seconds=1)
    sleeper = "def total(values):\n    import time\n    time.sleep(60)"
    desk.write({"ps1.ipynb": course.answered(total=sleeper, **PICTURES)})
    assert "It waited for more than 2 seconds." in desk.autograder("check", "ps1.ipynb", fails=True)


def test_a_manifest_with_no_time_limit_is_read(course, desk):
    edit_manifest(desk, cpu_seconds=float("inf"))
    assert '"cpu_seconds": Infinity' in (desk.root / ".autograder.json").read_text()
    desk.write({"ps1.ipynb": course.answered(**PICTURES)})
    assert "4 of 4 visible checks pass" in desk.autograder("check", "ps1.ipynb")


def test_a_script_runs_statement_by_statement_and_keeps_its_figures(desk):
    code = [RIGHT["total"], "oops(", RIGHT["squares"], RIGHT["middle"], *PICTURES.values()]
    desk.write({"work.py": "\n\n".join([*code, "# essay: outliers barely move it"])})
    said = desk.autograder("check", "work.py")
    assert "4 of 4 visible checks pass" in said
    assert "The statement that begins `oops(` stopped with SyntaxError" in said
    assert "Repaired" not in said and "No written answer" not in said


def test_a_notebook_can_check_itself_from_a_cell(course, desk):
    magic = "%run -m autograder check ps1.ipynb"
    desk.write({"ps1.ipynb": with_cells(course.answered(**PICTURES), magic)})
    failing = [magic.replace("ps1", name) for name in ("../undone/ps1", "absent")]
    page = cell("code", "\n".join([*failing, magic])) | {"id": "a"}
    desk.write({"page.ipynb": course.answered() | {"cells": [page]}})
    desk.write({"../undone/ps1.ipynb": course.answered(total="", **PICTURES)})
    desk.run("jupyter", "execute", "--inplace", "page.ipynb")
    outputs = json.loads((desk.root / "page.ipynb").read_text())["cells"][0]["outputs"]
    said = "".join("".join(output["text"]) for output in outputs)
    undone, _, right = said.partition("There is no file absent.ipynb")
    assert "3 of 4 visible checks pass" in undone and "Traceback" not in said
    assert said.count("4 of 4 visible checks pass") == 1
    assert "Before you hand in" not in right


def test_it_needs_nothing_that_only_posix_has(course, desk):
    """Our own modules must do without; the libraries have their own ways on Windows."""
    program = """if True:
        import builtins, os, sys
        posix = {"fcntl", "resource", "pwd", "grp", "termios", "pty", "py_landlock", "pyseccomp"}
        stock = builtins.__import__

        def guarded(name, scope=None, *rest, **options):
            assert name not in posix or not (scope or {}).get("__name__", "").startswith("autog")
            return stock(name, scope, *rest, **options)

        builtins.__import__ = guarded
        del os.fork, os.killpg, os.getpgid, os.pread, os.pwrite
        import autograder.check, autograder.rehearsal.probe
        from autograder.cli import main
        main(["check", "alone/ps1.ipynb"])
    """
    desk.write({"alone/ps1.ipynb": course.answered(**PICTURES)})
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=desk.root, capture_output=True, text=True
    )
    assert "4 of 4 visible checks pass" in done.stdout, done.stderr
    assert "is not beside ps1.ipynb" in done.stdout


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ps1.ipynb": '{"cells": ['}, "ps1.ipynb is not valid JSON"),
        ({"ps1.ipynb": ""}, "ps1.ipynb is empty"),
        ({"other.py": "x = 1"}, "other.py answers nothing in ps1.ipynb"),
        ({"alone/work.py": RIGHT["total"]}, "Put your file in the assignment's folder"),
        ({"work.py": RIGHT["total"], ".autograder.json": "[]"}, ".autograder.json is damaged"),
        ({"work.py": "", ".autograder.json": {"notebooks": [], "cpu_seconds": "4"}}, "is damaged"),
        (
            {"work.py": "", ".autograder.json": {"notebooks": [{"name": "a", "notebook": {}}]}},
            "is damaged",
        ),
    ],
)
def test_what_cannot_be_checked_is_refused_with_the_cause(desk, files, cause):
    desk.write(files)
    said = desk.autograder("check", next(iter(files)), fails=True)
    assert cause in said and "Traceback" not in said
