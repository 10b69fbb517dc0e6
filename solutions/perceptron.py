"""From a first class to a classifier behind a web service: the perceptron and Adaline."""

import json
import random
from itertools import cycle
from typing import Any, Self

import matplotlib.pyplot as plt
import numpy as np
from flask import Flask, abort, request


class TrickDice:
    """A die that shows the given results in turn, again and again."""

    def __init__(self, results: list[int]) -> None:
        self.upcoming = cycle(results)

    def roll(self) -> int:
        return next(self.upcoming)


class Dice:
    """A fair die whose faces are numbered from 1 to `sides`."""

    def __init__(self, sides: int = 6) -> None:
        self.sides = sides

    def roll(self) -> int:
        """The result of one throw."""
        return random.randint(1, self.sides)


def roll_many(die: Dice | TrickDice, n: int) -> list[int]:
    """The results of `n` throws of `die`, in order."""
    return [die.roll() for _ in range(n)]


class RandomWalk:
    """A walk on the grid of whole numbers that starts at (0, 0)."""

    def __init__(self, num_points: int = 5000) -> None:
        self.num_points = num_points
        self.x_values = [0]
        self.y_values = [0]

    def fill_walk(self) -> None:
        """Add moves until the walk has `num_points` points, counting the start."""
        while len(self.x_values) < self.num_points:
            dx = random.choice([-1, 1]) * random.randint(0, 4)
            dy = random.choice([-1, 1]) * random.randint(0, 4)
            if dx != 0 or dy != 0:
                self.x_values.append(self.x_values[-1] + dx)
                self.y_values.append(self.y_values[-1] + dy)


def fire(x: np.ndarray, w: np.ndarray, bias: float, threshold: float) -> int:
    """1 if the net input reaches the threshold, and 0 if not."""
    return int(x @ w + bias >= threshold)


class Neuron:
    """A classifier with the bias in `w_[0]` and one weight per feature in `w_[1:]`."""

    w_: np.ndarray

    def __init__(self, eta: float = 0.01, n_iter: int = 10) -> None:
        self.eta = eta
        self.n_iter = n_iter

    def net_input(self, X: np.ndarray) -> np.ndarray:
        """The bias plus the weighted sum, for one example or for each row of a matrix."""
        return self.w_[0] + np.asarray(X) @ self.w_[1:]

    def predict(self, X: np.ndarray) -> np.ndarray:
        """+1 where the net input is at least 0, and -1 elsewhere."""
        return np.where(self.net_input(X) < 0, -1, 1)


class Perceptron(Neuron):
    """A neuron that corrects its weights after each example that it gets wrong."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Learn `w_` from zeros, and list each epoch's number of mistakes in `errors_`."""
        self.w_ = np.zeros(X.shape[1] + 1)
        self.errors_: list[int] = []
        for _ in range(self.n_iter):
            wrong = 0
            for x, label in zip(X, y, strict=True):
                if miss := label - self.predict(x):
                    self.w_ += self.eta * miss * np.append(1, x)
                    wrong += 1
            self.errors_.append(wrong)
        return self


class Adaline(Neuron):
    """A neuron that fits its net input to the labels by batch gradient descent."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Learn `w_` from zeros, and list the cost before each epoch's step in `cost_`."""
        self.w_ = np.zeros(X.shape[1] + 1)
        self.cost_: list[float] = []
        for _ in range(self.n_iter):
            residuals = y - self.net_input(X)
            self.cost_.append(residuals @ residuals / 2)
            self.w_ += self.eta * np.append(residuals.sum(), residuals @ X)
        return self


def plot_decision_regions(X: np.ndarray, y: np.ndarray, classifier: Neuron) -> None:
    """Colour the plane by the predicted class, and draw the examples on top."""
    ticks = np.linspace(X.min(axis=0) - 1, X.max(axis=0) + 1, 200)
    across, up = np.meshgrid(ticks[:, 0], ticks[:, 1])
    classes = classifier.predict(np.column_stack([across.ravel(), up.ravel()]))
    plt.contourf(across, up, classes.reshape(across.shape), cmap="coolwarm", alpha=0.3)
    plt.scatter(X[:, 0], X[:, 1], c=y, cmap="coolwarm")


def to_json(model: Perceptron) -> str:
    """The settings and weights of a fitted model, as JSON text."""
    return json.dumps({"eta": model.eta, "n_iter": model.n_iter, "weights": model.w_.tolist()})


def from_json(text: str) -> Perceptron:
    """The model that `to_json` saved as `text`, ready to predict."""
    saved = json.loads(text)
    model = Perceptron(saved["eta"], saved["n_iter"])
    model.w_ = np.array(saved["weights"])
    return model


def create_app(model: Neuron) -> Flask:
    """A web application that answers with the predictions of `model`."""
    app = Flask(__name__)

    def answer(fields: Any) -> dict:
        try:
            features = np.array([float(fields["sl"]), float(fields["pl"])])
        except (KeyError, TypeError, ValueError, OverflowError):
            abort(400, "Give the numbers sl and pl.")
        if not np.isfinite(features).all():
            abort(400, "The lengths must be finite.")
        return {"features": features.tolist(), "predicted_class": int(model.predict(features))}

    @app.get("/predict_get")
    def predict_get() -> dict:
        return answer(request.args)

    @app.post("/predict_post")
    def predict_post() -> dict:
        return answer(request.get_json(silent=True))

    return app
