"""Handwritten digits, with loops, lists and plain pyplot calls."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import svm


def split_in_half(X, y):
    half = int(len(X) / 2)
    return [X[:half], X[half:], y[:half], y[half:]]


def fit_linear(X, y):
    rows = []
    for row in X:
        rows.append([1.0, *row])
    A = np.array(rows)
    return np.linalg.pinv(A.T @ A) @ A.T @ y


def predict_linear(w, X):
    digits = []
    for row in X:
        output = w[0] + np.dot(w[1:], row)
        digit = 0
        while digit < 9 and output >= digit + 0.5:
            digit += 1
        digits.append(digit)
    return digits


def confusion_frame(df):
    counts = [[0] * 10 for _ in range(10)]
    for label, prediction in zip(df["label"], df["prediction"], strict=True):
        counts[int(label)][int(prediction)] += 1
    for i in range(10):
        total = sum(counts[i])
        if total > 0:
            counts[i] = [count / total for count in counts[i]]
    return pd.DataFrame(counts)


def results(labels, predictions):
    df = pd.DataFrame()
    df["label"] = list(labels)
    df["prediction"] = predictions
    return df


w = fit_linear(X_train, y_train)
df_train_linear = results(y_train, predict_linear(w, X_train))
df_test_linear = results(y_test, predict_linear(w, X_test))
conf_train_linear = confusion_frame(df_train_linear)
conf_test_linear = confusion_frame(df_test_linear)


def draw_panel(position, conf, title):
    plt.subplot(1, 2, position)
    plt.imshow(conf.values, cmap="Blues")
    plt.colorbar()
    plt.title(title)
    plt.xlabel("guess")
    plt.ylabel("truth")


def plot_confusions(conf_train, conf_test):
    plt.figure(figsize=(10, 4))
    draw_panel(1, conf_train, "First half")
    draw_panel(2, conf_test, "Second half")
    plt.show()


def class_probabilities(W, X):
    odds = np.ones((len(X), 10))
    odds[:, 1:] = np.exp(np.dot(X, W))
    totals = np.sum(odds, axis=1)
    for k in range(10):
        odds[:, k] = odds[:, k] / totals
    return odds


def log_likelihood(W, X, y):
    p = class_probabilities(W, X)
    total = 0
    for n in range(len(y)):
        total += math.log(p[n][y[n]])
    return total


def log_likelihood_gradient(W, X, y):
    p = class_probabilities(W, X)
    gradient = np.zeros(W.shape)
    for k in range(1, 10):
        gradient[:, k - 1] = np.dot((y == k) - p[:, k], X)
    return gradient


def fit_logistic(X, y, steps=1000):
    W = np.zeros((len(X[0]), 9))
    for step in range(steps):
        W += log_likelihood_gradient(W, X, y) / len(X)
        if step % 500 == 0:
            print(step, log_likelihood(W, X, y))
    return W


W_logistic = fit_logistic(X_train_scaled, y_train)


def predict_logistic(W, X):
    digits = []
    for row in class_probabilities(W, X):
        digits.append(list(row).index(max(row)))
    return digits


df_train_logistic = results(y_train, predict_logistic(W_logistic, X_train_scaled))
df_test_logistic = results(y_test, predict_logistic(W_logistic, X_test_scaled))
conf_train_logistic = confusion_frame(df_train_logistic)
conf_test_logistic = confusion_frame(df_test_logistic)

svm_model = svm.SVC(gamma=0.001)
svm_model.fit(X_train, y_train)
df_train_svm = results(y_train, svm_model.predict(X_train))
df_test_svm = results(y_test, svm_model.predict(X_test))


def accuracy(df):
    return len(df[df["label"] == df["prediction"]]) / len(df)


digit_ranking = pd.DataFrame(index=["linear", "logistic", "svm"], columns=["train", "test"])
digit_ranking.loc["linear"] = [accuracy(df_train_linear), accuracy(df_test_linear)]
digit_ranking.loc["logistic"] = [accuracy(df_train_logistic), accuracy(df_test_logistic)]
digit_ranking.loc["svm"] = [accuracy(df_train_svm), accuracy(df_test_svm)]
digit_ranking.sort_values("test", ascending=False, inplace=True)
print(digit_ranking)

# The line treats names as amounts, so its guesses pile up in the middle digits. The gaps show
# some overfitting, and only the support vector machine can bend its boundaries.

centred = X_train - np.mean(X_train, axis=0)
values, vectors = np.linalg.eigh(np.cov(centred.T))
digit_components = np.zeros((len(X_train), 2))
digit_components[:, 0] = centred @ vectors[:, -1]
digit_components[:, 1] = centred @ vectors[:, -2]
plt.figure()
for digit in range(10):
    points = digit_components[y_train == digit]
    plt.plot(points[:, 0], points[:, 1], ".", label=str(digit))
plt.xlabel("first direction")
plt.ylabel("second direction")
plt.legend()
plt.show()
