"""What only staff may know reaches no student, and earns no marks."""

import json
from zipfile import ZipFile

import pytest

from tests.support.courses import RIGHT, answer, cell, graded_test, notebook, plain_cells
from tests.support.office import Office

DELIMITERS = """
c.ClearHiddenTests.begin_test_delimeter = "SECRET FROM HERE"
c.ClearHiddenTests.end_test_delimeter = "TO HERE"
c.ClearSolutions.begin_solution_delimeter = "ANSWER FROM HERE"
c.ClearSolutions.end_solution_delimeter = "ANSWER ENDS"
"""


def handed_out(office, name="ps1"):
    with ZipFile(office.root / f"handouts/{name}.zip") as archive:
        return {
            n.partition("/")[2]: archive.read(n)
            for n in archive.namelist()
            if not n.endswith(".whl")
        }


@pytest.mark.filterwarnings("ignore:Query string")
def test_nothing_about_the_course_is_in_a_sandboxs_memory(tmp_path, graders):
    url = f"sqlite:///{tmp_path}/marks.db?password=swordfish"
    office = Office.open(tmp_path, graders, plain_cells(), db_url=url)
    search = """
import gc
gc.unfreeze()
texts = [x for o in gc.get_objects() for x in gc.get_referents(o) if isinstance(x, str)]
print("found", [t for t in texts if t.find("sword" + "fish"[::1]) >= 0 or t.find("/a_class" + "mate"[::1]) >= 0])"""
    office.hand_in("a_classmate")
    office.hand_in("curious", office.answered(total=search))
    office.autograder("grade")
    assert "found []" in str(office.autograded("curious"))


def test_a_model_answers_pictures_are_not_released(teach):
    def showing(made, file, pasted):
        attachments = {"a.png": {"image/png": pasted}}
        return made | {"source": f"![](attachment:a.png) ![]({file})", "attachments": attachments}

    cells = [
        showing(cell("markdown", ""), "task.png", "VEFTSw=="),
        showing(cell("markdown", "", "essay", 1, solution=True), "model.png", "TU9ERUw="),
    ]
    office = teach(
        cells, files={"source/ps1/task.png": "t", "source/ps1/model.png": "m"}, sample={}
    )
    files = handed_out(office)
    assert "task.png" in files and b"VEFTSw==" in files["ps1.ipynb"]
    assert "model.png" not in files and not any(
        b"TU9ERUw=" in content for content in files.values()
    )


def test_a_file_that_the_model_answer_makes_is_not_given_out(teach):
    makes = (
        "open('log.txt', 'a').write('b')\nopen('result.txt', 'w').write(open('log.txt').read()[0])"
    )
    cells = [
        answer("makes", makes),
        graded_test("test", 1, "assert open('result.txt').read() == 'a'"),
    ]
    files = {"source/ps1/log.txt": "a", "source/ps1/result.txt": "a"}
    office = teach(cells, files=files, right={"makes": makes}, blank={})
    assert office.exported() == {"blank": 0, "right": 1}
    assert {"log.txt", "result.txt"} & handed_out(office).keys() == {"log.txt"}


def test_a_scratch_cell_neither_runs_nor_shows(teach):
    office = teach(plain_cells(), blank={}, right=RIGHT)
    scratch = cell("code", "total = lambda idea: sum(idea)") | {"id": "scratch"}
    cells = notebook(plain_cells())["cells"]
    office.write_source([*cells[:4], scratch, *cells[4:]])
    office.autograder("grade", "--force")
    assert office.totals() == {"blank": 0, "right": 7} and "idea" not in office.page("blank")


def test_a_courses_own_delimiters_work_from_new_to_grade(tmp_path, graders):
    office = Office.open(tmp_path, graders, plain_cells(), DELIMITERS)
    assert b"31, 11" not in handed_out(office)["ps1.ipynb"]  # The standard ones still hide.
    for command in ("new", "sync", "release"):
        office.autograder(command, "week")
    source = (tmp_path / "source/week/week.ipynb").read_text()
    assert "SECRET FROM HERE" in source and "BEGIN" not in source
    released = json.loads(handed_out(office, "week")["week.ipynb"])
    assert "judge" not in str(released) and "FROM HERE" not in str(released)
    assert "passed" in office.run("autograder", "audit", "week", "--jobs", 1)


def test_a_module_with_a_solution_region_is_not_released(teach):
    office = teach([answer("x", "x = 7")], sample={})
    module = "def f():\n    ### BEGIN SOLUTION\n    return 7\n    ### END SOLUTION\n"
    (office.root / "source/ps1/model.py").write_text(module)
    assert "model.py has a solution" in office.autograder("release", fails=True)
    assert not (office.root / "release/ps1/model.py").exists()
