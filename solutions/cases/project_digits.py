"""Hidden inputs for the digits project, and the checks that its three models share."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.svm import SVC

from autograder import judge
from solutions import project_digits as reference

X_TRAIN, X_TEST, Y_TRAIN, Y_TEST = reference.split_in_half(*load_digits(return_X_y=True))
HALVES = {"train": (X_TRAIN, Y_TRAIN), "test": (X_TEST, Y_TEST)}
MODELS = ["linear", "logistic", "svm"]
BLENDS = (X_TEST[:30] + X_TEST[30:60]) / 2


def sample(n: int, d: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Logistic weights W, inputs X and labels y, of which the first is the reference class."""
    rng = np.random.default_rng([n, d])
    y = np.append(0, rng.integers(10, size=n - 1))
    return rng.normal(size=(d, 9)).round(1), rng.normal(size=(n, d)).round(2), y


SAMPLES = [sample(3, 2), sample(10, 4), sample(61, 7), sample(1, 3), sample(9, 9), sample(4, 1)]
# Pixels may be integers, and the reference class need not occur.
SAMPLES.append(
    (sample(7, 10)[0] / 4, np.arange(70).reshape(7, 10) ** 2 % 11 // 3, 9 - np.arange(7))
)
# With weights of one sign, the reference class is sometimes the most probable.
INPUTS = [(weights, X) for W, X, _ in SAMPLES for weights in (W, np.abs(W))]
# Exponents near the limit that the task promises, and then a very close race.
INPUTS.append((np.array([[80.0, 83, 81, 85, 84, 79, 82, 78, 77]]), np.array([[1], [-1], [1e-4]])))
# The label's probability is 1.4e-11, so the largest guard allowed moves its logarithm by 0.07.
UNLIKELY = [(25 * np.eye(1, 9), np.ones((1, 1)), np.array([3]))]
SPLITS = [(X, y) for _, X, y in [*SAMPLES, sample(2, 3)] if len(y) > 1]
# One vector of weights fits these best, whereas many fit the singular ones.
REGRESSIONS = [(X, y) for X, y in SPLITS if len(y) > X.shape[1] + 1]
_, FEW_X, FEW_Y = sample(12, 3)
SINGULAR = [
    (X_TEST[:80], Y_TEST[:80]),
    (FEW_X[:, [0, 1, 2, 1]], FEW_Y),
    (np.insert(FEW_X, 1, 5, axis=1), FEW_Y),
    (np.insert(FEW_X * [0.1, 1, 100], 0, 0, axis=1), FEW_Y),
    SAMPLES[-1][1:],  # Fewer rows than weights.
    SAMPLES[3][1:],
]
TRAININGS = [
    *(judge.case(X, y, steps=steps) for X, y in SPLITS[:3] for steps in (1, 4)),
    judge.case(*SPLITS[0], steps=0),
    judge.case(*SAMPLES[-1][1:], 2),
    judge.case(*SAMPLES[3][1:], steps=3),
    judge.case(*SPLITS[1]),
]
# The odd intercept keeps every output away from a tie between two digits.
LINEAR_MODELS = [(np.append(4.23456, 4 * W[:, 0]), X) for W, X in INPUTS]
# Either side of every tie, and beyond the range of small integer types.
OUTPUTS = np.append(np.add.outer(np.arange(-1.5, 11), [-1e-4, 1e-4]), [-252, 260, 65_540])
LINEAR_MODELS.append((np.array([0, 1]), OUTPUTS[:, None]))


def fitted_values(fit_linear: Callable, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """w = fit_linear(X, y); w[0] + X @ w[1:]"""
    w = judge.array(fit_linear(X, y), (X.shape[1] + 1,), "the weights")
    return w[0] + X @ w[1:]


def frame(labels: Any, predictions: Any) -> pd.DataFrame:
    return pd.DataFrame({"label": labels, "prediction": predictions})


FRAMES = [
    frame([1, 1, 1, 1, 8], [1, 1, 1, 7, 7]),
    frame(*np.random.default_rng(2).integers(10, size=(2, 150))),
]
CONFUSIONS = [reference.confusion_frame(df) for df in FRAMES]
FRAMES += [
    # Neither the index nor the order of the columns means anything.
    frame([9, 0, 9, 4, 9, 0], [0, 0, 9, 5, 0, 2]).set_axis([12, 3, 0, 7, 1, 40]).iloc[:, ::-1],
    frame([6], [2]),
    frame([5] * 300, [5] * 299 + [3]),
]


def relabelled(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Scaled images under new names, so that nothing learnt in the notebook fits them."""
    return X_TEST[:n] / 16, np.random.default_rng(3).permutation(10)[Y_TEST[:n]]


def network_lesson() -> tuple[np.ndarray, ...]:
    """(X, y, X_new), and the labels of X_new."""
    X, y = relabelled(400)
    return X[:300], y[:300], X[300:], y[300:]


def judge_accuracy(predictions: Any, y: np.ndarray, at_least: float) -> None:
    accuracy = np.mean(judge.array(predictions, y.shape, "the predictions") == y)
    judge.holds(accuracy > 0.25, "The predictions are no better than guessing.")
    message = f"Only {accuracy:.0%} of the digits are right; the task asks for {at_least:.0%}."
    judge.holds(accuracy >= at_least, message)


@cache
def weights() -> np.ndarray:
    return reference.fit_logistic(X_TRAIN / 16, Y_TRAIN)


@cache
def svm() -> SVC:
    return SVC(gamma=0.001).fit(X_TRAIN, Y_TRAIN)


@cache
def true_frame(model: str, half: str) -> pd.DataFrame:
    X, y = HALVES[half]
    if model == "svm":
        return frame(y, svm().predict(X))
    return frame(y, reference.predict_linear(reference.fit_linear(X_TRAIN, Y_TRAIN), X))


def judge_linear_frames(**options: Any) -> None:
    for half in HALVES:
        judge.variable(f"df_{half}_linear", true_frame("linear", half), **options)


def judge_logistic_frames(**options: Any) -> None:
    """From the student's own weights, whose small differences could tip a close prediction."""
    W = judge.array(judge.value("W_logistic"), (64, 9), "`W_logistic`")
    for half, (X, y) in HALVES.items():
        predictions = reference.predict_logistic(W, X / 16)
        judge.holds(np.ptp(predictions) > 0, "The model predicts the same digit for every image.")
        judge.variable(f"df_{half}_logistic", frame(y, predictions), **options)


def own_frame(model: str, half: str) -> pd.DataFrame:
    """The student's frame of labels and predictions, as numbers."""
    name, y = f"df_{half}_{model}", HALVES[half][1]
    df = judge.like(judge.value(name), frame(y, y), name)
    columns = [judge.array(df[column], y.shape, name) for column in ("label", "prediction")]
    return frame(*columns).astype(int)


def judge_confusions(model: str, **options: Any) -> None:
    """Both confusion frames must follow from the student's own predictions."""
    for half in HALVES:
        name, expected = f"conf_{half}_{model}", reference.confusion_frame(own_frame(model, half))
        judge.holds(np.ptp(expected.to_numpy(), axis=0).any(), f"`{name}` has ten equal rows.")
        judge.variable(name, expected, **options)


def own_ranking() -> pd.DataFrame:
    """The accuracies of the student's own predictions, best test score first."""

    def accuracy(model: str, half: str) -> float:
        df = own_frame(model, half)
        return (df["label"] == df["prediction"]).mean()

    scores = {half: {model: accuracy(model, half) for model in MODELS} for half in HALVES}
    ranking = pd.DataFrame(scores).sort_values("test", ascending=False)
    judge.holds(ranking["test"].nunique() > 1, "The three models have the same score.")
    return ranking


@cache
def components() -> np.ndarray:
    return PCA(2, svd_solver="full").fit_transform(X_TRAIN)


def judge_heatmaps(mistakes: judge.Mistakes) -> None:
    """Half of the points are for the data. A figure that has everything is drawn only once."""
    call = ("plot_confusions", *CONFUSIONS)
    train, test = (conf.to_numpy() for conf in CONFUSIONS)
    with judge.part(1 / 2, mistakes=mistakes):
        judge.figure(
            judge.Image(train, contrast=True, upright=True, numbered=True, means="train first"),
            judge.Image(test, contrast=True, upright=True, numbered=True, means="test second"),
            drawn_by=call,
            new_figure=True,
            grid=(1, 2),
            panel_titles=True,
            unit="share",
            title=("train or test", "train", "test", "first", "second", "held"),
            xlabel=True,
            ylabel=True,
            xmeans="prediction guess",
            ymeans="label true truth actual",
        )
        return
    heatmaps = judge.Image(train, contrast=True), judge.Image(test, contrast=True)
    judge.figure(*heatmaps, drawn_by=call, mistakes=mistakes)


def judge_svm() -> None:
    model = judge.handle("svm_model")
    judge.equal(model.predict(BLENDS), svm().predict(BLENDS), "A new prediction")
    judge.equal(model.shape_fit_, X_TRAIN.shape, "The shape of the data that it was fitted on")
    for setting in ("gamma", "C", "kernel", "class_weight", "tol", "max_iter", "break_ties"):
        judge.equal(getattr(model, setting), getattr(svm(), setting), f"`svm_model.{setting}`")
