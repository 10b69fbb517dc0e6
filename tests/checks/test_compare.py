"""The rules of comparison, through the check that students call."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from autograder import check
from autograder.checks.compare import Either
from autograder.judging.chance import require_distribution

MATRIX = np.array([[1.0, 2.0, 4.0], [3.0, 5.0, 9.0]])
FRAME = pd.DataFrame({"x": [1.0, 2.0], "name": ["a", "b"]})
BY_CODE = pd.Series([1.0, 2.0], ["01", "2A"])

SAME = [
    ([1, 2], np.array([1.0, 2.0]), {}),
    (pd.Series([1, 2], [7, 9]), [1, 2], {}),
    (pd.DataFrame({"n": [1, 2]}), np.array([1, 2]), {}),
    (np.array([0.1 + 0.2]), 0.3, {}),
    (np.array([3.0, 4.0]), (3, 4), {}),
    ([np.nan, 1], [np.nan, 1], {}),
    (2**200, 2**200, {}),
    (np.str_("a"), "a", {}),
    (BY_CODE[::-1], BY_CODE, {}),
    (BY_CODE.to_dict(), BY_CODE, {}),
    (BY_CODE, {"2A": 2, "01": 1}, {}),
    (FRAME[["name", "x"]].set_axis([5, 6]), FRAME, {}),
    (FRAME.astype({"name": "category", "x": "Int64"}), FRAME, {}),
    (FRAME[::-1], FRAME, {"any_order": True}),
    (FRAME.assign(more=0), FRAME, {"extra_columns": True}),
    (MATRIX * [1, -1, 1], MATRIX, {"up_to_sign": True}),
    (MATRIX[::-1], MATRIX, {"any_order": True}),
    ([[1], [2]], [1, 2], {"flat": True}),
    ([2, 4], [1, 2], {"view": lambda v: v / v.sum()}),
    (2, Either(1, 2), {}),
]
DIFFERENT = [
    (1, [1, 1], "shape"),
    ([[1], [2]], [1, 2], "shape (2, 1), not (2,)"),
    ([np.nan, 2], [1, 2], "entry [0] is nan"),
    (10**9 + 1, 10**9, "1000000001"),
    ("1", 1, "not a number"),
    ([1, [2]], [1, 2], "not numbers"),
    (MATRIX * [[1], [-1]], MATRIX, "3 of 6 entries differ"),
    (BY_CODE.set_axis([1, "2A"]), BY_CODE, "lacks the row labels ['01']"),
    ({1: 0}, {1: 0, 2: 0}, "lacks the keys [2]; it has [1]"),
    (([1], [2]), ([1], [2, 3]), "in its entry [1], it has shape (1,), not (2,)"),
    (FRAME.assign(x=["1", "2"]), FRAME, "other than numbers"),
    (FRAME.assign(name=["a", "c"]), FRAME, "['name'][1] is 'c', not 'b'"),
    (FRAME.to_numpy(), FRAME, "not a DataFrame"),
    (MATRIX.T, MATRIX, "transposed"),
    (MATRIX[::-1], MATRIX, "reverse order"),
    (3 * MATRIX, MATRIX, "3 times the right one"),
    (None, 1, "`return` missing"),
]


@pytest.mark.parametrize(("actual", "expected", "options"), SAME)
def test_any_fair_form_passes_and_is_acknowledged(actual, expected, options, capsys):
    check.equal(actual, expected, **options)
    assert capsys.readouterr().out.startswith("✓")


@pytest.mark.parametrize(("actual", "expected", "message"), DIFFERENT)
def test_a_difference_is_named(actual, expected, message):
    with pytest.raises(AssertionError) as failure:
        check.equal(actual, expected)
    assert message in str(failure.value)


def test_a_free_sign_is_quoted_as_the_student_has_it():
    with pytest.raises(AssertionError, match=r"(?s)is -3, not -2.*negated.*expected: \[-1, -2\]"):
        check.equal([-1, -3], [1, 2], up_to_sign=True)


WIDE = pd.DataFrame(np.arange(600.0).reshape(30, 20)).add_prefix("c")
SLIPPED = WIDE.assign(c9=WIDE.c9.mask(WIDE.index >= 20, -1))


@pytest.mark.parametrize(
    ("actual", "expected", "message"),
    [
        (SLIPPED, WIDE, r"in rows 20 to 29\).*expected:.* 409 .*got:.* -1 "),
        (SLIPPED.c9, WIDE.c9, r"expected:.* 409.*got:.* -1"),
        (SLIPPED.to_numpy(), WIDE.to_numpy(), r"got:.* -1\..*\[18:23, 7:12\]"),
        (WIDE.rename(columns={"c19": "last"}), WIDE, r"has \['last'\] instead.*got:.* last"),
        ([772, 1], [773.0, 1.5], r"is 772, not 773 "),
    ],
)
def test_a_message_shows_the_place_that_differs(actual, expected, message):
    with pytest.raises(AssertionError, match=f"(?s){message}"):
        check.equal(actual, expected)


def test_a_fair_die_passes_and_a_loaded_one_does_not():
    fair = dict.fromkeys(range(1, 7), 1 / 6)
    rng = np.random.default_rng(0)
    for _ in range(200):
        require_distribution(rng.integers(1, 7, 600), fair, "throws")
    for draws in (rng.integers(1, 6, 600), rng.integers(0, 7, 600), rng.binomial(5, 0.5, 600) + 1):
        with pytest.raises(AssertionError, match="throws"):
            require_distribution(draws, fair, "throws")


def test_an_outcome_that_is_a_pair_is_shown_in_brackets():
    moves = {(0, 1): 0.5, (-1, 1): 0.5}
    with pytest.raises(AssertionError, match=r"moves, \(-1, 1\) came up 0 times"):
        require_distribution([(0, 1)] * 99, moves, "moves")
    with pytest.raises(AssertionError, match=r"is \(2, 2\), which"):
        require_distribution([(2, 2)], moves, "moves")


def test_the_visible_checks_import_nothing_heavy():
    code = "import sys; from autograder import check; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nbgrader", "nbformat", "scipy", "sklearn", "torch", "numba"} & set(loaded)
