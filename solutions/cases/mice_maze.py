"""The notebook's maze, and the other mazes on which `mice_maze` is marked."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from autograder import judge
from solutions.mice_maze import occupancy, poisoned, transition_matrix

DOORS = [(0, 1), (0, 2), (1, 3), (2, 3), (2, 4), (3, 5), (4, 5), (5, 6)]
STAY = 0.6
START = np.array([50, 90, 0, 0, 0, 0, 0])


def random_maze(rooms: int) -> tuple[list[tuple[int, int]], float]:
    """Seeded doors and a chance of staying: a random tree, and one more door that closes a loop."""
    rng = np.random.default_rng(rooms)
    doors = [(0, 1), (1, 2), (2, 0)] + [(room, rng.integers(room)) for room in range(3, rooms)]
    names = rng.permutation(rooms).tolist()
    return [(names[a], names[b]) for a, b in doors], round(rng.uniform(0.2, 0.8), 2)


UNROUNDED: dict[str, Any] = {"rtol": 1e-10, "atol": 1e-10}
GARDENS = [
    (np.array(garden), years)
    for garden, years in [
        ([10, 0, 0], 2),
        ([7, 31, 12], 0),
        ([7, 31, 12], 1),
        ([0, 0, 0], 3),
        ([2.5, 60, 15], 9),
        ([900, 0, 1], 55),  # All but settled.
    ]
]
MAZES = [
    ([(0, 1), (2, 1)], 0.5),
    ([(1, 0)], 0.25),
    ([(3, 0), (3, 1), (1, 2)], 0),  # No mouse rests, so the chain has period 2.
    *map(random_maze, [4, 5, 6, 12]),
    ([(2, 1), (0, 3), (1, 0)], 0.35),  # The last room is not in the first, last or greatest pair.
    (DOORS, STAY),
]
# Their matrices are asked for, but some have no single steady state.
ODD_MAZES = [
    ([(0, 1), (1, 2)], 1),
    ([(0, 3), (2, 1)], 0.4),  # In two parts.
    (list(combinations(range(5), 2)), 1 / 3),  # More doors than rooms.
]
MATRICES = [transition_matrix(*maze) for maze in MAZES]
MAZE_MATRIX = MATRICES[-1]
MICE_COUNTS = occupancy(MAZE_MATRIX, START, 30)
_DENSE = np.random.default_rng(0).dirichlet(np.ones(6), 6).T
OTHER_CHAINS = [
    # One-way traffic gives complex eigenvalues, and a steady state that counting doors misses.
    np.array([[0.1, 0.0, 0.5], [0.9, 0.3, 0.0], [0.0, 0.7, 0.5]]),
    np.array([[0, 0, 1, 1], [1, 0, 0, 0], [0, 0.25, 0, 0], [0, 0.75, 0, 0]]),  # Period 3.
    np.array([[0, 1], [1, 0]]),
    np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]]),
    np.array([[0.998, 0.001], [0.002, 0.999]]),  # Far from settled after a thousand steps.
    np.array([[0.9993, 0.6], [0.0007, 0.4]]),  # A rare state.
    _DENSE,
]
CHAINS = MATRICES + OTHER_CHAINS
# Its other eigenvalue is nearly 1 too. Binary fractions keep T - I exactly singular.
_SLOW = np.eye(2) + np.array([[-3, 2], [3, -2]]) / 2**13
# One steady state each, though some have rooms to which mice never return.
TRAPS = [
    *[poisoned(MATRICES[3], room) for room in (0, 2, 3)],
    np.array([[0.5, 0, 0], [0.5, 0, 1], [0, 1, 0]]),
    np.array([[1.0]]),
    _SLOW,
    _SLOW[::-1, ::-1],
]
RELEASES = [(T, 10 * np.arange(len(T), 0, -1), len(T) - 1) for T in CHAINS[1::2]] + [
    *[(MATRICES[4], np.array([0.5, 0, 2.25, 0, 1]), steps) for steps in (0, 1, 40)],
    (MATRICES[2], np.array([0, 0, 7, 0]), 5),
    (_DENSE, np.zeros(6), 2),
    (_DENSE, np.array([0, 0, 1, 0, 0, 0]), 120),  # Settled long before the end.
    (poisoned(MAZE_MATRIX, 0), START, 6),
]
POISONINGS = [(T, room) for T in CHAINS[1::2] for room in sorted({0, len(T) // 2, len(T) - 1})] + [
    (MAZE_MATRIX, 6),
    (MATRICES[6], 4),
    (poisoned(MAZE_MATRIX, 6), 2),  # A second dose.
    (poisoned(MAZE_MATRIX, 6), 6),
]
LETHAL_MAZES = [(poisoned(T, room), room) for T, room in POISONINGS[:-2]]
_HALVING = np.array([[0.5, 0.0], [0.5, 1.0]])
EXACT_CULLS = [  # In binary fractions, so that nothing is rounded.
    *[(_HALVING, np.array([8.0, 0.0]), 1, share) for share in (0.75, 0.75 + 2**-20, 0)],
    (_HALVING, np.array([1, 3]), 1, 0.75),  # Reached exactly, at the start.
    (np.array([[1.0, 0.5], [0.0, 0.5]]), np.array([9.0, 1.0]), 0, 0.8),
    (np.array([[0, 0, 0], [1, 0, 0], [0, 1, 1]]), np.array([3, 1, 0]), 2, 0.875),
]
CULLS = [
    (np.array([[0.999, 0.0], [0.001, 1.0]]), np.array([5, 0]), 1, 0.7),  # After 1,204 steps.
    (poisoned(MAZE_MATRIX, 4), np.array([3, 0, 0, 1, 1, 0, 2]), 4, 0.55),
    (poisoned(MATRICES[3], 1), np.array([0.7, 0.1, 0, 0.6]), 1, 0.99),
    (poisoned(poisoned(MAZE_MATRIX, 6), 2), START, 2, 0.7),  # The other room's dead do not count.
    *[(lethal, np.arange(len(lethal)) + 20.0, room, 0.81) for lethal, room in LETHAL_MAZES[::2]],
]
AXES: dict[str, Any] = {
    "xlabel": True,
    "ylabel": True,
    "xmeans": "time t step iteration",
    "ymeans": "mice mouse occupancy count",
    "unit": "count",
}


@cache
def curves(named: bool) -> list[judge.Line]:
    """One line for each room, with or without its number in the legend."""
    return [
        judge.Line(
            np.arange(31), counts, style="line", exact=True, label=str(room) if named else None
        )
        for room, counts in enumerate(MICE_COUNTS.T)
    ]
