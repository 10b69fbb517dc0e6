"""Handwritten digits, with SciPy's softmax, pandas reshaping and pandas plotting."""

from functools import reduce

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import log_softmax, softmax
from sklearn.decomposition import PCA
from sklearn.metrics import confusion_matrix
from sklearn.svm import SVC


def split_in_half(X, y):
    return *np.split(X, [len(X) // 2]), *np.split(y, [len(y) // 2])


def fit_linear(X, y):
    slopes = np.linalg.lstsq(X - X.mean(0), y - y.mean())[0]
    return np.r_[y.mean() - X.mean(0) @ slopes, slopes]


def predict_linear(w, X):
    return np.ceil(X @ w[1:] + w[0] - 0.5).clip(0, 9)


def confusion_frame(df):
    shares = confusion_matrix(df.label, df.prediction, labels=range(10), normalize="true")
    return pd.DataFrame(shares).rename_axis(index="label", columns="prediction")


def frames(predict, scale=1):
    halves = (X_train, y_train), (X_test, y_test)
    return [pd.DataFrame({"prediction": predict(X / scale), "label": y}) for X, y in halves]


line = fit_linear(X_train, y_train)
df_train_linear, df_test_linear = linear = frames(lambda X: predict_linear(line, X))
conf_train_linear, conf_test_linear = map(confusion_frame, linear)


def plot_confusions(conf_train, conf_test):
    figure, panels = plt.subplot_mosaic([["train", "test"]], sharey=True)
    for (name, ax), conf in zip(panels.items(), (conf_train, conf_test), strict=True):
        image = ax.imshow(conf, vmin=0, vmax=1)
        ax.set_title(name, loc="left")
    figure.supxlabel("prediction")
    figure.supylabel("label")
    figure.colorbar(image, ax=[*panels.values()])
    return figure


def scores(W, X):
    return X @ np.insert(W, 0, 0, axis=1)


def class_probabilities(W, X):
    return softmax(scores(W, X), axis=1)


def log_likelihood(W, X, y):
    return np.choose(y, log_softmax(scores(W, X), axis=1).T).sum()


def log_likelihood_gradient(W, X, y):
    return X.T @ (np.eye(10)[y] - class_probabilities(W, X))[:, 1:]


def fit_logistic(X, y, steps=1000):
    start = np.zeros((X.shape[1], 9))
    return reduce(lambda W, _: W + log_likelihood_gradient(W, X, y) / y.size, range(steps), start)


def predict_logistic(W, X):
    return pd.DataFrame(scores(W, X)).idxmax(axis=1)


W_logistic = fit_logistic(X_train_scaled, y_train)
df_train_logistic, df_test_logistic = logit = frames(lambda X: predict_logistic(W_logistic, X), 16)
conf_train_logistic, conf_test_logistic = map(confusion_frame, logit)

svm_model = SVC(gamma=1e-3).fit(X_train, y_train)
df_train_svm, df_test_svm = machine = frames(svm_model.predict)

digit_ranking = (
    pd.Series({"linear": linear, "logistic": logit, "svm": machine}, name="frames")
    .apply(lambda both: pd.Series([df.label.eq(df.prediction).mean() for df in both]))
    .set_axis(["train", "test"], axis=1)
    .nlargest(3, "test")[["test", "train"]]
)

# Least squares imposes an order on categories, which smears its heatmap towards the middle.
# Logistic regression overfits a little and has flat boundaries; the kernel curves them.


def network_predictions(X, y, X_new):
    import torch

    X, X_new, y = torch.tensor(X), torch.tensor(X_new), torch.tensor(y)
    layers = torch.nn.Linear(X.shape[1], 32), torch.nn.Tanh(), torch.nn.Linear(32, 10)
    network = torch.nn.Sequential(*layers).double()
    for _ in range(250):
        error = torch.nn.functional.cross_entropy(network(X), y)
        slopes = torch.autograd.grad(error, [*network.parameters()])
        for weights, slope in zip(network.parameters(), slopes, strict=True):
            weights.data -= slope
    return network(X_new).argmax(1).numpy()


digit_components = pd.DataFrame(PCA(2).fit_transform(X_train) * [-1, 1], columns=["PC1", "PC2"])
digit_components.plot.scatter("PC1", "PC2", c=y_train, cmap="tab10")
