"""Wrong answers to `perceptron`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake
from solutions.cases.perceptron import EXAMPLE

RATES = "Name the rate that each run used. The cost that grows belongs to the larger one."

DICE = [
    Mistake(
        "a face numbered 0",
        cell="dice",
        edit={"randint(1,": "randint(0,"},
        code="chance.impossible",
        about="0",
        hint="The faces of a die start at 1.",
    ),
    Mistake(
        "highest face missing",
        cell="dice",
        edit={"random.randint": "np.random.randint"},
        code="chance.never",
        about="6",
        hint="`range`, `randrange` and NumPy's generators all leave out their upper end.",
    ),
    Mistake(
        "always six faces",
        cell="dice",
        edit={"(1, self.sides)": "(1, 6)"},
        code="chance.never",
        about="7",
        hint="`roll` should use the number of faces that `__init__` stored.",
    ),
    Mistake(
        "every die has the same seed",
        cell="dice",
        edit={"self.sides = sides": "self.sides = sides\n        random.seed(0)"},
        says="the same throws",
        hint="A seed makes the same numbers come again, so a die must not set one.",
    ),
    Mistake(
        "rounds a real number",
        cell="dice",
        edit={"random.randint(1, self.sides)": "round(random.uniform(1, self.sides))"},
        code="chance.frequency",
        hint="Rounding gives the lowest and the highest face half the room of the others.",
    ),
]
THROWS = [
    Mistake(
        "one throw repeated",
        cell="roll_many",
        edit={"[die.roll() for _ in range(n)]": "[die.roll()] * n"},
        hint="Multiplying a list copies its item. The die must be rolled anew each time.",
    ),
    Mistake(
        "one throw short",
        cell="roll_many",
        edit={"range(n)": "range(1, n)"},
        hint="Count your throws for `n=1`.",
    ),
]
WALK = [
    Mistake(
        "null moves kept",
        cell="random_walk",
        edit={"dx != 0 or dy != 0": "True"},
        says="stays where it is",
        hint="A move with both steps 0 must not add a point.",
    ),
    Mistake(
        "too few steps of 0",
        cell="random_walk",
        edit={"random.choice([-1, 1]) * random.randint(0, 4)": "random.randint(-4, 4)"},
        code="chance.frequency",
        about="0",
        hint="Draw the direction and the distance separately, which makes 0 the likeliest step. "
        "Discard a move only when both of its steps are 0.",
    ),
    Mistake(
        "wrong number of points",
        cell="random_walk",
        edit={"< self.num_points": "<= self.num_points"},
        code="value.shape",
        hint="The start counts as a point, and a discarded move does not.",
    ),
]
LONG_WALK = [
    Mistake(
        "walk not filled",
        cell="long_walk",
        edit={"walk.fill_walk()": "walk.fill_walk"},
        says="not left its start",
        hint="A new walk has one point. Call `fill_walk`, with its brackets.",
    ),
    Mistake(
        "start and end swapped",
        cell="long_walk",
        edit={'0, color="green"': '0, color="red"', '[-1], color="red"': '[-1], color="green"'},
        code="figure.colour",
        hint="The walk starts at (0, 0), in green, and ends at its last point, in red.",
    ),
    Mistake(
        "start and end swapped in the legend",
        cell="long_walk",
        edit={"plt.show()": 'plt.legend(["walk", "end", "start"])'},
        code="figure.untrue",
        about="legend",
        hint="The legend should call the green point the start, and the red one the end.",
    ),
]
ARRAYS = [
    Mistake(
        "still a list",
        cell="net_input",
        edit={"np.array(EXAMPLE_WEIGHTS)": "EXAMPLE_WEIGHTS"},
        code="value.type",
        hint="A new name does not convert a list.",
    ),
]
NET = [
    Mistake(
        "bias left out",
        cell="net_input",
        edit={" + EXAMPLE_BIAS": ""},
        gives=lambda: EXAMPLE["input_vector"] @ EXAMPLE["weights"],
        hint="That is the weighted sum. The net input has one more term.",
    ),
]
FIRE = [
    Mistake(
        "silent on the threshold",
        cell="fire",
        edit={">= threshold": "> threshold"},
        hint="A net input equal to the threshold has reached it.",
    ),
    Mistake(
        "bias ignored",
        cell="fire",
        edit={"x @ w + bias": "x @ w"},
        hint="The bias is part of the net input.",
    ),
]
PERCEPTRON = [
    Mistake(
        "bias never learnt",
        cell="perceptron",
        edit={"np.append(1, x)": "np.append(0, x)"},
        hint="Your `w_[0]` stays 0. The rule corrects the bias too.",
    ),
    Mistake(
        "correction in the wrong direction",
        cell="perceptron",
        edit={"label - self.predict(x)": "self.predict(x) - label"},
        hint="Each correction makes the mistake worse. Check which way round you subtract.",
    ),
    Mistake(
        "error before the threshold",
        cell="perceptron",
        edit={"self.predict(x)": "self.net_input(x)"},
        hint="The perceptron compares the label with its prediction, not with its net input.",
    ),
    Mistake(
        "count never reset",
        cell="perceptron",
        edit={"wrong = 0": "wrong = sum(self.errors_[-1:])"},
        hint="Each entry of `errors_` counts the mistakes of one epoch alone.",
    ),
    Mistake(
        "model not returned",
        cell="perceptron",
        edit={"return self": "return self.w_"},
        says="does not return the model",
        hint="`fit` stores what it learns in attributes, and returns the object itself.",
    ),
    Mistake(
        "stops once nothing is wrong",
        cell="perceptron",
        edit={"append(wrong)": "append(wrong)\n            if not wrong:\n                break"},
        hint="Make all `n_iter` passes, even those in which nothing is left to correct.",
    ),
]
REGIONS = [
    Mistake(
        "features swapped",
        cell="regions",
        edit={"classes.reshape(across.shape)": "classes.reshape(across.shape).T"},
        code="figure.data",
        about="Regions",
        hint="Each grid point must get its own prediction: the first feature runs across and the "
        "second up, and both ranges come from the `X` that is passed in.",
    ),
    Mistake(
        "rows in place of columns",
        cell="regions",
        edit={"np.column_stack": "np.array"},
        code="raised",
        about="ValueError",
        says="matmul",
        hint="`predict` takes one point per row, so the grid should have two columns.",
    ),
    Mistake(
        "shows the figure itself",
        cell="regions",
        edit={'c=y, cmap="coolwarm")': 'c=y, cmap="coolwarm")\n    plt.show()'},
        code="figure.canvas",
        hint="Call neither `plt.figure()` nor `plt.show()`: the caller may add to the plot.",
    ),
    Mistake(
        "regions over the examples",
        cell="regions",
        edit={"alpha=0.3": "zorder=5"},
        code="figure.style",
        about="Regions",
        hint="Draw the regions first and the examples after them.",
    ),
    Mistake(
        "shades the net input",
        cell="regions",
        edit={"classifier.predict(": "classifier.net_input("},
        code="figure.colour",
        about="solid",
        hint="Colour each place by its predicted class, not by its net input.",
    ),
    Mistake(
        "examples coloured by prediction",
        cell="regions",
        edit={"c=y,": "c=classifier.predict(X),"},
        code="figure.colour",
        about="classes",
        hint="Colour the examples by `y`, or no wrong prediction can ever show.",
    ),
]
ADALINE = [
    Mistake(
        "error after the threshold",
        cell="adaline",
        edit={"y - self.net_input(X)": "y - self.predict(X)"},
        hint="Adaline measures its error on the net input, before the threshold.",
    ),
    Mistake(
        "cost not halved",
        cell="adaline",
        edit={"residuals @ residuals / 2": "residuals @ residuals"},
        hint="Your weights are right. Compare your cost with the formula for J.",
    ),
    Mistake(
        "mean in place of sum",
        cell="adaline",
        edit={"self.eta * np.append": "self.eta / len(y) * np.append"},
        hint="Adaline's step sums over the examples, without dividing by their number.",
    ),
]
COSTS = [
    Mistake(
        "linear scale",
        cell="costs",
        edit={', yscale="log"': ""},
        code="figure.labels",
        about="yscale",
        hint="On a linear scale the last epoch dwarfs the rest. Each panel has a scale of its own.",
    ),
    Mistake(
        "both curves in one panel",
        cell="costs",
        edit={"axes.plot(": "axes = panels[0]\n    axes.plot("},
        code="figure.layout",
        about="own_panels",
        hint="On a shared scale the small cost looks flat. Give each run a panel of its own.",
    ),
    Mistake(
        "titles swapped",
        cell="costs",
        edit={'f"η = {eta}"': 'f"η = {0.0001 if eta == 0.01 else 0.01}"'},
        code="figure.untrue",
        about=("title", "legend"),
        hint=RATES,
    ),
    Mistake(
        "axis labels swapped",
        cell="costs",
        edit={'xlabel="epoch", ylabel=': 'ylabel="epoch", xlabel='},
        code="figure.untrue",
        about="swapped",
        hint="The x label goes with the values across the page, and the y label with those up it.",
    ),
    Mistake(
        "a rate mistyped in its title",
        cell="costs",
        edit={'f"η = {eta}"': 'f"η = {max(eta, 0.001)}"'},
        code="figure.untrue",
        about=("title", "legend"),
        hint=RATES,
    ),
]
TO_JSON = [
    Mistake(
        "array passed to json",
        cell="saving",
        edit={"model.w_.tolist()": "model.w_"},
        code="raised",
        about="TypeError",
        says="not JSON serializable",
        hint="JSON knows lists, but not NumPy arrays.",
    ),
    Mistake(
        "str in place of json",
        cell="saving",
        edit={"json.dumps": "str"},
        says="valid JSON",
        hint="A dictionary, or Python's way of printing one, is not JSON. Let `json` write it.",
    ),
    Mistake(
        "saving changes the model",
        cell="saving",
        edit={
            "return json.dumps(": "model.w_ = model.w_.tolist()\n    return json.dumps(",
            "model.w_.tolist()})": "model.w_})",
        },
        says="has changed the model",
        hint="Convert the weights for the dictionary only. The model still needs its array.",
    ),
]
FROM_JSON = [
    Mistake(
        "weights left as a list",
        cell="saving",
        edit={'np.array(saved["weights"])': 'saved["weights"]'},
        says="not a NumPy array",
        hint="JSON gives back a list, and a fitted model has an array.",
    ),
    Mistake(
        "dictionary in place of the model",
        cell="saving",
        edit={"return model": "return saved"},
        says="returns a dict",
        hint="A dictionary cannot predict. Build a model from it.",
    ),
]
SERVICE = [
    Mistake(
        "route crashes on good input",
        cell="service",
        edit={"int(model.predict(features))": "model.predict(features)"},
        says="status 500, not 200",
        hint="Status 500 means that your route raised an exception. The usual cause is a NumPy "
        "value in the answer, or a length that is still a string.",
    ),
    Mistake(
        "nan and inf accepted",
        cell="service",
        edit={"not np.isfinite(features).all()": "False"},
        says="status 200, not 400",
        hint="`float` succeeds on more than lengths. Check the numbers after converting them.",
    ),
    Mistake(
        "route crashes on bad input",
        cell="service",
        edit={"KeyError, TypeError, ": ""},
        says="status 500, not 400",
        hint="Your route raised an exception. A missing field, a word and a value of the wrong "
        "type each raise a different one.",
    ),
    Mistake(
        "missing body left to Flask",
        cell="service",
        edit={"request.get_json(silent=True)": "request.json"},
        says="status 415",
        hint="Flask itself answers 415 when a request does not claim to be JSON. Ask for the "
        "body in a way that leaves the answer to you.",
    ),
    Mistake(
        "POST not allowed",
        cell="service",
        edit={"@app.post": "@app.route"},
        says="status 405",
        hint="A route answers only GET unless you say otherwise.",
    ),
]

_SYMMETRIC = "A step and its opposite are equally likely."
_COVERED = "The grid still covers the data, with over 100 points each way."
HARMLESS = {
    "costs: plt.subplots(1, 2, figsize=(9, 3.5), layout='constrained') → "
    "plt.subplots(1, 3, figsize=(9, 3.5), layout='constrained')": "Both curves are still drawn.",
    "costs: strict=True → strict=False": "There are as many panels as runs.",
    "perceptron: strict=True → strict=False": "There are as many labels as rows.",
    "random_walk: self.x_values[-1] + dx → self.x_values[-1] - dx": _SYMMETRIC,
    "random_walk: self.y_values[-1] + dy → self.y_values[-1] - dy": _SYMMETRIC,
    "regions: X.max(axis=0) + 1 → X.max(axis=0) + 0": _COVERED,
    "regions: X.min(axis=0) - 1 → X.min(axis=0) - 0": _COVERED,
    "regions: np.linspace(X.min(axis=0) - 1, X.max(axis=0) + 1, 200) → "
    "np.linspace(X.min(axis=0) - 1, X.max(axis=0) + 1, 201)": _COVERED,
}
