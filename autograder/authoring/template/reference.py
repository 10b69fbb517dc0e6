"""The reference for `new_name`. `autograder sync` copies these definitions into its notebook."""

import numpy as np


def moving_average(values: np.ndarray, width: int) -> np.ndarray:
    """The mean of each run of `width` consecutive values, in order."""
    starts = range(len(values) - width + 1)
    return np.array([np.mean(values[start : start + width]) for start in starts])
