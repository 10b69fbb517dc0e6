"""A library that has dropped something private costs no marks, and it is said."""

import json

import pytest

from tests.support.classes import GradedClass
from tests.support.courses import ScratchCourse, cell, graded_test
from tests.support.environments import Environment, naming

SETUP = "import matplotlib.pyplot as plt\nimport pandas as pd\nfrom autograder import check"
BY_NUMBER = "plt.plot([2001, 2002, 2003], [4, 6, 5])"
BY_DATE = "pd.Series([4, 6, 5], pd.period_range('2001', periods=3, freq='Y')).plot()"
HIDDEN = "from autograder import judge\njudge.figure(judge.Line([2001, 2002, 2003], [4, 6, 5]))"
# What a later release might do, as `module` is imported.
CHANGES = {
    "matplotlib.axes": "del module.Axes.__base__.add_table",
    "matplotlib.colorbar": "wrapt.wrap_function_wrapper(module, 'Colorbar.__init__', lambda f, bar, a, k: f(*a, **k) or delattr(bar.ax, '_colorbar'))",
    "pandas.plotting._core": "wrapt.wrap_function_wrapper(module, 'PlotAccessor.__call__', lambda f, _, a, k: vars(f(*a, **k).xaxis).pop('freq', None))",
    "numpy.random": "module.bit_generator = type(module)('moved')",
}  # fmt: skip


@pytest.fixture(scope="module")
def drawing(tmp_path_factory):
    cells = [
        cell("code", SETUP, "setup"),
        cell("code", BY_NUMBER, "plot", solution=True),
        graded_test("plot_test", 2, "check.figure(lines=1)", HIDDEN),
    ]
    return ScratchCourse.create(tmp_path_factory.mktemp("drawing"), cells)


def changed(folder, *modules):
    environment = Environment(folder / "changed").layered_on()
    lines = ["import wrapt"]
    for module in modules:
        lines += [f"@wrapt.when_imported({module!r})", f"def _(module): {CHANGES[module]}"]
    (environment.packages / "sitecustomize.py").write_text("\n".join(lines))
    environment.register()
    return environment


def test_only_the_figure_that_cannot_be_read_goes_to_a_marker(drawing, tmp_path):
    course = naming(drawing.copy(tmp_path / "course"), "course")
    for student, plot in {
        "dates": BY_DATE,
        "numbers": BY_NUMBER,
        "wrong": "plt.plot([1, 2])",
    }.items():
        course.hand_in(student, course.answered({}, plot=plot))
    environment = changed(tmp_path, "pandas.plotting._core", "numpy.random")
    graded = GradedClass(course, course.autograder("grade", env=environment.variables))
    scores = {student: rows["plot_test"]["auto_score"] for student, rows in graded.grades.items()}
    assert scores == {"dates": None, "numbers": 2, "wrong": 0}
    assert "numpy.random cannot be seeded" in " ".join(graded.printed.split())


@pytest.mark.parametrize("module", ["matplotlib.axes", "matplotlib.colorbar"])
def test_a_visible_check_says_that_it_cannot_look(drawing, tmp_path, module):
    desk = drawing.copy(tmp_path / "course").root / "release/ps1"
    (desk / "ps1.ipynb").write_text(json.dumps(drawing.answered({}, plot=BY_NUMBER)))
    environment = changed(tmp_path, module)
    said = environment.run("-m", "autograder", "check", desk / "ps1.ipynb")
    assert "unsure" in said and "cannot look at your figure" in said and "stopped" not in said
    said = environment.run("-c", f"{SETUP}\n{BY_NUMBER}\ncheck.figure(lines=1)")
    assert said.startswith("? This check cannot look")
