"""Wrong answers to `regression`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake
from solutions.cases import regression as cases
from solutions.regression import batch_descent

ONES = [
    Mistake(
        "ones in the last column",
        cell="add_ones",
        edit={"[np.ones(len(X)), X]": "[X, np.ones(len(X))]"},
        hint="The intercept is `alpha[0]`. Which column does it multiply?",
    ),
    Mistake(
        "zeros in place of ones",
        cell="add_ones",
        edit={"np.ones": "np.zeros"},
        hint="The new column multiplies the intercept, and yours wipes it out.",
    ),
]
PREDICT = [
    Mistake(
        "no intercept",
        cell="predict",
        edit={"add_ones(X) @ alpha": "X @ alpha[1:]"},
        hint="Every prediction is off by the same amount. Where did `alpha[0]` go?",
    ),
    Mistake(
        "one feature only",
        cell="predict",
        edit={"add_ones(X) @ alpha": "alpha[0] + alpha[1] * X[:, 0]"},
        hint="That is right for one feature. With more, each has a coefficient of its own.",
    ),
]
MSE = [
    Mistake(
        "sum in place of mean",
        cell="mse",
        edit={"np.mean": "np.sum"},
        hint="Your error grows with the number of examples. The M stands for mean.",
    ),
    Mistake(
        "square of the mean",
        cell="mse",
        edit={"np.mean((A @ alpha - y) ** 2)": "np.mean(A @ alpha - y) ** 2"},
        hint="Errors of opposite sign cancel unless each is squared before you average.",
    ),
]
GRADIENT = [
    Mistake(
        "gradient of the sum",
        cell="mse_gradient",
        edit={"2 / len(y)": "2"},
        hint="That is the gradient of the sum of squares, m times that of their mean.",
    ),
    Mistake(
        "factor 2 lost",
        cell="mse_gradient",
        edit={"2 / len(y)": "1 / len(y)"},
        hint="Differentiating a square brings down a factor.",
    ),
    Mistake(
        "residuals negated",
        cell="mse_gradient",
        edit={"(A @ alpha - y)": "(y - A @ alpha)"},
        hint="The gradient points uphill. Check which way round you subtract.",
    ),
]
CLOSED_FORM = [
    Mistake(
        "inverse taken element by element",
        cell="closed_form",
        edit={"np.linalg.solve(A.T @ A, A.T @ y)": "(A.T @ A) ** -1 @ A.T @ y"},
        hint="`** -1` and `1 /` act on each entry alone, which is not the inverse of a matrix.",
    ),
    Mistake(
        "inverse left out",
        cell="closed_form",
        edit={"np.linalg.solve(A.T @ A, A.T @ y)": "A.T @ A @ A.T @ y"},
        hint="The matrix on the left of the normal equations must be undone, not applied again.",
    ),
]
BEST = [
    Mistake(
        "the coefficients behind the data",
        cell="best_line",
        edit={"closed_form(A, y)": "np.array([4.0, 3.0])"},
        gives=lambda: [4, 3],
        hint="4 and 3 made the data, but the noise moves the best line. Fit it.",
    ),
]
PLOT = [
    Mistake(
        "axis without a label",
        cell="best_line",
        edit={'plt.ylabel("y")': ""},
        code="figure.labels",
        about=("xlabel", "ylabel"),
        hint="Say what each axis shows, before `plt.show()` ends the figure.",
    ),
    Mistake(
        "axis labels swapped",
        cell="best_line",
        edit={'xlabel("x")': 'xlabel("y")', 'ylabel("y")': 'ylabel("x")'},
        code="figure.untrue",
        about="swapped",
        hint="The x label goes with the values across the page, and the y label with those up it.",
    ),
]
BATCH = [
    Mistake(
        "walking uphill",
        cell="batch_descent",
        edit={"alpha - eta": "alpha + eta"},
        hint="The gradient points to where the error grows.",
    ),
    Mistake(
        "one epoch short",
        cell="batch_descent",
        edit={"range(n_epochs)": "range(1, n_epochs)"},
        hint="Count your steps for `n_epochs=1`.",
    ),
    Mistake(
        "gradient never updated",
        cell="batch_descent",
        edit={"mse_gradient(alpha, A, y)": "mse_gradient(np.zeros(A.shape[1]), A, y)"},
        hint="The slope changes as you move, so each step needs the gradient at the new `alpha`.",
    ),
    Mistake(
        "stops when the steps are small",
        cell="batch_descent",
        edit={
            "    return alpha": "        if eta * abs(mse_gradient(alpha, A, y)).max() < 1e-6:\n"
            "            break\n    return alpha"
        },
        hint="Take exactly `n_epochs` steps. Small steps may only mean that the rate is small.",
    ),
    Mistake(
        "stops when the gradient is small",
        cell="batch_descent",
        edit={
            "    return alpha": "        if abs(mse_gradient(alpha, A, y)).max() < 1e-4:\n"
            "            break\n    return alpha"
        },
        hint="Take exactly `n_epochs` steps, however level the ground seems.",
    ),
]
RATES = [
    Mistake(
        "100 epochs",
        cell="rates",
        edit={"1000": "100"},
        gives=lambda: {eta: batch_descent(cases.A, cases.y, eta, 100) for eta in cases.RATES},
        hint="These runs stopped early. Check the number of epochs.",
    ),
]
STOCHASTIC = [
    Mistake(
        "rate chosen by the row",
        cell="stochastic_descent",
        edit={"learning_schedule(t)": "learning_schedule(row)"},
        hint="The rate depends on how many steps you have taken, not on which row was drawn.",
    ),
    Mistake(
        "steps counted from 1",
        cell="stochastic_descent",
        edit={"enumerate(rows)": "enumerate(rows, 1)"},
        hint="The first step is t = 0.",
    ),
    Mistake(
        "step number looked up by the row",
        cell="stochastic_descent",
        edit={"learning_schedule(t)": "learning_schedule(list(rows).index(row))"},
        hint="A row can be drawn again, and `index` finds only its first draw. Count the steps.",
    ),
    Mistake(
        "step number never advanced",
        cell="stochastic_descent",
        edit={"learning_schedule(t)": "learning_schedule(0)"},
        hint="Your rate stays at that of the first step. t should grow by 1 with each step.",
    ),
    Mistake(
        "one example divided by m",
        cell="stochastic_descent",
        edit={"y[[row]])": "y[[row]]) / len(y)"},
        hint="One example stands in for the mean of all of them, so there is no m to divide by.",
    ),
    Mistake(
        "all rows in every step",
        cell="stochastic_descent",
        edit={"A[[row]], y[[row]]": "A, y"},
        hint="That is batch descent with a decaying rate. Each step should see a single row.",
    ),
]
CONSTANT = [
    Mistake(
        "variance compared with 0",
        cell="constant_columns",
        edit={"X.max(axis=0) == X.min(axis=0)": "X.var(axis=0) == 0"},
        hint="The mean of equal numbers is rounded, so their variance need not be exactly 0.",
    ),
    Mistake(
        "nearly equal taken for equal",
        cell="constant_columns",
        edit={"X.max(axis=0) == X.min(axis=0)": "np.isclose(X.max(axis=0), X.min(axis=0))"},
        hint="A column that varies only a little still varies. No tolerance is needed.",
    ),
    Mistake(
        "compared with a rounded mean",
        cell="constant_columns",
        edit={"X.max(axis=0) == X.min(axis=0)": "(X == X.mean(axis=0).round(14)).all(axis=0)"},
        hint="A constant may have any number of digits. Compare the entries with one another.",
    ),
    Mistake(
        "rows in place of columns",
        cell="constant_columns",
        edit={"axis=0": "axis=1"},
        hint="`axis` names the direction that is collapsed. You want one result per column.",
    ),
    Mistake(
        "a mask in place of indices",
        cell="constant_columns",
        edit={"np.flatnonzero": "np.array"},
        hint="You have True or False for each column. The task asks where the Trues are.",
    ),
]
LOOP = [
    Mistake(
        "a loop over the columns",
        cell="constant_columns",
        edit={
            "np.flatnonzero(X.max(axis=0) == X.min(axis=0))": (
                "[j for j in range(X.shape[1]) if len(set(X[:, j])) == 1]"
            )
        },
        code="rule.no-loops",
        hint="With `axis=`, NumPy treats millions of columns in one call.",
    ),
]
