"""Wrong answers to `mice_maze`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake

ELEMENTWISE = (
    "On an array, `**` raises each entry to the power. Repeated steps are matrix products."
)
WHOLE_TABLE = "Draw each of the seven columns of `mice_counts` against the times 0 to 30."

FLOWERS = [
    Mistake(
        "entrywise power of the flower matrix",
        cell="flowers",
        edit={"np.linalg.matrix_power(FLOWERS, years)": "FLOWERS**years"},
        hint=ELEMENTWISE,
    ),
    Mistake(
        "garden on the left",
        cell="flowers",
        edit={
            "np.linalg.matrix_power(FLOWERS, years) @ garden": (
                "garden @ np.linalg.matrix_power(FLOWERS, years)"
            )
        },
        hint="Columns are this year and rows are next year. On which side does the garden go?",
    ),
]

MATRIX = [
    Mistake(
        "rows sum to one",
        cell="matrix",
        edit={"joined.sum(axis=0)": "joined.sum(axis=1, keepdims=True)"},
        hint="Here a column describes the room that a mouse leaves, so the columns must sum to 1.",
    ),
    Mistake(
        "doors not shared out",
        cell="matrix",
        edit={"joined / joined.sum(axis=0)": "joined / 2"},
        hint="The chance of leaving is shared among a room's doors, and rooms differ in how many.",
    ),
    Mistake(
        "staying and leaving swapped",
        cell="matrix",
        edit={"stay * np.eye(rooms) + (1 - stay)": "(1 - stay) * np.eye(rooms) + stay"},
        hint="`stay` is the chance that a mouse is in the same room after the step.",
    ),
    Mistake(
        "rooms counted from the greatest pair",
        cell="matrix",
        edit={"np.max(doors)": "max(max(doors))"},
        code="raised",
        about="IndexError",
        hint="There is one more room than the largest number in any door. "
        "Python's `max` ranks pairs by their first entries.",
    ),
]

OCCUPANCY = [
    Mistake(
        "entrywise power of the maze matrix",
        cell="occupancy",
        edit={"np.linalg.matrix_power(T, t)": "T**t"},
        hint=ELEMENTWISE,
    ),
    Mistake(
        "time 0 left out",
        cell="occupancy",
        edit={"range(steps + 1)": "range(1, steps + 1)"},
        hint="The table begins at time 0, before any mouse has moved.",
    ),
    Mistake(
        "whole mice",
        cell="occupancy",
        edit={"range(steps + 1)])": "range(steps + 1)], dtype=int)"},
        hint="Expected counts need not be whole. An array of integers drops their fractions.",
    ),
]

CURVES = [
    Mistake(
        "a room left out of the plot",
        cell="curves",
        edit={"plot(mice_counts,": "plot(mice_counts[:, :6],", "range(7)": "range(6)"},
        code="figure.data",
        about="Line",
        hint=WHOLE_TABLE,
    ),
    Mistake(
        "time starts at 1",
        cell="curves",
        edit={"plot(mice_counts,": "plot(range(1, 32), mice_counts,"},
        code="figure.data",
        about="Line",
        hint=WHOLE_TABLE,
    ),
    Mistake(
        "curves without a legend",
        cell="curves",
        edit={"ax.legend()": "plt.show()"},
        code="figure.labels",
        about="legend",
        hint="Labels on lines are shown only once you ask for a legend.",
    ),
    Mistake(
        "rooms numbered from 1",
        cell="curves",
        edit={"room {room}": "room {room + 1}"},
        code="figure.entry",
        hint="Column 0 is room 0. Number the lines as the plan numbers the rooms.",
    ),
    Mistake(
        "axis labels swapped",
        cell="curves",
        edit={'xlabel="time step", ylabel=': 'ylabel="time step", xlabel='},
        code="figure.untrue",
        about="swapped",
        hint="The x label goes with the values across the page, and the y label with those up it.",
    ),
    Mistake(
        "counts are called percentages",
        cell="curves",
        edit={"expected number of mice": "percentage of mice"},
        code="figure.untrue",
        about="unit",
        hint="At each time the lines add up to 140 mice, not to 1 or 100.",
    ),
]

EIGEN = [
    Mistake(
        "eigh on a matrix that is not symmetric",
        cell="eigen",
        edit={"np.linalg.eig(": "np.linalg.eigh("},
        says="not eigenvectors",
        hint="`eigh` is only for symmetric matrices. And if you sort or transpose the results, "
        "each column must stay with its eigenvalue. Round neither.",
    ),
]

STEADY = [
    Mistake(
        "eigenvector left at length one",
        cell="steady",
        edit={"vector / vector.sum()": "np.abs(vector)"},
        hint="An eigenvector comes with length 1, but probabilities need a sum of 1.",
    ),
    Mistake(
        "eigenvector read from a row",
        cell="steady",
        edit={"vectors[:, np.argmax(values.real)]": "vectors[np.argmax(values.real)]"},
        hint="NumPy returns eigenvectors as columns, not rows.",
    ),
    Mistake(
        "takes the first eigenvector",
        cell="steady",
        edit={"np.argmax(values.real)": "0"},
        hint="The eigenvalue 1 does not always come first. Look for it.",
    ),
    Mistake(
        "waits for the powers to settle",
        cell="steady",
        edit={"vectors[:, np.argmax(values.real)].real": "np.linalg.matrix_power(T, 1000)[:, 0]"},
        hint="Some chains swing for ever, and others settle slowly. Solve for the steady state.",
    ),
    Mistake(
        "complex probabilities",
        cell="steady",
        edit={"values.real)].real": "values.real)]"},
        code="value.type",
        hint="One complex eigenvalue makes all of `eig`'s results complex. Take the real part.",
    ),
    Mistake(
        "rounded to six decimal places",
        cell="steady",
        edit={"vector / vector.sum()": "np.round(vector / vector.sum(), 6)"},
        hint="Rounding leaves a small probability with few significant digits.",
    ),
]

RETURNS = [
    Mistake(
        "time spent in a room",
        cell="returns",
        edit={"1 / steady_state(T)": "1 / (1 - np.diag(T))"},
        hint="That is how long a visit lasts. Returns depend on how often the room is visited.",
    ),
    Mistake(
        "return time from head counts",
        cell="returns",
        edit={"1 / steady_state(T)": "1 / (140 * steady_state(T))"},
        hint="A return time is about one mouse: use probabilities, not numbers of mice.",
    ),
]

POISON = [
    Mistake(
        "clears the row",
        cell="poison",
        edit={"lethal[:, room] = 0": "lethal[room, :] = 0"},
        hint="A room's row holds the ways in, and its column the ways out. Which should close?",
    ),
    Mistake(
        "dead mice vanish",
        cell="poison",
        edit={"lethal[room, room] = 1": "lethal[room, room] = 0"},
        hint="Dead mice stay in the room and are still counted: every column must sum to 1.",
    ),
    Mistake(
        "poisons the original",
        cell="poison",
        edit={"T.copy()": "T"},
        code="modified",
        hint="Assigning an array to a new name does not copy it.",
    ),
]

DEATHS = [
    Mistake(
        "counts from one",
        cell="deaths",
        edit={"steps, target = 0,": "steps, target = 1,"},
        hint="The clock reads 0 before the first step.",
    ),
    Mistake(
        "share taken as a head count",
        cell="deaths",
        edit={"share * mice.sum()": "share"},
        hint="`share` is a fraction of the population, while `mice` holds numbers of mice.",
    ),
    Mistake(
        "waits for more than the share",
        cell="deaths",
        edit={"mice[room] < target": "mice[room] <= target"},
        hint="Reaching the share exactly is enough.",
    ),
    Mistake(
        "nearly the share",
        cell="deaths",
        edit={"mice[room] < target": "mice[room] < target and not np.isclose(mice[room], target)"},
        hint="Nearly the share is not enough. Compare the numbers as they are.",
    ),
]

SURVIVAL = [
    Mistake(
        "row sums",
        cell="survival",
        edit={".sum(axis=0)": ".sum(axis=1)"},
        hint="Starting rooms are columns here. Which way does your sum run?",
    ),
    Mistake(
        "always deletes the last room",
        cell="survival",
        edit={"np.delete(np.delete(lethal, room, axis=0), room, axis=1)": "lethal[:-1, :-1]"},
        code="raised",
        about="LinAlgError",
        hint="The poison can be in any room. If that room is still in Q, I − Q has no inverse.",
    ),
]

HARMLESS = {"matrix: axis=0 → axis=1": "Doors open both ways, so `joined` is symmetric."}
