"""Wrong answers to `new_name`, and the hints that they earn. `autograder audit` tries each."""

from autograder.checks.mistakes import Mistake

MOVING_AVERAGE = [
    Mistake(
        "drops the last window",
        cell="moving_average",
        edit={"len(values) - width + 1": "len(values) - width"},
        hint="List the runs of 2 among 4 values by hand. Where does the last one start?",
    ),
    Mistake(
        "sums instead of averaging",
        cell="moving_average",
        edit={"np.mean": "np.sum"},
        hint="The average of a window lies between its smallest and its largest value.",
    ),
]
