"""Collecting, grading and exporting together, with nothing stood in."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tests.lms.classroom import CONFIG, MOODLE

SOLUTION = "### BEGIN SOLUTION\nanswer = 42\n### END SOLUTION"


def notebook(answer):
    def cell(source, name, **roles):
        grading = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        return new_code_cell(source, metadata={"nbgrader": grading | roles | {"grade_id": name}})

    cells = [
        cell(answer, "answer", solution=True),
        cell("assert answer == 42", "code", grade=True, points=10),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def test_penalties_follow_deadlines_and_marks_follow_resubmissions(room):
    room.write("nbgrader_config.py", CONFIG + 'c.LateSubmissionPlugin.penalty_method = "zero"\n')
    room.write("source/hw/hw.ipynb", notebook(SOLUTION))
    room.write("release/hw/hw.ipynb", notebook("raise NotImplementedError"))
    sheet = room.write("sheet.csv", MOODLE)
    ada, zoe = (f"{who}_assignsubmission_file/mine.ipynb" for who in ("Ada_11", "Zoë_12"))
    files = {ada: notebook("answer = 41"), zoe: notebook("answer = 42")}

    def grades():
        return [row["Grade"] for row in room.export("hw", "--into", sheet).values()]

    room.collect(files, "--roster", sheet, "--due", "2030-01-31 23:59")
    assert grades() == ["", "", ""]
    room.run("grade", "hw", "--unconfined")
    assert grades() == ["0", "0", ""]
    room.run("collect", "hw", "--extensions", room.write("more.csv", "student,days\nzoe,1\n"))
    assert grades() == ["0", "10", ""]

    room.collect(files | {ada: notebook("answer = 42")}, "--roster", sheet)
    assert grades() == ["", "10", ""]
    assert "may be late" in room.run("grade", "hw", "--unconfined")
    assert grades() == ["", "10", ""]
    room.run("attention", "--settle", "time_unknown")
    assert grades() == ["10", "10", ""]
