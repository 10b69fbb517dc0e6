"""The notebook's maze, and the other mazes on which `mice_maze` is marked."""

import numpy as np

from autograder import judge
from solutions.mice_maze import occupancy, poisoned, steady_state, transition_matrix

DOORS = [(0, 1), (0, 2), (1, 3), (2, 3), (2, 4), (3, 5), (4, 5), (5, 6)]
STAY = 0.6
START = np.array([50, 90, 0, 0, 0, 0, 0])


def random_maze(rooms: int) -> tuple[list[tuple[int, int]], float]:
    """Seeded doors and a chance of staying: a random tree, and one more door that closes a loop."""
    rng = np.random.default_rng(rooms)
    doors = [(0, 1), (1, 2), (2, 0)] + [(room, rng.integers(room)) for room in range(3, rooms)]
    names = rng.permutation(rooms).tolist()
    return [(names[a], names[b]) for a, b in doors], round(rng.uniform(0.2, 0.8), 2)


GARDENS = [(np.array([10, 0, 0]), 2), (np.array([7, 31, 12]), 0), (np.array([2.5, 60, 15]), 9)]
MAZES = [
    ([(0, 1), (2, 1)], 0.5),
    ([(1, 0)], 0.25),
    ([(3, 0), (3, 1), (1, 2)], 0),  # No mouse rests, so the chain has period 2.
    *map(random_maze, [4, 5, 6, 12]),
    ([(2, 1), (0, 3), (1, 0)], 0.35),  # The last room is not in the first, last or greatest pair.
    (DOORS, STAY),
]
MATRICES = [transition_matrix(*maze) for maze in MAZES]
MAZE_MATRIX = MATRICES[-1]
MICE_COUNTS = occupancy(MAZE_MATRIX, START, 30)
CHAINS = [
    *MATRICES,
    # One-way traffic gives complex eigenvalues, and a steady state that counting doors misses.
    np.array([[0.1, 0.0, 0.5], [0.9, 0.3, 0.0], [0.0, 0.7, 0.5]]),
    np.array([[0, 0, 1, 1], [1, 0, 0, 0], [0, 0.25, 0, 0], [0, 0.75, 0, 0]]),  # Period 3.
    np.array([[0, 1], [1, 0]]),
    np.array([[0.998, 0.001], [0.002, 0.999]]),  # Far from settled after a thousand steps.
]
TRAPS = [poisoned(MATRICES[3], 2)]  # One steady state, but rooms to which mice never return.
RELEASES = [(T, 10 * np.arange(len(T), 0, -1), len(T) - 1) for T in MATRICES] + [
    (MATRICES[4], np.array([0.5, 0, 2.25, 0, 1]), steps) for steps in (0, 40)
]
POISONINGS = [(T, room) for T in MATRICES for room in sorted({0, 1, len(T) - 1})]
LETHAL_MAZES = [(poisoned(T, room), room) for T, room in POISONINGS]
CULLS = [
    (np.array([[0.5, 0.0], [0.5, 1.0]]), np.array([8.0, 0.0]), 1, 0.75),  # Reached exactly.
    (np.array([[1.0, 0.5], [0.0, 0.5]]), np.array([9.0, 1.0]), 0, 0.8),  # Reached at the start.
    (np.array([[0.999, 0.0], [0.001, 1.0]]), np.array([5, 0]), 1, 0.7),  # After 1,204 steps.
    (poisoned(MAZE_MATRIX, 4), np.array([3, 0, 0, 1, 1, 0, 2]), 4, 0.55),
    *[(poisoned(T, room), 140 * steady_state(T), room, 0.8) for T, room in POISONINGS],
]
AXES = {"xmeans": "time t step iteration", "ymeans": "mice mouse population occupancy"}


def curves(named: bool) -> list[judge.Line]:
    """One line for each room, with or without its number in the legend."""
    return [
        judge.Line(np.arange(31), counts, style="line", label=str(room) if named else None)
        for room, counts in enumerate(MICE_COUNTS.T)
    ]
