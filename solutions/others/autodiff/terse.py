"""Automatic differentiation with NumPy's functions, folds and a backward sweep."""

import operator
from functools import reduce
from itertools import accumulate

sin, cos = (np.sin, np.cos), (np.cos, lambda u: np.cos(u + np.pi / 2))
op, square = (np.negative, lambda u: -np.ones_like(u)), (np.square, lambda u: 2 * u)
inv = (lambda u: u**-1, lambda u: -(u**-2))
add, mult = (operator.add, lambda *uv: (1.0, 1.0)), (np.multiply, lambda *uv: uv[::-1])


def eval_chain(chain, x):
    return reduce(lambda u, pair: pair[0](u), chain, x)


def autodiff_chain(chain, x):
    *inputs, value = accumulate(chain, lambda u, pair: pair[0](u), initial=x)
    return value, np.prod([df(u) for (_, df), u in zip(chain, inputs, strict=True)][::-1])


# The sine is odd and is then squared, so the opposite can go.
chain_F = [square, cos, sin, square, inv, cos]


def eval_tree(tree, x):
    (f, _), *children = tree
    return f(*[eval_tree(child, x) for child in children] or [x])


tree_F = reduce(lambda tree, pair: [pair, tree], chain_F[1:], chain_F[:1])
twice = (lambda u: 2 * u, lambda u: 2)
div = (operator.truediv, lambda u, v: (1 / v, -u / v**2))
tree_H = [div, [sub, [cos, [square]], [sin, [op]]], [add, [cos], [twice, [sin, [inv]]]]]


def autodiff_tree(tree, x):
    (f, df), *children = tree
    values, slopes = zip(*[autodiff_tree(child, x) for child in children] or [(x, 1)], strict=True)
    return f(*values), np.atleast_1d(df(*values)) @ slopes


def map_slope(x):
    import torch

    point = torch.tensor(x, dtype=torch.float64, requires_grad=True)
    return torch.autograd.grad(iterated_map(point), point)[0].item()


def central_difference(f, x, h):
    return np.diff([f(x - h), f(x + h)]).item() * 0.5 / h


quotients = np.vectorize(central_difference)(iterated_map, 0.4, STEPS).tolist()

# Truncation and branch changes spoil large steps, cancellation small ones; the window between
# them depends on the function, so h cannot be fixed in advance.
