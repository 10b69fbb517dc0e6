"""Forward-mode automatic differentiation of chains and trees of elementary functions.

A pair is `(f, df)`. For a function of two arguments, `df` returns both partial derivatives.
A chain lists pairs in the order they are applied. A tree is `[pair, *subtrees]`, and a tree
without subtrees applies its function to `x`.
"""

from collections.abc import Callable
from typing import Any


def eval_chain(chain: list, x: float) -> float:
    """The value at `x` of the function that `chain` encodes."""
    for f, _ in chain:
        x = f(x)
    return x


def autodiff_chain(chain: list, x: float) -> tuple[float, float]:
    """The value and the derivative at `x` of the function that `chain` encodes."""
    value, slope = x, 1.0
    for f, df in chain:
        value, slope = f(value), df(value) * slope
    return value, slope


def eval_tree(tree: list, x: float) -> float:
    """The value at `x` of the function that `tree` encodes."""
    (f, _), *children = tree
    if not children:
        return f(x)
    return f(*[eval_tree(child, x) for child in children])


def autodiff_tree(tree: list, x: float) -> tuple[float, float]:
    """The value and the derivative at `x` of the function that `tree` encodes."""
    (f, df), *children = tree
    if not children:
        return f(x), df(x)
    if len(children) == 1:
        u, du = autodiff_tree(children[0], x)
        return f(u), df(u) * du
    (u, du), (v, dv) = [autodiff_tree(child, x) for child in children]
    by_u, by_v = df(u, v)
    return f(u, v), by_u * du + by_v * dv


def iterated_map(x: Any) -> Any:
    """Fifty steps of a logistic map with two rates, from a float or a tensor `x`."""
    for _ in range(50):
        rate = 3.7 if x > 0.5 else 3.0
        x = rate * x * (1 - x)
    return x


def map_slope(x: float) -> float:
    """The derivative of `iterated_map` at `x`, by PyTorch in double precision."""
    import torch

    start = torch.tensor(x, dtype=torch.float64, requires_grad=True)
    (slope,) = torch.autograd.grad(iterated_map(start), start)
    return slope.item()


def central_difference(f: Callable, x: float, h: float) -> float:
    """The slope of the chord of `f` from `x - h` to `x + h`."""
    return (f(x + h) - f(x - h)) / (2 * h)
