"""Typical mistakes in `eigenfaces`."""

from autograder.checks.mistakes import Mistake

PICKED = "Show xbar, and the column of the given X that both of the last two digits pick, from 0."
TITLES = "The blurred picture is the mean, and a number in a title must follow the argument."

MEAN_FACE = [
    Mistake(
        "averages each face",
        cell="mean_face",
        edit={"X.mean(axis=1, keepdims=True)": "X.mean(axis=0).reshape(-1, 1)"},
        hint="You have one number for each face. The mean face has one for each pixel.",
    ),
    Mistake(
        "mean face is not a column",
        cell="mean_face",
        edit={", keepdims=True": ""},
        hint="The values are right, but a flat array is not subtracted from each column of X.",
    ),
]

STRANGER = [
    Mistake(
        "uses the last digit only",
        cell="stranger",
        edit={"student_id % 100": "student_id % 10"},
        code="figure.data",
        about="Image",
        hint=PICKED,
    ),
    Mistake(
        "strips a final zero from the id",
        cell="stranger",
        edit={"student_id % 100": 'int(str(student_id)[-2:].strip("0") or 0)'},
        code="figure.data",
        about="Image",
        hint=PICKED,
    ),
    Mistake(
        "takes the id to have eight digits",
        cell="stranger",
        edit={"student_id % 100": "int(str(student_id).zfill(8)[6:])"},
        code="figure.data",
        about="Image",
        hint=PICKED,
    ),
    Mistake(
        "draws from the notebook's faces",
        cell="stranger",
        edit={"X[:, column]": "Xall[:, column]"},
        code="figure.data",
        about="Image",
        hint=PICKED,
    ),
    Mistake(
        "pictures have no titles",
        cell="stranger",
        edit={"ax.set_title(title)": "pass"},
        code="figure.labels",
        about="title",
        hint="A reader should be told which picture is which.",
    ),
    Mistake(
        "a scale for each picture",
        cell="stranger",
        edit={", vmin=0, vmax=1": ""},
        code="figure.shades",
        about=("same_scale", "contrast"),
        hint="`imshow` stretches each picture from black to white. Set `vmin` and `vmax`.",
    ),
    Mistake(
        "not grey",
        cell="stranger",
        edit={'cmap="gray", ': ""},
        code="figure.shades",
        about="grey",
        hint="The gallery chooses its colours with `cmap`.",
    ),
    Mistake(
        "titles swapped",
        cell="stranger",
        edit={'"The mean face"': '"Stranger"', 'f"Face {column}"': '"The mean face"'},
        code="figure.untrue",
        about="title",
        hint=TITLES,
    ),
    Mistake(
        "titles swapped, with a symbol for the mean",
        cell="stranger",
        edit={
            '"The mean face"': 'f"Photo no. {column}"',
            'f"Face {column}"': r'r"$\bar{x}$"',
        },
        code="figure.untrue",
        about="title",
        hint=TITLES,
    ),
    Mistake(
        "one picture above the other",
        cell="stranger",
        edit={"plt.subplots(1, 2,": "plt.subplots(2, 1,"},
        code="figure.labels",
        about="grid",
        hint="`plt.subplots` takes the number of rows first.",
    ),
    Mistake(
        "column typed into the title",
        cell="stranger",
        edit={'f"Face {column}"': '"Face 7"'},
        code="figure.untrue",
        about="title",
        hint=TITLES,
    ),
    Mistake(
        "drawn as negatives",
        cell="stranger",
        edit={'cmap="gray"': 'cmap="Greys"'},
        code="figure.shades",
        about="positive",
        hint='Matplotlib\'s "Greys" runs from white to black, and its "gray" from black to white.',
    ),
]

COVARIANCE = [
    Mistake(
        "covariance of the faces",
        cell="covariance",
        edit={"np.cov(X)": "np.cov(X.T)"},
        hint="np.cov takes each row for a variable. Here the variables are the pixels.",
    ),
    Mistake(
        "correlation for covariance",
        cell="covariance",
        edit={"np.cov(X)": "np.corrcoef(X)"},
        hint="These are correlations, which forget how much each pixel varies.",
    ),
    Mistake(
        "covariance without np.cov",
        cell="covariance",
        edit={
            "return": "A = X - X.mean(axis=1, keepdims=True)\n    return",
            "np.cov(X)": "A @ A.T / (X.shape[1] - 1)",
        },
        code="rule.uses",
        hint="Your matrix is right, but this step asks for NumPy's own function.",
    ),
    Mistake(
        "divides by n",
        cell="covariance",
        edit={"np.cov(X)": "np.cov(X, bias=True)"},
        hint="The divisor is one less than the number of faces, which is NumPy's default.",
    ),
]

DIAGONALISE = [
    Mistake(
        "smallest eigenvalue first",
        cell="diagonalise",
        edit={"V[::-1], P[:, ::-1]": "V, P"},
        hint="eigh puts the smallest eigenvalue first.",
    ),
    Mistake(
        "eigenvectors left in the old order",
        cell="diagonalise",
        edit={"P[:, ::-1]": "P"},
        hint="Each eigenvector must move with its eigenvalue.",
    ),
    Mistake(
        "reverses the rows of P",
        cell="diagonalise",
        edit={"P[:, ::-1]": "P[::-1]"},
        hint="Reversing the rows turns each picture upside down. The eigenvectors are columns.",
    ),
    Mistake(
        "uses SciPy",
        cell="diagonalise",
        edit={
            "np.diag(V)": "diags(V).toarray()",
            "V, P = np": "from scipy.sparse import diags\n\n    V, P = np",
        },
        code="rule.imports",
        about="scipy",
        hint="NumPy has everything that this assignment needs.",
    ),
    Mistake(
        "eigenvalues made positive",
        cell="diagonalise",
        edit={"V[::-1], P": "abs(V[::-1]), P"},
        hint="A symmetric matrix may have negative eigenvalues. Keep their signs.",
    ),
]

ORTHOGONALITY = [
    Mistake(
        "multiplies P entry by entry",
        cell="orthogonality",
        edit={"P.T @ P": "P.T * P"},
        hint="On arrays, * multiplies entry by entry. It is not the matrix product.",
    ),
    Mistake(
        "subtracts 1 for the identity",
        cell="orthogonality",
        edit={"np.eye(len(P))": "1"},
        hint="The identity matrix has ones on its diagonal only.",
    ),
    Mistake(
        "rounds the product",
        cell="orthogonality",
        edit={"P.T @ P": "(P.T @ P).round(8)"},
        hint="Rounding on the way hides the small errors that this function is meant to measure.",
    ),
]

FACTORISATION = [
    Mistake(
        "transposes the wrong factor",
        cell="factorisation",
        edit={"P @ D @ P.T": "P.T @ D @ P"},
        hint="The order matters: with eigenvectors as columns, which factor is transposed?",
    ),
    Mistake(
        "multiplies the factors entry by entry",
        cell="factorisation",
        edit={"P @ D @ P.T": "P * D * P.T"},
        hint="On arrays, * multiplies entry by entry. It is not the matrix product.",
    ),
    Mistake(
        "inverse for transpose",
        cell="factorisation",
        edit={"P.T))": "np.linalg.inv(P)))"},
        hint="The inverse is the transpose only if P is orthogonal, which you may not assume.",
    ),
]

SHOW_EIGENFACES = [
    Mistake(
        "eigenfaces stand on their heads",
        cell="show_eigenfaces",
        edit={"ax.imshow": "ax.pcolormesh"},
        code="figure.data.order",
        hint="A picture has its first row at the top, where `imshow` puts it.",
    ),
    Mistake(
        "eigenfaces lie on their side",
        cell="show_eigenfaces",
        edit={"as_image(P[:, i])": "as_image(P[:, i]).T"},
        code="figure.data.swapped",
        hint="The pixels of a face are stored row by row, and as_image already folds them so.",
    ),
    Mistake(
        "draws the wrong slices of P",
        cell="show_eigenfaces",
        edit={"P[:, i]": "P[i]"},
        code="figure.data",
        about="Image",
        hint="The eigenfaces are the columns of P, not its rows, and the first is column 0.",
    ),
    Mistake(
        "drawn on the scale of faces",
        cell="show_eigenfaces",
        edit={'cmap="gray"': 'cmap="gray", vmin=0, vmax=1'},
        code="figure.shades",
        about="contrast",
        hint="The entries are tiny, and half are negative. Let `imshow` choose the scale.",
    ),
]

COORDINATES = [
    Mistake(
        "does not centre the faces",
        cell="coordinates",
        edit={"(X - xbar)": "X"},
        hint="Coordinates are measured from the mean face, not from a black picture.",
    ),
    Mistake(
        "projects on the rows of P",
        cell="coordinates",
        edit={"P.T @": "P @"},
        hint="A coordinate is a dot product with an eigenface, and those are the columns of P.",
    ),
    Mistake(
        "centres on another mean",
        cell="coordinates",
        edit={"(X - xbar)": "(X - X.mean(axis=1, keepdims=True))"},
        hint="The origin is the xbar that you are given, whichever faces X holds.",
    ),
]

REBUILD = [
    Mistake(
        "broadcasts to a square",
        cell="rebuild",
        edit={"y.reshape(-1, 1)": "y"},
        hint="A flat array plus a column broadcasts to a square matrix. Make the shapes agree.",
    ),
    Mistake(
        "rebuilds without the mean face",
        cell="rebuild",
        edit={" + xbar": ""},
        hint="The eigenfaces give only how a face differs from the mean face.",
    ),
    Mistake(
        "rebuilt face is not a column",
        cell="rebuild",
        edit={"P @ y.reshape(-1, 1) + xbar": "P @ y + xbar.ravel()"},
        hint="The values are right, but a face is a column, like xbar.",
    ),
]

APPROXIMATE = [
    Mistake(
        "keeps one eigenface too few",
        cell="approximate",
        edit={"P[:, :k] @ Y[:k]": "P[:, : k - 1] @ Y[: k - 1]"},
        hint="A slice stops just before its end. Count the eigenfaces that yours keeps.",
    ),
    Mistake(
        "approximates without the mean face",
        cell="approximate",
        edit={" + xbar": ""},
        hint="With no eigenfaces at all, the approximation should be the mean face.",
    ),
    Mistake(
        "clips the grey levels",
        cell="approximate",
        edit={"P[:, :k] @ Y[:k] + xbar": "np.clip(P[:, :k] @ Y[:k] + xbar, 0, 1)"},
        hint="An approximation may go beyond black and white. Leave it so.",
    ),
    Mistake(
        "erases the caller's coordinates",
        cell="approximate",
        edit={"return P[:, :k] @ Y[:k]": "Y[k:] = 0\n    return P @ Y"},
        code="modified",
        hint="Writing zeros into Y erases them for the caller too. Take a slice, or a copy.",
    ),
]

APPROXIMATION_ERROR = [
    Mistake(
        "spectral norm",
        cell="approximation_error",
        edit={"k) - X)": "k) - X, 2)"},
        hint="For a matrix, the 2-norm is the largest singular value, not the Frobenius norm.",
    ),
    Mistake(
        "squared error",
        cell="approximation_error",
        edit={"k) - X)": "k) - X) ** 2"},
        hint="This is the sum of the squares. The norm takes one more step.",
    ),
]

PLOT_ERRORS = [
    Mistake(
        "plots against the position in the list",
        cell="plot_errors",
        edit={"ax.plot(ks, errors": "ax.plot(errors"},
        code="figure.data",
        about="Line",
        hint="The line should have the values of ks across, and the error at each of them up.",
    ),
    Mistake(
        "axes have no labels",
        cell="plot_errors",
        edit={'ax.set(xlabel="Eigenfaces kept, k", ylabel="Frobenius error")': "pass"},
        code="figure.labels",
        about=("xlabel", "ylabel"),
        hint="A reader should be told what each axis measures.",
    ),
    Mistake(
        "axis labels swapped",
        cell="plot_errors",
        edit={'xlabel="Eigenfaces kept, k", ylabel=': 'ylabel="Eigenfaces kept, k", xlabel='},
        code="figure.untrue",
        about="swapped",
        hint="The x label goes with the values across the page, and the y label with those up it.",
    ),
    Mistake(
        "the norm is called a mean square",
        cell="plot_errors",
        edit={"Frobenius error": "Mean squared error per pixel"},
        code="figure.untrue",
        about="ylabel",
        hint="This error is the root of a sum of squares: neither a square nor a mean.",
    ),
]

LEADING = [
    Mistake(
        "eigenfaces are not of unit length",
        cell="leading",
        edit={"(U / np.sqrt(values))": "U"},
        hint="Multiplying a unit vector by A changes its length.",
    ),
    Mistake(
        "eigenvalues are not variances",
        cell="leading",
        edit={"values / (X.shape[1] - 1)": "values"},
        hint="These are the eigenvalues of AAᵀ. Compare that with the definition of C.",
    ),
]

HARMLESS = {
    "show_eigenfaces: i + 1 → i + 0": "It renumbers the titles, which the task does not ask for.",
    "show_eigenfaces: i + 1 → i - 1": "It renumbers the titles, which the task does not ask for.",
    "stranger: strict=True → strict=False": "There are two panels and two pictures.",
    "stranger: student_id = 20481207 → student_id = 20481208": "Each student has their own id.",
}
