"""The codes of findings, from a notebook that is really graded."""

import re

import pytest

from autograder.authoring import samples
from autograder.checks.codes import CODES
from autograder.checks.mistakes import Mistake
from autograder.course import Course
from autograder.course.assignments import load_assignment
from autograder.model import Submission
from tests.support.courses import CONFINED, REPOSITORY, ScratchCourse, answer, cell, graded_test

pytestmark = pytest.mark.xdist_group("codes")

WORK = """
import os
import matplotlib.pyplot as plt, numpy as np

Total, later, heights = 1, ..., [1.0, 2.0, 4.0]
exec("def conjured(): pass")

def same(x): return x
def fails(): return [][0]
def empties(x): x.clear()
def quits(): os._exit(0)
def dots(x): return np.dot(x, x)
def doubles(x): return x[:] * 2
def loops(x): return [each for each in x]
def nothing(): pass
def draws(): plt.plot([0, 1, 2], heights, "r", label="rain"); plt.legend()
def misnames(): draws(); plt.xlabel("rain")
def hides(): draws(); plt.ylim(8, 9)
def adds(): draws(); plt.plot([7, 8, 9])
def paints(): plt.imshow([heights])
def bars(): plt.bar([0, 1, 2], heights)
def apart():
    for n, axes in enumerate(plt.subplots(2)[1]):
        axes.plot(np.add(heights, n))
def nest():
    (ring := []).append(ring)
    return ring
"""
IMPORTS = """
import numpy as np
from autograder import judge
from autograder.checks.mistakes import Mistake
Line, Bars, drawn = judge.Line, judge.Bars, {"drawn_by": ("draws",)}
"""
# A check that fails with each code, and what its finding is about.
FAILURES = {
    "custom": ("judge.holds(False, 'No.')", ()),
    "assertion": ("assert False", ()),
    "blank.name": ("judge.value('absent')", ("absent",)),
    "blank.stub": ("judge.value('later')", ("later",)),
    "blank.figure": ("judge.figure(drawn_by=('nothing',))", ()),
    "misspelt": ("judge.value('total')", ("total",)),
    "raised": ("judge.call('fails')", ("fails", "IndexError", "list index out of range")),
    "not-raised": ("judge.raises('same', KeyError, 1)", ("same", "KeyError")),
    "modified": ("judge.function('empties', lambda x: None, [[1]])", ("empties",)),
    "stopped": ("judge.call('quits')", ("quits",)),
    "printed": ("judge.function('nothing', lambda: print(1), [()])", ("nothing",)),
    "unreadable": ("judge.call('nest')", ("nest",)),
    "value.type": ("judge.variable('heights', 'text')", ("heights",)),
    "value.shape": ("judge.array(judge.value('heights'), (2,), 'it')", ("it",)),
    "value.lacks": ("judge.equal({}, {'a': 1}, 'it')", ("it", "a")),
    "value.extra": ("judge.equal({'b': 1}, {}, 'it')", ("it", "b")),
    "value.content": ("judge.function('same', str.upper, ['a'])", ("same", "a")),
    "value.filled": ("judge.variable('heights', [1, np.nan, 4])", ("heights",)),
    "value.not-finite": ("judge.array(np.inf, (), 'it')", ("it",)),
    "chance.impossible": ("judge.distribution([2], {1: 1}, 'rolls')", ("rolls", "2")),
    "chance.never": ("judge.distribution([1] * 99, {1: 0.5, 2: 0.5}, 'rolls')", ("rolls", "2")),
    "chance.frequency": ("judge.distribution([1] * 99 + [2], {1: 0.5, 2: 0.5}, 'rolls')", ("rolls", "2")),
    "rule.loops-only": ("judge.loops_only('dots')", ("dots", "numpy.dot")),
    "rule.whole-rows": ("judge.loops_only('doubles')", ("doubles",)),
    "rule.no-loops": ("judge.no_loops('loops')", ("loops",)),
    "rule.uses": ("judge.uses('same', 'torch')", ("same", "torch")),
    "rule.avoids": ("judge.avoids('dots', 'numpy')", ("dots", "numpy", "numpy.dot")),
    "rule.imports": ("judge.imports_only('matplotlib')", ("numpy", "numpy.add")),
    "rule.compiled": ("judge.compiled('same', 1)", ("same",)),
    "rule.speed": ("judge.faster('loops', len, [0] * 999, times=2)", ("loops",)),
    "rule.source": ("judge.no_loops('conjured')", ("conjured",)),
    "figure.count": ("judge.figure(lines=2, **drawn)", ("lines",)),
    "figure.labels": ("judge.figure(Line(None, [1, 2, 4]), xlabel=True, title=True, **drawn)", ("Line", "xlabel", "title")),
    "figure.entry": ("judge.figure(Line(None, [1, 2, 4], label='snow'), **drawn)", ("Line", "snow")),
    "figure.colour": ("judge.figure(Line(None, [1, 2, 4], color='blue'), **drawn)", ("Line", "red")),
    "figure.untrue": ("judge.figure(Line(None, [1, 2, 4]), xmeans='day', ymeans='rain', drawn_by=('misnames',))", ("Line", "xlabel")),
    "figure.style": ("judge.figure(Bars([1, 2, 4], style='bars'), **drawn)", ("Bars",)),
    "figure.shades": ("judge.figure(judge.Image([[1, 2, 4]], grey=True), drawn_by=('paints',))", ("Image", "grey")),
    "figure.layout": ("judge.figure(Line(None, [2, 3, 5]), Line(None, [1, 2, 4]), in_order=True, drawn_by=('apart',))", ("in_order",)),
    "figure.canvas": ("judge.figure(lines=2, new_figure=False, drawn_by=('apart',))", ("apart",)),
    "figure.view": ("judge.figure(Line(None, [1, 2, 4]), drawn_by=('hides',))", ("Line", "limits")),
    "figure.extra": ("judge.figure(Line(None, [1, 2, 4]), only=True, drawn_by=('adds',))", ()),
    "figure.apart": ("judge.figure(Line(None, [1, 2, 4]), Line(None, [2, 3, 5]), same_axes=True, drawn_by=('apart',))", ()),
    "figure.data.absent": ("judge.figure(Line(None, [1, 2, 4]), judge.Text('x'), xlabel=True, **drawn)", ("Text",)),
    "figure.data.values": ("judge.figure(Line(None, [1, 2, 5]), **drawn)", ("Line",)),
    "figure.data.size": ("judge.figure(Bars([1, 2, 4, 8]), drawn_by=('bars',))", ("Bars",)),
    "figure.data.range": ("judge.figure(Line([5, 6, 7], [1, 2, 4]), **drawn)", ("Line",)),
    "figure.data.scaled": ("judge.figure(Bars([2, 4, 8]), drawn_by=('bars',))", ("Bars",)),
    "figure.data.order": ("judge.figure(Bars([2, 1, 4]), drawn_by=('bars',))", ("Bars",)),
    "figure.data.swapped": ("judge.figure(Line([1, 2, 4], [0, 1, 2]), **drawn)", ("Line",)),
    "marker.unclear": ("raise judge.Unclear('Hm.')", ()),
    "marker.broken": ("1 / 0", ()),
}  # fmt: skip
# How a mistake describes itself, and whether it fits a call of `fails` that is worded anew.
RECOGNITIONS = {
    "code='raised'": True,
    "code='raised', about='IndexError'": True,
    "code='raised', about=('KeyError', 'IndexError')": True,
    "code='raised', about='Index'": False,
    "code='value', about='fails'": False,
    "code='raised', says='Erreur'": True,
    "code='raised', says='raised'": False,
    "says='Erreur'": True,
}
REWORDED = """
from dataclasses import replace
with judge.part(1, mistakes=[Mistake('m', cell='work', edit={}, hint='Mine.', %s)]):
    try:
        judge.call('fails')
    except judge.Failure as failure:
        failure.finding = replace(failure.finding, message='Erreur.')
        raise
"""
REGIONS = [check for check, _ in FAILURES.values()] + [REWORDED % way for way in RECOGNITIONS]


@pytest.fixture(scope="module")
def finding_of(tmp_path_factory, graders):
    tests = [graded_test(f"t{n}", 1, "", IMPORTS + region) for n, region in enumerate(REGIONS)]
    cells = [cell("code", "from autograder import check", "setup"), answer("work", WORK), *tests]
    root = ScratchCourse.create(tmp_path_factory.mktemp("codes"), cells).root
    assignment = load_assignment(Course.load(root), "ps1", CONFINED)
    files = samples.filled_in(assignment, samples.model_answers(assignment))
    marks = graders.grade(assignment, Submission("sample", files)).marks
    return {region: mark.findings[0] for region, mark in zip(REGIONS, marks, strict=True)}


@pytest.mark.parametrize("code", [code for code in CODES if code != "second-chance"])
def test_a_failure_has_its_code_and_says_what_it_is_about(finding_of, code):
    check, about = FAILURES[code]
    assert (finding_of[check].code, finding_of[check].about) == (code, about)


def test_wrong_data_in_a_figure_come_with_the_call_that_drew_them(finding_of):
    assert "called: draws()" in finding_of[FAILURES["figure.data.values"][0]].message


@pytest.mark.parametrize(("way", "fits"), RECOGNITIONS.items())
def test_a_mistake_is_recognised_however_the_failure_is_worded(finding_of, way, fits):
    assert finding_of[REWORDED % way].hint == ("Mine." if fits else "")


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ({"code": "figure.label"}, "code 'figure.label'. Did you mean 'figure.labels'"),
        ({"code": "fig"}, "code 'fig'"),
        ({"about": "legend"}, "needs a `code`"),
    ],
)
def test_a_mistake_that_could_never_be_recognised_is_refused(description, message):
    with pytest.raises(ValueError, match=message):
        Mistake("m", cell="work", edit={}, hint="?", **description)


def test_the_manual_lists_every_code():
    section = (REPOSITORY / "docs/checks.md").read_text().partition("### Codes")[2]
    rows = re.findall(r"^\| (`.*?) \|", section.partition("\n## ")[0], re.MULTILINE)
    assert sorted(re.findall("`(.*?)`", " ".join(rows))) == sorted(CODES)
