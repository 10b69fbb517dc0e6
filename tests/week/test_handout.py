import io
import os
import zipfile

from tests.support.courses import RIGHT, answer, cell, judged_cells

DATASET = """
from autograder.datasets import Dataset

def sample(folder):
    (folder / "rain.csv").write_text("sample")

DATASETS = [Dataset("rain", ("rain.csv",), ("ps1",), "", print, sample, lambda path: None)]
"""


def handout(course):
    with zipfile.ZipFile(course.root / "handouts/ps1.zip") as archive:
        return {name.removeprefix("ps1/"): archive.read(name) for name in archive.namelist()}


def test_the_zip_holds_nothing_secret_and_a_wheel_of_the_package_alone(released):
    files = handout(released["judged"])
    [wheel] = [name for name in files if name.endswith(".whl")]
    expected = {"ps1.ipynb", ".autograder.json", "INSTRUCTIONS.txt", "requirements.txt", wheel}
    assert files.keys() == expected
    assert len(files["INSTRUCTIONS.txt"].split(b"\n\n")[0].splitlines()) == 3
    assert f"./{wheel}" in files["requirements.txt"].decode().splitlines()
    with zipfile.ZipFile(io.BytesIO(files.pop(wheel))) as archive:
        roots = {name.split("/")[0] for name in archive.namelist()}
    assert roots == {"autograder", wheel.replace("-py3-none-any.whl", ".dist-info")}
    for secret in (b"sum(values)", b"i * i", b"reference", b"Marking scheme", b"Start from 1"):
        assert secret not in b"".join(files.values())


def test_a_plain_course_needs_no_wheel(released):
    files = handout(released["plain"])
    assert not any(name.endswith(".whl") for name in files)
    assert b"autograder" not in files["requirements.txt"] + files["INSTRUCTIONS.txt"]


def test_releasing_again_gives_the_same_bytes(released, judged_course):
    for path in judged_course.root.glob("source/ps1/*"):
        os.utime(path, (1e9, 1e9))
    judged_course.autograder("release", "--no-gradebook")
    first, second = (c.root / "handouts/ps1.zip" for c in (released["judged"], judged_course))
    assert first.read_bytes() == second.read_bytes()


def test_requirements_follow_the_imports_and_only_real_data_goes_along(judged_course):
    cells = judged_cells()
    cells[-4]["source"] = cells[-4]["source"].replace("return", "import pandas; return")
    cells[-3]["source"] = cells[-3]["source"].replace("judge.f", "import scipy\njudge.f")
    extra = [cell("code", "import json, helpers, yaml, unheard_of"), answer("x", RIGHT["total"])]
    judged_course.write_source(cells + extra)
    judged_course.write({"source/ps1/helpers.py": "import jinja2", "sets/rain.py": DATASET})
    judged_course.configure("c.Autograder.datasets = 'sets'")
    judged_course.autograder("release", "--no-gradebook")
    files = handout(judged_course)
    lines = files["requirements.txt"].decode().lower().splitlines()
    unbounded = {line.partition("  # grading has ")[0] for line in lines if "grading" in line}
    assert unbounded == {"numpy", "pandas", "pyyaml", "jinja2"}
    assert "# also needed: the package that provides `unheard_of`." in lines
    assert "helpers.py" in files and "rain.csv" not in files

    judged_course.write({"data/rain.csv": "real"})
    judged_course.autograder("release", "--no-gradebook")
    assert handout(judged_course)["rain.csv"] == b"real"


def test_the_cells_for_colab_cost_nothing_in_grading(judged_course):
    *_, first, last = handout(judged_course)["INSTRUCTIONS.txt"].decode().split("\n\n")
    work = judged_course.answered()
    work["cells"] = [cell("code", first), *work["cells"], cell("code", last.partition(":")[2])]
    judged_course.hand_in("sample", work)
    judged_course.autograder("grade")
    outputs = [o for c in judged_course.autograded("sample")["cells"] for o in c.get("outputs", [])]
    assert "drive.mount" in first and not any(o["output_type"] == "error" for o in outputs)
    assert judged_course.totals() == {"sample": 7}
