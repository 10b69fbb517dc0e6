"""Hidden cases for `markov_game`, and the check of a board that has no one right value."""

import numpy as np

from autograder import judge
from solutions.markov_game import random_choice_matrix

BOARDS = [
    # These include walks that never meet, and walks to the very last cell.
    *(random_choice_matrix(omega) for omega in range(40)),
    # Rows need not be shuffles: the longest walks, the shortest, and repeated numbers.
    np.append(np.ones(99, dtype=int), 4).reshape(10, 10),
    np.append(np.full(90, 10), np.arange(10, 0, -1)).reshape(10, 10),
    *np.random.default_rng(0).integers(1, 11, size=(3, 10, 10)),
]
DEALING_SEEDS = [*range(60), 100, 256, 1000, 123_456_789]
# However a student shuffles, walks end apart on some of so many boards.
# The seed 0 is easily taken for no seed, and a random board often ends on the same number.
GAME_SEEDS = [*range(70), *[0] * 12]


def judge_dealing() -> None:
    name = "random_choice_matrix"
    dealt = np.array([_deal(omega) for omega in DEALING_SEEDS])
    rows = dealt.reshape(-1, 10)
    for condition, message in [
        ((np.sort(rows) == np.arange(1, 11)).all(), "A row does not hold the numbers 1 to 10."),
        ((dealt != dealt[:, :1]).any(axis=(1, 2)).all(), "A board has ten identical rows."),
        ((_deal(0) == dealt[0]).all(), "The same seed gave two different boards."),
        ((_deal(7) == dealt[7]).all(), "The same seed gave two different boards."),
        (len(np.unique(dealt, axis=0)) == len(dealt), "Different seeds gave the same board."),
        # Chance repeats a row on one run in twenty, and six rows on one in ten billion.
        (len(np.unique(rows, axis=0)) > len(rows) - 6, "The same rows turn up again and again."),
    ]:
        judge.holds(condition, message)
    judge.function(name, random_choice_matrix, [0], view=np.sort, of_type=np.ndarray, dtype=int)
    judge.uses(name, "numpy.random.default_rng")
    judge.avoids(name, "numpy.random.shuffle", "numpy.random.permutation", "numpy.random.choice")
    _judge_fairness(dealt.astype(int))


def _deal(omega: int) -> np.ndarray:
    return judge.array(judge.call("random_choice_matrix", omega), (10, 10), "The board")


def _judge_fairness(dealt: np.ndarray) -> None:
    for column in range(10):
        numbers = dealt[:, :, column].ravel()
        judge.distribution(numbers, dict.fromkeys(range(1, 11), 0.1), f"numbers in column {column}")
    gaps = np.diff(dealt[:, :, 0]).ravel() % 10
    judge.distribution(gaps, dict.fromkeys(range(10), 0.1), "gaps between rows' first numbers")
