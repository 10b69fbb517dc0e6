import numpy as np
import pytest
from numpy.testing import assert_allclose

from solutions import mice_maze as maze
from solutions.cases import mice_maze as cases


def walk(doors, stay, rooms, steps):
    """Where mice that start in `rooms` are at each time, when each picks doors by itself."""
    rng = np.random.default_rng(0)
    exits = [[a + b - r for a, b in doors if r in (a, b)] for r in range(np.max(doors) + 1)]
    counts, table = np.array([len(e) for e in exits]), np.array([np.resize(e, 9) for e in exits])
    history = [rooms]
    for _ in range(steps):
        moved = table[rooms, rng.integers(counts[rooms])]
        history.append(rooms := np.where(rng.random(len(rooms)) < stay, rooms, moved))
    return np.array(history)


def test_flowers():
    garden = np.array([80, 0, 20])
    assert_allclose(maze.flowers_after(garden, 1), [32, 50, 18])
    assert_allclose(maze.flowers_after(garden, 5), [20.8772, 37.0810, 42.0418])
    assert_allclose(maze.return_times(maze.FLOWERS), [7, 3.5, 1.75])


def test_occupancy_matches_simulated_mice():
    history = walk(cases.DOORS, cases.STAY, np.repeat(np.arange(7), 200 * cases.START), 30)
    counts = [np.bincount(rooms, minlength=7) / 200 for rooms in history]
    assert_allclose(cases.MICE_COUNTS, counts, atol=1.5)


@pytest.mark.parametrize(("doors", "stay"), cases.MAZES)
def test_the_steady_state_is_proportional_to_door_counts(doors, stay):
    shares = np.bincount(np.ravel(doors)) / np.size(doors)
    assert_allclose(maze.steady_state(maze.transition_matrix(doors, stay)), shares)


def test_the_steady_state_is_the_limit_of_the_chain_with_rests():
    for T in cases.CHAINS + cases.TRAPS:
        limit = np.linalg.matrix_power((T + np.eye(len(T))) / 2, 2**18)[:, 0]
        assert_allclose(maze.steady_state(T), limit, atol=1e-9)


def test_four_fifths_are_dead_at_step_83():
    T = cases.MAZE_MATRIX
    assert maze.steps_until_dead(maze.poisoned(T, 6), 140 * maze.steady_state(T), 6, 0.8) == 83


def test_survival_times_match_simulated_mice():
    history = walk(cases.DOORS, cases.STAY, np.repeat(np.arange(6), 2000), 700)
    lifetimes = (history == 6).argmax(axis=0).reshape(6, -1).mean(axis=1)
    predicted = maze.survival_times(maze.poisoned(cases.MAZE_MATRIX, 6), 6)
    assert_allclose(predicted, lifetimes, rtol=0.07)
