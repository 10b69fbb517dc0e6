"""Wrong answers to `cancer_pca`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake
from solutions.cases import cancer_pca as right

TABLE = [
    Mistake(
        "labels recoded",
        cell="table",
        edit={"label=dataset": "label=1 - dataset"},
        gives=lambda: right.TABLE.assign(label=1 - right.TABLE["label"]),
        hint="Keep the data set's own coding, in which 0 is malignant and 1 is benign.",
    ),
    Mistake(
        "columns without names",
        cell="table",
        edit={', columns=dataset["feature_names"]': ""},
        code="value.lacks",
        hint="Name the thirty columns after `breast.feature_names`, and the last one `label`.",
    ),
    Mistake(
        "label comes first",
        cell="table",
        edit={'dataset["target"])': 'dataset["target"])[["label", *features]]'},
        says="does not come last",
        hint="Add the diagnosis after the thirty features, as the last column.",
    ),
]

STANDARDISE = [
    Mistake(
        "label standardised too",
        cell="standardise",
        edit={'table.drop(columns="label")': "table"},
        code="value.extra",
        about="label",
        hint="The label is what we hope to discover. If it stays in, PCA sees the answer.",
    ),
    Mistake(
        "divides by the variance",
        cell="standardise",
        edit={"features.std()": "features.var()"},
        hint="Dividing by the variance does not give a column a spread of 1.",
    ),
    Mistake(
        "missing brackets",
        cell="standardise",
        edit={"(features - features.mean())": "features - features.mean()"},
        hint="Division binds more tightly than subtraction. What is being divided?",
    ),
    Mistake(
        "rounds the values",
        cell="standardise",
        edit={"standardise(cancer_table)": "standardise(cancer_table).round(4)"},
        says="roughly right",
        hint="Round a number when you show it, not when you store it.",
    ),
]

DIRECTIONS = [
    Mistake(
        "smallest eigenvalues",
        cell="directions",
        edit={"vectors[:, -rank]": "vectors[:, rank - 1]"},
        hint="These directions have the least spread. In which order do the eigenvalues come?",
    ),
    Mistake(
        "rows for columns",
        cell="directions",
        edit={"vectors[:, -rank]": "vectors[-rank]"},
        hint="NumPy returns eigenvectors as columns, not rows.",
    ),
]

SCORES = [
    Mistake(
        "projects the raw data",
        cell="scores",
        edit={"features @": 'table.drop(columns="label") @'},
        hint="The directions were found for the standardised data, so project those.",
    ),
    Mistake(
        "components swapped",
        cell="scores",
        edit={"@ y1, ": "@ y2, ", '@ y2, "label"': '@ y1, "label"'},
        hint="`pc1` belongs to the direction with the largest eigenvalue.",
    ),
    Mistake(
        "one sign turned",
        cell="scores",
        edit={"features @ y2": "-features @ y2"},
        says="other sign",
        hint="A second calculation, such as scikit-learn's, may choose the other sign. Multiply by "
        "the directions that you have stored.",
    ),
]

SCATTER = [
    Mistake(
        "colours swapped",
        cell="scatter",
        edit={'"malignant", "red"': '"malignant", "blue"', '"benign", "blue"': '"benign", "red"'},
        code="figure.colour",
        about="blue",
        hint="In this data set it is label 0 that means malignant.",
    ),
    Mistake(
        "axes swapped",
        cell="scatter",
        edit={'tumours["pc1"], tumours["pc2"]': 'tumours["pc2"], tumours["pc1"]'},
        code="figure.data.swapped",
        hint="The first coordinate runs across the page, and the second up.",
    ),
    Mistake(
        "legend swapped",
        cell="scatter",
        edit={"ax.legend()": 'ax.legend(["benign", "malignant"])'},
        code="figure.entry",
        hint="The red points have label 0, and are the malignant ones. The legend should say so.",
    ),
    Mistake(
        "legend gives the other coding",
        cell="scatter",
        edit={"ax.legend()": 'ax.legend(["malignant (label 1)", "benign (label 0)"])'},
        code="figure.untrue",
        about="legend",
        hint="Name and number must both be true: 0 is malignant and red, 1 is benign and blue.",
    ),
    Mistake(
        "axis labels swapped",
        cell="scatter",
        edit={'xlabel="pc1", ylabel="pc2"': 'xlabel="pc2", ylabel="pc1"'},
        code="figure.labels",
        about=("xlabel", "ylabel"),
        hint="Name the first coordinate on the x axis, and the second on the y axis.",
    ),
    Mistake(
        "cuts off the outliers",
        cell="scatter",
        edit={'ylabel="pc2"': 'ylabel="pc2", xlim=(-10, 10)'},
        code="figure.view",
        hint="Every tumour belongs in the picture. Let Matplotlib choose the limits.",
    ),
]
