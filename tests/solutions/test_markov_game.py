import numba
import numpy as np
import pytest

from solutions.cases.markov_game import BOARDS
from solutions.markov_game import markov_game, play, random_choice_matrix


def absorbing_values(board):
    """The same game as a Markov chain, run to its end by a matrix power."""
    cells = board.ravel()
    here = np.arange(100)
    step = np.eye(100)[np.where(here + cells < 100, here + cells, here)]
    return (np.linalg.matrix_power(step, 128) @ cells)[:10]


def test_rows_are_different_shuffles_fixed_by_the_seed():
    board = random_choice_matrix(3)
    assert (np.sort(board) == np.arange(1, 11)).all()
    assert len(np.unique(board, axis=0)) == 10
    assert np.array_equal(board, random_choice_matrix(3))
    assert not np.array_equal(board, random_choice_matrix(4))


def test_walks_end_where_the_markov_chain_is_absorbed():
    for board in BOARDS:
        assert np.array_equal(play(board), absorbing_values(board))


def test_the_walk_compiles_unchanged():
    compiled = numba.njit(play)
    assert all(np.array_equal(compiled(board), play(board)) for board in BOARDS)


def test_walks_usually_meet():
    together = [np.ptp(markov_game(omega)) == 0 for omega in range(3000)]
    assert np.mean(together) == pytest.approx(0.926, abs=0.015)


def test_hidden_boards_include_the_awkward_ones():
    apart = [omega for omega, board in enumerate(BOARDS) if np.ptp(play(board)) > 0]
    to_the_corner = [omega for omega, board in enumerate(BOARDS) if board[9, 9] in play(board)]
    assert len(apart) >= 6
    assert len(to_the_corner) >= 6
