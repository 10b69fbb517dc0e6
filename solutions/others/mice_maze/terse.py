"""The maze with matrix powers, linear solves and pandas plots."""

import pandas as pd
from numpy.linalg import lstsq, matrix_power, solve
from scipy.linalg import eig


def flowers_after(garden, years):
    return matrix_power(FLOWERS, years) @ garden


def transition_matrix(doors, stay):
    eye = np.eye(np.max(doors) + 1)
    a, b = eye[np.transpose(doors)]
    links = a.T @ b + b.T @ a
    return stay * eye + (1 - stay) * links / links.sum(0)


def occupancy(T, start, steps):
    return np.stack([matrix_power(T, t) @ start for t in range(steps + 1)])


maze_matrix = transition_matrix(DOORS, STAY)
mice_counts = occupancy(maze_matrix, START, 30)
pd.DataFrame(mice_counts).rename_axis(index="step", columns="room").iloc[:, ::-1].plot(
    ylabel="expected mice", drawstyle="steps-post"
)

# The curves: a quick spread, then levels in proportion to each room's number of doors.

values, vectors = eig(maze_matrix)
order = values.argsort()
maze_eigenvalues, maze_eigenvectors = values[order], (-vectors / abs(vectors).max(0))[:, order]


def steady_state(T):
    n = len(T)
    return lstsq(np.vstack([T - np.eye(n), np.ones(n)]), np.eye(n + 1)[-1])[0]


def return_times(T):
    return np.reciprocal(steady_state(T))


# The long run is 140 times the eigenvector for 1 with sum 1; the others decay geometrically.


def poisoned(T, room):
    return np.where(np.arange(len(T)) == room, np.eye(len(T)), T)


def steps_until_dead(lethal, mice, room, share):
    from itertools import count

    return next(t for t in count() if matrix_power(lethal, t)[room] @ mice >= share * mice.sum())


def survival_times(lethal, room):
    Q = pd.DataFrame(lethal).drop(index=room, columns=room)
    return pd.Series(solve(np.eye(len(Q)) - Q.T, np.ones(len(Q))), Q.index)


# The map: the far corner is safest, and a mouse in room 5 usually wanders back into the maze.

# My question: what does STAY change? It only rescales time, so these lines should be flat.
pd.DataFrame(
    {
        stay: (1 - stay) * survival_times(poisoned(transition_matrix(DOORS, stay), 6), 6)
        for stay in (0, 0.3, 0.6, 0.9)
    }
).T.plot(xlabel="stay", ylabel="doors taken before death")
