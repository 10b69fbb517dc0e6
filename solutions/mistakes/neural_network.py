"""Wrong answers to `neural_network`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake
from solutions import neural_network as reference
from solutions.cases.neural_network import OMEGA_START

x, y = reference.measurements()

SWAPPED = "The x label goes with the values across the page, and the y label with those up it."
IN_ORDER = "A list of names goes to the lines in the order in which they were drawn."

DATA_PLOT = [
    Mistake(
        "true curve stops short",
        cell="data_plot",
        edit={"np.linspace(0, 1, 200)": "np.arange(0, 1, 0.1)"},
        code="figure.data.range",
        about="Curve",
        hint="Draw `f` on a fine grid from 0 to 1. `linspace` includes its end; `arange` does not.",
    ),
    Mistake(
        "line through unsorted points",
        cell="data_plot",
        edit={"grid, f(grid)": "x_data, f(x_data)"},
        code="figure.data",
        about="Curve",
        hint="A line joins its points in the order given, and `x_data` is not sorted. "
        "Draw `f` on a fine, regular grid from 0 to 1.",
    ),
    Mistake(
        "measurements joined by a line",
        cell="data_plot",
        edit={"plt.scatter(x_data, y_data, s=6,": 'plt.plot(x_data, y_data, ".-",'},
        code="figure.style",
        about="Points",
        hint="Nothing was measured between the points, so leave them unjoined, as `scatter` does.",
    ),
    Mistake(
        "axis labels swapped",
        cell="data_plot",
        edit={'xlabel("x")': 'ylabel("x")', 'ylabel("y")': 'xlabel("y")'},
        code="figure.untrue",
        about="swapped",
        hint=SWAPPED,
    ),
    Mistake(
        "data and curve swapped in the legend",
        cell="data_plot",
        edit={"plt.legend()": 'plt.legend(["true curve", "measurements"])'},
        code="figure.untrue",
        about="legend",
        hint="A list of names goes to the points and lines in the order in which they were drawn.",
    ),
]

TRUE_COST = [
    Mistake(
        "true cost as a mean",
        cell="J_f",
        edit={"np.sum": "np.mean"},
        gives=lambda: ((reference.f(x) - y) ** 2).mean(),
        hint="The cost is the sum of the squared errors, not their mean.",
    ),
    Mistake(
        "true cost squared after adding",
        cell="J_f",
        edit={"((f(x_data) - y_data) ** 2)": "(f(x_data) - y_data) ** 2"},
        gives=lambda: (reference.f(x) - y).sum() ** 2,
        hint="Square each error first. Otherwise errors of opposite signs cancel.",
    ),
]

SIGMOID = [
    Mistake(
        "sigmoid falls",
        cell="sigmoid",
        edit={"np.exp(-z)": "np.exp(z)"},
        hint="Your switch goes from 1 down to 0. Look at the sign in the exponent.",
    ),
    Mistake(
        "no brackets round the denominator",
        cell="sigmoid",
        edit={"(1 + np.exp(-z))": "1 + np.exp(-z)"},
        hint="Division comes before addition, so the whole denominator needs brackets.",
    ),
    Mistake(
        "sigmoid one entry at a time",
        cell="sigmoid",
        edit={"np.exp(-z)": "np.vectorize(np.exp)(-z)"},
        code="rule.no-loops",
        hint="`np.exp` takes a whole array at once. `np.vectorize` is a loop in disguise.",
    ),
]

SIGMOID_PRIME = [
    Mistake(
        "slope from z, not from the sigmoid",
        cell="sigmoid",
        edit={"s * (1 - s)": "z * (1 - z)"},
        hint="That formula expects the value of the sigmoid, but your argument is its input.",
    ),
    Mistake(
        "negative slope",
        cell="sigmoid",
        edit={"s * (1 - s)": "s * (s - 1)"},
        hint="The sigmoid always rises. Differentiating exp(-z) brings a second minus sign.",
    ),
    Mistake(
        "slope by a difference quotient",
        cell="sigmoid",
        edit={"s * (1 - s)": "(sigmoid(z + 1e-5) - sigmoid(z - 1e-5)) / 2e-5"},
        code="value.content",
        hint="Differentiate the formula by hand. A difference quotient only comes close.",
    ),
]

SIGMOID_PLOT = [
    Mistake(
        "sigmoid stops at 5",
        cell="sigmoid_plot",
        edit={"np.linspace(-6, 6, 200)": "np.arange(-6, 6)"},
        code="figure.data.range",
        hint="`arange` leaves out its upper end. `linspace` includes it.",
    ),
    Mistake(
        "sigmoid drawn against the index",
        cell="sigmoid_plot",
        edit={"plt.plot(z, ": "plt.plot("},
        code="figure.data",
        about="Curve",
        hint="Give `plot` both coordinates, with z running from -6 to 6 in small steps.",
    ),
    Mistake(
        "sigmoid's axis labels swapped",
        cell="sigmoid_plot",
        edit={'xlabel("z")': 'ylabel("z")', 'ylabel("sigmoid(z)")': 'xlabel("sigmoid(z)")'},
        code="figure.untrue",
        about="swapped",
        hint=SWAPPED,
    ),
]

NETWORK = [
    Mistake(
        "output lacks 1/n",
        cell="network",
        edit={"@ w / w.size": "@ w"},
        hint="The network returns the mean of its neurons, not their sum.",
    ),
    Mistake(
        "divides by the number of parameters",
        cell="network",
        edit={"@ w / w.size": "@ w / omega.size"},
        hint="n counts the neurons, and each neuron has three parameters.",
    ),
    Mistake(
        "parameters read neuron by neuron",
        cell="network",
        edit={"reshape(3, -1)": "reshape(-1, 3).T"},
        hint="`omega` holds all the input weights first, then all the biases, then the rest.",
    ),
]

LOOPS = [
    Mistake(
        "loops over the neurons",
        cell="network",
        edit={"np.outer(x, a)": "np.array([weight * x for weight in a]).T"},
        code="rule.no-loops",
        hint="The values are right. Broadcasting can build the table of all points and all "
        "neurons at once; comprehensions, `map` and `np.vectorize` count as loops.",
    ),
]

GRAD_F = [
    Mistake(
        "gradient lacks 1/n",
        cell="grad_F",
        edit={"]) / w.size": "])"},
        hint="The factor in front of the sum stays in every derivative.",
    ),
    Mistake(
        "forgets the inner derivative",
        cell="grad_F",
        edit={"x[:, None] * by_b": "by_b"},
        hint="Your columns for a and b are equal. How fast does a x + b change with a?",
    ),
    Mistake(
        "forgets the output weight",
        cell="grad_F",
        edit={"w * sigmoid_prime(z)": "sigmoid_prime(z)"},
        hint="If a neuron's output weight were 0, could its a or b change the output?",
    ),
]

COST = [
    Mistake(
        "cost as a mean",
        cell="cost",
        edit={"np.sum": "np.mean"},
        hint="This cost is a sum. The learning rate of step 11 was chosen for it.",
    ),
    Mistake(
        "cost as a norm",
        cell="cost",
        edit={"np.sum((F(x, omega) - y) ** 2)": "np.linalg.norm(F(x, omega) - y)"},
        hint="A norm takes a square root at the end. The cost does not.",
    ),
]

GRAD_J = [
    Mistake(
        "drops the factor 2",
        cell="grad_J",
        edit={"2 * (F": "(F"},
        hint="What is the derivative of a square?",
    ),
    Mistake(
        "gradient of the mean",
        cell="grad_J",
        edit={"@ grad_F(x, omega)": "@ grad_F(x, omega) / x.size"},
        hint="The cost is a sum, so its gradient is too. With a mean, training crawls.",
    ),
    Mistake(
        "errors with the wrong sign",
        cell="grad_J",
        edit={"2 * (F(x, omega) - y)": "2 * (y - F(x, omega))"},
        hint="The order of a difference does not matter in a square, but does in its derivative.",
    ),
]

GRAD_J_LOOP = [
    Mistake(
        "loops over the data",
        cell="grad_J",
        edit={"@ grad_F(x, omega)": "@ np.array([row for row in grad_F(x, omega)])"},
        code="rule.no-loops",
        hint="The values are right. One matrix product can add up the terms of all the points.",
    ),
]

TRAIN = [
    Mistake(
        "walks uphill",
        cell="train",
        edit={"omega - eta": "omega + eta"},
        hint="The gradient points uphill.",
    ),
    Mistake(
        "one step too few",
        cell="train",
        edit={"range(steps)": "range(1, steps)"},
        hint="Count the turns of your loop when `steps` is 1.",
    ),
    Mistake(
        "overwrites the start",
        cell="train",
        edit={"omega = omega - eta": "omega -= eta"},
        code="modified",
        hint="`-=` changes an array in place, so the caller loses the starting point.",
    ),
    Mistake(
        "stops when the cost rises",
        cell="train",
        edit={
            "omega = omega - eta": "new = omega - eta",
            "return omega": "    if J(new, x, y) > J(omega, x, y):\n            break\n"
            "        omega = new\n    return omega",
        },
        hint="Take every step, even one that overshoots.",
    ),
    Mistake(
        "stops on a plateau",
        cell="train",
        edit={
            "return omega": "    if np.linalg.norm(grad_J(omega, x, y)) < 1e-6:\n"
            "            break\n    return omega"
        },
        hint="Take every step, however small the gradient.",
    ),
    Mistake(
        "clips the gradient",
        cell="train",
        edit={"eta * grad_J(omega, x, y)": "eta * np.clip(grad_J(omega, x, y), -100, 100)"},
        hint="Step by the whole gradient, however large. Only the rate shortens the stride.",
    ),
]

LEARNED = [
    Mistake(
        "trained with other settings",
        cell="learned",
        edit={"eta=0.01": "eta=0.1"},
        code="value.content",
        hint="Check the start, the rate and the number of steps. A longer stride is not faster.",
    ),
]

LEARNED_COST = [
    Mistake(
        "reports the cost before training",
        cell="learned",
        edit={"J(omega_learned": "J(OMEGA_START"},
        gives=lambda: reference.J(OMEGA_START, x, y),
        hint="That is the cost at the start. `train` returns new parameters and keeps the old.",
    ),
]

PLOT_FIT = [
    Mistake(
        "ignores its argument",
        cell="plot_fit",
        edit={"F(grid, omega)": "F(grid, omega_learned)"},
        code="figure.data",
        about="Curve",
        hint="Draw `f`, and the network of the argument `omega`, on a fine grid from 0 to 1.",
    ),
    Mistake(
        "labels without a legend",
        cell="plot_fit",
        edit={"plt.legend()": "pass"},
        code="figure.labels",
        about="legend",
        hint="Give each line a `label`, then ask for the legend that shows them.",
    ),
    Mistake(
        "legend swapped",
        cell="plot_fit",
        edit={"plt.legend()": 'plt.legend(["network", "true curve"])'},
        code="figure.untrue",
        about="legend",
        hint=IN_ORDER,
    ),
    Mistake(
        "formulas swapped in the legend",
        cell="plot_fit",
        edit={"plt.legend()": 'plt.legend(["F(x, ω)", "f(x)"])'},
        code="figure.untrue",
        about="legend",
        hint=IN_ORDER,
    ),
    Mistake(
        "F and f swapped in the legend",
        cell="plot_fit",
        edit={"plt.legend()": 'plt.legend(["$F$: our neurons", "$f$: what they imitate"])'},
        code="figure.untrue",
        about="legend",
        hint=IN_ORDER,
    ),
]

_SAME_CURVE = "The line still follows the same curve over all of the interval asked for."

HARMLESS = {
    "data_plot: np.linspace(0, 1, 200) → np.linspace(0, 1, 201)": _SAME_CURVE,
    "sigmoid_plot: np.linspace(-6, 6, 200) → np.linspace(-6, 6, 201)": _SAME_CURVE,
    "plot_fit: np.linspace(0, 1, 200) → np.linspace(0, 1, 201)": _SAME_CURVE,
}
