"""Kruskal's count: walks that start apart on a shuffled board, and usually end together."""

import numpy as np


def random_choice_matrix(omega: int) -> np.ndarray:
    """The 10 x 10 board of seed `omega`: each row is its own shuffle of 1, ..., 10."""
    rng = np.random.default_rng(omega)
    return np.array([rng.permutation(np.arange(1, 11)) for _ in range(10)])


def play(board: np.ndarray) -> np.ndarray:
    """The number on which the walk ends, for each starting cell of the top row."""
    cells = board.ravel()
    final = np.zeros(10, dtype=np.int64)
    for start in range(final.size):
        position = start
        while position + cells[position] < cells.size:
            position += cells[position]
        final[start] = cells[position]
    return final


def markov_game(omega: int) -> np.ndarray:
    """The ten final numbers on the board of seed `omega`."""
    return play(random_choice_matrix(omega))


def replay(board: np.ndarray) -> np.ndarray:
    """What a compiled copy of `play` returns, whoever wrote `play`."""
    return play(board)
