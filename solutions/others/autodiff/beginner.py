"""Automatic differentiation with named functions, index loops and one branch for each case."""


def minus_sine(u):
    return -math.sin(u)


def opposite(u):
    return -u


def opposite_slope(u):
    return -1


def inverse(u):
    return 1 / u


def inverse_slope(u):
    return -1 / (u * u)


def squared(u):
    return math.pow(u, 2)


def doubled(u):
    return u + u


sin = (math.sin, math.cos)
cos = (math.cos, minus_sine)
op = (opposite, opposite_slope)
inv = (inverse, inverse_slope)
square = (squared, doubled)


def eval_chain(chain, x):
    remaining = chain.copy()
    while len(remaining) > 0:
        pair = remaining.pop(0)
        x = pair[0](x)
    return x


chain_F = []
for pair in [square, cos, op, sin, inv, square, cos]:
    chain_F.append(pair)
print("F(1) =", eval_chain(chain_F, 1))


def autodiff_chain(chain, x):
    slope = chain[0][1](x)
    for i in range(1, len(chain)):
        slope = slope * chain[i][1](eval_chain(chain[:i], x))
    return eval_chain(chain, x), slope


def plus(a, b):
    return a + b


def plus_slopes(a, b):
    return 1, 1


def times(a, b):
    return a * b


def times_slopes(a, b):
    return b, a


add = (plus, plus_slopes)
mult = (times, times_slopes)


def eval_tree(tree, x):
    f = tree[0][0]
    if len(tree) == 1:
        return f(x)
    if len(tree) == 2:
        return f(eval_tree(tree[1], x))
    if len(tree) == 3:
        return f(eval_tree(tree[1], x), eval_tree(tree[2], x))
    print("This is not a tree")


tree_F = [cos, [inv, [square, [sin, [op, [cos, [square]]]]]]]
top = [add, [sin], [cos, [square]]]
sine_of_inverse = [sin, [inv]]
bottom = [add, [add, [cos], sine_of_inverse], sine_of_inverse]
tree_H = [mult, [inv, bottom], top]


def autodiff_tree(tree, x):
    f, df = tree[0]
    if len(tree) == 1:
        return f(x), df(x)
    u, du = autodiff_tree(tree[1], x)
    if len(tree) == 2:
        return f(u), df(u) * du
    v, dv = autodiff_tree(tree[2], x)
    return f(u, v), df(u, v)[0] * du + df(u, v)[1] * dv


def map_slope(x):
    import torch

    start = torch.tensor([x], dtype=torch.double)
    start.requires_grad = True
    end = iterated_map(start)
    end.backward()
    return float(start.grad[0])


def central_difference(f, x, h):
    right = f(x + h)
    left = f(x - h)
    return (right - left) / 2 / h


quotients = []
for h in STEPS:
    quotients.append(central_difference(iterated_map, 0.4, h))
    print(h, quotients[-1])

# Only the middle steps work: large ones cross the map's jumps, and small ones drown in rounding.
# Without the answer I could only look for steps whose estimates agree.
