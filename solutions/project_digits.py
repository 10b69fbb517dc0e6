"""Classifiers for 8x8 images of digits, and the tables that compare them.

Throughout, X holds one image in each row and y their labels, from 0 to 9.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def split_in_half(X: np.ndarray, y: np.ndarray) -> tuple:
    """X_train, X_test, y_train, y_test: the earlier half of the rows trains, the rest tests."""
    half = len(y) // 2
    return X[:half], X[half:], y[:half], y[half:]


def fit_linear(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The d + 1 least-squares weights for the d columns of X, with the intercept first."""
    design = np.column_stack([np.ones(len(X)), X])
    return np.linalg.lstsq(design, y)[0]


def predict_linear(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    """For each row of X, the digit nearest to the output of the linear model w."""
    output = w[0] + X @ w[1:]
    return np.clip(np.rint(output), 0, 9).astype(int)


def confusion_frame(df: pd.DataFrame) -> pd.DataFrame:
    """The 10 x 10 frame whose entry (i, j) is the share of the images of i predicted as j."""
    shares = pd.crosstab(df["label"], df["prediction"], normalize="index")
    return shares.reindex(index=range(10), columns=range(10), fill_value=0.0)


def plot_confusions(conf_train: pd.DataFrame, conf_test: pd.DataFrame) -> None:
    """Draw two confusion frames as heatmaps, side by side in one figure."""
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
    for ax, conf, title in zip(axes, [conf_train, conf_test], ["train", "test"], strict=True):
        image = ax.imshow(conf, vmin=0, vmax=1, cmap="Blues")
        ax.set(title=title, xlabel="prediction", ylabel="label")
        ax.set(xticks=conf.columns, yticks=conf.index)
    figure.colorbar(image, ax=axes, label="share of the row")


def class_probabilities(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The (N, 10) array of p_k(x_n), for weights W of shape (d, 9)."""
    logits = np.column_stack([np.zeros(len(X)), X @ W])
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))  # The shift cancels in the ratio.
    return odds / odds.sum(axis=1, keepdims=True)


def log_likelihood(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The sum, over the images, of the log of the probability of the true label."""
    of_true_label = class_probabilities(W, X)[np.arange(len(y)), y]
    return np.log(of_true_label).sum()


def log_likelihood_gradient(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of log_likelihood with respect to W, of shape (d, 9)."""
    surprise = np.eye(10)[y] - class_probabilities(W, X)
    return X.T @ surprise[:, 1:]


def fit_logistic(X: np.ndarray, y: np.ndarray, steps: int = 1000) -> np.ndarray:
    """The (d, 9) weights after so many steps of gradient descent on -log_likelihood / N."""
    W = np.zeros((X.shape[1], 9))
    for _ in range(steps):
        W = W + log_likelihood_gradient(W, X, y) / len(y)
    return W


def predict_logistic(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    """For each row of X, the most probable digit."""
    return class_probabilities(W, X).argmax(axis=1)


def network_predictions(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Train a small neural network on X and y, and return its digit for each row of X_new."""
    import torch
    from torch import nn

    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(X.shape[1], 64), nn.ReLU(), nn.Linear(64, 10))
    images, labels = torch.tensor(X).float(), torch.tensor(y)
    parameters = list(network.parameters())
    for _ in range(100):
        cost = nn.functional.cross_entropy(network(images), labels)
        for weights, slope in zip(parameters, torch.autograd.grad(cost, parameters), strict=True):
            weights.data -= slope
    return network(torch.tensor(X_new).float()).argmax(dim=1).numpy()
