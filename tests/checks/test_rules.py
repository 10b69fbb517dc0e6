"""Rules about how an answer is written."""

import numpy as np
import pytest

from autograder.checks import rules
from autograder.checks.program import Program
from autograder.checks.verdicts import Failure
from autograder.wire.expressions import Code

LOOP = "def f(a, b):\n    c = np.zeros(len(a))\n    for i in range(len(a)):\n        c[i] = {}\n    return c"


def program(*cells, **modules):
    return Program([("import numpy as np", False), *((cell, True) for cell in cells)], modules)


@pytest.mark.parametrize(
    "cells",
    [
        [LOOP.format("a[i] * b[i]")],
        [LOOP.format("sum(x * y for x, y in zip(a[i], b))")],
        [LOOP.format("sum(x * b[j] for j, x in np.ndenumerate(a[i]))")],
        [LOOP.format("a[i]").replace("zeros(len(a))", "full_like(a, 0)")],
        [LOOP.format("a[i]").replace("zeros(len(a))", "full(len(a), np.nan)")],
        ["import math", LOOP.format("a[math.ceil(i / 4)]")],
        [
            "from time import perf_counter",
            LOOP.format("a[i]; print(perf_counter(), c.round(), a @ b)"),
        ],
        ["import logging\nlog = logging.getLogger()", LOOP.format("a[i]; log.info('%s', c.max())")],
        [LOOP.format("a[i]; assert np.isfinite(c).all()")],
        ["def g(x, y):\n    return x * y", LOOP.format("g(a[i], b[i])")],
        ["def f(a, b):\n    return a @ b", LOOP.format("a[i]")],
        ["a = np.random.rand(3) @ np.eye(3)", LOOP.format("a[i]"), "%timeit np.dot(a, a)"],
        [LOOP.format("a[i]").replace("def f", "def g"), "from numba import njit\nf = njit(g)"],
    ],
)
def test_loops_are_accepted(cells):
    rules.loops_only(program(*cells), "f")


@pytest.mark.parametrize(
    ("cells", "shortcut"),
    [
        ([LOOP.format("a[i] @ b")], "`@`"),
        ([LOOP.format("a[i].dot(b)")], ".dot()"),
        ([LOOP.format("sum(a[i] * b)")], "whole rows"),
        (["from numpy import inner as g", LOOP.format("g(a[i], b)")], "numpy.inner"),
        (["from numpy import *", LOOP.format("dot(a[i], b)")], "numpy.dot"),
        ([LOOP.format("0; print(np.dot(a, b, out=c))")], "numpy.dot"),
        ([LOOP.format("0; print(c := a @ b)")], "`@`"),
        (["g = np.dot", LOOP.format("g(a[i], b)")], "numpy.dot"),
        (["def h(x, y):\n    return x @ y", "g = lambda *v: h(*v)", LOOP.format("g(a, b)")], "`@`"),
        (["from mine import g", LOOP.format("g(a, b)")], "numpy.einsum"),
        ([LOOP.format("a[i]"), "f = np.matmul"], "numpy.matmul"),
        (["def f(a, b):\n    return a * b"], "has none"),
    ],
)
def test_shortcuts_are_found_in_helpers_too(cells, shortcut):
    helper = "import numpy\ndef g(x, y):\n    return numpy.einsum('i,i', x, y)"
    with pytest.raises(Failure) as failure:
        rules.loops_only(program(*cells, mine=helper), "f")
    assert shortcut in str(failure.value)


@pytest.mark.parametrize(
    "body",
    [
        "[x for x in a]",
        "np.vectorize(abs)(a)",
        "list(map(abs, a))",
        "a.apply(g)",
        "a.map(str)",
        "a.transform(lambda x: x)",
        "a.map(f)",
    ],
)
def test_loops_in_disguise(body):
    with pytest.raises(Failure, match="loops in Python"):
        rules.no_loops(program(f"def f(a):\n    return {body}"), "f")


@pytest.mark.parametrize("body", ["a.map({1: 2})", "a.map(table)", "a.transform('sum')"])
def test_a_lookup_is_no_loop(body):
    rules.no_loops(program("table = {}", f"def f(a):\n    return {body}"), "f")


def test_a_function_imported_under_the_asked_name_is_the_library_function():
    code = program("from numpy import cov as f, corrcoef")
    rules.uses(code, "f", ("numpy.cov",))
    rules.avoids(code, "f", ("numpy.corrcoef",))
    with pytest.raises(Failure, match="must not use"):
        rules.avoids(code, "f", ("numpy.cov",))


def test_libraries_are_known_under_any_alias():
    code = program("import numpy.linalg as la, pandas\ndef f(a):\n    return la.eigh(a)")
    rules.uses(code, "f", ("numpy.linalg.eigh",))
    rules.avoids(code, "f", ("numpy.linalg.eig",))
    rules.imports_only(code, ("numpy",))
    with pytest.raises(Failure, match="pandas"):
        rules.imports_only(program("import pandas as pd\nx = pd.Series()"), ("numpy",))


def test_a_long_loop_is_told_from_a_short_one_by_the_lines_run():
    table, count = np.ones((500, 3)), Code(rules.LINES_RUN)
    rules.require_few_lines("f", count(lambda t: [column.sum() for column in t.T], table), 500)
    with pytest.raises(Failure, match="500 values one by one"):
        rules.require_few_lines("f", count(lambda t: [row[0] for row in t], table), 500)
