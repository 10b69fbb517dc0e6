"""Wrong answers to `autodiff`, and the hints that they earn."""

import numpy as np

from autograder.checks.mistakes import Mistake
from solutions.autodiff import eval_chain, eval_tree
from solutions.cases import autodiff as cases

PAIRS = [
    Mistake(
        "wrong derivative of cos",
        cell="pairs",
        edit={"-math.sin(u)": "math.sin(u)"},
        code="value",
        says="cos[1](",
        hint="Just after 0, does the cosine rise or fall?",
    ),
    Mistake(
        "wrong derivative of inv",
        cell="pairs",
        edit={"-1 / u**2": "1 / u**2"},
        code="value",
        says="inv[1](",
        hint="Write 1/u as a power of u, and mind the sign of the exponent.",
    ),
    Mistake(
        "a number in place of a derivative",
        cell="pairs",
        edit={"lambda u: -1)": "-1)"},
        says="tuple of two functions",
        hint="Store the functions themselves, uncalled. A constant derivative is a function too.",
    ),
    Mistake(
        "wrong function in square",
        cell="pairs",
        edit={"lambda u: u**2": "lambda u: u * 2"},
        code="value",
        says="square[0](",
        hint="A pair holds the function first, then its derivative. Powers are written `**`.",
    ),
    Mistake(
        "a difference quotient for a derivative",
        cell="pairs",
        edit={
            "math.sin, math.cos)": "math.sin, lambda u: (math.sin(u + 1e-8) - math.sin(u)) / 1e-8)"
        },
        code="value",
        says="sin[1](",
        hint="The derivative of the sine has a formula of its own. An estimate only comes close.",
    ),
]

EVAL_CHAIN = [
    Mistake(
        "applies the chain backwards",
        cell="eval_chain",
        edit={"in chain:": "in reversed(chain):"},
        hint="The list is in the order of application: its first function receives `x`.",
    ),
    Mistake(
        "returns inside the loop",
        cell="eval_chain",
        edit={"    return x": "        return x"},
        hint="Only the first function is applied. Look at the indentation of `return`.",
    ),
    Mistake(
        "empties the chain",
        cell="eval_chain",
        edit={"for f, _ in chain:": "while chain:\n        f, _ = chain.pop(0)"},
        code="modified",
        hint="`pop` takes the pairs out of the caller's list, which is then empty.",
    ),
]

CHAIN_F = [
    Mistake(
        "chain written from the outside in",
        cell="chain_F",
        edit={"square, cos, op, sin, square, inv, cos": "cos, inv, square, sin, op, cos, square"},
        gives=lambda: cases.values_of(cases.CHAIN_F[::-1], eval_chain),
        hint="A formula is written from the outside in, but computed from the inside out.",
    ),
    Mistake(
        "squares the cosine, not x",
        cell="chain_F",
        edit={"[square, cos,": "[cos, square,"},
        gives=lambda: cases.values_of(["cos", "square", *cases.CHAIN_F[2:]], eval_chain),
        hint="In cos(x²), what is squared: the cosine, or x?",
    ),
    Mistake(
        "squares inside the sine",
        cell="chain_F",
        edit={"sin, square": "square, sin"},
        gives=lambda: cases.values_of(["square", "cos", "square", "sin", "inv", "cos"], eval_chain),
        hint="The outer square applies to the value of the sine, not to its argument.",
    ),
    Mistake(
        "two steps in one pair",
        cell="chain_F",
        edit={"square, inv, cos": "(lambda u: u**-2, lambda u: -2 * u**-3), cos"},
        says="not one of your five",
        hint="Split it into steps that `sin`, `cos`, `op`, `inv` and `square` can take.",
    ),
]

AUTODIFF_CHAIN = [
    Mistake(
        "derivative taken at the new value",
        cell="autodiff_chain",
        edit={"df(value) * slope": "df(f(value)) * slope"},
        hint="`df` needs the value that goes into `f`. Had you already overwritten it?",
    ),
    Mistake(
        "every derivative taken at x",
        cell="autodiff_chain",
        edit={"df(value) * slope": "df(x) * slope"},
        hint="Only the first function receives `x`. Where does each of the others act?",
    ),
    Mistake(
        "forgets the inner derivative",
        cell="autodiff_chain",
        edit={"df(value) * slope": "df(value)"},
        hint="That is the slope of the last function alone. The chain rule has a second factor.",
    ),
    Mistake(
        "slope starts at 0",
        cell="autodiff_chain",
        edit={"x, 1.0": "x, 0.0"},
        hint="Before any function is applied, the value is x. What is the derivative of that?",
    ),
    Mistake(
        "finds its place with index",
        cell="autodiff_chain",
        edit={
            "value, slope = f(value), df(value) * slope": "i = chain.index((f, df))\n        "
            "value, slope = f(value), df(eval_chain(chain[:i], x) if i else x) * slope"
        },
        hint="A pair may occur twice in a chain, and `index` finds only the first.",
    ),
]

BINARY_PAIRS = [
    Mistake(
        "wrong partial derivatives of the product",
        cell="binary_pairs",
        edit={"(v, u)": "(u, v)"},
        code="value",
        says="mult[1](",
        hint="Return two numbers. For the first, let u vary and treat v as a constant.",
    ),
    Mistake(
        "wrong partial derivatives of the sum",
        cell="binary_pairs",
        edit={"(1, 1)": "2"},
        code="value",
        says="add[1](",
        hint="Keep the two partial derivatives apart, in a tuple, as `sub` does.",
    ),
]

EVAL_TREE = [
    Mistake(
        "a leaf returns x",
        cell="eval_tree",
        edit={"return f(x)": "return x"},
        hint="A tree without children still has a function to apply.",
    ),
    Mistake(
        "arguments in the wrong order",
        cell="eval_tree",
        edit={"in children]": "in reversed(children)]"},
        hint="The order of two arguments does not matter to a sum, but it does to `sub`.",
    ),
    Mistake(
        "looks only one level down",
        cell="eval_tree",
        edit={"eval_tree(child, x)": "child[0][0](x)"},
        hint="A child can have children of its own, to any depth.",
    ),
]

TREE_F = [
    Mistake(
        "tree nested from the inside out",
        cell="tree_F",
        edit={
            "[cos, [inv, [square, [sin, [op, [cos, [square": (
                "[square, [cos, [op, [sin, [square, [inv, [cos"
            )
        },
        gives=lambda: cases.values_of(cases.CHAIN_F[::-1], eval_chain),
        hint="A chain starts with the function that is applied first; a tree, with the last.",
    ),
    Mistake(
        "a pair in place of a branch",
        cell="tree_F",
        edit={"[square]": "square"},
        says="each of its branches",
        hint="Every function opens a list of its own, even one that is applied directly to x.",
    ),
]

_, NUMERATOR, (_, DENOMINATOR) = cases.TREE_H

TREE_H = [
    Mistake(
        "drops the factor 2",
        cell="tree_H",
        edit={"[add, [sin, [inv]], [sin, [inv]]]": "[sin, [inv]]"},
        gives=lambda: cases.values_of(
            ["mult", NUMERATOR, ["inv", ["add", ["cos"], ["sin", ["inv"]]]]], eval_tree
        ),
        hint="The factor 2 is missing. Can you double something with the pairs that you have?",
    ),
    Mistake(
        "multiplies by the denominator",
        cell="tree_H",
        edit={"[inv, denominator]": "denominator"},
        gives=lambda: cases.values_of(["mult", NUMERATOR, DENOMINATOR], eval_tree),
        hint="Your tree multiplies by the denominator instead of dividing by it.",
    ),
    Mistake(
        "a number in the tree",
        cell="tree_H",
        edit={"[add, [sin, [inv]], [sin, [inv]]]": "[mult, [2], [sin, [inv]]]"},
        says="each of its branches",
        hint="Each list starts with a pair, never a number, and a sum has just two terms.",
    ),
]

AUTODIFF_TREE = [
    Mistake(
        "multiplies the two shares",
        cell="autodiff_tree",
        edit={"by_u * du + by_v * dv": "by_u * du * by_v * dv"},
        hint="Factors multiply along one branch, but the changes from two branches add up.",
    ),
    Mistake(
        "forgets the slope of an only child",
        cell="autodiff_tree",
        edit={"df(u) * du": "df(u)"},
        hint="With one child, the chain rule applies just as it does in a chain.",
    ),
    Mistake(
        "partial derivatives swapped",
        cell="autodiff_tree",
        edit={"by_u, by_v =": "by_v, by_u ="},
        hint="The first partial derivative goes with the slope of the first child.",
    ),
]

# Their results are imitated with NumPy, which spares the judge the import of PyTorch.
MAP_SLOPE = [
    Mistake(
        "single precision",
        cell="map_slope",
        edit={"dtype=torch.float64, ": ""},
        gives=lambda x: cases.slope_along_orbit(np.float32(x)),
        hint="This is the result in float32, PyTorch's default. The map magnifies its rounding.",
    ),
    Mistake(
        "converted to float64 too late",
        cell="map_slope",
        edit={"dtype=torch.float64, requires_grad=True)": "requires_grad=True).double()"},
        gives=lambda x: cases.slope_along_orbit(float(np.float32(x))),
        hint="`x` was rounded to float32 before you converted it, and those digits are gone.",
    ),
]

CHORD = [
    Mistake(
        "divides by h",
        cell="quotients",
        edit={"(2 * h)": "h"},
        hint="How far apart are the two ends of the chord?",
    ),
    Mistake(
        "no brackets round 2h",
        cell="quotients",
        edit={"(2 * h)": "2 * h"},
        hint="`a / 2 * h` divides by 2 and then multiplies by h.",
    ),
    Mistake(
        "forward difference",
        cell="quotients",
        edit={"f(x - h)) / (2 * h)": "f(x)) / h"},
        hint="A central difference looks to both sides of x.",
    ),
]
