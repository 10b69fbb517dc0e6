"""Typical wrong answers in the digits project."""

import numpy as np
from sklearn.svm import SVC

from autograder.checks.mistakes import Mistake
from solutions import project_digits as reference
from solutions.cases.project_digits import X_TEST, X_TRAIN, Y_TEST, Y_TRAIN, frame

SPLIT = [
    Mistake(
        "gives the extra row to training",
        cell="split",
        edit={"len(y) // 2": "(len(y) + 1) // 2"},
        hint="With an odd number of rows, which half gets the extra one?",
    ),
    Mistake(
        "takes every other row",
        cell="split",
        edit={"[:half]": "[::2]", "[half:]": "[1::2]"},
        hint="Each half is one unbroken block of rows.",
    ),
]

FIT_LINEAR = [
    Mistake(
        "puts the intercept last",
        cell="fit_linear",
        edit={"[np.ones(len(X)), X]": "[X, np.ones(len(X))]"},
        hint="The weights come in the order of the columns, and the intercept must be first.",
    ),
    Mistake(
        "fits no intercept",
        cell="fit_linear",
        edit={"np.ones(len(X))": "np.zeros(len(X))"},
        hint="Which constant column lets its weight act as an intercept?",
    ),
]

PREDICT_LINEAR = [
    Mistake(
        "truncates instead of rounding",
        cell="predict_linear",
        edit={"np.rint(output)": "output"},
        hint="Converting to int drops the fraction, so an output of 3.9 becomes 3.",
    ),
    Mistake(
        "predicts numbers that are not digits",
        cell="predict_linear",
        edit={"np.clip(np.rint(output), 0, 9)": "np.rint(output)"},
        hint="The model's output can be far below 0 or above 9, but a digit cannot.",
    ),
]

CONFUSION = [
    Mistake(
        "normalises the columns",
        cell="confusion",
        edit={'normalize="index"': 'normalize="columns"'},
        hint="Divide by the number of images with that label, not with that prediction.",
    ),
    Mistake(
        "returns counts",
        cell="confusion",
        edit={'normalize="index"': "normalize=False"},
        hint="The entries are shares, so that each row sums to 1.",
    ),
    Mistake(
        "swaps labels and predictions",
        cell="confusion",
        edit={'df["label"], df["prediction"]': 'df["prediction"], df["label"]'},
        hint="The true label picks the row, and the prediction the column.",
    ),
    Mistake(
        "takes the columns by position",
        cell="confusion",
        edit={'df["label"], df["prediction"]': "df.iloc[:, 0], df.iloc[:, 1]"},
        hint="The two columns may come in either order. Pick them by name.",
    ),
]

LINEAR_RESULTS = [
    Mistake(
        "refits on the test half",
        cell="linear_results",
        edit={"w_linear, X_test": "fit_linear(X_test, y_test), X_test"},
        gives=lambda: frame(
            Y_TEST, reference.predict_linear(reference.fit_linear(X_TEST, Y_TEST), X_TEST)
        ),
        hint="A model that was fitted on the test half has already seen the answers.",
    ),
]

HEATMAPS = [
    Mistake(
        "draws the rows from the bottom up",
        cell="heatmaps",
        edit={"imshow(conf,": 'imshow(conf, origin="lower",'},
        code="figure.data.order",
        hint="Row 0 belongs at the top. Leave out `origin`, or invert the y axis of a mesh.",
    ),
    Mistake(
        "draws the frames transposed",
        cell="heatmaps",
        edit={"imshow(conf,": "imshow(conf.T,"},
        code="figure.data",
        about="Image",
        hint="Draw each of the two frames as it is, with the labels down the rows.",
    ),
    Mistake(
        "has no titles",
        cell="heatmaps",
        edit={"title=title, ": ""},
        code="figure.labels",
        about="title",
        hint="A reader must be able to tell the training half from the test half.",
    ),
    Mistake(
        "gives both panels one title",
        cell="heatmaps",
        edit={"title=title": 'title="train and test"'},
        code="figure.labels",
        about="panel_titles",
        hint="A reader must be able to tell the training half from the test half.",
    ),
    Mistake(
        "swaps the titles",
        cell="heatmaps",
        edit={'["train", "test"]': '["test", "train"]'},
        code="figure.untrue",
        about="title",
        hint="The first argument is the training half, and the second the test half.",
    ),
    Mistake(
        "swaps the axis labels",
        cell="heatmaps",
        edit={'xlabel="prediction", ylabel="label"': 'xlabel="label", ylabel="prediction"'},
        code="figure.untrue",
        about="swapped",
        hint="The rows run down the y axis, so that is the axis of the true labels.",
    ),
    Mistake(
        "numbers the digits from 1",
        cell="heatmaps",
        edit={
            "imshow(conf,": "imshow(conf, extent=(0.5, 10.5, 10.5, 0.5),",
            "ax.set(xticks=conf.columns, yticks=conf.index)": "pass",
        },
        code="figure.untrue",
        about="ticks",
        hint="The first row and the first column belong to the digit 0.",
    ),
]

PROBABILITIES = [
    Mistake(
        "puts the reference digit last",
        cell="probabilities",
        edit={"[np.zeros(len(X)), X @ W]": "[X @ W, np.zeros(len(X))]"},
        hint="Column k belongs to digit k, and the digit without weights is 0.",
    ),
    Mistake(
        "gives the reference digit an exponent of 1",
        cell="probabilities",
        edit={"np.zeros(len(X))": "np.ones(len(X))"},
        hint="The 1 in the denominator is already an exponential. Of what?",
    ),
]

LIKELIHOOD = [
    Mistake(
        "leaves out the logarithm",
        cell="likelihood",
        edit={"np.log(of_true_label)": "of_true_label"},
        hint="This adds up probabilities. A log-likelihood is never positive.",
    ),
    Mistake(
        "averages over the images",
        cell="likelihood",
        edit={".sum()": ".mean()"},
        hint="The log-likelihood is a sum. The division by N comes later, in training.",
    ),
]

GUARD = [
    Mistake(
        "guards the logarithm too heavily",
        cell="likelihood",
        edit={"np.log(of_true_label)": "np.log(of_true_label.clip(1e-9))"},
        code="value.content",
        hint="A tiny probability must count in full. Take any guard out of the logarithm.",
    ),
]

GRADIENT = [
    Mistake(
        "averages over the images",
        cell="likelihood_gradient",
        edit={"surprise[:, 1:]": "surprise[:, 1:] / len(y)"},
        hint="The gradient of a sum is a sum. The division by N comes later, in training.",
    ),
    Mistake(
        "drops the wrong digit's column",
        cell="likelihood_gradient",
        edit={"[:, 1:]": "[:, :-1]"},
        hint="Ten digits have probabilities, and nine have weights. Which one has none?",
    ),
]

TRAINING = [
    Mistake(
        "returns inside the loop",
        cell="training",
        edit={"\n    return W": "\n        return W\n    return W"},
        hint="These are the weights after a single step. Check where your function returns.",
    ),
    Mistake(
        "overwrites the weights",
        cell="training",
        edit={"W = W + log": "W = log"},
        hint="A step is added to the weights so far. It does not replace them.",
    ),
    Mistake(
        "does not divide by N",
        cell="training",
        edit={" / len(y)": ""},
        hint="The cost is a mean over the images, and your gradient is that of a sum.",
    ),
    Mistake(
        "ignores steps",
        cell="training",
        edit={"range(steps)": "range(1000)"},
        hint="The caller may ask for another number of steps than the default.",
    ),
]

WEIGHTS = [
    Mistake(
        "trains on the test half",
        cell="training",
        edit={"(X_train_scaled, y_train)": "(X_test_scaled, y_test)"},
        gives=lambda: reference.fit_logistic(X_TEST / 16, Y_TEST),
        hint="The test half is held back for judging the model. Fit on the training half.",
    ),
]

PREDICT_LOGISTIC = [
    Mistake(
        "forgets the reference digit",
        cell="predict_logistic",
        edit={"class_probabilities(W, X).argmax(axis=1)": "(X @ W).argmax(axis=1) + 1"},
        hint="W has no column for the digit 0, but 0 can still be the most probable.",
    ),
    Mistake(
        "takes the column of W for the digit",
        cell="predict_logistic",
        edit={"class_probabilities(W, X)": "(X @ W)"},
        hint="Column 0 of W belongs to the digit 1. Compare all ten probabilities.",
    ),
]

LOGISTIC_RESULTS = [
    Mistake(
        "reports the training half twice",
        cell="logistic_results",
        edit={"confusion_frame(df_test_logistic)": "confusion_frame(df_train_logistic)"},
        code="value",
        about="conf_test_logistic",
        hint="Each confusion frame comes from the results frame of its own half.",
    ),
]

SVM = [
    Mistake(
        "keeps the default gamma",
        cell="svm",
        edit={"gamma=0.001": ""},
        gives=lambda: frame(Y_TEST, SVC().fit(X_TRAIN, Y_TRAIN).predict(X_TEST)),
        hint="SVC chooses a gamma of its own unless you give it one.",
    ),
]

RANKING = [
    Mistake(
        "puts the worst model first",
        cell="ranking",
        edit={", ascending=False": ""},
        says="order of test accuracy",
        hint="sort_values starts with the smallest value unless told otherwise.",
    ),
]

NETWORK = [
    Mistake(
        "never updates the weights",
        cell="network",
        edit={"weights.data -=": "weights.data -"},
        says="no better than guessing",
        hint="Finding the gradient moves nothing. Does each step really change the weights?",
    ),
    Mistake(
        "returns scores instead of digits",
        cell="network",
        edit={".argmax(dim=1)": ".detach()"},
        code="value.shape",
        hint="The network gives ten scores for each image. Which digit do they stand for?",
    ),
]

DIGIT_MAP = [
    Mistake(
        "does not centre the images",
        cell="digit_map",
        edit={"X_train - X_train.mean(axis=0)": "X_train"},
        gives=lambda: X_TRAIN @ np.linalg.svd(X_TRAIN, full_matrices=False).Vh[:2].T,
        hint="Without centring, the leading direction just points at the average image.",
    ),
    Mistake(
        "draws all digits in one colour",
        cell="digit_map",
        edit={"c=y_train": "c=0 * y_train"},
        code="figure.colour",
        about="classes",
        hint="Pass the labels as `c=`, with a colour map that has ten colours.",
    ),
]

_SAME_LENGTH = "The zipped lists have the same length."
_ANY_NETWORK = "The design is free, and this network is accurate enough too."
_SHIFT = "Any shift of a row cancels in the ratio."
HARMLESS = {
    "heatmaps: strict=True → strict=False": _SAME_LENGTH,
    "probabilities: logits.max → logits.min": _SHIFT,
    "probabilities: logits - logits.max(axis=1, keepdims=True)"
    " → logits + logits.max(axis=1, keepdims=True)": _SHIFT,
    "network: nn.Linear(64, 10) → nn.Linear(64, 11)": _ANY_NETWORK,
    "network: range(100) → range(101)": _ANY_NETWORK,
    "network: torch.manual_seed(0) → torch.manual_seed(1)": _ANY_NETWORK,
    "network: strict=True → strict=False": _SAME_LENGTH,
    "digit_map: full_matrices=False → full_matrices=True": "Only the unused factor U grows.",
    "digit_map: range(10) → range(11)": "The extra tick lies outside the colour bar.",
}
