"""A zip on Colab's versions of the libraries. It needs a package index, and is not Colab itself."""

import json
import subprocess
import sys
import zipfile

import pytest
from uv import find_uv_bin

from tests.support.courses import ScratchCourse, cell, graded_test, judged_cells

COLAB = """ipython==7.34.0 ipykernel==6.17.1 jupyter-client==7.4.9 traitlets==5.7.1 numpy==2.0.2
    pandas==2.2.2 matplotlib==3.10.0 psutil==5.9.5 nbclient==0.10.2 nbformat==5.10.4 pip"""
PLOT = (
    "import pandas as pd\npd.Series([4, 6, 5], pd.period_range('2001', periods=3, freq='Y')).plot()"
)
HIDDEN = "judge.figure(judge.Line([2001, 2002, 2003], [4, 6, 5]))"


@pytest.mark.heavy
@pytest.mark.skipif(sys.version_info >= (3, 13), reason="these versions predate this Python")
def test_nothing_is_upgraded_and_the_checks_work(tmp_path):
    course = ScratchCourse.judged(tmp_path / "course")
    visible = "check.figure(check.Line([2001, 2002, 2003], [4, 6, 5]))"
    drawing = [
        cell("code", PLOT, "plot", solution=True),
        graded_test("plot_test", 1, visible, HIDDEN),
    ]
    course.write_source(judged_cells() + drawing)
    course.autograder("release")
    zipfile.ZipFile(course.root / "handouts/ps1.zip").extractall(tmp_path)

    def run(*command):
        return subprocess.run(
            command, cwd=tmp_path / "ps1", stdout=subprocess.PIPE, text=True
        ).stdout

    python = tmp_path / "colab/bin/python"
    run(find_uv_bin(), "venv", "--python", sys.executable, tmp_path / "colab")
    run(find_uv_bin(), "pip", "install", "--python", python, *COLAB.split())
    before = set(run(python, "-m", "pip", "freeze").splitlines())
    run(python, "-m", "pip", "install", "--no-compile", *tmp_path.glob("ps1/*.whl"))
    after = set(run(python, "-m", "pip", "freeze").splitlines())
    assert {"ipython==7.34.0", "numpy==2.0.2"} < before < after

    work = course.answered(plot=PLOT, total="def total(values):\n    return 0")
    (tmp_path / "ps1/ps1.ipynb").write_text(json.dumps(work))
    said = run(python, "-m", "autograder", "check", "ps1.ipynb")
    assert "3 of 4 visible checks pass" in said and "`total([1, 2])`" in said, said
