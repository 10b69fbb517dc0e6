"""The Markov game with lists, helpers and a shuffle written by hand."""


def shuffled_row(rng):
    left = list(range(1, 11))
    row = []
    while len(left) > 0:
        row.append(left.pop(rng.integers(len(left))))
    return row


def random_choice_matrix(omega):
    rng = np.random.default_rng(omega)
    rows = []
    for _ in range(10):
        rows.append(shuffled_row(rng))
    return np.array(rows)


print(random_choice_matrix(3))


def walk(board, column):
    row = 0
    while True:
        number = board[row][column]
        column = column + number
        if column > 9:
            column = column - 10
            row = row + 1
        if row > 9:
            return number


def play(board):
    endings = np.zeros(10)
    for column in range(10):
        endings[column] = walk(board, column)
    return endings


def markov_game(omega):
    board = random_choice_matrix(omega)
    return play(board)


for seed in range(3):
    print(seed, markov_game(seed))

# The trick: two walks that land on one cell stay together, so most boards have one ending.
# The magician follows any walk. More rows give more chances to meet, which is safer.

walk_fast = nb.njit(walk)


@nb.njit
def play_fast(board):
    endings = []
    for column in range(10):
        endings.append(walk_fast(board, column))
    return np.array(endings)


print(play_fast(EXAMPLE_BOARD))

# Compiling: the walk gains far more than the game, because dealing is still done in Python.
