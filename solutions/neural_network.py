"""A network with one layer of sigmoid neurons, fitted to a noisy curve by gradient descent.

With `n` neurons, `omega` is one vector of length `3 n`: the input weights `a`, then the biases
`b`, then the output weights `w`.
"""

import numpy as np


def f(x: np.ndarray) -> np.ndarray:
    """The true curve, which the network never sees."""
    return 0.1 + np.sin(4 * np.cos(x)) ** 2


def measurements() -> tuple[np.ndarray, np.ndarray]:
    """500 random points of [0, 1], and the true curve there plus noise of deviation 0.1."""
    rng = np.random.default_rng(123456)
    x = rng.random(500)
    return x, f(x) + rng.normal(0, 0.1, x.size)


def sigmoid(z: np.ndarray) -> np.ndarray:
    """The sigmoid of each entry of `z`."""
    return 1 / (1 + np.exp(-z))


def sigmoid_prime(z: np.ndarray) -> np.ndarray:
    """The derivative of the sigmoid at each entry of `z`."""
    s = sigmoid(z)
    return s * (1 - s)


def F(x: np.ndarray, omega: np.ndarray) -> np.ndarray:
    """The network's output at each of the `m` points `x`, with shape `(m,)`."""
    a, b, w = omega.reshape(3, -1)
    return sigmoid(np.outer(x, a) + b) @ w / w.size


def grad_F(x: np.ndarray, omega: np.ndarray) -> np.ndarray:
    """The `(m, 3 n)` array whose row `k` is the gradient in `omega` of the output at `x[k]`."""
    a, b, w = omega.reshape(3, -1)
    z = np.outer(x, a) + b
    by_b = w * sigmoid_prime(z)
    by_a = x[:, None] * by_b
    return np.hstack([by_a, by_b, sigmoid(z)]) / w.size


def J(omega: np.ndarray, x: np.ndarray, y: np.ndarray) -> float:
    """The sum of the network's squared errors on the data `x`, `y`."""
    return np.sum((F(x, omega) - y) ** 2)


def grad_J(omega: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of `J` in `omega`, with shape `(3 n,)`."""
    return 2 * (F(x, omega) - y) @ grad_F(x, omega)


def train(omega: np.ndarray, x: np.ndarray, y: np.ndarray, eta: float, steps: int) -> np.ndarray:
    """The parameters after `steps` steps of gradient descent from `omega`, at rate `eta`."""
    for _ in range(steps):
        omega = omega - eta * grad_J(omega, x, y)
    return omega
