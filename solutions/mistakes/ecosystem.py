"""Wrong answers to `ecosystem`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake
from solutions.ecosystem import gini

ADD = [
    Mistake(
        "lists joined",
        cell="add_lists",
        edit={"[a + b for a, b in zip(list1, list2, strict=True)]": "list1 + list2"},
        hint="`+` puts one list after the other. It is their items that you need to add.",
    ),
    Mistake(
        "an array, not a list",
        cell="add_lists",
        edit={
            "[a + b for a, b in zip(list1, list2, strict=True)]": "np.sum([list1, list2], axis=0)"
        },
        code="value.type",
        hint="The task asks for a list. An array's `tolist()` makes one.",
    ),
]
UNEVEN = [
    Mistake(
        "unequal lengths accepted",
        cell="add_lists",
        edit={", strict=True": ""},
        code="not-raised",
        hint="Try lists of different lengths, both ways round. `zip` quietly stops at the end of "
        "the shorter one, and `assert` raises another kind of error.",
    ),
]
WAVES = [
    Mistake(
        "half a period",
        cell="waves",
        edit={"2 * np.pi": "np.pi"},
        code="figure.data",
        about="Curve",
        hint="Check the values of t: they are in radians, reach 2π, and lie close together.",
    ),
    Mistake(
        "labels but no legend",
        cell="waves",
        edit={"plt.legend()": ""},
        code="figure.labels",
        about="legend",
        hint="`label=` names a curve, and the names appear once you ask for a legend.",
    ),
    Mistake(
        "legend swapped",
        cell="waves",
        edit={"plt.legend()": 'plt.legend(["cos t", "sin t"])'},
        code="figure.entry",
        hint="A list of names goes to the curves in the order in which they were drawn.",
    ),
    Mistake(
        "too few points",
        cell="waves",
        edit={"200": "10"},
        code="figure.data",
        about="Curve",
        hint="Check the values of t: they are in radians, reach 2π, and lie close together.",
    ),
    Mistake(
        "horizontal axis named after the curves",
        cell="waves",
        edit={'xlabel("t")': 'xlabel("sin(t) and cos(t)")'},
        code="figure.untrue",
        about="xlabel",
        hint="The horizontal axis shows t. The legend is the place to name the curves.",
    ),
    Mistake(
        "radians called degrees",
        cell="waves",
        edit={'xlabel("t")': 'xlabel("t (degrees)")'},
        code="figure.untrue",
        about="unit",
        hint="NumPy's angles are in radians, of which 2π make a full turn.",
    ),
]
WEIGHTS = [
    Mistake(
        "loc includes its end",
        cell="first_two_weights",
        edit={".iloc[:2]": ".loc[:2]"},
        hint="A slice of labels includes its end, unlike a slice of positions.",
    ),
    Mistake(
        "counting from 1",
        cell="first_two_weights",
        edit={".iloc[:2]": ".iloc[1:3]"},
        hint="The first row has position 0.",
    ),
    Mistake(
        "column by position",
        cell="first_two_weights",
        edit={'table["weight"].iloc[:2]': "table.iloc[:2, 2]"},
        hint="The columns may come in any order. Ask for this one by its name.",
    ),
]
ADULTS = [
    Mistake(
        "18 is left out",
        cell="adults",
        edit={">= 18": "> 18"},
        hint="Someone who is exactly 18 is an adult too.",
    ),
    Mistake(
        "the condition in place of the rows",
        cell="adults",
        edit={'table.loc[table["age"] >= 18]': 'table["age"] >= 18'},
        hint="A comparison gives True or False for each row. Now use it to select the rows.",
    ),
    Mistake(
        "over 17",
        cell="adults",
        edit={">= 18": "> 17"},
        hint="Someone of 17 and a half is over 17, and not yet an adult.",
    ),
]
WIDTH_CUT = [
    Mistake(
        "cut outside the gap",
        cell="width_cut",
        edit={"0.8": "0.6"},
        says="misplaces",
        hint="Look for a gap along the width axis. The rule is strict, so a flower that lies "
        "exactly on your cut is not taken for setosa.",
    ),
]
LENGTH_CUT = [
    Mistake(
        "cut outside the overlap",
        cell="length_cut",
        edit={"4.85": "2.5"},
        says="misplaces",
        hint="Ignore setosa, and look along the length axis for where the other two species meet.",
    ),
]
CLASSIFY = [
    Mistake(
        "width on the cut",
        cell="classify",
        edit={"width < width_cut": "width <= width_cut"},
        hint="A width equal to the cut is not strictly less than it.",
    ),
    Mistake(
        "length on the cut",
        cell="classify",
        edit={"length > length_cut": "length >= length_cut"},
        hint="A length equal to the cut is not strictly greater than it.",
    ),
    Mistake(
        "second rule overrides the first",
        cell="classify",
        edit={"width < width_cut": "width < width_cut and length <= length_cut"},
        hint="The first rule that applies wins: a narrow petal means setosa, however long it is.",
    ),
]
ACCURACY = [
    Mistake(
        "a count, not a share",
        cell="accuracy",
        edit={"np.mean": "np.sum"},
        hint="That is how many predictions are right. Out of how many?",
    ),
    Mistake(
        "a percentage",
        cell="accuracy",
        edit={"np.mean": "100 * np.mean"},
        hint="Give a share between 0 and 1, not a percentage.",
    ),
]
TREE = [
    Mistake(
        "depth not passed on",
        cell="fit_tree",
        edit={"max_depth=max_depth, ": ""},
        hint="Your function receives `max_depth`, but the tree never hears of it.",
    ),
    Mistake(
        "tree not returned",
        cell="fit_tree",
        edit={"return tree.fit": "tree.fit"},
        says="returns a NoneType",
        hint="A function that ends without `return` gives None.",
    ),
    Mistake(
        "tree not fitted",
        cell="fit_tree",
        edit={"tree.fit(features, labels)": "tree"},
        hint="A new tree knows nothing. Show it the examples before you return it.",
    ),
    Mistake(
        "another impurity",
        cell="fit_tree",
        edit={"random_state=0": 'random_state=0, criterion="entropy"'},
        hint="Set only the depth and the seed. The next questions are about the default impurity.",
    ),
]
SEED = [
    Mistake(
        "tree not seeded",
        cell="fit_tree",
        edit={", random_state=0": ""},
        says="no random_state",
        hint="Without a seed, ties between questions fall differently from run to run.",
    ),
    Mistake(
        "seed drawn at random",
        cell="fit_tree",
        edit={"random_state=0": "random_state=np.random.randint(10**6)"},
        says="changes between calls",
        hint="Any number will do as a seed, as long as it is the same one every time.",
    ),
]
GINI = [
    Mistake(
        "counts in place of shares",
        cell="gini",
        edit={" / sum(counts)": ""},
        hint="The formula takes shares that add up to 1, and your function receives counts.",
    ),
    Mistake(
        "square of the sum",
        cell="gini",
        edit={"np.sum(shares**2)": "np.sum(shares) ** 2"},
        hint="The shares always add up to 1. Square each one before you add them.",
    ),
    Mistake(
        "purity in place of impurity",
        cell="gini",
        edit={"1 - np.sum": "np.sum"},
        hint="A group with a single class should score 0, and yours scores 1.",
    ),
]
ROOT = [
    Mistake(
        "all 150 flowers",
        cell="gini",
        edit={"[40, 41, 39]": "[50, 50, 50]"},
        gives=lambda: gini([50, 50, 50]),
        hint="The tree saw only the training set, where the species are not quite equally common.",
    ),
    Mistake(
        "copied from the diagram",
        cell="gini",
        edit={"gini([40, 41, 39])": "0.667"},
        gives=lambda: 0.667,
        hint="The diagram rounds. Compute the impurity from the counts in the box.",
    ),
]

HARMLESS = {
    "fit_tree: random_state=0 → random_state=1": "Any seed makes the tree repeatable.",
    "waves: np.linspace(0, 2 * np.pi, 200) → np.linspace(0, 2 * np.pi, 201)": (
        "One more point on the same curves."
    ),
}
