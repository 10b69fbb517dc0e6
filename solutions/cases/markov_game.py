"""Hidden cases for `markov_game`."""

from solutions.markov_game import random_choice_matrix

# They include walks that never meet, and walks to the very last cell.
BOARDS = [random_choice_matrix(omega) for omega in range(40)]
DEALING_SEEDS = range(0, 4000, 100)
GAME_SEEDS = range(28, 40)
