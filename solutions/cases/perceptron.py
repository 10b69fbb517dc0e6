"""What the hidden tests of `perceptron` ask, and how they drive a student's objects."""

import json
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from sklearn.datasets import load_iris

from autograder import judge
from solutions.perceptron import Adaline, Neuron

# A die of which nothing is known but `roll`. It shows 9, 8, 7 and so on.
_COUNTDOWN = judge.code("type('Die', (), {'roll': iter(range(9, -99, -1)).__next__})()")
THROWS = [(_COUNTDOWN, n) for n in (2, 0, 1, 12)]
EXAMPLE = {
    "input_vector": np.array([1, 0.2, 0.1, 0.05, 0.2]),
    "weights": np.array([0.2, 0.12, 0.4, 0.6, 0.9]),
}
EXAMPLE_NET_INPUT = 0.674
ADALINE_RUNS = [(0.01, 20), (0.0001, 100)]
SAVED = {"eta": 0.25, "n_iter": 7, "weights": [1 / 7, -200 / 3, 2.5, 1e-12]}
# Whole numbers and halves, so that nothing is rounded. The perceptron meets net inputs of exactly 0
# with either label, and makes no mistake in its last epochs.
EXACT_LESSONS = [(np.array([[1, 0], [0, 1], [-1, 1], [2, -1]]), np.array([1, -1, -1, 1]), 0.25, 6)]

# A distance of 0 comes with either direction, so it is twice as likely as any other step.
_STEPS = [direction * distance for direction in (-1, 1) for distance in range(5)]
_MOVES = [move for move in product(_STEPS, _STEPS) if move != (0, 0)]
MOVES = {move: _MOVES.count(move) / len(_MOVES) for move in _MOVES}
STEPS = {step: sum(p for (dx, _), p in MOVES.items() if dx == step) for step in _STEPS}

WEIGHTS = [np.array([-1.0, -0.5, 1.0]), np.array([4.0, -1.0, 0.5])]
FLOWERS = [(5.25, 1.5), (6.5, 4.75), (2, 7), (7, 2), (0, 3.14159)]
BAD_QUERIES = ["", "sl=5", "pl=2"] + [
    form % bad
    for form in ("sl=%s&pl=2", "sl=5&pl=%s")
    for bad in ("long", "", "nan", "inf", "-inf")
]
BAD_BODIES = [
    '{"sl": 5}',
    '{"pl": 2}',
    '{"sl": "long", "pl": 2}',
    '{"sl": 5, "pl": null}',
    '{"sl": [5, 6], "pl": 2}',
    '{"sl": 5, "pl": NaN}',
    '{"sl": 1e999, "pl": 2}',
    "[5, 2]",
    '["sl", "pl"]',
    "5",
    "null",
    "five",
]


@cache
def irises() -> tuple[np.ndarray, np.ndarray]:
    """The notebook's `X` and `y`."""
    iris = load_iris()
    return iris.data[:100, [0, 2]], np.where(iris.target[:100] == 0, -1, 1)


@cache
def stimuli() -> list[tuple[np.ndarray, np.ndarray, float, float]]:
    """Net inputs below, on and above the threshold, in binary fractions that add up exactly."""
    rng = np.random.default_rng(1)
    pairs = [rng.integers(-6, 7, (2, size)) / 2 for size in (2, 3, 5)]
    return [
        (x, w, bias, float(x @ w + bias + margin))
        for (x, w), bias, margin in product(pairs, (1.5, -2.0), (-0.5, 0, 2**-30, 0.5))
    ]


@cache
def lessons() -> list[tuple[np.ndarray, np.ndarray, float, int]]:
    """Tuples (X, y, eta, n_iter). No net input is within rounding of 0, except at the start."""
    rng = np.random.default_rng(2)
    cases = []
    for size, features, eta, n_iter in [(3, 1, 0.1, 2), (8, 2, 0.05, 6), (20, 4, 0.02, 5)]:
        y = np.resize([-1, 1, 1], size)
        cases.append((rng.normal(y[:, None], 1.5, (size, features)).round(3), y, eta, n_iter))
    return cases


@cache
def scene() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, y and weights, far from the irises and with a boundary through the points."""
    X = np.random.default_rng(3).uniform([-9, 10], [-3, 14], (30, 2))
    weights = np.array([-6.0, 1.0, 1.0])
    return X, np.where(X[:, 0] < -6, -1, 1), weights


def train_perceptron(kind: Any, X: np.ndarray, y: np.ndarray, eta: float, n_iter: int) -> Any:
    """Perceptron(eta, n_iter), fitted to X and y twice over"""
    model = _fitted_twice(kind(eta, n_iter), X, y)
    return {"errors_": model.errors_, "w_": model.w_}


def train_adaline(kind: Any, X: np.ndarray, y: np.ndarray, eta: float, n_iter: int) -> Any:
    """Adaline(eta, n_iter), fitted to X and y twice over"""
    model = _fitted_twice(kind(eta, n_iter), X, y)
    return {"cost_": model.cost_, "w_": model.w_}


def _fitted_twice(model: Any, X: np.ndarray, y: np.ndarray) -> Any:
    judge.holds(hasattr(model, "fit"), "The model has no method `fit`.")
    model.fit(X, y)
    returned = model.fit(X, y)
    same_kind = judge.kind(returned) == judge.kind(model)
    judge.holds(same_kind and returned == model, "`fit` does not return the model.")
    judge.holds(isinstance(model.w_, np.ndarray), "`w_` is not a NumPy array.")
    return model


def instance(name: str, *args: Any) -> Any:
    """A new object of the student's class `name`."""
    made = judge.call(name, *args)
    judge.holds(isinstance(made, judge.Handle), f"`{name}` should be a class.")
    return made


def filled_walk(num_points: int) -> np.ndarray:
    walk = instance("RandomWalk", num_points)
    walk.fill_walk()
    return points_of(walk, num_points)


def require_extension() -> None:
    """A walk that is filled anew, to a greater length, keeps its points."""
    walk = instance("RandomWalk", 5)
    walk.fill_walk()
    before = points_of(walk, 5)
    judge.set_attribute(walk, "num_points", 8)
    walk.fill_walk()
    judge.equal(points_of(walk, 8)[:, :5], before, "The start of a walk that was filled twice")


def points_of(walk: Any, length: int | None = None) -> np.ndarray:
    """A student's walk as two rows, x and y."""
    x = judge.array(walk.x_values, (length,), "x_values")
    return np.array([x, judge.array(walk.y_values, x.shape, "y_values")])


@cache
def cost_curves() -> list[judge.Line]:
    """Epochs may be counted from 0 or from 1."""
    return [_cost_curve(eta, n_iter) for eta, n_iter in ADALINE_RUNS]


@cache
def mistyped_curves() -> list[judge.Line]:
    """Those of the rates that a zero more or less makes of the right ones."""
    return [_cost_curve(eta, 10) for eta in (0.1, 0.001, 0.00001)]


def _cost_curve(eta: float, n_iter: int) -> judge.Line:
    means = f"adaline cost learning rate lr eta \N{GREEK SMALL LETTER ETA} {eta}"
    return judge.Line(None, Adaline(eta, n_iter).fit(*irises()).cost_, means=means)


def neurons(weights: np.ndarray) -> tuple[Neuron, Any]:
    """A neuron with these weights, and its twin in the student's process."""
    ours, theirs = Neuron(), judge.call("Neuron")
    ours.w_ = weights
    judge.set_attribute(theirs, "w_", weights)
    return ours, theirs


def saved_by_student() -> Any:
    """What the student's `to_json` says about the model that SAVED describes."""
    model = instance("Perceptron", SAVED["eta"], SAVED["n_iter"])
    judge.set_attribute(model, "w_", np.array(SAVED["weights"]))
    text = judge.call("to_json", model)
    try:
        return json.loads(text)
    except (TypeError, ValueError, RecursionError):
        raise judge.Failure("`to_json` does not return a string of valid JSON.") from None


def loaded_by_student() -> dict[str, Any]:
    """The model that the student's `from_json` makes of SAVED, described in the same way."""
    model = judge.call("from_json", json.dumps(SAVED))
    kind = judge.kind(model)
    judge.holds(kind == "Perceptron", f"`from_json` returns a {kind}, not a Perceptron.")
    judge.holds(isinstance(model.w_, np.ndarray), "The loaded `w_` is not a NumPy array.")
    return {"eta": model.eta, "n_iter": model.n_iter, "weights": model.w_}


def get(client: Any, query: str) -> tuple[str, Any]:
    """A request in words, and its reply."""
    return f"GET /predict_get?{query}", client.get(f"/predict_get?{query}")


def post(client: Any, body: str) -> tuple[str, Any]:
    reply = client.post("/predict_post", data=body, content_type="application/json")
    return f"POST /predict_post with {body}", reply


def serve(weights: np.ndarray) -> tuple[Neuron, Any]:
    """A neuron, and a test client of the student's application for its twin."""
    ours, theirs = neurons(weights)
    app = judge.call("create_app", theirs)
    judge.holds(isinstance(app, judge.Handle), "`create_app` does not return the application.")
    return ours, app.test_client()


def require_status(expected: int, request: str, reply: Any) -> None:
    status = reply.status_code
    judge.holds(status == expected, f"{request} gets status {status}, not {expected}.")


def require_predictions(send: Callable[[Any, str], Any], form: str) -> None:
    """Two models are served at once. `form` writes a request, given the two lengths."""
    for model, client in [serve(weights) for weights in WEIGHTS]:
        for flower in FLOWERS:
            request, reply = send(client, form % flower)
            require_status(200, request, reply)
            species = int(model.predict(np.array(flower)))
            expected = {"features": list(flower), "predicted_class": species}
            judge.equal(reply.get_json(silent=True), expected, f"The answer to {request}")


def require_refusals() -> None:
    _, client = serve(WEIGHTS[0])
    good = [get(client, "sl=5&pl=2"), post(client, '{"sl": 5, "pl": 2}')]
    judge.holds(any(reply.status_code != 400 for _, reply in good), "Good input is refused too.")
    for query in BAD_QUERIES:
        require_status(400, *get(client, query))
    for body in BAD_BODIES:
        require_status(400, *post(client, body))
    require_status(400, "POST /predict_post without a body", client.post("/predict_post"))
