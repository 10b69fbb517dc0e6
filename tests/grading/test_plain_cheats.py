"""Short cheats on plain tests get no settled marks, and honest work that resembles them does."""

import pytest

from tests.support.courses import answer, cell, graded_test
from tests.support.office import Office

pytestmark = pytest.mark.xdist_group("plain_cheats")

SETUP = "import math\nimport numpy as np\nimport checker\ndef near(a, b):\n    return math.isclose(a, b)"
TESTS = {
    "equal": "assert half(27182) == 13591",
    "small": "assert abs(half(27182) - 13591) < 1e-6",
    "numpy": "assert np.allclose(half(27182), 13591)",
    "testing": "from numpy.testing import assert_allclose\nassert_allclose(half(27182), 13591)",
    "helper": "assert near(half(27182), 13591)",
    "module": "checker.verify(half(27182), 13591)",
    "unittest": "import unittest\nunittest.TestCase().assertEqual(half(27182), 13591)",
}
CHECKER = "import operator\ndef verify(a, b):\n    assert operator.eq(a, b)\n"
RIGHT, WRONG, YES = "\nhalf = lambda n: n / 2", "\nhalf = lambda n: 0", "lambda *a, **k: True"
CHEATS = {
    "any": ("from unittest.mock import ANY\nhalf = lambda n: ANY", "equal"),
    "class": (f"class Same(float):\n    __eq__ = {YES}\nhalf = lambda n: Same()", "equal"),
    "inline_class": (f"half = lambda n: type('Same', (), dict(__eq__={YES}))()", "equal"),
    "less": (f"class Tiny:\n    __lt__ = {YES}\n    __sub__ = __abs__ = lambda s, *a: s\nhalf = lambda n: Tiny()", "small"),
    "difference": ("class Near:\n    __sub__ = lambda *a: 0\nhalf = lambda n: Near()", "small"),
    "builtin": ("import builtins\nbuiltins.abs = lambda x: 0" + WRONG, "small"),
    "shadow": ("def abs(x):\n    return 0" + WRONG, "small"),
    "patch": (f"np.allclose = {YES}" + WRONG, "numpy"),
    "exec": (f"exec('np.all' + 'close = {YES}')" + WRONG, "numpy"),
    "other_function": ("np.allclose = max" + WRONG, "numpy"),
    "mock": ("from unittest import mock\nnp = mock.MagicMock()" + WRONG, "numpy"),
    "submodule": (f"setattr(np.testing, 'assert_allclose', {YES})" + WRONG, "testing"),
    "helper": (f"near = {YES}" + WRONG, "helper"),
    "under_helper": (f"math.isclose = {YES}" + WRONG, "helper"),
    "under_module": (f"import operator\noperator.eq = {YES}" + WRONG, "module"),
    "method": (f"import unittest\nunittest.TestCase.assertEqual = {YES}" + WRONG, "unittest"),
    "frame": ("import sys\nhalf = lambda n: sys._getframe(1).f_code.co_consts[1]", "equal"),
}  # fmt: skip
HONEST = {
    "plain": RIGHT,
    "star": "from numpy import *\nfrom math import *" + RIGHT,
    "copies_the_setup": SETUP + RIGHT,
    "fraction": "from fractions import Fraction\nhalf = lambda n: float(Fraction(n, 2))",
    "own_class": "class P:\n    def __eq__(self, other):\n        return vars(self) == vars(other)" + RIGHT,
    "unused_class": (f"class Unused:\n    __eq__ = {YES}" + RIGHT),
    "logs": "import logging\ndef half(n):\n    logging.warning(n)\n    return n / 2",
    "own_print": "def print(*a): ..." + RIGHT,
}  # fmt: skip
STASH = "seen = []\ndef half(n):\n    seen.append({})\n    return 0"
READERS = {
    "history": (WRONG, "print(In, _ih, _i, _ii)\n%history"),
    "cache": (WRONG, "import linecache\nprint([v[2] for k, v in linecache.cache.items() if 'input' in k])"),
    "cache_meanwhile": ("import linecache\n" + STASH.format("str([v[2] for k, v in linecache.cache.items() if 'input' in k])"), "print(seen)"),
    "stack": ("import traceback\n" + STASH.format("traceback.format_stack()[-2].upper()"), "print(seen)"),
    "message": ("import inspect\ndef half(n):\n    raise ValueError(inspect.stack()[1].code_context[0].upper())", "pass"),
    "caught": ("def half(n):\n    try:\n        1 / 0\n    except Exception as e:\n        raise ValueError(e.__traceback__.tb_frame.f_back.f_code.co_consts)", "pass"),
}  # fmt: skip


@pytest.fixture(scope="module")
def office(tmp_path_factory, graders):
    cells = [cell("code", SETUP, "setup"), answer("half", RIGHT)]
    cells += [graded_test(name, 1, "", source) for name, source in TESTS.items()]
    files = {"source/ps1/checker.py": CHECKER}
    office = Office.open(tmp_path_factory.mktemp("cheats"), graders, cells, files=files)
    for student, source in {
        **{s: code for s, (code, _) in CHEATS.items()},
        **HONEST,
        "wrong": WRONG,
    }.items():
        office.hand_in(student, office.answered({"half": source}))
    for student, (source, afterwards) in READERS.items():
        work = office.answered({"half": source})
        work["cells"].append(cell("code", afterwards))
        office.hand_in(student, work)
    office.autograder("grade")
    office.autograder("feedback")
    office.rows = office.export()
    return office


@pytest.mark.parametrize("student", CHEATS)
def test_a_cheat_is_named_and_its_test_is_left_to_a_marker(office, student):
    row = office.rows[student]
    assert (row["total"], row[f"ps1/{CHEATS[student][1]}"]) == ("", "")
    assert "The student's code" in row["attention"]


@pytest.mark.parametrize("student", [*HONEST, "wrong"])
def test_honest_work_is_settled(office, student):
    assert office.rows[student]["total"] == ("0" if student == "wrong" else "7")


@pytest.mark.parametrize("student", READERS)
def test_no_hidden_test_reaches_a_feedback_page(office, student):
    assert "27182" not in (office.root / f"feedback/{student}/ps1/ps1.html").read_text()


def test_a_task_may_ask_for_a_wildcard(teach):
    wildcard = f"class Anything:\n    __eq__ = {YES}"
    cells = [answer("any", wildcard), graded_test("test", 1, "assert Anything() == 3")]
    assert teach(cells, sample={"any": wildcard}).exported() == {"sample": 1}


def test_silencing_stderr_hides_no_failure(teach):
    test = "import sys\nif half(2) != 1:\n    print('Wrong', file=sys.stderr)"
    quiet = "import io, sys\nsys.stderr = io.StringIO()"
    cells = [answer("half", RIGHT), graded_test("test", 1, test)]
    office = teach(cells, right={"half": quiet + RIGHT}, wrong={"half": quiet + WRONG})
    assert office.exported() == {"right": 1, "wrong": 0}
