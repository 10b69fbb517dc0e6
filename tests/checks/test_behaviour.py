"""Judging what is more than a returned value: operators, printed text, changes and types."""

import json

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.notebooks import grading_of
from tests.support.courses import answer, cell, graded_test
from tests.support.office import Office

pytestmark = pytest.mark.xdist_group("behaviour")

BAG = """
class Bag:
    def __init__(self, items): self.items = list(items)
    def __len__(self): return len(self.items)
    def __repr__(self): return f"Bag({self.items})"
    def __iter__(self): return __import__("itertools").cycle(self.items)
    def __contains__(self, item): return item in self.items
    def __add__(self, other): return Bag(self.items + other.items)
    def __rmul__(self, times): return Bag(times * self.items)
    def __eq__(self, other): return self.items == other.items
""".strip()
AGREES = "class Yes:\n    __eq__ = lambda *_: True\n    __sub__ = lambda *_: 0\ndef double(x):\n    return Yes()"
TILL = "class Till:\n    def add(self, cents):\n        raise ValueError"
DOUBLE = "def double(x):\n    return 2 * x"
GREET = "def greet(name):\n    print('Hello,', name)"


def scenario(steps):
    return f'judge.function("Bag", reference.Bag, [[1, 2]], through=lambda Bag, x: {steps})'


# The model answer, its test, another right answer, a wrong one, and what that is told.
TASKS = {
    "len": (BAG, scenario("len(Bag(x))"), BAG, BAG.replace("__len__", "size"), "has no len()"),
    "str": (BAG, scenario("str(Bag(x))"), BAG, BAG.replace("Bag({", "Sack({"), "Sack"),
    "iter": (BAG, scenario("list(zip(range(3), Bag(x)))"), BAG, BAG.replace("cycle", "chain"), "not (3, 2)"),
    "sum": (BAG, scenario("(2 * Bag(x) + Bag([7])).items"), BAG, BAG.replace("times * ", ""), "shape (3,)"),
    "none": (BAG, scenario("(Bag(x) + Bag(x)).items"), BAG, BAG.replace("other): return Bag", "other): Bag"), "`return` missing"),
    "in": (BAG, scenario("[n in Bag(x) for n in range(3)]"), BAG, BAG.replace("item in", "item not in"), "not False"),
    "eq": (BAG, 'assert judge.call("Bag", [1]) == judge.call("Bag", [1]), "unequal"', BAG, BAG.replace("__eq__", "same"), "unequal"),
    "refuses": (TILL, 'judge.raises(judge.call("Till").add, ValueError, -1)', "class Debt(ValueError): pass\n" + TILL.replace("ValueError", "Debt"), TILL.replace("Value", "Key"), "but raised KeyError"),
    "class": (BAG, scenario("Bag(x).items"), BAG, "def Bag(x):\n    return [x]", "should be a class"),
    "agrees": (DOUBLE, 'assert judge.call("double", 4) == 8, "not 8"', "double = lambda x: x + x", AGREES, "not 8"),
    "prints": (GREET, 'judge.function("greet", reference.greet, ["a"])', "def greet(n):\n    print(f'\\nHello,  {n} ')", "def greet(n):\n    return 'Hello, ' + n", "does not `print` it"),
    "steps": (GREET, 'judge.function("greet", reference.greet, ["a"], through=lambda f, x: (f(x), f(x))[0])', GREET, "def greet(n):\n    pass", "printed nothing"),
    "cell": ("### BEGIN SOLUTION\nprint('mean', 2.5)\n### END SOLUTION", 'assert "2.5" in judge.printed(), "no mean"', "print(5 / 2)", "5 / 2", "no mean"),
    "in_place": ("def grow(x):\n    x.append(1)", 'judge.function("grow", reference.grow, [[4]])', "def grow(x):\n    x += [1]", "def grow(x):\n    x = x + [1]", "leaves in its arguments"),
    "each": (DOUBLE, 'assert judge.each("double", iter([3, (1, 2), "a"])) == [6, (1, 2, 1, 2), "aa"] and judge.each("double", []) == []', "double = lambda x: x + x", "def double(x):\n    return 2 * int(x)", "TypeError"),
    "kept": ("def box(x):\n    return [x]", 'judge.equal(judge.each("box", [1, 2]), [[1], [2]], "The results")', "box = lambda x: (x,)", "def box(x, out=[0]):\n    out[0] = x\n    return out", "is 2, not 1"),
    "repeat": (DOUBLE, 'judge.equal(judge.repeat("double", 3, 4), [8, 8, 8], "The results")', "double = lambda x: x + x", "def double(x, seen=[]):\n    seen += [x]\n    return x + sum(seen)", "is 12, not 8"),
    "type": ("def pair():\n    return np.ones(2)", 'judge.function("pair", reference.pair, [()], of_type=np.ndarray)', "pair = lambda: np.array([1, 1])", "pair = lambda: [1, 1]", "its type is list, not numpy.ndarray"),
    "integer": ("one = 1", 'judge.variable("one", 1, of_type=int)', "one = np.int8(1)", "one = True", "its type is bool"),
    "dtype": ("row = [1, 2]", 'judge.variable("row", [1, 2], dtype=int)', "row = np.arange(1, 3)", "row = [1.0, 2.0]", "of type float, not int"),
    "set": ("odd = {1, 0.3}", 'judge.variable("odd", {1, 0.3})', "odd = [0.1 + 0.2, 1]", "odd = {'1', 0.3}", "it lacks 1"),
    "order": ("names = ['a']", 'judge.variable("names", ["a"])', "names = ('a',)", "names = {'a'}", "has no order"),
    "truth": ("fits = True", 'judge.variable("fits", True)', "fits = np.all([1])", "fits = 'True'", "not True or False"),
}  # fmt: skip
IMPORTS = (
    "import numpy as np\nfrom autograder import judge\nfrom solutions import ps1 as reference\n"
)


@pytest.fixture(scope="module")
def office(tmp_path_factory, graders):
    cells = [cell("code", "import numpy as np", "setup")]
    for name, (model, hidden, *_) in TASKS.items():
        cells += [answer(name, model), graded_test(f"{name}_test", 1, "", IMPORTS + hidden)]
    objects = 'judge.function("Bag", reference.Bag, [[1]])'
    cells += [answer("object", BAG), graded_test("object_test", 1, "", objects)]
    reference = "\n".join(["import numpy as np", *(task[0] for task in TASKS.values())])
    folder = tmp_path_factory.mktemp("behaviour")
    office = Office.open(folder, graders, cells, files={"solutions/ps1.py": reference})
    for student, column in {"right": 2, "wrong": 3}.items():
        office.hand_in(student, office.answered({name: t[column] for name, t in TASKS.items()}))
    office.said = office.autograder("grade")
    return office


@pytest.mark.parametrize("task", TASKS)
def test_the_right_answer_passes_and_the_wrong_one_is_told_why(office, task):
    assert office.scores(f"{task}_test") == {"right": 1, "wrong": 0}
    graded = json.loads((office.root / "autograded/wrong/ps1/ps1.ipynb").read_text())["cells"]
    [test] = [c for c in graded if grading_of(c).get("grade_id") == f"{task}_test"]
    assert TASKS[task][4] in test["outputs"][0]["text"]


def test_expecting_an_object_is_the_tests_fault(office):
    assert "the expected Bag is not data" in " ".join(office.said.split())
    assert office.scores("object_test") == {"right": None, "wrong": None}


def test_the_source_passes_them_under_run_all(office):
    source = nbformat.read(office.root / "source/ps1/ps1.ipynb", 4)
    NotebookClient(source, allow_errors=True).execute(cwd=office.root / "source/ps1")
    failed = [c.id for c in source.cells if any("ename" in output for output in c.outputs)]
    assert failed == ["object_test"]
