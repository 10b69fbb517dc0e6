"""Right answers in terse NumPy, pandas and seaborn."""

from functools import reduce

import pandas as pd
import seaborn as sns


def add_ones(X):
    return np.pad(X, ((0, 0), (1, 0)), constant_values=1)


def predict(alpha, X):
    return np.einsum("ij,j", add_ones(X), alpha)


def mse(alpha, A, y):
    return np.linalg.norm(A @ alpha - y) ** 2 / y.size


def mse_gradient(alpha, A, y):
    return 2 * (A.T * (A @ alpha - y)).mean(axis=1)


def closed_form(A, y):
    return np.linalg.pinv(A) @ y


alpha_best = np.polyfit(X.ravel(), y, 1)[::-1]
y_ends = tuple(np.polyval(alpha_best[::-1], [0, 2]))
axes = sns.scatterplot(pd.DataFrame({"x": X.ravel(), "y": y}), x="x", y="y")
axes.axline((0, alpha_best[0]), slope=alpha_best[1], color="C1")


def batch_descent(A, y, eta, n_epochs):
    # A step is an affine map, so all the steps together are one matrix power.
    step = np.eye(A.shape[1] + 1)
    step[:-1] -= 2 * eta / len(y) * A.T @ np.c_[A, -y]
    return np.linalg.matrix_power(step, n_epochs)[:-1, -1]


alpha_by_rate = {eta: pd.Series(batch_descent(A, y, eta, 1000)) for eta in np.array(RATES)}
# The small rates converge, 0.1 sooner. 0.5 exceeds 2 / curvature, so every overshoot grows.


def stochastic_descent(A, y, rows):
    def step(alpha, draw):
        t, i = draw
        return alpha - learning_schedule(t) * mse_gradient(alpha, A[[i]], y[[i]])

    return reduce(step, enumerate(rows), np.zeros(A.shape[1]))


def constant_columns(X):
    return pd.DataFrame(X).diff().iloc[1:].eq(0).all().loc[lambda same: same].index


# It is collinear with the intercept and cannot be standardised. A rounded variance may miss 0.
