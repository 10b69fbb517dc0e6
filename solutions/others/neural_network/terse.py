"""A neural network with tanh, einsum and a direct backward pass, drawn by pandas and seaborn."""

from functools import reduce

import pandas as pd
import seaborn as sns

data = pd.DataFrame({"x": x_data, "y": y_data, "f": f(x_data)})
ax = data.plot.scatter("x", "y", s=4, label="data")
sns.lineplot(data, x="x", y="f", color="black", label="truth", ax=ax)

J_f = np.linalg.norm(data.f - data.y) ** 2


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def sigmoid_prime(z):
    return 0.25 / np.cosh(z / 2) ** 2


z = np.linspace(6, -6, 25)
pd.DataFrame({"value": sigmoid(z), "slope": sigmoid_prime(z)}, z).plot(
    xlabel="$z$", ylabel=r"$\sigma$", marker="o"
)


def F(x, omega):
    a, b, w = omega.reshape(3, -1)
    return w @ sigmoid(np.outer(a, x) + b[:, None]) / w.size


# Chain rule: the gradient in (a_i, b_i, w_i) is (w_i s' x, w_i s', s) / n, at a_i x + b_i.
def grad_F(x, omega):
    a, b, w = omega.reshape(3, -1, 1)
    slope = w * sigmoid_prime(z := a * x + b)
    return np.r_[slope * x, slope, sigmoid(z)].T / w.size


def J(omega, x, y):
    return (residual := F(x, omega) - y) @ residual


def grad_J(omega, x, y):
    a, b, w = omega.reshape(3, -1, 1)
    s = sigmoid(a * x + b)
    back = w * s * (1 - s)
    return 2 / w.size * np.einsum("pik,k->pi", [back * x, back, s], (w * s).mean(0) - y).ravel()


def train(omega, x, y, eta, steps):
    return reduce(lambda point, _: point - eta * grad_J(point, x, y), range(steps), omega)


J_learned = J(omega_learned := train(OMEGA_START, x_data, y_data, 1e-2, 10**4), x_data, y_data)


def plot_fit(omega):
    x = np.sort(x_data)
    curves = pd.DataFrame({"network": F(x, omega), "truth": f(x)}, x)
    sns.relplot(curves, kind="line", height=3).set_axis_labels("x", "y")


plot_fit(omega_learned)

# A training cost under J_f is fitted noise, which a held-out sample would expose. A tenth of the
# rate needs ten times the steps; ten times the rate overshoots.
