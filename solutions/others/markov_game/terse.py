"""The Markov game by sorting random keys, pointer doubling and a backward sweep."""


def random_choice_matrix(omega):
    return (np.random.default_rng(omega).random((10, 10)).argsort(axis=0).T + 1).astype(np.uint8)


def play(board):
    cell = np.arange(board.size)
    jump = np.where((to := cell + board.ravel()) < board.size, to, cell)
    for _ in range(7):
        jump = jump[jump]
    return board.flat[jump[:10]]


def markov_game(omega):
    return play(random_choice_matrix(omega))


# The trick: walks that meet never part, so the magician follows any one. More rows are safer.


@nb.njit(fastmath=True, nogil=True)
def play_fast(board):
    ending = board.flatten()
    for cell in range(99, -1, -1):
        if cell + ending[cell] < 100:
            ending[cell] = ending[cell + ending[cell]]
    return ending[:10]


# Compiling: seeding and dealing are not compiled, so they bound the gain of the whole game.
