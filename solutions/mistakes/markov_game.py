"""Wrong answers to `markov_game`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake

SHUFFLED_ROWS = "np.array([rng.permutation(np.arange(1, 11)) for _ in range(10)])"

BOARD = [
    Mistake(
        "draws with replacement",
        cell="board",
        edit={SHUFFLED_ROWS: "rng.integers(1, 11, size=(10, 10))"},
        says="numbers 1 to 10",
        hint="Look at one row. Python's ranges start at 0, and random draws can repeat a number.",
    ),
    Mistake(
        "one shuffle for all rows",
        cell="board",
        edit={SHUFFLED_ROWS: "rng.permutation(np.tile(np.arange(1, 11), (10, 1)), axis=1)"},
        says="identical rows",
        hint="Each row needs a shuffle of its own. Reordering whole columns, or making a new "
        "generator from the same seed for each row, repeats one shuffle ten times.",
    ),
    Mistake(
        "seed written into the function",
        cell="board",
        edit={"default_rng(omega)": "default_rng(42)"},
        says="Different seeds",
        hint="The caller chooses the seed. Does your generator ever see `omega`?",
    ),
    Mistake(
        "generator without a seed",
        cell="board",
        edit={"default_rng(omega)": "default_rng()"},
        says="same seed",
        hint="All the randomness must come from one generator that was given `omega`. "
        "`np.random.seed` has no effect on a generator, nor a generator on `np.random.shuffle`.",
    ),
    Mistake(
        "a seed for each row",
        cell="board",
        edit={"rng.permutation": "np.random.default_rng(omega + _).permutation"},
        says="same rows",
        hint="If each row adds its number to the seed, the next seed deals nearly the same rows. "
        "Make one generator, and let it shuffle row after row.",
    ),
    Mistake(
        "a board of floats",
        cell="board",
        edit={"np.arange(1, 11)": "np.arange(1.0, 11)"},
        code="value.type",
        hint="A walk uses the numbers as indices, so they must be integers. "
        "`np.zeros` and `np.empty` make floats unless you give them a `dtype`.",
    ),
    Mistake(
        "global random state",
        cell="board",
        edit={"rng = np.random.default_rng(omega)": "np.random.seed(omega)", "rng.": "np.random."},
        code="rule.uses",
        hint="`np.random.seed` resets a state that the whole program shares. "
        "Give this function a generator of its own.",
    ),
    Mistake(
        "swaps each cell with any other",
        cell="board",
        edit={
            "    return " + SHUFFLED_ROWS: """\
    board = np.tile(np.arange(1, 11), (10, 1))
    for row in board:
        for i, j in enumerate(rng.integers(10, size=10)):
            row[i], row[j] = row[j], row[i]
    return board"""
        },
        code="chance",
        hint="Your way of shuffling makes some orders likelier than others. "
        "The generator has fair ways of its own.",
    ),
]

PLAY = [
    Mistake(
        "stops one cell early",
        cell="play",
        edit={"< cells.size": "< cells.size - 1"},
        hint="The last cell is part of the board too.",
    ),
    Mistake(
        "stops on entering the last row",
        cell="play",
        edit={"position + cells[position] < cells.size": "position < cells.size - 10"},
        hint="A walk goes on within the last row for as long as its next jump fits.",
    ),
    Mistake(
        "returns positions",
        cell="play",
        edit={"final[start] = cells[position]": "final[start] = position"},
        hint="Report the number written in the final cell, not where that cell is.",
    ),
    Mistake(
        "assumes that all walks meet",
        cell="play",
        edit={"position = start": "position = 0"},
        hint="On some boards the walks end apart, so each start needs a walk of its own.",
    ),
    Mistake(
        "reads down the columns",
        cell="play",
        edit={"board.ravel()": "board.T.ravel()"},
        hint="The board is read like a page: along a row, then on to the next row.",
    ),
    Mistake(
        "reads the cells as they lie in memory",
        cell="play",
        edit={"board.ravel()": 'board.ravel(order="K")'},
        hint="A transposed array lies in memory column by column. Read it row by row all the same.",
    ),
]

GAME = [
    Mistake(
        "always the same board",
        cell="game",
        edit={"random_choice_matrix(omega)": "random_choice_matrix(0)"},
        hint="Your result does not change with the seed. Which board is being played?",
    ),
    Mistake(
        "returns a single walk",
        cell="game",
        edit={"play(random_choice_matrix(omega))": "play(random_choice_matrix(omega))[0]"},
        hint="Return all ten final numbers, even when they are equal.",
    ),
    Mistake(
        "takes the seed 0 for no seed",
        cell="game",
        edit={"random_choice_matrix(omega)": "random_choice_matrix(omega or None)"},
        code="value.content",
        hint="Play the board of exactly the seed that you are given, even if it is 0.",
    ),
]

PLAY_FAST = [
    Mistake(
        "never compiled",
        cell="play_fast",
        edit={"nb.njit(play)": "play"},
        code="rule.compiled",
        hint="Importing numba speeds nothing up. It compiles only the functions that you hand it.",
    ),
    Mistake(
        "compiles the whole game",
        cell="play_fast",
        edit={"nb.njit(play)": "nb.njit(markov_game)"},
        code="raised",
        about="TypingError",
        hint="Compiled code can call only what numba knows: neither `default_rng` nor your "
        "uncompiled functions. Compile the walk alone, with arrays, numbers and loops.",
    ),
]

HARMLESS = {"play: np.zeros → np.ones": "Every entry of `final` is overwritten."}
