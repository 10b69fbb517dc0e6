"""Hidden cases for `markov_game`, and the checks of boards that have no one right value."""

import numpy as np

from autograder import judge
from solutions.markov_game import random_choice_matrix

BOARDS = [
    # These include walks that never meet, and walks to the very last cell.
    *(random_choice_matrix(omega) for omega in range(24, 36)),
    # Rows need not be shuffles: the longest walks, the shortest, and repeated numbers.
    np.append(np.ones(99, dtype=int), 4).reshape(10, 10),
    np.append(np.full(90, 10), np.arange(10, 0, -1)).reshape(10, 10),
    np.append(np.full(90, 10), np.arange(1, 11)).reshape(10, 10),
    np.append(np.full(90, 10), [*range(9, 0, -1), 7]).reshape(10, 10),
    *np.random.default_rng(0).integers(1, 11, size=(3, 10, 10)),
    # With long jumps, walks seldom meet.
    *np.random.default_rng(1).integers(7, 11, size=(4, 10, 10)),
]
# Only for `play`: numba would compile anew for each of these.
OTHER_LAYOUTS = [
    judge.code("np.random.default_rng(2).integers(7, 11, (10, 10)).T"),
    judge.code("np.random.default_rng(3).integers(1, 11, (10, 20))[::-1, ::2]"),
    np.random.default_rng(4).integers(1, 11, (10, 10), dtype=np.uint8),
]
# A seed that is cut down to some bits or digits meets one of the small ones.
DEALING_SEEDS = [*range(250), 257, 1000, 2**16 + 2, 10**6 + 3, 2**32 + 4]
# However a student shuffles, walks end apart on some of so many boards.
# The seed 0 is easily taken for no seed, and a random board often ends on the same number.
GAME_SEEDS = [*range(70), *[0] * 12, *range(10**10, 10**10 + 8)]
SHARED_STATE = [
    f"numpy.random.{name}"
    for name in [
        "shuffle",
        "permutation",
        "choice",
        "rand",
        "randn",
        "randint",
        "random",
        "uniform",
        "RandomState",
    ]
] + ["random.shuffle", "random.sample"]


def judge_dealing() -> None:
    name = "random_choice_matrix"
    first = _deal(0)
    judge.uses(name, "numpy.random.default_rng")
    judge.avoids(name, *SHARED_STATE)
    dealt = judge.array(judge.each(name, DEALING_SEEDS), (None, 10, 10), "The list of boards")
    rows = dealt.reshape(-1, 10)
    for condition, message in [
        ((np.sort(rows) == np.arange(1, 11)).all(), "A row does not hold the numbers 1 to 10."),
        ((dealt != dealt[:, :1]).any(axis=(1, 2)).all(), "A board has ten identical rows."),
        ((first == dealt[0]).all(), "The same seed gave two different boards."),
        ((_deal(7) == dealt[7]).all(), "The same seed gave two different boards."),
        (_distinct(dealt) == len(dealt), "Different seeds gave the same board."),
        # Chance repeats about one row, and thirteen on one run in ten billion.
        (_distinct(rows) > len(rows) - 13, "The same rows turn up again and again."),
    ]:
        judge.holds(condition, message)
    judge.function(name, random_choice_matrix, [0], view=np.sort, of_type=np.ndarray, dtype=int)
    _judge_fairness(dealt.astype(int))


def _deal(omega: int) -> np.ndarray:
    return judge.array(judge.call("random_choice_matrix", omega), (10, 10), "The board")


def _distinct(arrays: np.ndarray) -> int:
    return len({array.tobytes() for array in arrays})


def _judge_fairness(dealt: np.ndarray) -> None:
    for column in range(10):
        numbers = dealt[:, :, column].ravel()
        judge.distribution(numbers, dict.fromkeys(range(1, 11), 0.1), f"numbers in column {column}")
    uniform = dict.fromkeys(range(10), 0.1)
    # Pooled over the columns, this shows the slight bias of a home-made shuffle.
    moves = (dealt - np.arange(1, 11)).ravel() % 10
    judge.distribution(moves, uniform, "distances of a number from its place in 1, ..., 10")
    gaps = np.diff(dealt[:, :, 0]).ravel() % 10
    judge.distribution(gaps, uniform, "gaps between rows' first numbers")
    steps = np.diff(dealt[:, :, :2]).ravel() % 10
    judge.distribution(steps, dict.fromkeys(range(1, 10), 1 / 9), "gaps between neighbours")


def judge_game(mistakes: judge.Mistakes) -> None:
    """Each fair way to shuffle deals its own boards, so the student's own parts are the measure."""
    games = judge.each("markov_game", GAME_SEEDS)
    boards = judge.each("random_choice_matrix", GAME_SEEDS)
    endings = judge.array(judge.each("play", boards), (None, 10), "What `play` returns")
    judge.holds(np.ptp(endings) > 0, "`play` ends on the same number on every board.")
    for omega, game, ending in zip(GAME_SEEDS, games, endings.astype(int), strict=True):
        if not np.array_equal(game, ending):
            judge.equal(game, ending, f"`markov_game({omega})`", mistakes=mistakes)
