"""The maze with loops, lists and repeated steps in place of algebra."""


def one_step(T, counts):
    after = []
    for i in range(len(counts)):
        total = 0
        for j in range(len(counts)):
            total += T[i][j] * counts[j]
        after.append(total)
    return after


def flowers_after(garden, years):
    counts = list(garden)
    for _ in range(years):
        counts = one_step(FLOWERS, counts)
    return counts


def transition_matrix(doors, stay):
    neighbours = {}
    for a, b in doors:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    T = np.zeros((len(neighbours), len(neighbours)))
    for room in neighbours:
        T[room][room] = stay
        for other in neighbours[room]:
            T[other][room] = (1 - stay) / len(neighbours[room])
    return T


maze_matrix = transition_matrix(DOORS, STAY)
print(maze_matrix)


def occupancy(T, start, steps):
    rows = [list(start)]
    for _ in range(steps):
        rows.append(one_step(T, rows[-1]))
    return np.array(rows)


mice_counts = occupancy(maze_matrix, START, 30)

for room in range(7):
    plt.plot(range(31), mice_counts[:, room], "o-")
plt.axhline(20, color="grey", linestyle=":")
plt.legend(["Room " + str(room) for room in range(7)])
plt.xlabel("Time")
plt.ylabel("Mice")
plt.show()

# The curves: rooms 0 and 1 drain, then all level off. Rooms with as many doors share a level.

maze_eigenvalues, maze_eigenvectors = np.linalg.eig(maze_matrix)


def steady_state(T):
    # Averaging with the previous vector keeps a periodic chain from swinging for ever.
    pi = np.ones(len(T)) / len(T)
    for _ in range(100000):
        after = (pi + np.dot(T, pi)) / 2
        if max(abs(after - pi)) < 1e-10:
            break
        pi = after
    return list(pi)


def return_times(T):
    times = []
    for share in steady_state(T):
        times.append(1 / share)
    return times


# The eigenvector for 1, scaled to sum to 140. The other eigenvalues' powers shrink to zero.


def poisoned(T, room):
    lethal = T.copy()
    for i in range(len(T)):
        lethal[i][room] = 0
    lethal[room][room] = 1
    return lethal


def steps_until_dead(lethal, mice, room, share):
    everyone = sum(mice)
    t = 0
    while mice[room] / everyone < share:
        mice = one_step(lethal, mice)
        t += 1
    return t


def survival_times(lethal, room):
    alive = [i for i in range(len(lethal)) if i != room]
    Q = np.array([[lethal[i][j] for j in alive] for i in alive])
    visits = np.linalg.inv(np.identity(len(alive)) - Q)
    times = []
    for j in range(len(alive)):
        times.append(sum(visits[:, j]))
    return times


# The map: rooms 0 and 1 are farthest, so safest. From room 5 two doors in three lead away.

# My question: where does poison work fastest? I compare the mean lifetime for each room.
means = []
for room in range(7):
    means.append(np.mean(survival_times(poisoned(maze_matrix, room), room)))
plt.bar(range(7), means)
plt.xlabel("Poisoned room")
plt.ylabel("Mean lifetime")
plt.show()
