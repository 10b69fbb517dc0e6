"""What the hidden tests of `perceptron` ask, and how they drive a student's objects."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from sklearn.datasets import load_iris

from autograder import judge
from autograder.checks.mistakes import Mistake
from solutions import perceptron as reference
from solutions.perceptron import Adaline, Neuron

# Dice of which nothing is known but `roll`, and which have no throw to spare.
THROWS = [
    (judge.code(f"type('Die', (), {{'roll': iter({results}).__next__}})()"), len(results))
    for results in ([4, 2], [], [3], [5, 20, 20, 1, 9, 5, 3, 12, 7, 7, 2, 8])
]
EXAMPLE = {
    "input_vector": np.array([1, 0.2, 0.1, 0.05, 0.2]),
    "weights": np.array([0.2, 0.12, 0.4, 0.6, 0.9]),
}
EXAMPLE_NET_INPUT = 0.674
ADALINE_RUNS = [(0.01, 20), (0.0001, 100)]
SAVED: list[dict[str, Any]] = [
    {"eta": 0.25, "n_iter": 7, "weights": [1 / 7, -200 / 3, 2.5, 1e-12]},
    {"weights": [0.0, 3.0], "n_iter": 2, "eta": 1e-5 / 3},
]
# Whole numbers and halves, so that nothing is rounded. The perceptron meets net inputs of exactly 0
# with either label, and makes no mistake in its last epochs.
_CORNERS = np.array([[1, 0], [0, 1], [-1, 1], [2, -1]]), np.array([1, -1, -1, 1])
EXACT_LESSONS = [
    *[(*_CORNERS, eta, n_iter) for eta, n_iter in [(0.25, 6), (1, 2), (2**-30, 3), (0.5, 0)]],
    (np.array([[0.5, -2, 0]]), np.array([-1]), 0.125, 1),
    (np.array([[0, 0], [1, 2], [1, 2]]), np.array([-1.0, 1.0, -1.0]), 0.125, 3),  # No line will do.
    (np.array([[1.0], [-1.0]]), np.array([1, 1]), 0.25, 40),  # One class, and Adaline settles.
]

# A distance of 0 comes with either direction, so it is twice as likely as any other step.
_STEPS = [direction * distance for direction in (-1, 1) for distance in range(5)]
_MOVES = [move for move in product(_STEPS, _STEPS) if move != (0, 0)]
MOVES = {move: _MOVES.count(move) / len(_MOVES) for move in _MOVES}
STEPS = {step: sum(p for (dx, _), p in MOVES.items() if dx == step) for step in _STEPS}

WEIGHTS = [np.array([-1.0, -0.5, 1.0]), np.array([4.0, -1.0, 0.5])]
FLOWERS = [(5.25, 1.5), (6.5, 4.75), (2, 7), (7, 2), (0, 3.14159265358), (-1.5, "2e-7"), (2, 2)]
BAD_QUERIES = ["", "sl=5", "pl=2", "sl=Infinity&pl=2", "sl=5&pl=1e999", "sl=5&pl=1.2.3"] + [
    form % bad for form in ("sl=%s&pl=2", "sl=5&pl=%s") for bad in ("long", "", "nan", "-inf")
]
BAD_BODIES = [
    '{"sl": 5}',
    '{"pl": 2}',
    '{"sl": "long", "pl": 2}',
    '{"sl": 5, "pl": null}',
    '{"sl": [5, 6], "pl": 2}',
    '{"sl": 5, "pl": NaN}',
    '{"sl": 1e999, "pl": 2}',
    '{"sl": 5, "pl": "-inf"}',
    '{"sl": 5, "pl": [2]}',
    '{"sl": {}, "pl": 2}',
    '"sl pl"',
    "{}",
    "",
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
    near = [
        (x, w, bias, float(x @ w + bias + margin))
        for (x, w), bias in zip(pairs, (1.5, -2.0, 0), strict=True)
        for margin in (-0.5, -(2**-30), 0, 2**-30, 0.5)
    ]
    # Whole numbers beside a fraction, and a threshold of 0.
    whole = [(np.array([2]), np.array([-1]), bias, 0) for bias in (1.75, 2, 2.25)]
    return near + whole + [(np.array([1, 1]), np.array([0.25, 0.5]), 0, 0.75)]


@cache
def lessons() -> list[tuple[np.ndarray, np.ndarray, float, int]]:
    """Tuples (X, y, eta, n_iter). No net input is within rounding of 0, except at the start."""
    rng = np.random.default_rng(2)
    cases = []
    # On the last, Adaline's cost grows without bound.
    sizes = [(3, 1, 0.1, 2), (8, 2, 0.05, 6), (20, 4, 0.02, 5), (3, 3, 0.1, 2), (110, 2, 0.3, 4)]
    for size, features, eta, n_iter in sizes:
        y = np.resize([-1, 1, 1], size)
        cases.append((rng.normal(y[:, None], 1.5, (size, features)).round(3), y, eta, n_iter))
    return cases


@cache
def scene() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, y and weights, far from the irises. The boundary runs through points of both classes."""
    X = np.random.default_rng(3).uniform([-9, 10], [-3, 14], (30, 2))
    weights = np.array([-6.0, 1.0, 1.0])
    return X, np.resize([-1, 1], len(X)), weights


def require_learner(name: str, mistakes: Sequence[Mistake]) -> None:
    """The student's class `name` learns as the reference does, and afresh on every call."""
    kind = getattr(reference, name)
    options: dict[str, Any] = {"rtol": 1e-9, "atol": 1e-13, "mistakes": mistakes}
    judge.function(name, kind, lessons() + EXACT_LESSONS, through=_train, **options)
    judge.function(name, kind, [lessons()[1][:2]], through=_retrain, **options)


def _train(kind: Any, X: np.ndarray, y: np.ndarray, eta: float, n_iter: int) -> Any:
    """A new model with eta and n_iter, fitted to X and y"""
    model = kind(eta, n_iter)
    judge.holds(hasattr(model, "fit"), "The model has no method `fit`.")
    returned = model.fit(X, y)
    same_kind = judge.kind(returned) == judge.kind(model)
    judge.holds(same_kind and returned == model, "`fit` does not return the model.")
    return _learnt(model)


def _retrain(kind: Any, X: np.ndarray, y: np.ndarray) -> Any:
    """A default model, fitted to other data and then to X and y, beside another"""
    model = kind()
    model.fit(X[:, :1], y)
    model.fit(X, -y)
    model.fit(X, y)
    kind().fit(X[:2], y[:2])
    return _learnt(model) | {"predict(X)": model.predict(X)}


def _learnt(model: Any) -> dict[str, Any]:
    history = "cost_" if judge.kind(model) == "Adaline" else "errors_"
    learnt = {history: getattr(model, history), "w_": model.w_}
    judge.holds(isinstance(learnt["w_"], np.ndarray), "`w_` is not a NumPy array.")
    judge.holds(isinstance(learnt[history], list), f"`{history}` is not a list.")
    return learnt


def instance(name: str, *args: Any) -> Any:
    """A new object of the student's class `name`."""
    made = judge.call(name, *args)
    judge.holds(isinstance(made, judge.Handle), f"`{name}` should be a class.")
    return made


def require_fair_dice() -> None:
    dice = {6: instance("Dice"), **{sides: instance("Dice", sides) for sides in (11, 1, 1000)}}
    rolls = {}
    for sides, die in dice.items():
        judge.equal(die.sides, sides, "the attribute sides")
        rolls[sides] = judge.repeat(die.roll, 5 if sides == 1 else 6000)
        judge.holds(set(map(type, rolls[sides])) == {int}, "`roll` does not return an integer.")
        fair = dict.fromkeys(range(1, sides + 1), 1 / sides)
        judge.distribution(rolls[sides], fair, f"rolls of a {sides}-sided die")
    # A bias that is slight on each face adds up over many.
    quarters = (np.array(rolls[1000]) - 1) // 250 + 1
    judge.distribution(quarters, dict.fromkeys([1, 2, 3, 4], 1 / 4), "quarters of a 1000-sided die")
    pairs = dict.fromkeys(product(range(1, 7), repeat=2), 1 / 36)
    judge.distribution(_in_pairs(rolls[6]), pairs, "pairs of rolls")
    first, second = (judge.repeat(instance("Dice").roll, 30) for _ in range(2))
    judge.holds(first != second, "Two new dice give the same throws.")
    judge.avoids("Dice", "random.seed", "numpy.random.seed")


def require_random_walks() -> None:
    for num_points in (1, 3):
        judge.equal(_new_walk(num_points)[1][:, 0], [0, 0], "The first point")
    walk, first = _new_walk(300)
    judge.equal(_refilled(walk, 300), first, "A full walk that was filled again")
    more = _refilled(walk, 10_000)
    judge.equal(more[:, :300], first, "The start of a walk that was extended")
    dx, dy = (steps.tolist() for steps in np.diff(more).astype(int))
    judge.holds(np.diff(more).any(axis=0).all(), "The walk sometimes stays where it is.")
    judge.holds(np.all(more % 1 == 0), "The walk leaves the grid of whole numbers.")
    judge.distribution(dx, STEPS, "steps in x")
    judge.distribution(dy, STEPS, "steps in y")
    judge.distribution(list(zip(dx, dy, strict=True)), MOVES, "moves")
    pairs = {(one, next_): STEPS[one] * STEPS[next_] for one, next_ in product(STEPS, repeat=2)}
    judge.distribution(_in_pairs(dx), pairs, "pairs of steps in x")
    judge.holds(not np.array_equal(_new_walk(300)[1], first), "Two new walks take the same path.")


def _in_pairs(draws: list[int]) -> list[tuple[int, int]]:
    return list(zip(draws[::2], draws[1::2], strict=False))


def _new_walk(num_points: int) -> tuple[Any, np.ndarray]:
    walk = instance("RandomWalk", num_points)
    walk.fill_walk()
    return walk, points_of(walk, num_points)


def _refilled(walk: Any, num_points: int) -> np.ndarray:
    judge.set_attribute(walk, "num_points", num_points)
    walk.fill_walk()
    return points_of(walk, num_points)


def points_of(walk: Any, length: int | None = None) -> np.ndarray:
    """A student's walk as two rows, x and y."""
    xs, ys = walk.x_values, walk.y_values
    judge.holds(isinstance(xs, list) and isinstance(ys, list), "The values are no longer lists.")
    x = judge.array(xs, (length,), "x_values")
    return np.array([x, judge.array(ys, x.shape, "y_values")])


@cache
def cost_curves() -> list[judge.Line]:
    """Epochs may be counted from 0 or from 1."""
    return [_cost_curve(eta, n_iter) for eta, n_iter in ADALINE_RUNS]


def require_epochs(number: int) -> None:
    """That curve of `cost_curves` runs along the epochs."""
    costs = cost_curves()[number].y
    from_0, from_1 = (judge.Line(np.arange(len(costs)) + first, costs) for first in (0, 1))
    judge.any_of(lambda: judge.figure(from_0), lambda: judge.figure(from_1))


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


def require_regions() -> None:
    """The points have a colour for each true class, or one for all."""
    points, labels, weights = scene()
    ours, theirs = neurons(weights)
    across, up = zip(points.min(axis=0), points.max(axis=0), strict=True)

    def require(classes: np.ndarray) -> None:
        judge.figure(
            judge.Regions(ours.predict, x=across, y=up, behind=True, solid=True, rtol=0.002),
            judge.Points(*points.T, style="markers", classes=classes),
            drawn_by=("plot_decision_regions", points, labels, theirs),
            same_axes=True,
            new_figure=False,
        )

    judge.any_of(lambda: require(labels), lambda: require(abs(labels)))


def require_saving() -> None:
    """The first model is as if loaded, and the second as if fitted."""
    models = [instance("Perceptron", saved["eta"], saved["n_iter"]) for saved in SAVED]
    judge.set_attribute(models[1], "errors_", [1, 0])
    for model, saved in zip(models, SAVED, strict=True):
        judge.set_attribute(model, "w_", np.array(saved["weights"]))
        text = judge.call("to_json", model)
        try:
            written = json.loads(text)
        except (TypeError, ValueError, RecursionError):
            raise judge.Failure("`to_json` does not return a string of valid JSON.") from None
        judge.holds(isinstance(text, str), "`to_json` does not return a string.")
        _require_saved(written, saved, "What `to_json` saves")
        judge.holds(isinstance(model.w_, np.ndarray), "`to_json` has changed the model's `w_`.")
        _require_saved(_described(model), saved, "The model after `to_json`")


def require_loading() -> None:
    models = [judge.call("from_json", json.dumps(saved)) for saved in SAVED]
    for model, saved in zip(models, SAVED, strict=True):
        kind = judge.kind(model)
        judge.holds(kind == "Perceptron", f"`from_json` returns a {kind}, not a Perceptron.")
        judge.holds(isinstance(model.w_, np.ndarray), "The loaded `w_` is not a NumPy array.")
        _require_saved(_described(model), saved, "What `from_json` loads")
        judge.holds(not _has_made_mistakes(model), "`from_json` trains the model.")


def _has_made_mistakes(model: Any) -> bool:
    try:
        return bool(model.errors_)
    except judge.Failure:  # It has no such attribute.
        return False


def _described(model: Any) -> dict[str, Any]:
    return {"eta": model.eta, "n_iter": model.n_iter, "weights": model.w_}


def _require_saved(actual: Any, saved: dict[str, Any], what: str) -> None:
    judge.equal(actual, saved, what, rtol=1e-14, atol=0)
    judge.holds(isinstance(actual["n_iter"], int), f"{what} has an `n_iter` that is no integer.")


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


def require_predictions(send: Callable[[Any, str], Any], *forms: str) -> None:
    """Two models are served at once. Each of `forms` writes a request, given the two lengths."""
    served = [serve(weights) for weights in WEIGHTS]
    for (model, client), form, flowers in zip(served, forms, [FLOWERS, FLOWERS[:4]], strict=True):
        for sl, pl in flowers:
            request, reply = send(client, form % {"sl": sl, "pl": pl})
            require_status(200, request, reply)
            features = np.array([sl, pl], float)
            expected = {"features": features, "predicted_class": int(model.predict(features))}
            answer, what = reply.get_json(silent=True), f"The answer to {request}"
            judge.equal(answer, expected, what, rtol=1e-12, atol=0)


def require_refusals() -> None:
    _, client = serve(WEIGHTS[0])
    good = [get(client, "sl=5&pl=2"), post(client, '{"sl": 5, "pl": 2}')]
    judge.holds(any(reply.status_code != 400 for _, reply in good), "Good input is refused too.")
    for query in BAD_QUERIES:
        require_status(400, *get(client, query))
    for body in BAD_BODIES:
        require_status(400, *post(client, body))
    require_status(400, "POST /predict_post without a body", client.post("/predict_post"))
    misplaced = client.post("/predict_post?sl=5&pl=2", data={"sl": 5, "pl": 2})
    require_status(400, "POST /predict_post?sl=5&pl=2 with a form for its body", misplaced)
