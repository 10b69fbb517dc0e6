"""Mice in a maze as a Markov chain.

Entry `T[i, j]` of a transition matrix is the probability of a move from j to i: columns sum to 1.
"""

import numpy as np

FLOWERS = np.array([[0.4, 0.3, 0.0], [0.6, 0.5, 0.1], [0.0, 0.2, 0.9]])


def flowers_after(garden: np.ndarray, years: int) -> np.ndarray:
    """The expected numbers of red, pink and white flowers, `years` years after `garden`."""
    return np.linalg.matrix_power(FLOWERS, years) @ garden


def transition_matrix(doors: list, stay: float) -> np.ndarray:
    """The matrix whose entry [i, j] is the probability that a mouse in room j is next in room i."""
    rooms = np.max(doors) + 1
    joined = np.zeros((rooms, rooms))
    for a, b in doors:
        joined[a, b] = joined[b, a] = 1
    return stay * np.eye(rooms) + (1 - stay) * joined / joined.sum(axis=0)


def occupancy(T: np.ndarray, start: np.ndarray, steps: int) -> np.ndarray:
    """The expected mice in each room (columns) at times 0, 1, ..., `steps` (rows)."""
    return np.array([np.linalg.matrix_power(T, t) @ start for t in range(steps + 1)])


def steady_state(T: np.ndarray) -> np.ndarray:
    """The long-run probability of each state: the vector that T leaves unchanged, with sum 1."""
    values, vectors = np.linalg.eig(T)
    vector = vectors[:, np.argmax(values.real)].real
    return vector / vector.sum()


def return_times(T: np.ndarray) -> np.ndarray:
    """For each state, the mean number of steps until a chain that starts there is there again."""
    return 1 / steady_state(T)


def poisoned(T: np.ndarray, room: int) -> np.ndarray:
    """A copy of T in which no mouse ever leaves `room`."""
    lethal = T.copy()
    lethal[:, room] = 0
    lethal[room, room] = 1
    return lethal


def steps_until_dead(lethal: np.ndarray, mice: np.ndarray, room: int, share: float) -> int:
    """The first time at which at least `share` of the mice are expected to lie in `room`."""
    steps, target = 0, share * mice.sum()
    while mice[room] < target:
        mice = lethal @ mice
        steps += 1
    return steps


def survival_times(lethal: np.ndarray, room: int) -> np.ndarray:
    """The mean number of steps to reach `room` from each other room, in order."""
    Q = np.delete(np.delete(lethal, room, axis=0), room, axis=1)
    return np.linalg.inv(np.eye(len(Q)) - Q).sum(axis=0)
